package importer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// generator makes random trees that the runtime accepts.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) text() string {
	var b strings.Builder
	for range 1 + g.IntN(3) {
		b.WriteString(pick(g, "guard", "巡逻", "é", " ", "\n", "\r", "\t", "\x00", "\x1b[2J", "\xff", "\u202e", "\u00a0", `"`, "'", `\`, "`",
			"]]", "--", "-->", ":::action", "<br/>", "<script>", "#quot;", "&amp;", "#35;", "%%{init}%%", "()", ")", "(", "|", ";",
			"end", "sequence", "wait 2", "times = 3", "```mermaid", "direction TB", "1. ", "9", "_", "$$", `"); os.exit() --`))
	}
	return b.String()
}

func (g generator) scalar() outline.Literal {
	return pick(g, outline.Bool(g.IntN(2) == 0), outline.String(g.text()), outline.Status("blocked"), outline.Vec(1, -2.5, 0),
		outline.Number(pick(g, g.NormFloat64(), 1e300, 5e-324, 1<<53, math.Inf(-1), math.NaN(), 12)))
}

func (g generator) value(depth int) outline.Literal {
	if depth == 0 || g.IntN(2) == 0 {
		return g.scalar()
	}
	table := outline.Table(nil, nil)
	for i := range g.IntN(4) {
		key := pick(g, outline.String(fmt.Sprint(g.text(), i)), outline.Number(float64(-1-i)))
		table.List = append(table.List, g.value(depth-1))
		table.Fields = append(table.Fields, outline.Field{Key: key, Value: g.value(depth - 1)})
	}
	return table
}

// node gives a new node a random name, and each of the options by chance.
func (g generator) node(kind string, args []outline.Literal, options []outline.Option, children ...*outline.Node) *outline.Node {
	n := &outline.Node{Kind: tree.Kind(kind), Name: pick(g, "", g.text()), Args: args, Children: children}
	for _, option := range options {
		if option.Name == "seconds" || kind == "limit" || g.IntN(2) == 0 {
			n.Options = append(n.Options, option)
		}
	}
	return n
}

func option(name string, value outline.Literal) []outline.Option {
	return []outline.Option{{Name: name, Value: value}}
}

func values(list ...outline.Literal) []outline.Literal { return list }

func (g generator) fact(depth int) *outline.Node {
	switch choice := g.IntN(4); {
	case choice == 0:
		return g.node(pick(g, "compare", "member"), values(outline.String("hp"), outline.String("~="), g.scalar()), nil)
	case choice == 1 || depth == 0:
		return g.node("condition", nil, append(option("every", outline.Number(0.25)), option("args", g.value(2))...))
	case choice == 2:
		return g.node("invert", nil, nil, g.fact(depth-1))
	}
	return g.node(pick(g, "sequence", "selector"), nil, nil, g.fact(depth-1), g.fact(depth-1))
}

func (g generator) leaf() *outline.Node {
	word, into := outline.String(g.text()), option("into", outline.String(g.text()))
	return pick(g, g.fact(0),
		g.node(pick(g, "action", "task"), nil, append(option("stop", outline.Function()), option("args", g.value(3))...)),
		g.node("wait", values(outline.Number(0.1), outline.Number(2))[:1+g.IntN(2)], nil),
		g.node("wait_for", values(word), into),
		g.node("request", values(word, pick(g, outline.Function(), g.value(1))), into),
		g.node("set", values(word, g.value(2)), nil),
		g.node("chance", values(outline.Number(g.Float64())), nil),
		g.node("node", values(word), option(g.text(), g.value(1))),
		g.node(pick(g, "succeed", "fail", "idle"), nil, nil))
}

func (g generator) branch(depth int) *outline.Node {
	if depth == 0 {
		return g.leaf()
	}
	child, two := g.branch(depth-1), outline.Number(2)
	switch g.IntN(10) {
	case 0:
		return g.node(pick(g, "sequence", "selector"), nil, option("reactive", outline.Bool(true)), child, g.branch(depth-1))
	case 1:
		return g.node("priority", nil, nil, g.node("when", nil, option("grace", two), g.fact(2), child), g.leaf())
	case 2:
		return g.node("random_selector", nil, option("weights", outline.Table(values(two, two), nil)), child, g.branch(depth-1))
	case 3:
		return g.node("parallel", nil, option("success", pick(g, two, outline.String("one"))), child, g.branch(depth-1))
	case 4:
		return g.node("conditional", nil, option("abort", outline.String("none")), g.fact(2), child)
	case 5:
		return g.node(pick(g, "on", "node"), values(outline.String(g.text())), nil, child)
	case 6:
		return g.node("loop", nil, append(option("stop_on", outline.Status("failure")), option("times", two)...), child)
	case 7:
		return g.node(pick(g, "retry", "limit"), nil, option("times", two), child)
	case 8:
		return g.node(pick(g, "cooldown", "time_limit"), nil, option("seconds", two), child)
	}
	return g.node(pick(g, "invert", "force_success", "force_failure", "random_sequence"), nil, nil, child)
}

func checkRoundTrip(t *testing.T, tree outline.Tree) {
	t.Helper()
	chart := outline.Mermaid(tree)
	_, back := imported(t, chart)
	if again := outline.Mermaid(back); again != chart {
		t.Fatalf("drew\n%.3000s\nand got back\n%.3000s", chart, again)
	}
}

func TestADrawnTreeComesBackTheSame(t *testing.T) {
	for seed := range uint64(400) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		checkRoundTrip(t, outline.Tree{
			Root:       g.branch(g.IntN(7)),
			Blackboard: append(option("hp", g.scalar()), option(g.text(), g.value(3))...),
			Inputs:     []string{"in" + g.text(), "player"}[:g.IntN(3)],
		})
	}
}

func TestDeepAndWideTreesStayWithinLuasLimits(t *testing.T) {
	for _, width := range []int{0, 3, 49} {
		root := &outline.Node{Kind: "wait", Args: values(outline.Number(1))}
		list := outline.Number(0)
		for level := range 199 {
			n := &outline.Node{Kind: "sequence"}
			for i := range width {
				n.Children = append(n.Children, &outline.Node{Kind: "action", Name: fmt.Sprint("step ", (level*width+i)%300)})
			}
			n.Children = append(n.Children, root)
			root = n
			if level < 30 {
				list = outline.Table(append(slices.Repeat(values(outline.Number(1)), width), list), nil)
			}
		}
		checkRoundTrip(t, outline.Tree{Root: root, Blackboard: option("list", list)})
	}
}

func TestTenThousandNamedNodesComeBack(t *testing.T) {
	nodes := make([]*outline.Node, 10_000)
	for i := range nodes {
		nodes[i] = &outline.Node{Kind: "action", Name: fmt.Sprint("step ", i)}
		if parent := nodes[max(i-1, 0)/4]; i > 0 {
			parent.Kind, parent.Children = "sequence", append(parent.Children, nodes[i])
		}
	}
	checkRoundTrip(t, outline.Tree{Root: nodes[0]})
}

func TestALeafsFunctionKeepsItsNameAndTheKeysThatItWrote(t *testing.T) {
	mod, tree := imported(t, outline.Mermaid(outline.Tree{Root: &outline.Node{Kind: "sequence", Children: []*outline.Node{
		{Kind: "action", Label: "heal"},
		{Kind: "compare", Args: values(outline.String("hp"), outline.String(">"), outline.Number(3))},
	}}}))
	if leaves := string(mod.Files[1].Data); !strings.Contains(leaves, "function leaves.heal(bb, c)\n  bb.hp = bb.hp") {
		t.Errorf("heal does not write hp:\n%s", leaves)
	}
	if tree.Inputs != nil || tree.Root.Children[0].Name != "" {
		t.Errorf("got the inputs %q and the tree %s", tree.Inputs, sketch(tree.Root))
	}
}
