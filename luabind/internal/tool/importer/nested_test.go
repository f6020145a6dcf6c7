package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// luaNode writes a node of behavior3lua. head is "Name" or "Name members".
func luaNode(head string, children ...string) string {
	name, more, _ := strings.Cut(head, " ")
	return fmt.Sprintf(`{%s"name": %q, "children": [%s]}`, strings.TrimPrefix(more+", ", ", "), name, strings.Join(children, ",\n"))
}

func luaTree(root string) string { return `{"name": "hero", "desc": "a test", "root": ` + root + "}" }

func nestedTrees() []conversion {
	a, b, c := luaNode(`Go "desc": "a"`), luaNode(`Go "desc": "b"`), luaNode(`Go "desc": "c"`)
	of := func(head string, children ...string) string { return luaTree(luaNode(head, children...)) }
	return []conversion{
		{"composites resume", of(`Selector "desc": "攻击"`, luaNode("Sequence", a), b), "selector:攻击[sequence[action:a] action:b]", ""},
		{"Parallel", of("Parallel", a, b), "parallel[force_success[action:a] force_success[action:b]]", ""},
		{"IfElse", of("IfElse", a, b, c), "selector[sequence[action:a action:b] sequence[invert[action:a] action:c]]", "a second time"},
		{"IfElse without else", of("IfElse", a, b), "sequence[action:a action:b]", ""},
		{"decorators", of("Not", luaNode("AlwaysFail", luaNode("AlwaysSuccess", a, b))), "invert[force_failure[force_success[action:a]]]", "first child"},
		{"Once", of("Once", a), "limit(times = 1)[force_success[action:a]]", ""},
		{"RepeatUntilFailure", of(`RepeatUntilFailure "args": {"maxLoop": 3}`, a), "retry(times = 3)[invert[action:a]]", ""},
		{"RepeatUntilSuccess", of("RepeatUntilSuccess", a), "retry[action:a]", ""},
		{"Repeat", of(`Repeat "args": {"count": 2}`, a), "loop(times = 2, stop_on = bt.FAILURE)[action:a]", "one tick"},
		{"Loop", of(`Loop "args": {"count": 2}`, a, b), "loop(times = 2)[sequence[force_success[action:a] force_success[action:b]]]", ""},
		{"a count from the blackboard", of(`Loop "input": ["n"]`, a), "sequence[action:a]", "acts as"},
		{"Wait", of(`Wait "args": {"time": 2, "random": 1}`), "wait(2)", "as seconds"},
		{"Cooldown", of(`Cooldown "args": {"time": 2}`, a), "cooldown(seconds = 2)[action:a]", "as seconds"},
		{"tests of keys", of("Sequence", luaNode(`Cmp "input": ["hp"], "args": {"gt": 50}`), luaNode(`IsNull "input": ["foe"]`), luaNode(`Check "args": {"value": "x"}`)),
			`sequence[compare("hp", ">", 50) compare("foe", "==") condition(args = { value = "x" })]`, ""},
		{"a custom leaf", of(`Find "args": {"w": 1}, "input": [""], "output": ["foe"]`), `action(args = { w = 1, output_keys = { "foe" } })`, "Find"},
		{"a disabled node", of("Sequence", luaNode(`Go "disabled": true`), b), "sequence[action:b]", "disabled"},
		{"a subtree in another file", of(`Sequence "path": "sub/flee.json"`), "action", `"sub/flee.json" is not in this file`},
		{"empty tables as Lua writes them", luaTree(`{"name": "Selector", "args": [], "children": {}}`), "fail", ""},
	}
}

func TestBehavior3luaNodesKeepTheirMeaning(t *testing.T) { checkConversions(t, nestedTrees()) }

func TestAComparedKeyIsAnInputUnlessANodeWritesIt(t *testing.T) {
	mod, tree := imported(t, luaTree(luaNode("Sequence",
		luaNode(`GetHp "output": ["hp"]`), luaNode(`Cmp "input": ["hp"], "args": {"lt": 1}`), luaNode(`NotNull "input": ["foe"]`))))
	if !slices.Equal(tree.Inputs, []string{"foe"}) || !strings.Contains(string(mod.Files[1].Data), "bb.hp = ") {
		t.Errorf("the inputs are %q, and the leaves\n%s", tree.Inputs, mod.Files[1].Data)
	}
}

func TestANestedTreeMayBeAsDeepAsAnyOther(t *testing.T) {
	deep := func(levels int) string {
		return luaTree(strings.Repeat(`{"name": "Not", "children": [`, levels-1) + `{"name": "Go"}` + strings.Repeat("]}", levels-1))
	}
	imported(t, deep(200))
	checkRefusals(t, map[string]string{
		"more than 200 levels":                deep(201),
		`input:2: node "7": it has no "name"`: luaTree(luaNode("Sequence", luaNode("Go"), `{"id": 7}`)),
		"is not a list of nodes":              luaTree(`{"name": "Sequence", "children": 3}`),
		`"args" is a list`:                    luaTree(`{"name": "Go", "args": [1]}`),
	})
}
