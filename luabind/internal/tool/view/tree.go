package view

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// treeMessage describes the tree. Everything else names a node by its place in Nodes, which is pre-order.
type treeMessage struct {
	Version int      `json:"version"`
	File    string   `json:"file"`
	Nodes   []node   `json:"nodes"`
	Keys    []string `json:"keys"`
	Inputs  []string `json:"inputs"`
	Events  []string `json:"events"`
}

type node struct {
	Parent   int      `json:"parent"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name,omitempty"`
	Values   []string `json:"values,omitempty"`
	Options  []entry  `json:"options,omitempty"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Fact     bool     `json:"fact,omitempty"`
	Observer bool     `json:"observer,omitempty"`
	Priority bool     `json:"priority,omitempty"`
}

// syncTree publishes the tree if it is not the one that was published last.
func (s *session) syncTree() {
	p := s.program
	old, sites := s.sites, p.Sites()
	if old != nil && old[0] == sites[0] {
		return
	}
	s.sites, s.observers = sites, nil
	s.tree++
	contract := p.Contract()
	keys := slices.Concat(contract.Reads, contract.Writes, contract.Inputs, contract.Defaults)
	slices.Sort(keys)
	m := treeMessage{
		Version: s.tree, File: p.File(), Nodes: make([]node, len(sites)),
		Keys: plainNames(slices.Compact(keys)), Inputs: plainNames(contract.Inputs), Events: plainNames(contract.Events),
	}
	for i, site := range sites {
		if m.Nodes[i] = describeNode(p, site); m.Nodes[i].Observer || site.Kind == "when" {
			s.observers = append(s.observers, i)
		}
	}
	s.feed.set(treeTopic, encode("tree", m))
	s.moveBreakpoints(old)
	s.problems.clear()
	s.draft.Steps, s.hit, s.stale = s.draft.Steps[:0], nil, true
	if s.agent != nil {
		s.note(step{Type: "reloaded"})
	}
}

// plainNames keeps the names that can be shown, and so typed, as they are.
func plainNames(names []string) []string {
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return label(name) != name })
}

func describeNode(p *agent.Program, site *mod.Site) node {
	info, source := p.Node(site.Index), site.Source
	n := node{
		Parent: info.Parent, Kind: site.Kind, Name: label(site.Name), File: source.File, Line: source.Line,
		Fact: info.Fact, Observer: info.Observer, Priority: info.Kind == "priority",
	}
	for _, v := range source.Values {
		if v.Type() != lua.LTFunction && v != lua.LNil {
			n.Values = append(n.Values, clip(show(value.FromLua(v)).text, maxLabelBytes))
		}
	}
	for _, option := range source.Options {
		n.Options = append(n.Options, entry{Name: label(option.Name), Value: clip(show(value.FromLua(option.Value)).text, maxLabelBytes)})
	}
	return n
}
