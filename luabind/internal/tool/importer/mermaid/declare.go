package mermaid

import (
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// declare gives t its blackboard and inputs, so that every key that it reads has a source.
func (b *builder) declare(t *plan.Tree, declarations []declaration) error {
	given := map[string]bool{}
	for _, d := range declarations {
		if given[d.name] {
			return plan.Errorf(d.line, "%s is declared twice; merge the two comments", d.name)
		}
		given[d.name] = true
		if err := d.apply(t); err != nil {
			return err
		}
	}
	isInput, hasSource := map[string]bool{}, map[string]bool{}
	for _, key := range t.Inputs {
		isInput[key], hasSource[key] = true, true
	}
	for _, entry := range t.Blackboard {
		hasSource[entry.Name] = true
	}
	for _, kind := range t.Root.Children {
		if kind.Kind != tree.KindTree {
			continue
		}
		own, _ := kind.Option("blackboard").Options() // declareKinds has checked them
		for _, entry := range own {
			hasSource[entry.Name] = true
		}
	}
	for _, n := range b.nodes {
		key := writtenKey(n)
		hasSource[key] = true
		if isInput[key] {
			return n.Errorf("it writes %s, which only the game may write; take that key out of the inputs", plan.Short(key))
		}
	}
	var unsourced, quoted []string
	for _, n := range b.nodes {
		if n.Kind == tree.KindCompare && !hasSource[n.Args[0].Text] {
			key := n.Args[0].Text
			hasSource[key], unsourced, quoted = true, append(unsourced, key), append(quoted, plan.Short(key))
		}
	}
	hasAction := slices.ContainsFunc(b.nodes, func(n *plan.Node) bool { return n.Kind == tree.KindAction || n.Kind == tree.KindTask })
	switch {
	case unsourced == nil:
	case given["inputs"] && hasAction:
		t.Written = unsourced
		b.Note(plan.Place{}, "no node in the chart writes %s, so the first placeholder action does", plan.List(quoted))
	default:
		t.Inputs = append(t.Inputs, unsourced...)
		b.Note(plan.Place{}, "no node in the chart writes %s, so main.lua expects each as an input from the game", plan.List(quoted))
	}
	return nil
}

// writtenKey returns the key that n's own settings make it write, or "".
func writtenKey(n *plan.Node) string {
	switch n.Kind {
	case tree.KindSet:
		return n.Args[0].Text
	case tree.KindNode:
		return ""
	}
	return n.Option("into").Text
}

func (d declaration) apply(t *plan.Tree) error {
	l, err := outline.ParseLiteral(strings.TrimSpace(d.value))
	if err == nil && d.name == "blackboard" {
		t.Blackboard, err = l.Options()
	}
	isNoKey := func(l outline.Literal) bool { return l.Type != outline.TypeString || l.Text == "" }
	switch isTable := l.Type == outline.TypeTable; {
	case err != nil:
		return plan.Errorf(d.line, "cannot read the %s: %v", d.name, err)
	case d.name == "kinds" && isTable && len(l.List) == 0 && isData(l):
		return d.declareKinds(t.Root, l)
	case d.name == "shared" && isTable && len(l.List) == 0 && isData(l):
		t.Shared = &l
	case d.name == "blackboard" && isTable && len(l.List) == 0 && isData(l):
	case d.name == "inputs" && isTable && len(l.Fields) == 0 && !slices.ContainsFunc(l.List, isNoKey):
		for _, key := range l.List {
			t.Inputs = append(t.Inputs, key.Text)
		}
	default:
		return plan.Errorf(d.line, `a btlua comment reads blackboard = { hp = 10 } or inputs = { "player" }; write one of these`)
	}
	return nil
}

// declareKinds puts a bt.tree around each kind that has defaults of its own.
func (d declaration) declareKinds(root *plan.Node, byKind outline.Literal) error {
	places := map[string]int{}
	for i, kind := range root.Children {
		places[kind.Name] = i
	}
	for _, field := range byKind.Fields {
		i, isKind := places[field.Key.Text]
		if !isKind || root.Kind != tree.KindKinds {
			return plan.Errorf(d.line, "the chart has no kind %.60s; name a child of its :::kinds", field.Key)
		}
		if _, err := field.Value.Options(); err != nil || field.Value.Type != outline.TypeTable || len(field.Value.List) > 0 {
			return plan.Errorf(d.line, "cannot read the defaults of %.60s; write them as in kinds = { boss = { hp = 10 } }", field.Key)
		}
		kind := root.Children[i]
		defaults := []outline.Option{{Name: "blackboard", Value: field.Value}}
		root.Children[i] = &plan.Node{Kind: tree.KindTree, Options: defaults, Children: []*plan.Node{kind}, Place: kind.Place}
	}
	return nil
}
