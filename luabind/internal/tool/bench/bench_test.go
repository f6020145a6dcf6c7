package bench

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/session"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

func planWithWorld(t *testing.T) session.Plan {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.lua":       `local game = require "game" return function() game.work() game.work() end`,
		"main.world.lua": `return { ticks = 7, update = function() end, modules = { game = { work = function() end } } }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return session.Plan{Tree: filepath.Join(dir, "main.lua"), Agents: 3, Options: agent.Options{Workers: 2}}
}

func TestOnlyTheCallsThatLeavesMakeIntoTheWorldAreTakenOffTheTime(t *testing.T) {
	r := &round{plan: planWithWorld(t), clock: clockCost{outside: float64(time.Hour)}}
	if err := r.play(context.Background()); err != nil {
		t.Fatal(err)
	}
	if hours := time.Duration(-r.nanos).Round(time.Hour) / time.Hour; r.ticks != 7 || r.calls != 2*3*7 || int(hours) != r.calls {
		t.Errorf("%d ticks made %d calls, of which %d were taken off", r.ticks, r.calls, hours)
	}
	watch := world.Stopwatch{Spent: 100, Calls: 2}
	if cost := (clockCost{outside: 10}); cost.worldNanos(&watch) != 120 || cost.worldNanos(&watch) != 0 {
		t.Error("the world's time must be taken off exactly once")
	}
}

func TestAnInterruptedRunReportsTheUpdatesThatHadRun(t *testing.T) {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	options := Options{Plan: planWithWorld(t), Progress: func(_ string, done, _ int) {
		if done == 5 {
			interrupt()
		}
	}}
	options.Plan.Ticks = 1 << 30
	for _, want := range []string{"updates: 5, workers: 1, rounds: 1\nnote: interrupted", "interrupted before the first update"} {
		result, err := Measure(ctx, options)
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		result.Write(&text)
		if !result.Interrupted || !strings.Contains(text.String(), want) {
			t.Errorf("got\n%s", &text)
		}
	}
}
