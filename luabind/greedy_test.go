package luabind_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind"
)

// Go cannot recover from an overflow of its own stack.
func TestRecursionThroughALongFunctionLeavesGosStackSmall(t *testing.T) {
	for name, body := range map[string]string{
		"statements":    strings.Repeat("v = v + v\n", 3000),
		"skipped calls": strings.Repeat("v = no and f(v) + f(v) or v\n", 1000),
		"operands":      "local t = {" + strings.Repeat("tostring(no), ", 1500) + "}",
	} {
		a := modAgent(t, modProgram(t, `local bt = require "bt"
			local function f(v, no) `+body+` return 1 + f(v) end
			return function(_, c) f(bt.vec(c.now)) end`, luabind.Options{}))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := a.Tick(frame)
		runtime.ReadMemStats(&after)
		if grown := int64(after.StackInuse) - int64(before.StackInuse); err == nil || luabind.Errors(err)[0].Limit == "" || grown > 40<<20 {
			t.Errorf("%s: the stack grew by %d bytes, and the error is %v", name, grown, err)
		}
	}
}

func TestATaskWaitsAnywhereInALongFunction(t *testing.T) {
	steps := strings.Repeat("n = n + 1 if n % 37 == 0 then c:yield() end\n", 200)
	p := modProgram(t, `return require("bt").task { function(bb, c)
		local n = 0 `+steps+` for i = 1, 9 do `+steps+` if i == 2 then break end `+steps+` end `+steps+` bb.n = n
	end }`, luabind.Options{})
	a := modAgent(t, p)
	play(t, a, 1000/37)
	if _, ended := a.Number(p.Key("n")); ended {
		t.Fatal("it ended early")
	}
	play(t, a, 1)
	if n, _ := a.Number(p.Key("n")); n != 1000 {
		t.Errorf("it took %v steps", n)
	}
}

func TestComparingALongStringWithAWatchedKeyIsCharged(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		p := modProgram(t, `local bt, A, B = require "bt", ("x"):rep(1e6), ("x"):rep(1e6)
			return bt.selector { bt.when { function(bb) return bb.text ~= 1 end, function(bb)
				for i = 1, 2000 do bb.text, bb.turns = i % 2 == 0 and A or B, i end
			end }, bt.idle {} }`, options)
		_, err := modAgent(t, p).Tick(frame)
		wantText(t, err, "CallInstructions")
	})
}

// The audit counts equal strings once, so they must not lie in memory more often.
func TestCopiesOfOneStringDoNotEscapeTheAudit(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		options.Limits.RetainedBytes = 1 << 20
		for _, keep := range []string{
			"list[n] = text", "list[n * 1000] = text", "list[n] = { [text] = 1 }", "list[n] = { [text] = 1 }; list[n][text] = nil",
			"bb['key ' .. n] = text", "list[n] = function() return text end", "list[n] = function() text = text end",
			"list[n] = text:gmatch '.'", "c:yield(); hoard(bb, c, list, n + 1); return text",
		} {
			a := modAgent(t, modProgram(t, `local function hoard(bb, c, list, n) local text = ("x"):rep(1e5) `+keep+` end
				return require("bt").task { function(bb, c) local list = {} for n = 1, 1e9 do hoard(bb, c, list, n) c:yield() end end }`, options))
			before := heapBytes()
			errs := failures(a, 150, func(int) {})
			if grown := heapBytes() - before; grown > 4<<20 || errs > 0 && !options.Interpret {
				t.Errorf("%s: %d errors, and the heap grew by %d", keep, errs, grown)
			}
			runtime.KeepAlive(a)
		}
	})
}
