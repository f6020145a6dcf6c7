package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// b3Tree writes a tree whose root is node 0. Each node is "Name" or "Name members", on its own line.
func b3Tree(title string, nodes ...string) string {
	var members []string
	for i, node := range nodes {
		name, more, _ := strings.Cut(node, " ")
		members = append(members, fmt.Sprintf(`"%d": {%s"name": %q}`, i, strings.TrimPrefix(more+", ", ", "), name))
	}
	return fmt.Sprintf("{\"id\": \"id-%s\", \"title\": %[1]q, \"root\": \"0\", \"nodes\": {\n%s\n}}", title, strings.Join(members, ",\n"))
}

func b3Project(selected string, trees ...string) string {
	return fmt.Sprintf(`{"selectedTree": "id-%s", "custom_nodes": [{"name": "Near", "category": "condition"}], "trees": [%s]}`,
		selected, strings.Join(trees, ","))
}

func behavior3Trees() []conversion {
	over := func(name, properties string) string {
		return b3Tree("t", name+` "child": "1", "properties": {`+properties+`}`, "Runner")
	}
	two := func(name string) string { return b3Tree("t", name+` "children": ["2", "1"]`, "Failer", "Go") }
	project := b3Project("b", b3Tree("a", "Near"), b3Tree("b", `MemSequence "children": ["1", "1"]`, "id-a"))
	return []conversion{
		{"Sequence", two("Sequence"), "sequence(reactive = true)[action fail]", "leaves.lua: Go"},
		{"Priority", two("Priority"), "selector(reactive = true)[action fail]", ""},
		{"MemSequence", two("MemSequence"), "sequence[action fail]", ""},
		{"MemPriority", two("MemPriority"), "selector[action fail]", ""},
		{"Inverter", over("Inverter", `"why": 1`), "invert[idle]", "only as a comment"},
		{"Repeater", over("Repeater", `"maxLoop": 3`), "loop(times = 3)[idle]", "once an update"},
		{"an endless Repeater", over("Repeater", `"maxLoop": -1`), "loop[idle]", ""},
		{"RepeatUntilFailure", over("RepeatUntilFailure", `"maxLoop": "2"`), "loop(times = 2, stop_on = bt.FAILURE)[idle]", ""},
		{"RepeatUntilSuccess", over("RepeatUntilSuccess", ""), "retry[idle]", ""},
		{"Limiter", over("Limiter", `"maxLoop": 4`), "limit(times = 4)[idle]", "counts finishes"},
		{"MaxTime", over("MaxTime", `"maxTime": 1500`), "time_limit(seconds = 1.5)[idle]", ""},
		{"Wait, with the editor's title", b3Tree("t", `Wait "title": "Wait <milliseconds>ms", "parameters": {"milliseconds": 250}`), "wait(0.25)", ""},
		{"a Wait with other properties", b3Tree("t", `Wait "properties": {"time": 2}`), "action(args = { time = 2 })", "not a usable number"},
		{"Error", b3Tree("t", "Error"), "fail", "no ERROR status"},
		{"nodes without children", b3Tree("t", `MemPriority "children": ["1", "2", "3"]`, "Priority", "Inverter", "Sequence"),
			"selector[fail fail succeed]", "with no child"},
		{"a counted loop before a slow child", b3Tree("t", `Sequence "children": ["1", "2", "1", "3"]`, "Go",
			`Repeater "child": "1", "properties": {"maxLoop": 2}`, "Runner"),
			"sequence(reactive = true)[action sequence[force_success[action] action] action idle]", "pass by pass"},
		{"a long loop before a slow child", b3Tree("t", `Sequence "children": ["1", "2", "1", "3"]`, "Go",
			`Repeater "child": "1", "properties": {"maxLoop": 2000}`, "Runner"),
			"sequence(reactive = true)[action sequence[loop(times = 2000)[action] sequence(reactive = true)[action idle]]]", "could never finish"},
		{"a loop around a Limiter, in a watched branch", b3Tree("t", `Priority "children": ["1", "6"]`, `MemSequence "children": ["2", "3"]`,
			`Near "category": "condition"`, `RepeatUntilSuccess "child": "4", "properties": {"maxLoop": 2}`, `Limiter "child": "5"`, "Go", "Runner"),
			"priority[sequence[condition retry(times = 2)[limit(times = 1)[action]]] idle]", "could never finish"},
		{"a loop with nothing slow after it", b3Tree("t", `Priority "children": ["1", "2"]`, `Repeater "child": "2", "properties": {"maxLoop": 2}`, "Failer"),
			"selector(reactive = true)[loop(times = 2)[fail] fail]", "once an update"},
		{"Cooldown", over("Cooldown", `"milliseconds": 1500`), "cooldown(seconds = 1.5)[idle]", "going by its name"},
		{"a time in seconds", over("cool_down", `"waitSeconds": "2", "why": 1`), "cooldown(seconds = 2)[idle]", "only as a comment"},
		{"a time without a unit", over("Timeout", `"duration": 250`), "time_limit(seconds = 0.25)[idle]", "read as milliseconds"},
		{"a Cooldown with two times", over("Cooldown", `"minTime": 1, "maxTime": 2`), "sequence[idle]", "acts as a bt.sequence"},
		{"AlwaysFail", over("AlwaysFail", ""), "force_failure[idle]", ""},
		{"a Succeeder with a child", over("Succeeder", ""), "force_success[idle]", ""},
		{"AlwaysSucceed as a leaf", b3Tree("t", "AlwaysSucceed"), "succeed", ""},
		{"Retry", over("Retry", `"attempts": 3`), "retry(times = 3)[idle]", ""},
		{"RandomPriority", two("RandomPriority"), "random_selector[action fail]", ""},
		{"a custom leaf", b3Tree("t", `攻击 "title": "打<n>次\"]]", "description": "a\nos.exit()", "properties": {"n": 2, "end": [true, {"a b": "\u0000"}]}`),
			`action:打2次"]](args = { n = 2, ["end"] = { true, { ["a b"] = "\000" } } })`, "攻击"},
		{"a long integer", b3Tree("t", `Go "properties": {"id": 9007199254740993}`), `action(args = { id = "9007199254740993" })`, "exactly"},
		{"a custom composite", two("Parallel"), "parallel[action fail]", "acts as a bt.parallel"},
		{"a custom decorator", over("Chance", `"p": 0.5`), "sequence[idle]", "acts as a bt.sequence"},
		{"unattached nodes", b3Tree("t", "Succeeder", `Inverter "title": "spare", "child": "gone"`), "succeed", `unattached nodes of tree "t": "spare"`},
		{"a subtree outside the file", b3Tree("t", `id-x "category": "tree", "title": "flee"`), "action:flee", "whole project"},
		{"a project", project, "sequence[condition condition]", `main.lua is the tree "b"`},
		{"a raw .b3 with a BOM", "\uFEFF" + `{"name": "p", "data": ` + project + "}\r\n", "sequence[condition condition]", ""},
	}
}

func TestBehavior3NodesKeepTheirMeaning(t *testing.T) { checkConversions(t, behavior3Trees()) }

// b3Chain is a project in which each tree uses the next.
func b3Chain(length int, children string) string {
	trees := []string{b3Tree(fmt.Sprint(length), "Runner")}
	for i := range length {
		trees = append(trees, b3Tree(fmt.Sprint(i), `Sequence "children": `+children, fmt.Sprint("id-", i+1)))
	}
	return b3Project("0", trees...)
}

func TestABadBehavior3FileIsRefusedWithItsLineAndCause(t *testing.T) {
	checkRefusals(t, map[string]string{
		`input:3: node "Inverter": its child "9" is dangling`:                  b3Tree("t", `Sequence "children": ["1"]`, `Inverter "child": "9"`),
		`input:2: there is a cycle: node "Sequence" -> node "Inverter" -> nod`: b3Tree("t", `Sequence "children": ["1"]`, `Inverter "child": "0"`),
		`cycle: node "b" of tree "a" -> node "a" of tree "b" -> `:              b3Project("a", b3Tree("a", "id-b"), b3Tree("b", "id-a")),

		`its root "0" is dangling`:        b3Tree("t"),
		"no tree with the id":             b3Project("a", b3Tree("a", `id-b "category": "tree"`)),
		"two trees have the id":           b3Project("a", b3Tree("a", "Go"), b3Tree("a", "Go")),
		"nothing is connected":            `{"root": null, "nodes": {}}`,
		"has no trees":                    b3Project("a"),
		"takes one child, but this":       b3Tree("t", `Inverter "children": ["1", "1"]`, "Go"),
		"is not a list of ids":            b3Tree("t", `Sequence "children": "1"`, "Go"),
		`input:2: "name" appears twice`:   b3Tree("t", `Go "name": "Stop"`),
		"input:3: this is not valid JSON": "{\n\"root\": 1,\n}",
		"unexpected end of JSON":          `{"root": `,
		"nest more than 64":               strings.Repeat("[", 70) + strings.Repeat("]", 70),
		"unknown format: this JSON":       `{"name": "a package"}`,
		"more than 100000 nodes":          b3Chain(60, `["1", "1"]`),
		"more than 200 levels":            b3Chain(120, `["1"]`),
	})
}

func TestEveryTreeGetsASafeFileOfItsOwn(t *testing.T) {
	var trees, paths []string
	for _, title := range []string{"first", "Patrol", "patrol", "patrol 2", "../CON", "巡逻", "?", "leaves", "smoke test"} {
		trees = append(trees, b3Tree(title, "Go"))
	}
	mod, _ := imported(t, b3Project("first", trees...))
	for _, file := range mod.Files {
		paths = append(paths, file.Path)
	}
	want := strings.Fields(`main.lua tree_patrol.lua tree_patrol_2.lua tree_patrol_2_2.lua tree_con.lua tree_巡逻.lua tree.lua
		tree_leaves.lua tree_smoke_test_tree.lua leaves.lua`)
	if !slices.Equal(paths, want) {
		t.Errorf("got %q", paths)
	}
}

func TestTheTreeOptionPicksAProjectsMainTree(t *testing.T) {
	source := []byte(b3Project("guard", b3Tree("guard", "Failer"), b3Tree("villager", "Runner")))
	for _, wish := range []string{"villager", "id-villager"} {
		mod, err := Import("input", source, Options{Tree: wish})
		if err != nil || !strings.Contains(string(mod.Files[0].Data), "return bt.idle {}") {
			t.Errorf("%s gave %v and %v", wish, mod, err)
		}
	}
	if _, err := Import("input", source, Options{Tree: "vilager"}); err == nil || !strings.Contains(err.Error(), `did you mean "villager"`) {
		t.Errorf("got %v", err)
	}
}

func TestACustomCompositeIsHandedItsProperties(t *testing.T) {
	mod, _ := imported(t, b3Tree("t", `Every "child": "1", "description": "slow", "properties": {"ms": 50}`, "Runner"))
	main, leaves := string(mod.Files[0].Data), string(mod.Files[1].Data)
	if !strings.Contains(main, "-- slow\nreturn leaves.Every { args = { ms = 50 },\n  bt.idle {},\n}") ||
		!strings.Contains(leaves, "-- TODO: placeholder node") || !strings.Contains(leaves, "node.args has ms") {
		t.Errorf("got\n%s\n%s", main, leaves)
	}
}

func TestABrokenTreeIsLeftOutIfTheChosenOneDoesNotUseIt(t *testing.T) {
	for cause, old := range map[string]string{
		"no tree with the id": b3Tree("old", `Sequence "children": ["1", "2"]`, "Error", `id-gone "category": "tree"`),
		"is dangling":         b3Tree("old", `Inverter "child": "9"`),
		"there is a cycle":    b3Tree("old", `Sequence "children": ["1", "2"]`, "Error", "id-old"),
	} {
		trees := []string{b3Tree("good", "id-part"), b3Tree("user", "id-old"), old, b3Tree("part", "Runner")}
		for _, c := range []struct {
			selected, wish string
			imports        bool
		}{{"good", "", true}, {"old", "good", true}, {"old", "", false}, {"good", "user", false}, {"none", "", false}} {
			mod, err := Import("input", []byte(b3Project(c.selected, trees...)), Options{Tree: c.wish})
			if err != nil {
				if c.imports || !strings.Contains(err.Error(), cause) {
					t.Errorf("%s, %+v: got %v", cause, c, err)
				}
				continue
			}
			notes := strings.Join(mod.Notes, "\n")
			if _, err := evaluate(mod); err != nil || !c.imports || len(mod.Files) != 2 || strings.Count(notes, cause) != 2 ||
				!strings.Contains(notes, `left out the tree "old"`) || strings.Contains(notes, "ERROR") {
				t.Errorf("%s, %+v: got %v, %d files and\n%s", cause, c, err, len(mod.Files), notes)
			}
		}
	}
}
