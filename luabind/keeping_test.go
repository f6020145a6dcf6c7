package luabind_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// Each way is nodes that keep a FIRST, let an update pass, and then show it. OTHER is a value of the same sort.
var waysOfKeeping = []string{
	`function(bb, c) c.shared.k = FIRST end, pause, function(bb, c) show(bb, c, function() return c.shared.k end) end`,
	`function(bb, c) c.shared.k = FIRST; local v = c.shared.k; c.shared.k = OTHER; bb.k = v end, pause, showKey`,
	`function(bb, c) c.shared["k" .. 1] = FIRST end, pause, function(bb, c) show(bb, c, function() return c.shared["k" .. 1] end) end`,
	`function(bb, c) local v; bb.k = function() return v end; v = FIRST end, pause, function(bb, c) show(bb, c, bb.k) end`,
	`function(bb, c) bb.k = select(2, pcall(error, FIRST)) end, pause, showKey`,
	`function(bb, c) c:send(c.id, "gift", FIRST) end, bt.wait_for { "gift", into = "k" }, showKey`,
	`bt.request { "echo", function(bb, c) return FIRST end, into = "k" }, showKey`,
	`bt.task { function(bb, c) local v = FIRST; c:yield(); bb.other = OTHER; bb.k = v end }, showKey`,
	`bt.task { function(bb, c) local function first(v) return v end; bb.k = first(FIRST, c:yield()) end }, showKey`,
}

func TestAVectorOrAListOfTheGameCanBeKeptPastItsLeaf(t *testing.T) {
	reused := make([]luabind.Vec, 1)
	options := luabind.Options{
		Modules: map[string]luabind.Module{"game": {
			"vector": func(x float64) luabind.Vec { return luabind.Vec{X: x} },
			"list":   func(x float64) []luabind.Vec { reused[0].X = x; return reused },
		}},
		Services: map[string]luabind.Service{"echo": {Start: func(r *luabind.Request) { _ = r.Finish(engine.Success, r.Arg()) }}},
	}
	const source = `local game = require "game"
		local function show(bb, c, get)
			for _ = 1, 200 do bb.x = (OTHER)PART end
			print(get()PART)
		end
		local function showKey(bb, c) show(bb, c, function() return bb.k end) end
		local pause = bt.wait { 0.1 }
		return bt.tree { shared = {}, bt.sequence { WAY, bt.idle {} } }`
	for function, part := range map[string]string{"game.vector": ".x", "game.list": "[1].x"} {
		fill := strings.NewReplacer("FIRST", function+"(5)", "OTHER", function+"(9)", "PART", part)
		for _, way := range waysOfKeeping {
			for _, isRestored := range []bool{false, true} {
				c := crewLoad(t, fill.Replace(strings.Replace(source, "WAY", way, 1)), options)
				c.squad("", 1)
				c.must(c.TickAll(crewStep))
				if isRestored {
					must(c.Restore(bytes.NewReader(c.saved()), luabind.RestoreOptions{}))(t)
				}
				c.must(errors.Join(c.TickAll(crewStep), c.TickAll(crewStep)))
				if got := strings.Join(c.printed, "; "); got != "1: 5" {
					t.Errorf("printed %q for %s", got, fill.Replace(way))
				}
			}
		}
	}
}
