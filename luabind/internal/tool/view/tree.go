package view

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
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

	Title    string `json:"title"`
	Detail   string `json:"detail"`
	Namesake int    `json:"namesake"`
	Mod      string `json:"mod,omitempty"`
	Was      *int   `json:"was,omitempty"` // the same node in the version before

	source string // its line
}

// syncTree publishes the tree if it is not the one that was published last.
func (s *session) syncTree() {
	p := s.program
	if s.root == p.Sites()[0] {
		return
	}
	old, contract := s.tree.Nodes, p.Contract()
	keys := slices.Concat(contract.Reads, contract.Writes, contract.Inputs, contract.Defaults)
	slices.Sort(keys)
	s.root, s.sentences = p.Sites()[0], explain.NewTree(p)
	s.tree = treeMessage{
		Version: s.tree.Version + 1, File: p.File(), Nodes: describeNodes(p, s.sentences),
		Keys: plainNames(slices.Compact(keys)), Inputs: plainNames(contract.Inputs), Events: plainNames(contract.Events),
	}
	if old != nil {
		for i, was := range matchNodes(old, s.tree.Nodes) {
			s.tree.Nodes[i].Was = nodeRef(was)
		}
	}
	s.feed.set(treeTopic, encode("tree", s.tree))
	s.moveBreakpoints(old)
	s.problems.clear()
	s.hit, s.stale = nil, true
	if s.agent != nil {
		s.beginStory()
		s.note(step{Type: "reloaded"})
		s.remark("reload", "the tree was reloaded")
	}
}

// plainNames keeps the names that can be shown, and so typed, as they are.
func plainNames(names []string) []string {
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return label(name) != name })
}

func describeNodes(p *agent.Program, sentences *explain.Tree) []node {
	nodes, files := make([]node, len(p.Sites())), map[string][]string{}
	for i, site := range p.Sites() {
		n, caption := describeNode(p, site), sentences.Caption(i)
		n.Title, n.Detail, n.Namesake = clip(caption.Title, maxLabelBytes), clip(caption.Detail, maxLabelBytes), caption.Namesake
		n.Mod = label(p.ModOf(n.File))
		if files[n.File] == nil {
			files[n.File] = linesOf(p.Source(n.File))
		}
		if lines := files[n.File]; 0 < n.Line && n.Line <= len(lines) {
			n.source = clip(lines[n.Line-1], maxLabelBytes)
		}
		nodes[i] = n
	}
	return nodes
}

func describeNode(p *agent.Program, site *mod.Site) node {
	info, source := p.Node(site.Index), site.Source
	n := node{
		Parent: info.Parent, Kind: string(site.Kind), Name: label(site.Name), File: source.File, Line: source.Line,
		Fact: info.Fact, Observer: info.Observer, Priority: tree.Kind(info.Kind) == tree.KindPriority,
	}
	for _, v := range source.Values {
		if !v.IsFunction() && !v.IsNil() {
			n.Values = append(n.Values, showWithin(v, maxLabelBytes).text)
		}
	}
	for _, option := range source.Options {
		n.Options = append(n.Options, entry{Name: label(option.Name), Value: showWithin(option.Value, maxLabelBytes).text})
	}
	return n
}
