// Package programs runs random Lua programs compiled, interpreted and in lua5.1, and compares their
// values, their errors and the lines of those. It uses only the public API.
package programs

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

//go:embed testdata/prelude.lua
var prelude string

// program is a file that returns a leaf's function.
type program struct {
	name, source string
	task         bool
	twice        bool // two nodes run it side by side, with different arguments
	updates      int  // the most that it gets
}

// generator writes one program.
type generator struct {
	*rand.Rand
	extended bool
	// omitted has the templates that this program does without, of those that have come up. A program
	// that keeps to a few features takes the compiler's short cuts, which one with all of them rules out.
	omitted   map[string]bool
	omitShare float64
	functions []string // at the module's level, and complete
	depth     int
	scope
}

// scope is what the place that is being written allows.
type scope struct {
	variables map[byte][]string // by the letter of their type
	inLoop    bool
	hasDots   bool
	mayWait   bool
	// inCallback is set in a task's metamethods and the like, which must call nothing that waits.
	inCallback bool
	// lineBreak is a space inside an expression, as Lua and btlua blame different lines of a long one.
	lineBreak string
}

const (
	helperCount    = 3
	requires       = `local bt, game = require "bt", require "game"` + "\n"
	leafStart      = "return function(bb, c) prepare(bb, c) local n0, n1, s0, a0, a1, t0, f0 = 1, 2.5, 'ab', false, nil, {}, id"
	setVectors     = " bb.u, c.mem.u = bb.u or bt.vec(1, 2), c.mem.u or bt.vec(0, 0, 3)"
	firstVariables = "bb.n bb.s bb.a bb.t c.mem.n c.mem.a n0 n1 s0 a0 a1 t0 f0"
)

func newGenerator(seed uint64, task, extended bool) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 51)), extended: extended, omitted: map[string]bool{}}
	g.mayWait, g.lineBreak, g.omitShare = task, "\n", []float64{0, 0.5, 0.8}[g.IntN(3)]
	return g
}

func generate(seed uint64, task, extended bool) program {
	g, source := newGenerator(seed, task, extended), prelude
	if extended {
		source += requires
	}
	for i := range helperCount {
		source += fmt.Sprintf("local function helper%d(x, y) %s end\n", i, g.pick(helperBodies...))
	}
	for i := range g.IntN(4) {
		source += g.moduleFunction(fmt.Sprint("module", i))
	}
	p := program{name: fmt.Sprint("seed ", seed), source: source + g.leaf(), task: task, updates: 2}
	p.twice = extended && g.IntN(4) == 0
	if task {
		p.updates = 60
	}
	return p
}

// randomStatement returns a short text that can follow leafStart.
func randomStatement(seed uint64, task bool) string {
	g := newGenerator(seed, task, true)
	g.depth = 2
	return strings.NewReplacer("helper0", "swap", "helper1", "math.max", "helper2", "id").Replace(g.block(1, "show(n0, a0)", strings.Fields(firstVariables)...))
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// enter starts a scope with more variables, and returns a function that ends it.
func (g *generator) enter(variables ...string) (leave func()) {
	outer := g.scope
	g.variables = map[byte][]string{}
	for letter, names := range outer.variables {
		g.variables[letter] = slices.Clone(names)
	}
	g.declare(variables...)
	return func() { g.scope = outer }
}

// declare adds variables. The first letter of the last part of a name gives its type.
func (g *generator) declare(names ...string) {
	for _, name := range names {
		letter := name[strings.LastIndex(name, ".")+1]
		g.variables[letter] = append(g.variables[letter], name)
	}
}

// fresh returns a name that may shadow another.
func (g *generator) fresh(letter string) string { return fmt.Sprint(letter, g.IntN(4)) }

func (g *generator) moduleFunction(name string) string {
	defer g.enter(strings.Fields(firstVariables)...)()
	g.hasDots, g.depth = true, 2
	body := g.block(1+g.IntN(4), g.ending())
	g.functions, g.depth = append(g.functions, name), 0
	return g.pick("local ", "") + "function " + name + "(bb, c, n0, s0, t0, f0, a0, a1, ...) local n1 = 2 " + spendFuel + body + " end\n"
}

func (g *generator) leaf() string {
	defer g.enter(strings.Fields(firstVariables)...)()
	text := leafStart
	if g.extended {
		text += setVectors
	}
	if g.IntN(20) == 0 { // more constants than an instruction can name
		text += "\ndump({" + numbered(300, "k%[1]d = %[1]d.5, ") + "});"
	}
	last := "show($n, $s, $a, $a) dump($t) bb.fuel = 20 for i = 1, math.min(#bb.later, 6) do show(bb.later[i]()) end"
	if g.extended {
		last += " show($u, $u)"
	}
	if g.IntN(10) == 0 {
		last += "\n" + g.pick("error('the leaf failed')", "show($a.x.y)", "bb.missing()", "blame('the leaf failed')")
	}
	text += g.block(2+g.IntN(10), last)
	return text + " end\n"
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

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
		return g.pick(g.variables[letter]...)
	case 'u':
		return g.pick(append([]string{"bb.u", "c.mem.u"}, g.variables[letter]...)...)
	case 'm':
		if len(g.functions) == 0 || g.inCallback {
			return "id("
		}
		return g.pick(g.functions...) + g.fill("(bb, c, $N, $s, $t, $f, ")
	case 'H':
		return g.fill(fmt.Sprintf("(helper%d($N, $N))", g.IntN(helperCount)))
	case 'V':
		if g.hasDots {
			return "..."
		}
		return g.fill("id($a, $n)")
	case 'W':
		return numbered([]int{3, 4, 7, 8, 16, 49, 50, 100}[g.IntN(8)], "%d, ")
	case 'B':
		return g.block(g.length(), "")
	case 'F':
		if g.depth > 6 {
			return g.piece('f')
		}
		defer g.enter()()
		g.lineBreak = " "
		return "function" + g.signatureAndBody()
	case 'G':
		return g.functionBody(true)
	case 'Q':
		return g.callbackBody()
	case 'E':
		defer g.enter()()
		g.hasDots = false
	}
	end, canEnd := ends[letter]
	if canEnd && g.depth > 2+g.IntN(6) {
		return g.fill(end)
	}
	return g.fill(g.production(letter))
}

func (g *generator) production(letter byte) string {
	options := plainLua[letter]
	if g.mayWait {
		options = slices.Concat(options, waits[letter])
	}
	if g.extended {
		options = slices.Concat(options, extensions[letter])
	}
	template := g.pick(options...)
	for tries := 0; tries < 10 && g.omits(template); tries++ {
		template = g.pick(options...)
	}
	return template
}

func (g *generator) omits(template string) bool {
	if _, decided := g.omitted[template]; !decided {
		g.omitted[template] = g.Float64() < g.omitShare
	}
	return g.omitted[template]
}

func (g *generator) length() int { return g.IntN(max(5-g.depth/2, 1)) }

// spendFuel starts each function, so that recursion ends.
const spendFuel = "bb.fuel = bb.fuel - 1 if bb.fuel < 0 then return end"

func (g *generator) ending() string {
	return g.pick("", "return $L", "return $L", "return $A", "return $f($L)", "return ($f($L))", "return $F", "if $C then return $L end", "if $C then $E end")
}

func (g *generator) signatureAndBody() string {
	parameters := []string{g.fresh("a"), g.fresh("a")}[:g.IntN(3)]
	dots := g.IntN(2) == 0
	body := g.functionBody(dots, parameters...)
	if dots {
		parameters = append(parameters, "...")
	}
	return "(" + strings.Join(parameters, ", ") + ") " + body + " end"
}

func (g *generator) functionBody(dots bool, parameters ...string) string {
	defer g.enter(parameters...)()
	g.inLoop, g.hasDots = false, dots
	return spendFuel + g.block(g.length(), g.ending())
}

// callbackBody is the body of a function that Lua calls from an operator or a library.
func (g *generator) callbackBody() string {
	defer g.enter()()
	g.lineBreak = " "
	if !g.mayWait {
		return g.functionBody(true)
	}
	g.mayWait, g.inCallback, g.variables['f'] = false, true, []string{"f9"}
	return "local f9 = id " + g.functionBody(true)
}

// block returns statements in a scope with more variables, and then the template last.
func (g *generator) block(length int, last string, variables ...string) string {
	defer g.enter(variables...)()
	text := g.lineBreak
	for range length {
		text += g.statement() + ";" + g.lineBreak
	}
	if last != "" {
		text += g.fill(last) + g.lineBreak
	}
	return text
}

func (g *generator) statement() string {
	switch choice := g.IntN(20); {
	case choice < 4:
		return g.declaration()
	case choice < 7 && g.depth < 5:
		return g.loop()
	case choice < 9 && g.inLoop:
		return g.fill(g.pick("if $C then break end", "do local z = $A bb.later[#bb.later + 1] = function() z = {z} return z[1], $n end if $C then break end end"))
	}
	return g.piece('X')
}

func (g *generator) declaration() string {
	g.depth++
	defer func() { g.depth-- }()
	a, b, f, letter := g.fresh("a"), g.fresh("a"), g.fresh("f"), g.pick("n", "n", "s", "a", "t", "f")
	if g.extended && g.IntN(4) == 0 {
		letter = "u"
	}
	switch g.IntN(7) {
	case 0:
		defer g.declare(a, b)
		return "local " + a + ", " + b + g.fill(g.pick("", " = $L", " = $A, $A, $L"))
	case 1:
		g.declare(f)
		return "local function " + f + g.signatureAndBody()
	case 2:
		return g.fill("function $f") + g.signatureAndBody()
	}
	name := g.fresh(letter)
	defer g.declare(name)
	return "local " + name + " = " + g.fill("$"+strings.ToUpper(letter))
}

func (g *generator) loop() string {
	g.depth++
	defer func() { g.depth-- }()
	n, a := g.fresh("n"), g.fresh("a")
	body := func(head, last string, variables ...string) string {
		head = g.fill(head)
		defer g.enter()()
		g.inLoop = true
		return head + g.block(g.length(), last, variables...)
	}
	const count = "turns = turns + 1 if turns > 3 then break end"
	switch g.IntN(7) {
	case 0, 1:
		return body("for "+n+" = "+g.pick("1, 3", "$n % 2, 2", "3, 1, -1 - $n % 2", "$I, 2", "1, ($N) % 4", "2, -1, -1", "0, 2, 0.75", "1, 2, $C and 1 or -1")+" do", "end", n)
	case 2:
		over := g.pick("ipairs({$A, $A})", "ipairs(LIST)", "next, {$N}", "pairs({$A})", "id(ipairs)({$S})", "id(next), {1}, nil", "range(2)", "ipairs(ROUTE[$C and 1 or 2])", "ipairs({unpack(bb.list, 1, 3)})")
		return body("for "+n+", "+a+" in "+over+" do", "end", n, a)
	case 3:
		over := g.pick("next, {1, 2}", "($S):sub(1, 2):gmatch($P)", "pairs({x = $A})", "function(_, i) if i < 2 then return i + 1, (function(...) $Q end)(i) end end, nil, 0")
		return body("for "+a+", a3 in "+over+" do", "end", a, "a3")
	case 4:
		return body("do local turns = 0 while "+g.pick("$A", "$C", "true", "1 or $A")+" do "+count, "end end")
	case 5:
		return body("do local turns = 0 repeat "+count, "until "+g.pick("$A", "$C", "false", "($F)()")+" end")
	}
	return body("do local turns = 0 while true do "+count+" while $C do", "break end end end")
}
