package interp

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

func TestErrorsNameTheLineTheCulpritAndTheFix(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	for source, want := range map[string]string{
		`return bb.foe.x`:               "attempt to index a nil value (bb.foe is nil); give it a value first",
		`bb.foe.x = 1`:                  "attempt to index a nil value (bb.foe is nil)",
		`bb.foe:hit()`:                  "attempt to index a nil value (bb.foe is nil)",
		`return bb.hp[{}]`:              "attempt to index a number value (bb.hp is a number)",
		`("x").y = 1`:                   "attempt to index a string value",
		`bb.n = bb.n + 1`:               "attempt to perform arithmetic on a nil value (bb.n is nil)",
		`return 1 % bb.sees`:            "attempt to perform arithmetic on a boolean value (bb.sees is a boolean)",
		`return "a" * 2`:                "attempt to perform arithmetic on a string value",
		`return -bb`:                    "attempt to perform arithmetic on a board value (bb is a board)",
		`return -{}`:                    "attempt to perform arithmetic on a table value",
		`return "a" .. bb.n`:            "attempt to concatenate a nil value (bb.n is nil)",
		`return bb.sees .. "a"`:         "attempt to concatenate a boolean value (bb.sees is a boolean); wrap it in tostring()",
		`return #bb.n`:                  "attempt to get length of a nil value (bb.n is nil)",
		`return bb.n > 1`:               "attempt to compare number with nil (bb.n is nil)",
		`return {} < {}`:                "attempt to compare two table values",
		`print(math.flor(1))`:           "attempt to call a nil value (math.flor is nil); check the spelling",
		`print(table.unpack({}))`:       "attempt to call a nil value (table.unpack is nil); Lua 5.1 calls table.unpack just unpack",
		`return bb <= 1`:                "attempt to compare board with number",
		`return print < function() end`: "attempt to compare two function values",
		`for _ = 1, "2", {} do end`:     "'for' limit must be a number",
		`for _ in {} do end`:            "attempt to call a table value; to loop over a table, write pairs(t) or ipairs(t)",
		`for _ = 1, bb.n do end`:        "'for' limit must be a number",
		`local t = {} t[bb.n] = 1`:      "table index is nil",
		`return {[0/0] = 1}`:            "table index is NaN",
		`return prnit`:                  `undefined global 'prnit'; did you mean "print"?`,
		`return os.time()`:              "'os' is not available: a mod cannot reach the system or its clock",
		`return ("x"):rep()`:            "bad argument #2 to 'rep' (number expected, got no value)",
		`return math.random(0)`:         "bad argument #1 to 'random' (interval is empty)",
		`return ("x"):find("[a")`:       "malformed pattern (missing ']')",
		`setmetatable(_G, {})`:          "cannot change a protected metatable",
		`error("100%d")`:                "100%d",
		`error("plain", 0)`:             "plain",
		`error({})`:                     "error was called with a table value, not a message",
		`assert(bb.n, "no n")`:          "no n",
		`error(setmetatable({}, {__tostring = function() return "mine" end}))`: "mine",
	} {
		h.expectError("local bb = ...\n"+source, "t.lua:2: "+want, newBoard())
	}
}

func TestNoTextShowsAnAddress(t *testing.T) {
	newHarness(t, vm.Limits{}).expect(`return tostring({}), tostring(print), tostring(function() end), tostring(...), type(...)`,
		"table function function board userdata", newBoard())
}

func TestAGlobalThatWasSetToNilIsDefined(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expect(`target = nil return target, rawget(_G, "other")`, "nil nil")
	if !h.env.IsDefined("target") || !h.env.IsDefined("print") || h.env.IsDefined("other") {
		t.Error("IsDefined disagrees")
	}
}

func TestATracebackCrossesPcallsAndTailCalls(t *testing.T) {
	h := newHarness(t, vm.Limits{CallInstructions: 10_000})
	_, err := h.run("local function spin() return spin() end\nlocal function f()\nspin()\nend\npcall(f)")
	if want := []problem.Position{{File: "t.lua", Line: 1}, {File: "t.lua", Line: 3}, {File: "t.lua", Line: 5}}; !reflect.DeepEqual(err.Traceback, want) {
		t.Errorf("got %v, want %v", err.Traceback, want)
	}
}

func TestACauseSurvivesARethrow(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fail := vm.NewNative("fail", func(t *vm.Thread, _ vm.Args) value.Value { t.Raise(fs.ErrClosed); return value.None() })
	for _, source := range []string{`(...)()`, `error(select(2, pcall(...)), 0)`, `error(select(2, pcall(...)))`, `assert(pcall(...))`} {
		if _, err := h.run(source, fail); !errors.Is(err, fs.ErrClosed) || err.Line != 1 {
			t.Errorf("%s: got %#v", source, err)
		}
	}
}

func TestAGoPanicIsAScriptErrorThatKeepsUpvalues(t *testing.T) {
	newHarness(t, vm.Limits{}).expect(`
		local crash, get = ...
		local _, message = pcall(function() local x = 7 get = function() return x end crash() end)
		pcall(function() local a, b, c = 1, 2, 3 end)
		return message, get()`, "t.lua:3: a Go function panicked: oops 7", crash)
}

func TestAProbeForAGlobalGivesNil(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expect(`local jit = jit return jit, love and 1, not ngx, type(os), io == nil, _G.debug, getmetatable(_G)`, "nil nil true nil true nil false")
	h.expectError(`return love and 1 or love.timer`, "undefined global 'love'")
}
