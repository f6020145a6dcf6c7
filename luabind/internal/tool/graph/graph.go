package graph

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Outline describes a program's tree. The program may come from agent.Examine.
func Outline(p *agent.Program) outline.Tree {
	s := NewSpeller()
	t := outline.Tree{Inputs: p.Contract().Inputs}
	t.Blackboard, t.Kinds = s.defaults(p.Mod())
	t.Root = s.node(p.Sites()[0])
	if p.Mod().HasShared() {
		shared := outline.Record(nil, s.options(p.Mod().SharedDefaults))
		t.Shared = &shared
	}
	return t
}

// defaults returns those that all kinds have alike, and a table of the others for each kind that has some.
func (s *Speller) defaults(m *mod.Mod) (common, byKind []outline.Option) {
	first, alike := map[string]value.Value{}, map[string]int{}
	for _, field := range m.Defaults {
		first[field.Name] = field.Value
	}
	for _, kind := range m.Kinds {
		for _, field := range m.DefaultsOf(kind.Index) {
			if len(m.Kinds) == 1 || field.Value.RawEqual(first[field.Name]) {
				alike[field.Name]++
			}
		}
	}
	isCommon := func(field tree.Option) bool { return alike[field.Name] == len(m.Kinds) }
	common = s.options(slices.DeleteFunc(slices.Clone(m.Defaults), func(field tree.Option) bool { return !isCommon(field) }))
	for _, kind := range m.Kinds {
		if own := slices.DeleteFunc(slices.Clone(m.DefaultsOf(kind.Index)), isCommon); len(own) > 0 {
			byKind = append(byKind, outline.Option{Name: kind.Name, Value: outline.Record(nil, s.options(own))})
		}
	}
	return common, byKind
}

func (s *Speller) node(site *mod.Site) *outline.Node {
	source := site.Source
	n := &outline.Node{Kind: site.Kind, Name: site.Name, Options: s.options(source.Options), File: source.File, Line: source.Line}
	if site.IsFromMod() {
		n.Mod = site.Mod
	}
	values := source.Values
	if n.Kind.Is(tree.OwnFunction) {
		values = nil
		if source.Name == "" {
			n.Name, n.Label = "", site.Name
		}
	}
	for _, v := range values {
		if !v.IsNil() { // only a last value is optional
			n.Args = append(n.Args, s.Literal(v))
		}
	}
	for _, child := range site.Children {
		n.Children = append(n.Children, s.node(child))
	}
	return n
}

func (s *Speller) options(given []tree.Option) (options []outline.Option) {
	for _, o := range given {
		options = append(options, outline.Option{Name: o.Name, Value: s.Literal(o.Value)})
	}
	return options
}
