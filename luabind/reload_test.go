package luabind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

func TestAReloadHaltsWithTheOldCodeAndGoesOnWithTheNew(t *testing.T) {
	for _, isolate := range []bool{false, true} {
		files := modFiles("main.lua", `local ROUTE = { "old" }
			return bt.sequence { bt.limit { name = "once", times = 1, bt.succeed {} }, bt.limit { times = 1, bt.succeed {} },
			  bt.action { function(bb) bb.route, bb.plan, bb.n = ROUTE, function() end, 4; return bt.RUNNING end,
			    stop = function(bb, _, why) bb.why = "old " .. why; error("late") end } }`)
		var lines []string
		p := modFrom(t, files, luabind.Options{Isolate: isolate, Print: func(_ *luabind.Agent, line string) { lines = append(lines, line) }})
		a, hp, n := modAgent(t, p), p.Key("hp"), p.Key("n")
		a.SetNumber(hp, 9)
		must(a.Tick(time.Second))(t)
		var before luabind.Snapshot
		_ = modAgent(t, p).Snapshot(&before)

		files["main.lua"].Data = []byte("return {")
		_, err := p.Reload()
		if wantText(t, err, "main.lua:1: BT202"); must(a.Tick(time.Second))(t) != engine.Running {
			t.Error("a broken edit stopped the old tree")
		}

		files["main.lua"].Data = []byte(requireBT + `local ROUTE = { "new" }
			return bt.tree { blackboard = { added = 1, n = 0 }, bt.selector { bt.limit { name = "once", times = 1, bt.succeed {} },
			  bt.on { "bell", function(bb, c) print(ROUTE[1], bb.route[1], bb.why, bb.hp, bb.added, bb.plan, c.now); bb.n = bb.n + 1 end } } }`)
		_ = a.Send("bell", nil)
		report := must(p.Reload())(t)
		wantText(t, report.StopErrors, "late")
		if want := []string{"bb.plan, which holds a function", "unnamed limit"}; !slices.Equal(report.Dropped, want) {
			t.Errorf("dropped %q", report.Dropped)
		}
		a.SetNumber(hp, 8)
		must(a.Tick(time.Second))(t)
		route := map[bool]string{false: "new", true: "old"}[isolate] // only a frozen table has a successor
		if got, _ := a.Number(n); got != 5 || strings.Join(lines, "|") != "new\t"+route+"\told reload\t8\t1\tnil\t3" {
			t.Errorf("n is %v, and it printed %q", got, lines)
		}
		wantText(t, a.Rollback(&before, luabind.RestoreOptions{}), "another")
	}
}

// eachMigration moves an agent that has had one update from one tree to another, by reload and by save.
func eachMigration(t *testing.T, old, edited string, check func(*luabind.Program, *luabind.Agent, luabind.Report)) {
	files := modFiles("main.lua", old)
	p := modFrom(t, files, luabind.Options{})
	a := modAgent(t, p)
	must(a.Tick(0))(t)
	saved := must(a.Save())(t)
	files["main.lua"].Data = []byte(requireBT + edited)
	check(p, a, must(p.Reload())(t))
	a = modAgent(t, p)
	check(p, a, must(a.Restore(saved, luabind.RestoreOptions{Migrate: true}))(t))
}

func TestAKeyThatWasClearedStaysSoThroughAMigration(t *testing.T) {
	const mod = `return bt.tree { blackboard = { potion = "red", %s }, bt.set { "potion" } }`
	eachMigration(t, fmt.Sprintf(mod, ""), fmt.Sprintf(mod, `rope = "long"`), func(p *luabind.Program, a *luabind.Agent, _ luabind.Report) {
		potion, _ := a.Get(p.Key("potion"))
		if rope, _ := a.Get(p.Key("rope")); potion != nil || rope != "long" {
			t.Errorf("the potion is %v, and the rope %v", potion, rope)
		}
	})
}

func TestCooldownsAndLimitsMigrateByKeyOrNameAndNeverByPlace(t *testing.T) {
	for _, c := range []struct{ old, edited, dropped string }{
		{`limit { times = 1,`, `limit { times = 1, --[[ the same shape ]]`, "unnamed limit"},
		{`cooldown { seconds = 9,`, `cooldown { seconds = 9, --[[ the same shape ]]`, "unnamed cooldown"},
		{`cooldown { seconds = 9, name = "a",`, `cooldown { seconds = 9, name = "a", key = "k",`, ""},
		{`cooldown { seconds = 9, name = "a", key = "k",`, `cooldown { seconds = 9, name = "a", key = "l",`, ""},
		{`cooldown { seconds = 9, name = "a", key = "k",`, `cooldown { seconds = 9, name = "b", key = "k",`, ""},
		{`cooldown { seconds = 9, name = "a", key = "k",`, `cooldown { seconds = 9, name = "k", key = "a",`, `cooldown with key "k"`},
	} {
		const mod = "return bt.%s bt.succeed {} }"
		eachMigration(t, fmt.Sprintf(mod, c.old), fmt.Sprintf(mod, c.edited), func(_ *luabind.Program, a *luabind.Agent, report luabind.Report) {
			if ran := must(a.Tick(0))(t) == engine.Success; strings.Join(report.Dropped, ", ") != c.dropped || ran != (c.dropped != "") {
				t.Errorf("%s to %s: dropped %q, ran %v", c.old, c.edited, report.Dropped, ran)
			}
		})
	}
}

func TestObjectsOfModulesThatUseTheSameLocalNameKeepTheirClasses(t *testing.T) {
	const class = `local M = {}; M.__index = M; function M.call() return %q end; return function() return setmetatable({}, M) end`
	const main = `local cat, dog = require "cat", require "dog"
		return function(bb) bb.cat, bb.dog = bb.cat or cat(), bb.dog or dog(); bb.cat.n = (bb.cat.n or 0) + 1; bb.said = bb.cat.call() .. bb.dog.call() .. bb.cat.n end`
	files := modFiles("mods/main.lua", main, "mods/cat.lua", fmt.Sprintf(class, "mew"), "mods/dog.lua", fmt.Sprintf(class, "woof"))
	p := must(luabind.Load(files, "mods/main.lua", luabind.Options{}))(t)
	a := modAgent(t, p)
	must(a.Tick(0))(t)
	saved := must(a.Save())(t)
	files["mods/dog.lua"].Data = fmt.Appendf(nil, class, "bark")
	reloaded := must(p.Reload())(t)

	moved := modFrom(t, modFiles("main.lua", main, "cat.lua", fmt.Sprintf(class, "mew"), "dog.lua", fmt.Sprintf(class, "bark")), luabind.Options{})
	b := modAgent(t, moved)
	restored := must(b.Restore(saved, luabind.RestoreOptions{Migrate: true}))(t)
	for _, agent := range []*luabind.Agent{a, b} {
		must(agent.Tick(0))(t)
		if said, _ := agent.String(p.Key("said")); said != "mewbark2" || reloaded.Dropped != nil || restored.Dropped != nil {
			t.Errorf("it said %q, after dropping %q and %q", said, reloaded.Dropped, restored.Dropped)
		}
	}
}

func TestLimitsOfOneNameAreDroppedOnceThereAreMoreOfThem(t *testing.T) {
	const mod = `local once = bt.limit { name = "once", times = 1, bt.succeed {} }; return bt.selector { %s }`
	eachMigration(t, fmt.Sprintf(mod, "once"), fmt.Sprintf(mod, "once, once"), func(_ *luabind.Program, _ *luabind.Agent, report luabind.Report) {
		if !slices.Equal(report.Dropped, []string{`limit "once"`}) {
			t.Errorf("dropped %q", report.Dropped)
		}
	})
}

func TestAClosureThatTheNewTreeCannotMakeIsDropped(t *testing.T) {
	files := modFiles("main.lua", `local make = require("maker").make; return function(bb) bb.f = make(1) end`,
		"maker.lua", `local function make(n) return function() return n end end
			return setmetatable({}, { __index = not rawget(_G, "PLAIN") and { make = make } or nil })`)
	p := modFrom(t, files, luabind.Options{})
	a := modAgent(t, p)
	play(t, a, 1)
	saved := must(a.Save())(t)
	files["main.lua"].Data = []byte(`PLAIN = true; require "maker"; return function(bb) if bb.f then bb.f() end end`)
	reloaded := must(p.Reload())(t)
	play(t, a, 1)
	restored := must(a.Restore(saved, luabind.RestoreOptions{Migrate: true}))(t)
	play(t, a, 1)
	if len(reloaded.Dropped) != 1 || len(restored.Dropped) != 1 {
		t.Errorf("the reload dropped %q, and the restore %q", reloaded.Dropped, restored.Dropped)
	}
}
