package tree_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// prelude is one line, so that a case is on line 2.
const prelude = `local bt, patch = require "bt", require "bt.patch"; ` +
	`local function n(name) return bt.idle { name = name } end; local function sees(bb) return bb.sees end; ` +
	`local a, b, c, x = n "a", n "b", n "c", n "x"` + "\n"

func patched(t *testing.T, source string) (*tree.Node, error) {
	t.Helper()
	files := fstest.MapFS{"main.lua": {Data: []byte(prelude + source)}}
	program, err := agent.Load(files, "main.lua", agent.Options{})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = program.Close() })
	return program.Sites()[0].Source, nil
}

// sketch writes a tree as name(options children), with a kind for a node that has no name.
func sketch(n *tree.Node) string {
	var parts []string
	for _, option := range n.Options {
		parts = append(parts, option.Name+"="+value.Describe(option.Value))
	}
	for _, child := range n.Children {
		parts = append(parts, sketch(child))
	}
	label := n.Name
	if label == "" {
		label = string(n.Kind)
	}
	if parts == nil {
		return label
	}
	return label + "(" + strings.Join(parts, " ") + ")"
}

func TestAPatchGivesTheChangedTree(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"before", `return patch.before(bt.sequence { a, b }, "b", x)`, "sequence(a x b)"},
		{"after", `return patch.after(bt.sequence { a, b }, "b", x)`, "sequence(a b x)"},
		{"replace", `return patch.replace(bt.sequence { a, b }, "a", x)`, "sequence(x b)"},
		{"remove", `return patch.remove(bt.sequence { a, b }, "a")`, "sequence(b)"},
		{"wrap", `return patch.wrap(bt.sequence { a, b }, "a", function(old) return bt.invert { old } end)`, "sequence(invert(a) b)"},
		{"find", `return patch.find(bt.sequence { a, bt.invert { b, name = "not" } }, "not")`, "not(b)"},
		{"a case", `return patch.after(bt.switch { "job", a, b }, "b", x)`, "switch(a b x)"},
		{"a wrapped case", `return patch.wrap(bt.switch { "job", a }, "a", function(old) return bt.invert { old } end)`, "switch(invert(a))"},
		{"an option", `return patch.before(bt.utility { bt.option { 1, a } }, "a", bt.option { 2, x })`, "utility(option(x) option(a))"},
		{"a transition", `return patch.after(bt.states { "at", bt.state { name = "s", a } }, "a", bt.go { on = "e", to = "s" })`, `states(s(a go(on="e" to="s")))`},
		{"the root", `return patch.replace(a, "a", x)`, "x"},
		{"the original stays", `local s = bt.sequence { a, b }; return bt.selector { patch.remove(s, "a"), s }`, "selector(sequence(b) sequence(a b))"},
		{"an unnamed replacement takes the name", `return patch.replace(bt.sequence { a }, "a", bt.invert { b })`, "sequence(a(b))"},
		{"unless it holds the name", `return patch.replace(bt.sequence { a }, "a", bt.invert { a })`, "sequence(invert(a))"},
		{"a branch includes its gates", `return patch.before(bt.priority { bt.when { sees, bt.retry { a } }, b }, "a", x)`, "priority(x when(function retry(a)) b)"},
		{"so they go with it", `return patch.remove(bt.selector { bt.when { sees, a }, b, c }, "a")`, "selector(b c)"},
		{"a priority of one is a selector", `return patch.remove(bt.priority { bt.when { sees, a }, b }, "a")`, "selector(b)"},
		{"a leaf goes by its function's name", `return patch.replace(bt.conditional { sees, a }, "sees", bt.compare { "k", "==", 1 })`, "conditional(sees a)"},
		{"a written name comes first", `return patch.remove(bt.sequence { bt.action { sees }, n "sees" }, "sees")`, "sequence(action)"},
		{"a built-in function has no name", `return patch.remove(bt.sequence { bt.action { print }, a }, "a")`, "sequence(action)"},
		{"a new child weighs the mean", `return patch.after(bt.random_selector { a, b, weights = { 6, 0 } }, "a", x)`, "random_selector(weights={ 6, 3, 0 } a x b)"},
		{"a weight goes with its child", `return patch.remove(bt.random_selector { a, b, c, weights = { 1, 2, 3 } }, "b")`, "random_selector(weights={ 1, 3 } a c)"},
		{"the master moves down", `return patch.before(bt.parallel { a, b, master = 2 }, "b", x)`, "parallel(master=3 a x b)"},
		{"the master stays", `return patch.after(bt.parallel { a, b, master = 2 }, "b", x)`, "parallel(master=2 a b x)"},
		{"the master moves up", `return patch.remove(bt.parallel { a, b, master = 2 }, "a")`, "parallel(master=1 b)"},
		{"declarations stay", `return bt.invert { patch.replace(bt.tree { a, inputs = { "k" } }, "a", x) }`, `invert(tree(inputs={ "k" } x))`},
		{"those of a named tree too", `return bt.invert { patch.replace(bt.tree { a, name = "t", inputs = { "k" } }, "t", x) }`, `invert(t(inputs={ "k" } x))`},
		{"a tree named as its root", `return patch.replace(bt.tree { a, name = "a" }, "a", x)`, "x"},
		{"one node changes everywhere", `return patch.replace(bt.sequence { a, b, a }, "a", x)`, "sequence(x b x)"},
		{"so does one function", `return patch.replace(bt.sequence { sees, sees }, "sees", x)`, "sequence(x x)"},
		{"a shared list stays shared", `local s = bt.selector { a, name = "s" }; return patch.replace(patch.after(bt.sequence { s, s }, "a", b), "s", x)`, "sequence(x x)"},
		{"a path picks one place", `return patch.replace(bt.sequence { bt.invert { bt.retry { a }, name = "i" }, a }, "i/a", x)`, "sequence(i(retry(x)) a)"},
		{"a whole path comes first", `return patch.replace(bt.sequence { bt.invert { a, name = "i" }, a, name = "s" }, "s/a", x)`, "s(i(a) x)"},
		{"a name may hold a slash", `return patch.remove(bt.sequence { n "in/out", a }, "in/out")`, "sequence(a)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, err := patched(t, c.source)
			if err != nil {
				t.Fatal(err)
			}
			if got := sketch(root); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestABadPatchIsRefusedAtItsLine(t *testing.T) {
	for source, want := range map[string]string{
		`patch.remove(bt.sequence { n "patrol", a }, "patorl")`:                                `no node named "patorl"; did you mean "patrol"?`,
		`patch.remove(bt.sequence { a, b }, "flee")`:                                           `its names are "a", "b"`,
		`patch.remove(bt.idle {}, "flee")`:                                                     "no names at all",
		`patch.find(bt.sequence { a, name = "s" }, "t/a")`:                                     `"s/a" (main.lua:1)`,
		`patch.find(bt.sequence { bt.invert { a, name = "i" }, n "a" }, "a")`:                  `2 nodes are named "a"; say which by its path: "i/a" (main.lua:1) or "a"`,
		`patch.after(bt.sequence { a, bt.selector { a, name = "s" } }, "a", x)`:                `"a" stands in 2 places`,
		`patch.before(bt.loop { a }, "a", x)`:                                                  "no sequence, selector or parallel above it",
		`patch.remove(bt.selector { bt.when { sees, a }, b }, "sees")`:                         "is the fact of a bt.when",
		`patch.remove(bt.sequence { a }, "a")`:                                                 "only child",
		`patch.remove(bt.parallel { a, b, master = 1 }, "a")`:                                  "master",
		`patch.remove(bt.parallel { a, b, success = 2 }, "a")`:                                 "counts on more children",
		`patch.replace(a, "a")`:                                                                "must be a node or a function, but is nil",
		`patch.wrap(a, "a", x)`:                                                                "must be a function(old)",
		`patch.wrap(a, "a", function() end)`:                                                   "must return a node, but returned nil",
		`patch.remove("a", a)`:                                                                 `the tree is "a"`,
		`patch.remove(a, a)`:                                                                   "the name is bt.idle: a",
		`patch.after(bt.sequence { a }, "a", b, c)`:                                            "got 4 arguments",
		`patch.befor(a, "a", x)`:                                                               `did you mean "before"?`,
		`for _ = 1, 300 do a = patch.wrap(a, "a", function(o) return bt.invert { o } end) end`: "nodes deep",
	} {
		_, err := patched(t, source)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || !strings.Contains(text, "main.lua:2:") {
			t.Errorf("%s\ngot %v\nwant line 2 and %s", source, err, want)
		}
	}
}

func TestPatchingCountsAgainstTheBudget(t *testing.T) {
	files := fstest.MapFS{"main.lua": {Data: []byte(prelude +
		`for _ = 1, 12 do a = bt.sequence { a, a } end; for _ = 1, 100 do patch.find(a, "a") end; return a`)}}
	var options agent.Options
	options.Limits.LoadInstructions = 100_000
	if _, err := agent.Load(files, "main.lua", options); !strings.Contains(fmt.Sprint(err), "LoadInstructions") {
		t.Errorf("got %v, want the limit LoadInstructions", err)
	}
}

func TestAHundredPatchesOfALargeTreeFitTheDefaultBudgets(t *testing.T) {
	files := fstest.MapFS{"main.lua": {Data: []byte(prelude + `local list = {}
		for i = 1, 10000 do list[i] = n("n" .. i) end
		local large = bt.selector(list)
		for i = 1, 100 do large = patch.remove(large, "n" .. i) end
		return large`)}}
	var options agent.Options
	options.Limits.LoadWallClock = -1
	program, err := agent.Load(files, "main.lua", options)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if got := len(program.Root().Children); got != 9900 {
		t.Errorf("%d children are left, want 9900", got)
	}
}

func TestReplaceFindsALeafByItsFunctionsName(t *testing.T) {
	root, err := patched(t, `return bt.sequence { bt.condition { sees }, x }`)
	if err != nil {
		t.Fatal(err)
	}
	replaced, err := tree.Replace(root, "sees", root.Children[1])
	if err != nil || sketch(replaced) != "sequence(x x)" {
		t.Fatalf("got %v, %v", replaced, err)
	}
	if _, err := tree.Replace(root, "seas", root); !strings.Contains(fmt.Sprint(err), `did you mean "sees"?`) {
		t.Errorf("got %v", err)
	}
}
