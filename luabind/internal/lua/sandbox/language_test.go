package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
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
	h := newHarness(t, Limits{})
	for _, fault := range compilerFaults {
		h.expect(fault.source, fault.want)
	}
}

// When this fails after an upgrade, a repair may no longer be needed.
func TestGopherLuaStillHasEachCompilerFault(t *testing.T) {
	for _, fault := range compilerFaults {
		L := lua.NewState()
		err := L.DoString(fault.source)
		if results := appendValues(nil, L, 1); err == nil && !slices.Contains(results, nil) && joined(results) == fault.want {
			t.Errorf("gopher-lua now gets this right: %.200s", fault.source)
		}
	}
}

func TestScriptsGiveLuasResults(t *testing.T) {
	h := newHarness(t, Limits{})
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
	h := newHarness(t, Limits{})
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
				newHarness(b, Limits{}).load(source)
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
		"\x1bLuaQ":                                "1: the file is precompiled Lua",
		strings.Repeat(" ", 4<<20+1):              "1: the file is too large (the limit SourceBytes is 4194304)",
		"x =\n" + strings.Repeat("(", 100_000):    "2: the code is nested or chained too deeply (the limit Nesting is 200)",
		"x =" + strings.Repeat(" not", 100_000):   "1: the code is nested or chained too deeply",
		"x = x" + strings.Repeat(" + x", 20_000):  "1: the code is nested or chained too deeply",
		"\nf(function() " + repeatf(201, "local a%d ") + "end)": "2: the function or file that starts here needs more than 200 local variables",
		"local x\n" + strings.Repeat("if x then end ", 33_000):  "2: one function or file has over 32000 conditions and loops",
		"\nrepeat " + strings.Repeat("f() ", 9000) + "until x":  "2: the loop is too long",
	} {
		if _, err := Compile("t.lua", []byte(source), Limits{}); err == nil || !strings.HasPrefix(err.Error(), "t.lua:"+want) {
			t.Errorf("%.60q\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestAFunctionLeadsBackToItsSource(t *testing.T) {
	h := newHarness(t, Limits{})
	fn := h.load("local t, speed = {}, 4\nfunction t:run(x) return x % speed\nend return t.run").(*lua.LFunction)
	if source := h.env.Source(fn); !slices.Equal(source.ParList.Names, []string{"self", "x"}) || source.Line() != 2 || fn.Proto.LastLineDefined != 3 {
		t.Errorf("got %+v", source)
	}
	if speed, _ := Upvalue(fn, "speed"); speed != lua.LNumber(4) {
		t.Errorf("speed is %v", speed)
	}
	if floor := h.load("return math.floor").(*lua.LFunction); h.env.Builtin(floor) != "math.floor" || h.env.Source(floor) != nil || h.env.Builtin(fn) != "" {
		t.Error("math.floor is not known as a library function")
	}
}
