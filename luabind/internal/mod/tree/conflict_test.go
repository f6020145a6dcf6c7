package tree_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

const boss = `return bt.priority { name = "boss",
  bt.when { sees, bt.cooldown { seconds = 5, bt.wait { 1, name = "shoot" } } },
  bt.sequence { name = "hunt", bt.condition { sees, name = "alert" }, n "track", bt.cooldown { name = "rest", seconds = 1, n "nap" } },
  bt.random_selector { name = "fidget", weights = { 0.1, 0.2, 0.4 }, a, b, c },
  bt.parallel { name = "both", master = 2, n "look", n "walk", n "hum" },
  bt.switch { "mood", n "calm", bt.cooldown { name = "angry", seconds = 1, n "roar" }, n "sad" },
  bt.utility { bt.option { 1, n "eat" }, bt.option { 2, n "drink" } },
}`

// modOf makes a mod of statements that change tree. Those of the form name(...) are patches.
func modOf(name, options string, statements ...string) source.Mod {
	body := ""
	for _, statement := range statements {
		if call, arguments, _ := strings.Cut(statement, "("); !strings.Contains(call, " ") {
			statement = fmt.Sprintf("tree = patch.%s(tree, %s", call, arguments)
		}
		body += statement + "\n"
	}
	text := prelude + "return bt.mod { " + options + " function(tree)\n" + body + "return tree end }"
	return source.Mod{Name: name, FS: fstest.MapFS{"main.lua": {Data: []byte(text)}}}
}

func stacked(base string, mods ...source.Mod) (*agent.Program, error) {
	options := agent.Options{Mods: mods, Interpret: true, Limits: vm.Limits{LoadWallClock: -1}}
	return agent.Load(fstest.MapFS{"main.lua": {Data: []byte(prelude + base)}}, "main.lua", options)
}

// fullSketch is sketch with all that a patch can change. It sorts each run of children for which loose is true.
func fullSketch(n *tree.Node, loose func(*tree.Node) bool) string {
	if n.Kind == "tree" {
		return fullSketch(n.Children[0], loose)
	}
	parts := []string{string(n.Kind), n.Name, cmp.Or(n.Case, n.Name)}
	for _, v := range n.Values {
		parts = append(parts, value.Describe(v))
	}
	for _, option := range n.Options {
		parts = append(parts, fmt.Sprint(option.Name, "=", value.Describe(option.Value), tree.List(option.Value)))
	}
	run := len(parts)
	for _, child := range n.Children {
		parts = append(parts, fullSketch(child, loose))
		if !loose(child) {
			run = len(parts)
		}
		slices.Sort(parts[run:])
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestWhatAnotherModWrappedBelongsToTheBranch(t *testing.T) {
	wrap := `wrap("b", function(old) return bt.sequence { n "shout", old } end)`
	for edit, want := range map[string]string{
		`before("b", x)`: "selector(a x sequence(shout b) c)",
		`after("b", x)`:  "selector(a sequence(shout b) x c)",
	} {
		first, second := modOf("one", "", wrap), modOf("two", "", edit)
		for _, mods := range [][]source.Mod{{first, second}, {second, first}} {
			if p, err := stacked(`return bt.selector { a, b, c }`, mods...); err != nil {
				t.Error(err)
			} else if got := sketch(p.Root()); got != want {
				t.Errorf("%s gives %s", edit, got)
			}
		}
	}
	for want, mods := range map[string][]source.Mod{
		"selector(a c)":                     {modOf("one", "", wrap), modOf("two", "", `remove("b")`)},
		"selector(a sequence(shout x b) c)": {modOf("one", "", wrap, `before("b", x)`)},
		"selector(a sequence(x shout b) c)": {modOf("one", "", wrap), modOf("two", "", `before("shout", x)`)},
	} {
		if p, err := stacked(`return bt.selector { a, b, c }`, mods...); err != nil || sketch(p.Root()) != want {
			t.Errorf("want %s, got an other tree, or %v", want, err)
		}
	}
}

func TestAPatchThatFindsNoNodeSaysWhichModTookIt(t *testing.T) {
	for _, taking := range []string{`remove("hunt")`, `replace("hunt", x)`, `tree = x`} {
		_, err := stacked(boss, modOf("calm", "", taking), modOf("hard", "", `after("track", b)`))
		if err == nil || !strings.Contains(err.Error(), `hard:main.lua:3: BT203 patch.after: the tree has no node named "track": the mod calm removed it at calm:main.lua:`) {
			t.Errorf("%s: got %v", taking, err)
		}
	}
}

func TestOnlyChangesWhoseOrderMattersConflict(t *testing.T) {
	const slow = `wrap("shoot", function(old) return bt.cooldown { seconds = 20, old } end)`
	const quick = `set("shoot", "cooldown", { seconds = 2 })`
	const guard = `wrap("shoot", function(old) return bt.sequence { x, old } end)`
	for _, c := range []struct {
		one, two string
		conflict bool
	}{
		{quick, `set("shoot", "cooldown", { seconds = 3 })`, true},
		{quick, quick, false},
		{quick, `set("shoot", "cooldown", { key = "k" })`, false},
		{quick, `set("shoot", { [1] = 2 })`, false},
		{quick, slow, true},
		{quick, guard, false},
		{quick, `replace("shoot", bt.idle {})`, false},
		{slow, guard, true},
		{slow, `before("shoot", x)`, false},
		{`replace("shoot", bt.idle {})`, `replace("shoot", bt.fail {})`, true},
		{`replace("shoot", bt.idle {})`, `set("shoot", { name = "fire" })`, true},
		{`replace("shoot", bt.idle {})`, `after("shoot", x)`, false},
		{`after("track", x)`, `remove("hunt")`, true},
		{`set("rest", { seconds = 2 })`, `replace("hunt", x)`, true},
		{`after("track", x)`, `remove("nap")`, false},
		{`after("a", x)`, `remove("b")`, true},
		{`after("track", x)`, `if patch.has(tree, "x") then tree = patch.remove(tree, "hum") end`, true},
		{`tree = bt.tree { blackboard = { hp = 1 }, tree }`, `tree = bt.tree { blackboard = { mp = 1 }, tree }`, false},
		{`tree = bt.tree { blackboard = { hp = 1 }, tree }`, `tree = bt.tree { blackboard = { hp = 2 }, tree }`, true},
		{`tree = bt.tree { shared = { hp = 1 }, tree }`, `tree = bt.tree { shared = { hp = 2 }, tree }`, true},
		{`tree = bt.tree { shared = { hp = 1 }, tree }`, `tree = bt.tree { blackboard = { hp = 2 }, tree }`, false},
		{`tree = bt.loop { tree }`, quick, false},
		{`tree = bt.loop { tree }`, `tree = bt.retry { tree }`, true},
		{quick, `tree = x`, true},
	} {
		for _, after := range []string{"", `after = { "one" },`} {
			p, err := stacked(boss, modOf("one", "", c.one), modOf("two", after, c.two))
			if err != nil {
				t.Errorf("%s and %s: %v", c.one, c.two, err)
			} else if conflicts, _ := p.Mod().Review(); len(conflicts) > 0 != (c.conflict && after == "") {
				t.Errorf("%s and %s %s have %d conflicts", c.one, after, c.two, len(conflicts))
			}
		}
	}
}

// randomPatch returns a statement. The nodes that it adds have names that start with "new".
func randomPatch(r *rand.Rand, serial int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	name := pick("boss", "shoot", "hunt", "alert", "track", "rest", "nap", "fidget", "a", "b", "c", "both", "look", "walk", "hum", "hunt/nap",
		"calm", "angry", "roar", "eat", "drink")
	added := fmt.Sprintf(`n "new%d"`, serial)
	number := 1 + r.IntN(2)
	return strings.NewReplacer("NAME", fmt.Sprintf("%q", name), "NEW", added, "NUMBER", fmt.Sprint(number)).Replace(pick(
		`before(NAME, NEW)`, `before(NAME, NEW)`, `after(NAME, NEW)`, `after(NAME, NEW)`, `remove(NAME)`, `remove(NAME)`,
		`before("track", NEW)`, `before("track", NEW)`, `after("rest", NEW)`, `after("nap", NEW)`, `before("b", NEW)`,
		`replace(NAME, bt.wait { NUMBER })`, `replace(NAME, bt.cooldown { seconds = NUMBER, n(NAME) })`,
		`replace(NAME, bt.sequence { n(NAME), x })`, `replace(NAME, x)`,
		`wrap(NAME, function(old) return bt.cooldown { seconds = NUMBER, old } end)`,
		`wrap(NAME, function(old) return bt.sequence { bt.succeed {}, old } end)`,
		`wrap(NAME, function(old) return bt.selector { bt.when { sees, old }, x } end)`,
		`wrap(NAME, function(old) return bt.sequence { old, old } end)`,
		`set("shoot", "cooldown", { seconds = NUMBER })`, `set("nap", "cooldown", { key = "kNUMBER" })`, `set("rest", { seconds = NUMBER })`,
		`set("shoot", { [2] = 3 })`, `set("both", { master = NUMBER })`, `set("both", { retick = true })`, `set("both", { success = NUMBER })`,
		`set("fidget", { weights = { 1, NUMBER, 3 } })`, `set("track", "sequence", { reactive = true })`, `set(NAME, { name = "renamed" })`,
		`if patch.has(tree, NAME) then tree = patch.set(tree, "shoot", "when", { grace = NUMBER }) end`,
		`tree = patch.after(tree, "hum", bt.invert { name = "new", patch.find(tree, NAME) })`,
		`tree = bt.tree { blackboard = { `+pick("hp", "mp")+` = NUMBER }, tree }`,
		`set("eat", "option", { [1] = NUMBER })`, `set("drink", "utility", { inertia = NUMBER })`, `after("eat", bt.option { 3, NEW })`,
		`tree = bt.selector { bt.fail {}, tree }`,
	))
}

func TestModsWithoutConflictsGiveOneTreeInEveryOrder(t *testing.T) {
	orders := [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}
	free, listed := 0, 0
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 18))
		var mods []source.Mod
		var scripts [][]string
		for i := range 3 {
			var statements []string
			for k := range 1 + r.IntN(2) {
				statements = append(statements, randomPatch(r, 10*i+k))
			}
			options := ""
			if i > 0 && r.IntN(6) == 0 {
				options = fmt.Sprintf(`after = { "m%d" },`, r.IntN(i))
			}
			mods, scripts = append(mods, modOf(fmt.Sprint("m", i), options, statements...)), append(scripts, append(statements, options))
		}
		first, err := stacked(boss, mods...)
		if err != nil {
			continue
		}
		conflicts, neighbours := first.Mod().Review()
		if len(conflicts) > 0 {
			continue
		}
		free++
		listed += len(neighbours)
		// Only a branch whose line is listed may change places.
		loose := func(n *tree.Node) bool {
			for !strings.HasPrefix(n.Name, "new") && len(n.Children) > 0 {
				n = n.Children[len(n.Children)-1]
			}
			return slices.ContainsFunc(slices.Concat(neighbours...), func(c *tree.Change) bool {
				return c.File == n.File && (c.Line == n.Line || n.Line == 1)
			})
		}
		describe := func(p *agent.Program) string { return fmt.Sprint(p.Defaults(), fullSketch(p.Root(), loose)) }
		for _, order := range orders[1:] {
			p, err := stacked(boss, mods[order[0]], mods[order[1]], mods[order[2]])
			if err != nil {
				t.Errorf("seed %d: %q\nin the order %v: %v", seed, scripts, order, err)
				break
			} else if got, want := describe(p), describe(first); got != want {
				t.Errorf("seed %d: %q\nin the order %v: %s\nas given:             %s", seed, scripts, order, got, want)
				break
			}
		}
	}
	if free < 100 || listed < 3 {
		t.Errorf("only %d stacks were free of conflicts, with %d shared places", free, listed)
	}
}

// crowdedStack is a tree of 1,000 nodes, and mods of 20 patches each.
func crowdedStack(count int) (base string, mods []source.Mod) {
	base = `local groups = {} for g = 1, 37 do local leaves = {} for k = 1, 13 do
		leaves[k] = bt.cooldown { seconds = 1, n("n" .. (g - 1) * 13 + k) } end groups[g] = bt.sequence(leaves) end return bt.selector(groups)`
	for i := range count {
		var statements []string
		for k := range 5 {
			name := fmt.Sprintf(`"n%d"`, 1+(5*i+k)%481)
			statements = append(statements, `before(`+name+`, bt.fail {})`, `after(`+name+`, bt.fail {})`,
				`set(`+name+`, "cooldown", { seconds = 2 })`, `wrap(`+name+`, function(old) return bt.invert { old } end)`)
		}
		mods = append(mods, modOf(fmt.Sprint("m", i), "", statements...))
	}
	return base, mods
}

func TestFiftyModsOfTwentyPatchesLoadWithinTheDefaultLimits(t *testing.T) {
	base, mods := crowdedStack(50)
	p, err := stacked(base, mods...)
	if err != nil {
		t.Fatal(err)
	}
	if conflicts, _ := p.Mod().Review(); len(p.Sites()) != 1000+50*15 || len(conflicts) > 0 {
		t.Errorf("there are %d nodes and %d conflicts", len(p.Sites()), len(conflicts))
	}
}

func BenchmarkLoadMods(b *testing.B) {
	for _, count := range []int{25, 50, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			base, mods := crowdedStack(count)
			for range b.N {
				if _, err := stacked(base, mods...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
