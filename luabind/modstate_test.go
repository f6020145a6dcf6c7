package luabind_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

func TestAModCannotChangeAnothersGlobalsOrLibraries(t *testing.T) {
	// Each main file defines the same names, and its leaf shows what it sees of them.
	leaf := func(name string) string {
		return `require "game" WHO = "` + name + `" function who() return WHO end
			function string.shout(s) return s:upper() .. "` + name + `" end
			local function tell() print(who(), _G.WHO, ("x"):shout(), math.floor(1.5), require("game").level, rawget(_G, "vandal")) end `
	}
	teller := func(name string) luabind.Mod {
		return luabind.Mod{Name: name, FS: modFiles("main.lua", leaf(name)+modText("", `tell() return patch.before(tree, "wait", bt.action { tell })`))}
	}
	vandal := luabind.Mod{Name: "b", FS: modFiles("main.lua", `
		local mod = bt.mod { function(tree) return tree end }
		vandal, WHO, math.floor, string.upper, bt.action = true, "vandal", math.ceil, string.lower, nil
		require("bt.patch").before = nil
		pcall(function() require("game").level = 0 end)
		pcall(function() getmetatable("").__index.upper = string.lower end)
		pcall(function() getmetatable(bt.vec(0, 0)).__add = nil end)
		return mod`)}
	for _, options := range []luabind.Options{{}, {Interpret: true}, {Isolate: true}} {
		var printed []string
		options.Mods, options.Modules = []luabind.Mod{teller("a"), vandal, teller("c")}, map[string]luabind.Module{"game": {"level": 3}}
		options.Print = func(_ *luabind.Agent, line string) { printed = append(printed, line) }
		p := modProgram(t, leaf("base")+`return bt.sequence { tell, bt.idle { name = "wait" } }`, options)
		must(modAgent(t, p).Tick(time.Second))(t)
		var want []string
		for _, name := range []string{"a", "c", "base", "a", "c"} {
			want = append(want, name+"\t"+name+"\tX"+name+"\t1\t3\tnil")
		}
		wantNames(t, "the printed lines", printed, want...)
	}
}

func TestAModsGlobalsAreFrozenToo(t *testing.T) {
	for _, write := range []string{"COUNT = 1", "LIST[1] = 1", "math.pi = 3", `require("own").n = 1`} {
		mod := patchMod("hard", "", `COUNT, LIST = 0, {} require "own" return patch.replace(tree, "barrage", function() `+write+` end)`, "own.lua", "return {}")
		_, err := modAgent(t, must(loadStack(luabind.Options{}, mod))(t)).Tick(time.Second)
		wantText(t, err, "hard:main.lua:1", "frozen")
	}
}

func TestASaveKnowsItsMods(t *testing.T) {
	load := func(names ...string) (*luabind.Program, *luabind.Agent) {
		var mods []luabind.Mod
		for _, name := range names {
			mods = append(mods, adding(name, ""))
		}
		p := must(loadStack(luabind.Options{}, mods...))(t)
		return p, modAgent(t, p)
	}
	p, a := load("necro", "quiet")
	must(a.Tick(time.Second))(t)
	one := must(a.Save())(t)
	var all bytes.Buffer
	must(0, p.Save(&all))(t)
	for _, c := range []struct {
		mods, changed []string
		says          string
	}{
		{[]string{"necro", "hard"}, []string{"hard", "quiet"}, `the mod "hard" was added, and the mod "quiet" was removed`},
		{nil, []string{"necro", "quiet"}, `the mods "necro" and "quiet" were removed`},
		{[]string{"quiet", "necro"}, nil, `its mods were in the order "necro", "quiet"`},
	} {
		other, b := load(c.mods...)
		for _, restore := range []func(luabind.RestoreOptions) (luabind.Report, error){
			func(options luabind.RestoreOptions) (luabind.Report, error) { return b.Restore(one, options) },
			func(options luabind.RestoreOptions) (luabind.Report, error) {
				return other.Restore(bytes.NewReader(all.Bytes()), options)
			},
		} {
			_, err := restore(luabind.RestoreOptions{})
			wantText(t, err, c.says)
			report := must(restore(luabind.RestoreOptions{Migrate: true}))(t)
			wantNames(t, "added and removed", slices.Concat(report.AddedMods, report.RemovedMods), c.changed...)
			if shot, _ := b.Number(other.Key("shot")); !errors.Is(err, luabind.ErrOtherTree) || !report.Migrated || shot != 1 {
				t.Errorf("shot is %v after %v and %+v", shot, err, report)
			}
		}
	}
	_, twin := load("necro", "quiet")
	if report := must(twin.Restore(one, luabind.RestoreOptions{}))(t); report.Migrated {
		t.Error("the same mods made another tree")
	}
}

func TestTheTasksAndTablesOfTwinModsAreSavedApart(t *testing.T) {
	twin := func(name string) luabind.Mod {
		return luabind.Mod{Name: name, FS: modFiles("data.lua", `return { name = "`+name+`" }`, "main.lua", `local data = require "data"`+
			modText("", `return patch.before(tree, "wait", bt.task { function(bb, c) bb[data.name] = data c:wait(1) print(data.name, bb[data.name] == data) end })`))}
	}
	var printed []string
	load := func() *luabind.Agent {
		return modAgent(t, modProgram(t, `return bt.parallel { bt.idle { name = "wait" } }`, luabind.Options{
			Mods: []luabind.Mod{twin("a"), twin("b")}, Print: func(_ *luabind.Agent, line string) { printed = append(printed, line) },
		}))
	}
	first, second := load(), load()
	must(first.Tick(time.Second))(t)
	must(second.Restore(must(first.Save())(t), luabind.RestoreOptions{}))(t)
	must(second.Tick(time.Second))(t)
	wantNames(t, "the printed lines", printed, "a\ttrue", "b\ttrue")
}
