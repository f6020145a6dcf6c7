package luabind_test

import (
	"testing"

	"github.com/btlua/btlua/luabind"
)

func TestAQueueDoesNotGrow(t *testing.T) {
	a := modAgent(t, modProgram(t, `return bt.tree { blackboard = { q = { first = 1, last = 0 } }, function(bb)
		local q = bb.q
		for i = 1, 100 do
			q.last = q.last + 1; q[q.last] = i
			if q.last - q.first >= 10 then q[q.first] = nil; q.first = q.first + 1 end
		end
	end }`, luabind.Options{Limits: luabind.Limits{WallClock: -1}}))
	play(t, a, 2000)
	if saved := must(a.Save())(t); len(saved) > 1000 {
		t.Errorf("a queue of ten items saves as %d bytes", len(saved))
	}
}

func TestWhatLibrariesDoWorksUnchanged(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		for name, source := range map[string]string{
			"the textbook class": `local Brain = {}
				function Brain:new() self.__index = self; return setmetatable({}, self) end
				function Brain:think() return 15 end
				return function(bb) bb.answer = Brain:new():think() end`,
			"probing the host": `local coroutine = coroutine
				local trace = debug and debug.traceback
				local fast = _G.jit ~= nil or type(love) == "table"
				local band = (bit or bit32).band
				return function(bb) bb.answer = not (coroutine or trace or fast) and band(0x1ff, 15) end`,
			"requiring Lua's libraries": `local same = require "bit" == bit and require "string" == string and require "table" == table
				local floor = require("math").floor
				return function(bb) bb.answer = same and floor(15.5) end`,
			"a global named bit": `function bit(n) return 2 ^ n - 1 end
				local bor = require("bit").bor
				return function(bb) bb.answer = bor(bit(3), 8) end`,
		} {
			p := modProgram(t, source, options)
			a := modAgent(t, p)
			play(t, a, 1)
			if got, _ := a.Get(p.Key("answer")); got != 15.0 {
				t.Errorf("%s: got %v", name, got)
			}
		}
	})
}

func TestAModsOwnBitComesBeforeOurs(t *testing.T) {
	files := modFiles("m.lua", `assert(require "bit" == "mine") return function() end`, "bit.lua", `return "mine"`)
	must(luabind.Load(files, "m.lua", luabind.Options{}))(t)
}
