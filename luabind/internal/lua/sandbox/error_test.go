package sandbox

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestErrorsNameTheLineTheCulpritAndTheFix(t *testing.T) {
	h := newHarness(t, Limits{})
	for source, want := range map[string]string{
		`return bb.foe.x`:          "attempt to index a nil value (bb.foe is nil); give it a value first",
		`bb.foe.x = 1`:             "attempt to index a nil value (bb.foe is nil)",
		`bb.foe:hit()`:             "attempt to index a nil value (bb.foe is nil)",
		`return bb.hp[{}]`:         "attempt to index a number value (bb.hp is a number)",
		`("x").y = 1`:              "attempt to index a string value",
		`bb.n = bb.n + 1`:          "attempt to perform arithmetic on a nil value (bb.n is nil)",
		`return 1 % bb.sees`:       "attempt to perform arithmetic on a boolean value (bb.sees is a boolean)",
		`return "a" * 2`:           "attempt to perform arithmetic on a string value",
		`return -bb`:               "attempt to perform arithmetic on a board value (bb is a board)",
		`return -{}`:               "attempt to perform arithmetic on a table value",
		`return "a" .. bb.n`:       "attempt to concatenate a nil value (bb.n is nil)",
		`return bb.sees .. "a"`:    "attempt to concatenate a boolean value (bb.sees is a boolean); wrap it in tostring()",
		`return #bb.n`:             "attempt to get length of a nil value (bb.n is nil)",
		`return bb.n > 1`:          "attempt to compare number with nil (bb.n is nil)",
		`return {} < {}`:           "attempt to compare two table values",
		`print(math.flor(1))`:      "attempt to call a nil value (math.flor is nil); check the spelling",
		`for _ in {} do end`:       "attempt to call a table value; to loop over a table, write pairs(t) or ipairs(t)",
		`for _ = 1, bb.n do end`:   "'for' limit must be a number",
		`local t = {} t[bb.n] = 1`: "table index is nil",
		`return {[0/0] = 1}`:       "table index is NaN",
		`return prnit`:             `undefined global 'prnit'; did you mean "print"?`,
		`return os.time()`:         "'os' is not available: a mod cannot reach the system or its clock",
		`return ("x"):rep()`:       "bad argument #2 to 'rep' (number expected, got no value)",
		`return math.random(0)`:    "bad argument #1 to 'random' (interval is empty)",
		`return ("x"):find("[a")`:  "malformed pattern (missing ']')",
		`setmetatable(_G, {})`:     "cannot change a protected metatable",
		`error("100%d")`:           "100%d",
		`error("plain", 0)`:        "plain",
		`error({})`:                "error was called with a table value, not a message",
		`assert(bb.n, "no n")`:     "no n",
		`error(setmetatable({}, {__tostring = function() return "mine" end}))`: "mine",
	} {
		h.expectError("local bb = ...\n"+source, "t.lua:2: "+want, newBoard())
	}
}

func TestNoTextShowsAnAddress(t *testing.T) {
	newHarness(t, Limits{}).expect(`return tostring({}), tostring(print), tostring(function() end), tostring(...), type(...)`,
		"table function function board userdata", newBoard())
}

func TestAGlobalThatWasSetToNilIsDefined(t *testing.T) {
	h := newHarness(t, Limits{})
	h.expect(`target = nil return target, rawget(_G, "other")`, "nil nil")
	if !h.env.IsDefined("target") || !h.env.IsDefined("print") || h.env.IsDefined("other") {
		t.Error("IsDefined disagrees")
	}
}

func TestATracebackCrossesPcallsAndTailCalls(t *testing.T) {
	h := newHarness(t, Limits{CallInstructions: 10_000})
	_, err := h.run("local function spin() return spin() end\nlocal function f()\nspin()\nend\npcall(f)")
	if want := []Frame{{File: "t.lua", Line: 1}, {File: "t.lua", Line: 3}, {File: "t.lua", Line: 5}}; !reflect.DeepEqual(err.Traceback, want) {
		t.Errorf("got %v, want %v", err.Traceback, want)
	}
}

func TestACauseSurvivesARethrow(t *testing.T) {
	h := newHarness(t, Limits{})
	fail := goFunction(func(L *lua.LState) int { Raise(L, fs.ErrClosed); return 0 })
	for _, source := range []string{`(...)()`, `error(select(2, pcall(...)), 0)`, `error(select(2, pcall(...)))`, `assert(pcall(...))`} {
		if _, err := h.run(source, fail); !errors.Is(err, fs.ErrClosed) || err.Line != 1 {
			t.Errorf("%s: got %#v", source, err)
		}
	}
}

func TestAGoPanicIsAScriptErrorThatKeepsUpvalues(t *testing.T) {
	newHarness(t, Limits{}).expect(`
		local crash, get = ...
		local _, message = pcall(function() local x = 7 get = function() return x end crash() end)
		pcall(function() local a, b, c = 1, 2, 3 end)
		return message, get()`, "t.lua:3: a Go function panicked: oops 7", goFunction(func(*lua.LState) int { panic("oops") }))
}

func TestARelocatedFunctionFailsAsTheLineItStandsFor(t *testing.T) {
	h := newHarness(t, Limits{})
	_, want := h.run("local bb = ...\n\nreturn bb.foe.x", newBoard())
	chunk, _ := Compile("step", []byte(`local object, key = ... return (function() return object[key] end)()`), Limits{})
	_, got := h.update(h.env.Relocated(h.env.Function(chunk), "t.lua", 3), lua.LNil, lua.LString("x"))
	if got.Error() != want.Error() {
		t.Errorf("got %v, want %v", got, want)
	}
}
