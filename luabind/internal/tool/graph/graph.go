package graph

import (
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Outline describes a program's tree. The program may come from agent.Examine.
func Outline(p *agent.Program) outline.Tree {
	s := NewSpeller()
	blackboard := s.options(p.Defaults())
	t := outline.Tree{Root: s.node(p.Sites()[0]), Blackboard: blackboard, Inputs: p.Contract().Inputs}
	if p.Mod().HasShared() {
		shared := outline.Record(nil, s.options(p.Mod().SharedDefaults))
		t.Shared = &shared
	}
	return t
}

func (s *Speller) node(site *mod.Site) *outline.Node {
	source := site.Source
	n := &outline.Node{Kind: tree.Kind(site.Kind), Name: site.Name, Options: s.options(source.Options), File: source.File, Line: source.Line}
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
