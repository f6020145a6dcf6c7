package interp

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/fmath"
	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// compilerFaults are scripts that gopher-lua gets wrong by itself, with the right results.
var compilerFaults = []struct{ source, want string }{
	{`local a, b = 1, 2 a, b = b, a return a, b`, "2 1"},
	{`local a, x = 1, 2 x = ({a})[1] and (math.abs(a) or 5) and x return x`, "2"},
	{`local function f(s) s = (string.upper(s)) return s end return f("a")`, "A"},
	{`local function f(...) local a, b = 1, 2 a = (...) return a, b end return f(7)`, "7 2"},
	{`local function id(...) return ... end local n = 0 for _ in id(pairs)({1, 2}) do n = n + 1 end return n`, "2"},
	{`local f for _ = 1, 2 do do local x = 4 f = function() return x end break end end local a, b, c, d, e, g = 1, 1, 1, 1, 1, 1 return f()`, "4"},
	{`local f = 1 local f = function() return f end return f()`, "1"},
	{`local t = {"a", x = unpack({1, 2})} return #t, t[1]`, "1 a"},
	{`local t = {` + strings.Repeat("1, ", 50) + `unpack({2, 3})} return #t, t[1]`, "52 1"},
	{`local t = {` + strings.Repeat("1, ", 50) + `x = type(1), 2} return t[1], t[51]`, "1 2"},
	{`return #{` + strings.Repeat("1, ", 26000) + `}`, "26000"},
	{`local zero = 0 return zero, -0`, "0 -0"},
	{`local huge = 1 / 0 return 5 % huge ~= 5 % huge`, "true"},
	{`return 0010, "010" + 0, 0xFFFFFFFFFFFFFFFFF > 0`, "10 10 true"},
	{`local x = 0.1 return x + 0.2 .. ""`, "0.3"},
	{"--[=== title\nreturn '--[=', [[--[=]] --[=[ a ]=]", "--[= --[="},
}

func TestEachCompilerFaultIsRepaired(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	for _, fault := range compilerFaults {
		h.expect(fault.source, fault.want)
	}
}

// When this fails after an upgrade, a repair may no longer be needed.
func TestGopherLuaStillHasEachCompilerFault(t *testing.T) {
	for _, fault := range compilerFaults {
		L := lua.NewState()
		err := L.DoString(fault.source)
		var results []value.Value
		for n := 1; n <= L.GetTop(); n++ {
			if _, isFunction := L.Get(n).(*lua.LFunction); !isFunction {
				results = append(results, keptValue(L.Get(n)))
			}
		}
		if err == nil && joined(results) == fault.want {
			t.Errorf("gopher-lua now gets this right: %.200s", fault.source)
		}
	}
}

func TestScriptsGiveLuasResults(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	for source, want := range map[string]string{
		`local function f(...) return arg.n, arg[2] end return f(1, 2, nil)`:                                                                   "3 2",
		`local arg = 1 local function f(...) return ..., arg end return f(5)`:                                                                  "5 nil",
		`local t, i = {}, 1 local function f() i = 2 return "v" end t[i] = f() return t[2]`:                                                    "v",
		`local t = {1, 2, 3, x = 4} local n = 0 for k in pairs(t) do t[k] = nil n = n + 1 end return n`:                                        "4",
		`local n = 0 for _ in pairs({1, 2}) do break end while true do while true do break end n = n + 1 if n > 2 then break end end return n`: "3",
		`local t = {"b", "c", "a"} table.sort(t, function() return true end) return #t`:                                                        "3",
		`local t = {"bb", "a", "aa", "c"} table.sort(t, function(a, b) return #a < #b end) return unpack(t)`:                                   "a c bb aa",
		`math.randomseed(1) return math.random(), math.random(10), math.random(-4, -1)`:                                                        "0.5 6 -2",
		`return math.log10(1000), math.modf(1/0), 0/0, -1/0`:                                                                                   "3 inf nan -inf",
		`return ("%q"):format('a\n"\0'), ("%c%5s%%"):format(65, "\195\169")`:                                                                   "\"a\\\n\\\"\\000\" A   é%",
		`local x = 1 return x` + strings.Repeat(" + x", 900):                                                                                   "901",
		`local x = "a" return #(x` + strings.Repeat(" .. x", 300) + `)`:                                                                        "301",
		"\xef\xbb\xbf#!/usr/bin/lua\r\nreturn [[\r\na\r\nb]], select(2, pcall(function() error('x') end))":                                     "a\nb t.lua:4: x",
	} {
		h.expect(source, want)
	}
}

func repeatf(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func largeTree(nodes int) string {
	return "local function action(t) return t end return {\n" +
		repeatf(nodes, "action { name = 'node %d', function(bb) bb.count = (bb.count or 0) + %[1]d return bb.count > 0 end },\n") + "}"
}

func TestLargeFilesLoad(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expect(`local t = ... return #t, t[3000].name, t[3000][1]({})`, "3000 node 2999 true", h.load(largeTree(3000)))
	h.expect(`local t = ... return #t.rows, t.rows[34000].x`, "34000 33999", h.load("return {rows = {"+repeatf(34_000, "{x = %d},")+"}}"))
	h.expect(repeatf(1000, "g%d = %[1]d.5 ")+"return 0"+repeatf(900, " + g%d"), "405000")
	h.expect("local t = setmetatable({}, {__index = function() return type end}) "+repeatf(600, "t:m%d() ")+"return t:last()", "table")
}

func BenchmarkCompile(b *testing.B) {
	for _, nodes := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			source := largeTree(nodes)
			b.ReportAllocs()
			b.SetBytes(int64(len(source)))
			for range b.N {
				newHarness(b, vm.Limits{}).load(source)
			}
		})
	}
}

func TestBadSourceIsRefusedWithItsLineAndCause(t *testing.T) {
	for source, want := range map[string]string{
		"local function f()\nif x then\nend\n":    "3: syntax error at the end of the file: 'end' is missing, to close the 'function' of line 1",
		"x = 1 +\n\n":                             "1: syntax error at the end of the file: the last statement is not finished",
		"return {\nfunction() x()\n}":             "3: syntax error near '}': 'end' is missing, to close the 'function' of line 2",
		"return {\na = 1\nb = 2 }":                "3: syntax error near 'b'; is a comma missing before it?",
		"\nif a != b then end":                    "2: syntax error near '!'; Lua writes \"not equal\" as ~=",
		"\nif a = b then end":                     "2: syntax error near '='; to compare two values, write ==",
		"\nx += 1":                                "2: syntax error near '+'; Lua has no +=",
		"x = 1\n// note":                          "2: syntax error near '/'; a Lua comment starts with --",
		"\nx = 'abc\n":                            "2: syntax error in a string or comment that starts here and is never closed",
		"\n--[[ a\n\n":                            "2: syntax error in a string or comment",
		"\nx = “a”":                               "2: syntax error near '\\xe2'; letters with accents",
		"\r\nx = 'é'\u00a0y = 1":                  "2: syntax error near '\\xc2'; this line has the invisible character U+00A0",
		"\n\u200bx = 1":                           "2: syntax error near '\\xe2'; this line has the invisible character U+200B",
		"\nx = 1e+ ":                              "2: syntax error: malformed number",
		"\ngoto on ::on::":                        "2: Lua 5.1 has no goto",
		"while x do\nf(function() break end) end": "2: break is outside a loop",
		"\nreturn function() return ... end":      "2: cannot use '...' here",
		"\xff\xfex\x00":                           "1: the file is saved as UTF-16",
		"x\x00=\x00":                              "1: the file is saved as UTF-16",
		"x = 7 & 2":                               "1: syntax error near '&'; Lua writes && as and, and || as or; for bits, use bit.band",
		"\x1bLuaQ":                                "1: the file is precompiled Lua",
		strings.Repeat(" ", 4<<20+1):              "1: the file is too large (the limit SourceBytes is 4194304)",
		"x =\n" + strings.Repeat("(", 100_000):    "2: the code is nested or chained too deeply (the limit Nesting is 200)",
		"x =" + strings.Repeat(" not", 100_000):   "1: the code is nested or chained too deeply",
		"x = x" + strings.Repeat(" + x", 20_000):  "1: the code is nested or chained too deeply",
		"\nf(function() " + repeatf(201, "local a%d ") + "end)": "2: the function or file that starts here needs more than 200 local variables",
		"local x\n" + strings.Repeat("if x then end ", 33_000):  "2: one function or file has over 32000 conditions and loops",
		"\nrepeat " + strings.Repeat("f() ", 9000) + "until x":  "2: the loop is too long",
	} {
		if _, err := Compile("t.lua", []byte(source), vm.Limits{}); err == nil || !strings.HasPrefix(err.Error(), "t.lua:"+want) {
			t.Errorf("%.60q\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestAFunctionLeadsBackToItsSource(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fn := h.load("local t, speed = {}, 4\nfunction t:run(x) return x % speed\nend return t.run")
	proto := vm.CodeOf(fn.Function()).Proto
	if params := proto.Syntax.Params; len(params) != 2 || params[0].Name != "self" || proto.Line != 2 || proto.LastLine != 3 {
		t.Errorf("got %+v", proto)
	}
	if speed := fn.Function().Upvalues[0]; proto.Upvalues[0].Name != "speed" || speed != value.Int(4) {
		t.Errorf("speed is %v", speed)
	}
	if floor := h.load("return math.floor"); vm.BuiltinName(floor) != "math.floor" || vm.CodeOf(floor.Function()).Proto != nil || vm.BuiltinName(fn) != "" {
		t.Error("math.floor is not known as a library function")
	}
}

func TestAnOwnLocalIsReadAsLateAsLuaReadsIt(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	for expression, want := range map[string]string{
		`x + f()`: "12", `x ^ f()`: "100", `x > f()`: "true", `x == f() * 5`: "true", `t[f()]`: "new", `x .. f()`: "12", `x, f()`: "1 2",
		`(function() return x + f() end)()`: "3",
	} {
		h.expect(`local x, t = 1, {} local function f() x, t = 10, {0, "new"} return 2 end return `+expression, want)
	}
}

func TestDeepTreesAndCrowdedFunctionsHaveRegistersEnough(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	h.expect(`local function node(t) return t end return type(`+strings.Repeat(`node { name = "n", weight = 1, `, 90)+strings.Repeat("}", 90)+")", "table")
	h.expect(repeatf(195, "local a%d = %[1]d ")+"return ({"+repeatf(30, "f%d = a%[1]d, ")+"}).f29", "29")
}

func TestGopherLuasPackageVariablesChangeNoResult(t *testing.T) {
	flush, index, loop, compat := lua.FieldsPerFlush, lua.MaxArrayIndex, lua.MaxTableGetLoop, lua.CompatVarArg
	defer func() {
		lua.FieldsPerFlush, lua.MaxArrayIndex, lua.MaxTableGetLoop, lua.CompatVarArg = flush, index, loop, compat
	}()
	lua.FieldsPerFlush, lua.MaxArrayIndex, lua.MaxTableGetLoop, lua.CompatVarArg = 2, 3, 1, false
	newHarness(t, vm.Limits{}).expect(`
		local t = {1, 2, 3, 4, 5, x = 1, 6}
		for _ = 1, 9 do t = setmetatable({}, {__index = t}) end
		return t[6], #{0, unpack({1, 2, 3, 4, 5})}, (function(...) return arg.n end)(1, 2)`, "6 6 2")
	lua.MaxTableGetLoop = 0
	if _, err := Compile("t.lua", nil, vm.Limits{}); err == nil || !strings.Contains(err.Message, "MaxTableGetLoop") {
		t.Errorf("got %v", err)
	}
}

func TestTheTiersCallEachOther(t *testing.T) {
	mod, test := newHarness(t, vm.Limits{}), newHarness(t, vm.Limits{})
	apply := mod.compiled("local f, n = ... if n == 0 then\nerror('deep') end return f(n - 1) + 1, n")
	test.expect(`local apply = ... return apply(function(n) return n * 10 end, 3)`, "21 3", apply)
	_, err := test.run("local apply = ...\n\nlocal function f(n) return (apply(f, n)) end\nf(1)", apply)
	var lines []int
	for _, position := range err.Traceback {
		lines = append(lines, position.Line)
	}
	if !slices.Equal(lines, []int{2, 3, 2, 3, 4}) {
		t.Errorf("%v came through the lines %v", err, lines)
	}
	test.expectError(`local apply = ... local function f(n) return (apply(f, n)) end f(-1)`, "CallDepth", apply)
}

func TestACompiledModKeepsNeitherSyntaxNorInstructions(t *testing.T) {
	h, freed := newHarness(t, vm.Limits{}), make(chan string, 2)
	fn := func() value.Value {
		unit, _ := Compile("m.lua", []byte(`function helper(t) return function() return t.x.y end end`), vm.Limits{})
		runtime.SetFinalizer(unit.Scope.Functions[2].Expr, func(any) { freed <- "syntax" })
		runtime.SetFinalizer(unit.functions[2].Proto, func(any) { freed <- "instructions" })
		_, _ = h.thread.Protect(unit.Load(h.env))
		return h.compiled(`return helper({})()`)
	}()
	h = h.worker()
	for range cap(freed) {
		runtime.GC()
		select {
		case <-freed:
		case <-time.After(10 * time.Second):
			t.Fatal("one of them is still there")
		}
	}
	if _, err := h.update(fn); !strings.Contains(err.Message, "(t.x is nil)") {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstMathsAreGos(t *testing.T) {
	first := newHarness(t, vm.Limits{})
	first.env = lib.NewFirstEnv()
	first.thread.Env = first.env
	for h, want := range map[*harness][3]float64{
		first:                      {math.Pow(1.1, 70.3), math.Pow(1.1, 70.3), math.Sin(1e22)},
		newHarness(t, vm.Limits{}): {fmath.Pow(1.1, 70.3), fmath.Pow(1.1, 70.3), fmath.Sin(1e22)},
	} {
		got, _ := h.thread.Protect(h.compile(`return 1.1 ^ 70.3, math.pow(1.1, 70.3), math.sin(1e22)`))
		if [3]float64{got[0].Float(), got[1].Float(), got[2].Float()} != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
