package compile_test

import (
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host/abi"
)

const listHelpers = `
local game = require "world"
local function total(list) local sum = 0 for _, n in ipairs(list) do sum = sum + n end return sum end
local function same(list) return list end
local function keep(bb, list) bb.kept = bb.kept or list end
local function rest(bb, ...) bb.kept = bb.kept or ... end
local function ping(bb, list, n) if n > 0 then return ping(bb, list, n - 1) end keep(bb, list) end
local lib = { total = total, first = function(list) return list[1] end }
local spy = setmetatable({}, { __index = function(_, key) return key end, __lt = function() return true end, __add = function(_, b) return b end })
`

const onlyRead = `
bb.n = #c.agent:trail() + c.agent:trail()[1]
for _, n in ipairs(c.agent:trail()) do bb.n = n end
for i, n in pairs(game.trail() or game.trail()) do bb.n = n + i end
local a, b = c.agent:trail(), c.agent:trail(); bb.n = a[1] * 100 + b[1]; bb.yes = a == b
local list = c.agent:trail(); if list and #list > 0 then for i = 1, #list do bb.n = list[i] end end
local list = game.trail(); local alias = list; bb.n = total(alias) + lib.total(list) + lib.first(list)
local list; if bb.yes then list = game.trail() end; bb.n = total(list) + next(list) + unpack(list)
bb.n = total(c.agent:trail()) * 100 + total(game.trail())
`

const kept = `
bb.kept = bb.kept or c.agent:trail()
local list = c.agent:trail(); local alias = list; bb.kept = bb.kept or alias
local list = c.agent:trail(); bb.kept = bb.kept or { list }
local list = c.agent:trail(); bb.kept = bb.kept or {}; bb.kept[list] = true; for key in pairs(bb.kept) do bb.n = bb.n + key[1] end
local list = c.agent:trail(); bb.f = bb.f or function() return list[1] end; bb.n = bb.f()
local list = same(game.trail()); bb.kept = bb.kept or list
keep(bb, c.agent:trail())
rest(bb, c.agent:trail())
ping(bb, c.agent:trail(), 3)
local list = game.trail(); bb.kept = bb.kept or spy[list]
local list = game.trail(); bb.kept = bb.kept or spy + list
local _, list = ipairs(game.trail()); bb.kept = bb.kept or list
local _, list = pcall(function() error(game.trail()) end); bb.kept = bb.kept or list
local ipairs = function(list) keep(bb, list) return next, {} end; for _ in ipairs(game.trail()) do end
local list = game.trail(); bb.n = list.mark or 0; list.mark = 1
local list = game.trail(); bb.yes = getmetatable(list) == nil; setmetatable(list, {})
local list; list = bb.yes and game.trail(); bb.kept = bb.kept or list
local first = game.trail(); for i = 1, 100 do bb.n = game.trail()[1] end; bb.m = first[1]
`

func TestAListThatIsOnlyReadIsNotAllocated(t *testing.T) {
	for _, body := range lines(onlyRead) {
		w := agrees(t, withAction(listHelpers, body))
		if allocations := testing.AllocsPerRun(10, func() { _, _ = w.agent.Tick(step) }); allocations != 0 && abi.IsKnown() {
			t.Errorf("%s\n%v allocations", body, allocations)
		}
	}
}

func TestAListThatIsKeptStaysAsItWas(t *testing.T) {
	for _, body := range lines(kept) {
		agrees(t, withAction(listHelpers, body))
	}
}

func TestATaskThatWaitsKeepsItsList(t *testing.T) {
	source := withNode(listHelpers, `bt.parallel {
		function(bb) bb.m = total(game.trail()); return bt.RUNNING end,
		bt.task { function(bb, c)
			local first = game.trail()
			for _, n in ipairs(game.trail()) do c:yield(); bb.n = n * 100 + first[1] + #game.trail() end
		end },
	}`)
	agrees(t, source)
	agree(t, source, agent.Options{Isolate: true})
}
