package compile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random leaves for testdata/prelude.lua. Its operands mostly have the right
// type, so that a leaf gets some way before it fails.
type generator struct {
	*rand.Rand
	numbers, anys []string // the locals in scope
	functions     []string // likewise; each takes bb, c and two numbers
	names         int
	depth         int
	inLoop        bool
}

// The productions. A capital letter after $ stands for a production, or for a name in scope.
var productions = map[byte][]string{
	'N': {
		"bb.n", "bb.m", "$n", "$n", "$n", "0", "1", "2", "-3", "0.5", "bb.zero", "-ZERO", "c.dt", "c.args.step", "CONFIG.speed", "(c.mem.a or 0)", "c.agent.health",
		"($N + $N)", "($N -\n$N)", "($N * $N)", "($N / $N)", "($N % $N)", "($N ^ 2)", "(- $N)", "(bb.n + 1)", "($B and $N or $N)", "(LIST[$N] or $N)",
		"floor($N)", "math.max($N, $N)", "math.min($N, $N, $L)", "math.abs($N)", "math.random(3)", "clamp($N, $N, $N)", "bump(bb, 'n')", "bump(c.mem, 'a')",
		"adder($N)($N)", "two($N, $N)", "$V.x", "$V:length()", "$V:distance($V)", "$V:dot($V)", "#$T", "#$S", "c.agent:hurt(math.abs($N))", "world.half($N)",
		"($f(bb, c, $N, $N) or 1)", "select('#', $L)", "(find($T, $N) or 0)",
	},
	'B': {
		"bb.yes", "bb.no", "bb.x", "true", "false", "nil", "$a", "c.mem.b", "(bb.n > 3)", "(bb.m <= -2)",
		"($N < $N)", "($N <= $N)", "($N >\n$N)", "($N >= 1)", "($A == $A)", "($N ~= $N)", "($S < $S)", "(not $A)", "($B and $B)", "($B or\n$B)", "SWORD:reaches($N)",
	},
	'V': {
		"bb.v", "CONFIG.home", "c.agent.position",
		"bt.vec($N, $N)", "($V + $V)", "($V - $V)", "($V * $N)", "($V / $N)", "(- $V)", "$V:normalized()", "$V:lerp($V, $N)", "$V:clamped($N)", "ROUTE[bb.zero + 2].at",
	},
	'S': {"bb.s", "bb.digits", "('idle')", "CONFIG.name", "($S .. $N)", "tostring($A)", "type($A)", "$S:upper()", "($B and 'n' or 'm')"},
	'T': {"LIST", "bb.t", "HOLES", "KEYS", "CONFIG.limits", "({ $L })", "({ $N, x = $A })", "({ [$N] = $A, $L })", "($B and LIST or bb.t)"},
	'A': {
		"nil", "bb.missing", "bb.out", "$a", "$a", "NAN", "MAGIC", "OTHER", "bt.RUNNING", "c.agent", "bb.digits", "c.mem.b", "floor",
		"$N", "$N", "$N", "$B", "$V", "$S", "$T", "$T[$A]", "($A or $A)", "($A and $A)", "bb[$S]", "some($N)", "none()", "$f(bb, c, $N, $N)", "c.mem[$B and 'a' or 'b']",
	},
	'L': {"$N", "1", "$N, $N", "some(bb.n % 3)", "two($N, $N)", "$N, c.agent:split($N)", "same($N, ($N))", "$f(bb, c, $N, $N)", "unpack(LIST, 1, 2)"},
	'P': {"bb.out", "bb.x", "bb.y", "c.mem.b", "$w", "bb.t.field", "bb.t[$N]"},
	'Q': {"bb.n", "bb.m", "$v", "$v", "c.mem.a", "c.agent.health"},
	'R': {"", "bt.RUNNING", "bt.RUNNING", "$N", "$L", "$B"},
	'X': {
		"bb.n = bb.n + 1", "bb.m = bb.n - 2", "c.mem.a = (c.mem.a or 0) + 1",
		"$P = $A", "$P = $A", "$Q = $N", "$Q = $N", "$Q, $Q = $N, $N", "$P, $P, $P = $L", "$P = $A, $A", "bb.v = $V", "print($A, $L)", "$f(bb, c, $N, $N)",
		"if $B then\n$Z end", "if $B then\n$Z elseif $B then\n$Z else\n$Z end", "do\n$Z end", "assert($N, $S)", "table.insert(bb.t, $A)", "SWORD:hit(bb)",
		"if STATES[bb.s] then $P = STATES[bb.s](bb, c) end",
	},
}

// rare lists statements that let c.mem escape, or would if the survey were careless.
var rare = []string{
	"c.mem[$S] = $N", "local m = $B and c.mem or bb.t; m.z = $N", "print(pcall(bump, c.mem, 'p'))",
	"local m; if $B then m = c.mem else m = {} end m.y = 1", "for k in pairs(c.mem) do print(k) end",
	"for _, k in ipairs(KEYS) do bump(c.mem, k) end", "bump(same(c.mem, 'q'))", "c.mem['k' .. 1] = bump(c.mem, CONFIG.key)",
}

// randomLeaf returns the helpers and the body of a leaf.
func randomLeaf(seed uint64) (helpers, body string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range g.IntN(3) {
		helpers += g.function()
	}
	return helpers, g.block(3 + g.IntN(5))
}

func (g *generator) pick(from []string, otherwise string) string {
	if len(from) == 0 {
		return otherwise
	}
	return from[g.IntN(len(from))]
}

func (g *generator) fresh(into *[]string) string {
	g.names++
	*into = append(*into, fmt.Sprint("v", g.names))
	return fmt.Sprint("v", g.names)
}

func (g *generator) expand(template string) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	return before + g.produce(after[0]) + g.expand(after[1:])
}

func (g *generator) produce(symbol byte) string {
	switch symbol {
	case 'n', 'v':
		return g.pick(g.numbers, "bb.n")
	case 'a', 'w':
		return g.pick(g.anys, "bb.x")
	case 'f':
		return g.pick(g.functions, "none")
	case 'Z':
		return g.block(g.IntN(3))
	}
	if strings.IndexByte("NVST", symbol) >= 0 && g.IntN(80) == 0 {
		return "(" + g.produce('A') + ")"
	}
	g.depth++
	defer func() { g.depth-- }()
	for {
		// Deep down, only productions that end soon are taken.
		choice := g.pick(productions[symbol], "")
		if g.depth < 4+g.IntN(2) || strings.ToLower(choice) == choice || !strings.Contains(choice, "$") {
			return g.expand(choice)
		}
	}
}

// scope returns a function that forgets the names declared from now on.
func (g *generator) scope() func() {
	numbers, anys, functions, inLoop := g.numbers, g.anys, g.functions, g.inLoop
	g.depth++
	return func() {
		g.numbers, g.anys, g.functions, g.inLoop = numbers, anys, functions, inLoop
		g.depth--
	}
}

func (g *generator) block(length int) string {
	defer g.scope()()
	g.depth--
	text := ""
	for range length {
		text += g.statement() + ";\n"
	}
	g.depth++
	switch n := g.IntN(8); {
	case n == 0 && g.inLoop:
		return text + "break\n"
	case n == 1 || g.depth <= 2 && n < 5:
		return text + g.expand("return $R\n")
	}
	return text
}

func (g *generator) statement() string {
	switch n := g.IntN(40); {
	case n < 6:
		first := g.expand("$N")
		return "local " + g.fresh(&g.numbers) + " = " + first
	case n < 9:
		first := g.expand("$L")
		return "local " + g.fresh(&g.anys) + ", " + g.fresh(&g.anys) + " = " + first
	case n < 15 && g.depth < 3:
		return g.loop()
	case n == 15 && g.depth < 2:
		return strings.TrimSpace(g.function())
	case n == 16:
		return g.expand(g.pick(rare, ""))
	}
	return g.produce('X')
}

func (g *generator) loop() string {
	defer g.scope()()
	g.inLoop = true
	switch g.IntN(4) {
	case 0:
		bounds := g.expand(g.pick([]string{"1, 3", "2, 1, -0.5", "1, math.min(3, $N)", "clamp($N, 0, 1), 2"}, ""))
		return "for " + g.fresh(&g.numbers) + " = " + bounds + " do\n" + g.block(2) + "end"
	case 1:
		// Never over bb.t: a traversal that adds keys has no defined order.
		subject := g.expand(g.pick([]string{"ipairs(LIST)", "pairs(HOLES)", "ipairs(HOLES)", "pairs(CONFIG.limits)", "pairs({ $N, y = $N })", "next, { $L }", "ipairs($B and LIST or { $L })"}, ""))
		return "for " + g.fresh(&g.anys) + ", " + g.fresh(&g.numbers) + " in " + subject + " do\n" + g.block(2) + "end"
	case 2:
		return g.expand("do local i = 0; while i < 3 and $B do i = i + 1;\n$Z end end")
	}
	return g.expand("do local i = 0; repeat i = i + 1; do\n$Z end until i > 2 or $B end")
}

func (g *generator) function() string {
	leave := g.scope()
	g.inLoop = false
	text := "(bb, c, " + g.fresh(&g.numbers) + ", " + g.fresh(&g.numbers) + ")\n" + g.block(g.IntN(4)) + "end\n"
	leave()
	return "local function " + g.fresh(&g.functions) + text
}
