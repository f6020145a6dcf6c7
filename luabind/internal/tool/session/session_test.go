package session_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/session"
)

func TestSeveralWorkersTakeTurnsInTheWorld(t *testing.T) {
	const agents, updates = 600, 3
	dir := t.TempDir()
	for name, text := range map[string]string{
		"tree.lua": `local game = require "game"; return function(_, c) c.agent.last = game.count({ c.agent:count() }) end`,
		"tree.world.lua": `local calls = 0
			local function count() calls = calls + 1; return { calls } end
			return { modules = { game = { count = count } }, host = function() return { count = count } end,
				update = function(agent) agent.bb.calls = calls end }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	options := agent.Options{Workers: 4, Limits: vm.Limits{WallClock: -1}}
	s, err := session.Open(context.Background(), session.Plan{Tree: filepath.Join(dir, "tree.lua"), Agents: agents, Options: options})
	for n := 1; n <= updates+1 && err == nil; n++ {
		if err = s.Prepare(n); err == nil {
			err = s.Program.TickAll(s.Step)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	if calls, _ := s.Program.Agents()[0].GetNamed("calls").Number(); calls != 2*agents*updates || s.Program.Options().Workers != 4 {
		t.Errorf("the world counted %v calls", calls)
	}
}
