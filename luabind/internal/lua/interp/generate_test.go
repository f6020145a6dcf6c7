package interp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// generator writes random programs whose output Lua 5.1 defines. It keeps clear of the documented
// differences: negative zero, the length of a table with holes, the order of pairs and error texts.
//
// Programs are grown from templates, in which $ and a letter stand for a random piece:
// a Number, String, Any, Table, Function, List of values or Block. The lower-case letters are variables.
type generator struct {
	*rand.Rand
	variables []string // each starts with the letter of its type
	depth     int
	inLoop    bool
	hasDots   bool
}

const prelude = `
local fuel = 100
local function id(...) return ... end
local function show(...)
  local parts = {}
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    parts[i] = (type(v) == "number" and v + 0) or (type(v) == "string" and v) or (v == true and "true") or type(v)
  end
  print(table.concat(parts, " "))
end
local function dump(t)
  local keys = {}
  for k in pairs(t) do keys[#keys + 1] = k end
  table.sort(keys, function(a, b) if type(a) == type(b) then return a < b end return type(a) < type(b) end)
  for _, k in ipairs(keys) do show(k, t[k]) end
end
local meta = {
  __index = function(_, k) return type(k) end, __call = function(_, ...) return ... end,
  __newindex = function(t, k, v) show("set", k, v) rawset(t, k, v) end,
  __concat = function(a, b) return type(a) .. type(b) end, __mod = function(a, b) return #type(a) end,
}
local later, list, object = {}, {}, {}
function object:m(...) return self == object and ... end
ng, sg, ag, tg, fg = 3, "g", nil, {}, id
local n0, s0, a0, t0, f0 = 1, "ab", false, {}, id
`

var expressions = map[byte][]string{
	'N': {
		"$n", "$n", "$K", "$N + $N", "$N - $N", "($N + $N)", "($N * $N % 97)", "(id($N) % 7)", "($n % -3)", "($N / 4)", "-($N)", "#($S)",
		"($A and $N or $N)", "($C and $n or $n)", "(id($N, $L))", "select('#', $L)", "math.floor($N)", "math.max($N, $N)", "(2 ^ math.floor($n % 5))",
		"(tonumber($A or '') or 0)", "('12' + $N)", "(($S):find($P) or 0)", "(($S):byte($I) or 0)", "#list", "(1 - 2 * 3)", "($n or $N)",
	},
	'S': {
		"$s", "$s", "'a'", "'b c'", "''", "'(x1)'", "($S .. $S):sub(1, 9)", "($s .. $n % 10 .. $S):sub(-9)", "($S):upper()", "($S):sub($I, $I)",
		"type($A)", "($A and $S or $S)", "(($S):gsub($P, '<%0>'):sub(1, 9))", "('%5.2f|%-3d|%g'):format($n % 9, $n % 9, $n % 9 / 7):sub($I)",
		"($S):rep($I):sub(1, 9)", "($S):reverse()", "table.concat(list, ','):sub(1, 9)", "(setmetatable({}, meta) .. $s .. 1)",
	},
	'C': {"$N < $N", "$N >= $N", "$S <= $S", "$S > $S", "($A) == ($A)", "$a ~= $a", "not ($A)", "$a", "true", "false", "nil"},
	'A': {
		"$a", "$a", "$a", "$n", "$s", "nil", "true", "false", "$K", "($N)", "$S", "($C)", "($A and $A)", "($A or $A)", "($A and $A or $A)",
		"(($A or $A) and $A)", "($C and $C or $C)", "(not $A)", "$t[$Y]", "$t.x", "($T).y", "($f($L))", "(($F)($L))", "($V)", "(($S):match($P))",
		"(object:m($L))", "(setmetatable({}, meta)($L))", "rawget($t, $Y)",
	},
	'Y': {"'x'", "'y'", "1", "2", "$I", "$s", "math.floor($n * 37 % 300)", "1000000", "0.5"},
	'T': {
		"$t", "$t", "{}", "{$L}", "{x = $A, $L}", "{$A, y = $f($L)}", "{[id($Y)] = $A, y = $A}", "{$A, [2] = $A, [70] = $A; $L}", "($A and $t or $T)",
		"setmetatable({$L}, meta)", "{$W $L}", "{$W x = $A, y = $f()}",
	},
	'L': {"$A", "$A, $A", "$A, $L", "$f($L)", "$V", "$A, $V", "id()", "unpack($t, 1, 3)", "select(2, $A, $L)", "($S):find($P)", "(pcall($F, $L))"},
	'P': {"'a'", "'%a+'", "'(.)(.-)%s'", "'^.?'", "'[^a]*$'", "'%b()'", "'()%f[%w]'", "'(%w)%1'", "''"},
	'I': {"1", "2", "3", "0", "-1", "-2"},
}

// leaves end the recursion.
var leaves = map[byte]string{'N': "$n", 'S': "$s", 'C': "$a", 'A': "$a", 'Y': "2", 'T': "$t", 'L': "$a", 'P': "'b'", 'I': "1"}

var statements = []string{
	"$n = $N", "$s = $S", "$a = $A", "$a = $A", "$t = $T", "$f = $F", "$a = $f($L)", "$a = ($f($L))", "$a = $V",
	"$n, $n = $n, $n", "$n, $a, $s = $N, $A, $S", "$a, $a, $a = $L", "$a, $a = $A", "$a = $A, $L", "$a, id($t).x, $n = $a, $a, $n",
	"id($t)[id($Y)], $a, id($t).y = $L", "$t[$Y] = $A", "$t.x = $f($L)", "$t[$n % 5] = $A", "$t[$s] = ($f($L))", "$t[$Y] = nil",
	"show($L)", "show($L)", "show($n, $s, $a, $a)", "dump($T)", "$f($L)", "later[#later + 1] = $F",
	"if $A then $B end", "if $C then $B else $B end", "if $C and $A or $C then $B elseif not $A then $B else $B end", "do $B end",
	"show((pcall(function(...) $G error($A) end, $L)))", "show(xpcall(function(...) $G end, function() return 'caught' end))",
	"table.insert(list, $n % 10)", "table.insert(list, 1, $K)", "show(table.remove(list, 1))", "show(table.remove(list))", "table.sort(list)",
	"for w in ($S):gmatch($P) do show(w) end", "do local t = $t for k in next, t do t[k] = nil end dump(t) end",
}

func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 51)), hasDots: true}
	g.variables = strings.Fields("ng sg ag tg fg n0 s0 a0 t0 f0")
	var body []string
	if g.IntN(8) == 0 { // more constants than an instruction can name
		body = append(body, "dump({"+g.repeated(300, func(i int) string { return fmt.Sprintf("k%d = %d.5,", i, i) })+"})")
	}
	for range 12 {
		body = append(body, g.statement())
	}
	body = append(body, g.fill("show($n, $s, $a, $a) dump($t) fuel = 50 for i = 1, math.min(#later, 9) do show(later[i]()) end"))
	return prelude + strings.Join(body, ";\n")
}

func (g *generator) repeated(count int, piece func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(piece(i))
	}
	return text.String()
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) fill(template string) string {
	var text strings.Builder
	for {
		literal, rest, found := strings.Cut(template, "$")
		text.WriteString(literal)
		if !found {
			return text.String()
		}
		text.WriteString(g.piece(rest[0]))
		template = rest[1:]
	}
}

func (g *generator) piece(letter byte) string {
	g.depth++
	defer func() { g.depth-- }()
	switch letter {
	case '\'':
		return "$'"
	case 'n', 's', 'a', 't', 'f':
		return g.pick(slices.DeleteFunc(slices.Clone(g.variables), func(name string) bool { return name[0] != letter })...)
	case 'K':
		return g.pick("0", "1", "2", "7", "010", "0x1F", "2.5", "1e2", strconv.Itoa(g.IntN(500)))
	case 'V':
		if g.hasDots {
			return "..."
		}
		return g.fill("id($a, $n)")
	case 'W':
		return g.repeated([]int{14, 15, 16, 31, 48, 49, 50, 99, 100}[g.IntN(9)], func(i int) string { return strconv.Itoa(i) + ", " })
	case 'B':
		return g.block("")
	case 'F':
		return g.function()
	case 'G':
		return g.functionBody(true, "")
	}
	if g.depth > 2+g.IntN(6) {
		return g.fill(leaves[letter])
	}
	return g.fill(g.pick(expressions[letter]...))
}

// fresh returns a name that may shadow another.
func (g *generator) fresh(letter string) string { return letter + strconv.Itoa(g.IntN(4)) }

func (g *generator) function() string {
	if g.depth > 5 {
		return g.fill("$f")
	}
	return "function" + g.signatureAndBody()
}

func (g *generator) signatureAndBody() string {
	parameters := []string{g.fresh("a"), g.fresh("a")}[:g.IntN(3)]
	dots := g.IntN(2) == 0
	body := g.functionBody(dots, g.pick("", "return $L", "return $A", "return $f($L)", "return ($f($L))", "return $a"), parameters...)
	if dots {
		parameters = append(parameters, "...")
	}
	return "(" + strings.Join(parameters, ", ") + ") " + body + " end"
}

func (g *generator) functionBody(dots bool, last string, parameters ...string) string {
	defer func(inLoop, hasDots bool) { g.inLoop, g.hasDots = inLoop, hasDots }(g.inLoop, g.hasDots)
	g.inLoop, g.hasDots = false, dots
	return "fuel = fuel - 1 if fuel < 0 then return end " + g.block(last, parameters...)
}

// block returns statements in a scope that has the given variables, and then the template last.
func (g *generator) block(last string, variables ...string) string {
	defer func(count int) { g.variables = g.variables[:count] }(len(g.variables))
	g.variables = append(g.variables, variables...)
	return g.repeated(g.IntN(max(5-g.depth/2, 1)), func(int) string { return g.statement() + ";\n" }) + g.fill(last)
}

func (g *generator) statement() string {
	g.depth++
	defer func() { g.depth-- }()
	switch choice := g.IntN(20); {
	case choice < 4:
		return g.declaration()
	case choice < 7 && g.depth < 6:
		return g.loop()
	case choice < 10 && g.inLoop:
		return g.fill(g.pick("do break end", "if $C then break end", "do local z = $A later[#later + 1] = function() return z end break end"))
	}
	return g.fill(g.pick(statements...))
}

func (g *generator) declaration() string {
	a, b, f, letter := g.fresh("a"), g.fresh("a"), g.fresh("f"), g.pick("n", "s", "a", "t", "f")
	switch g.IntN(6) {
	case 0:
		defer func() { g.variables = append(g.variables, a, b) }()
		return "local " + a + ", " + b + g.fill(g.pick("", " = $L", " = $A, $A, $L"))
	case 1:
		g.variables = append(g.variables, f)
		return "local function " + f + g.signatureAndBody()
	case 2:
		return g.fill("function $f") + g.signatureAndBody()
	}
	name := g.fresh(letter)
	defer func() { g.variables = append(g.variables, name) }()
	return "local " + name + " = " + g.fill("$"+strings.ToUpper(letter))
}

func (g *generator) loop() string {
	n, a := g.fresh("n"), g.fresh("a")
	body := func(head, last string, variables ...string) string {
		head = g.fill(head)
		defer func(inLoop bool) { g.inLoop = inLoop }(g.inLoop)
		g.inLoop = true
		return head + " " + g.block(last, variables...)
	}
	const count = "turns = turns + 1 if turns > 2 then break end"
	switch g.IntN(6) {
	case 0:
		return body("for "+n+" = $I, "+g.pick("3", "$n % 4", "-2, -1", "2, 1.5")+" do", "end", n)
	case 1:
		return body("for "+n+", "+a+" in "+g.pick("ipairs({$A, $A})", "next, {$N}", "id(ipairs)({$S})", "id(next), {1}, nil")+" do", "end", n, a)
	case 2:
		return body("for "+a+" in "+g.pick("next, {1, 2}", "('ab'):gmatch('.')")+" do", "end", a)
	case 3:
		return body("do local turns = 0 while "+g.pick("$A", "$C", "true", "1 or $A")+" do", count+" end end")
	case 4:
		return body("do local turns = 0 repeat", count+" until "+g.pick("$A", "$C", "false", "($F)()")+" end")
	}
	return body("do local turns = 0 while true do while $C do", "break end "+count+" end end")
}
