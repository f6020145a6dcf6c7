package tree

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const (
	listedMatches      = 12 // in one error
	shownBytes         = 80 // of each name in a path
	itemsPerOccurrence = 3  // an occurrence is as large as so many children of a node
	bytesPerStep       = 64 // of a name that is compared
	stepsPerNearHit    = 64 // to compare one name with a misspelled one
)

// occurrence is one use of a node in the tree.
type occurrence struct {
	node     *Node
	name     string // the name option, else the name of the leaf's function, as traces show it
	parent   *occurrence
	index    int // among its siblings
	children []occurrence
	route    *route // made by routeTo

	// An edit leaves its result in becomes, and marks the occurrences from there up to the root.
	becomes *Node
	changed bool
}

// patch is one change to one tree.
type patch struct {
	root         *occurrence
	occurrences  []*occurrence // in the order of the source
	functionName FunctionNamer
	t            *vm.Thread // whose budgets pay for the work; nil if it is free

	// These are set while a mod is being applied.
	ledger *Ledger
	mod    string
	change *Change
}

func newPatch(root *Node, functionName FunctionNamer, t *vm.Thread) *patch {
	p := &patch{root: &occurrence{node: root}, functionName: functionName, t: t}
	p.expand(p.root)
	return p
}

func (p *patch) spend(instructions int) {
	if p.t != nil {
		p.t.Spend(instructions * vm.StepsPerInstruction)
	}
}

// payFor charges for making something of a node's size.
func (p *patch) payFor(children int) {
	if p.t != nil {
		charge(p.t, children)
	}
}

func (p *patch) expand(s *occurrence) {
	if len(s.node.Children) > 0 {
		p.payFor(len(s.node.Children) * itemsPerOccurrence)
	}
	p.occurrences = append(p.occurrences, s)
	s.name = p.nameOf(s.node)
	s.children = make([]occurrence, len(s.node.Children))
	for k, child := range s.node.Children {
		s.children[k] = occurrence{node: child, parent: s, index: k}
		p.expand(&s.children[k])
	}
}

func (p *patch) nameOf(n *Node) string {
	fn := n.Value(0).Function()
	switch {
	case n.Kind == KindTree && n.Name != "" && n.Children[0].Name == n.Name:
		return "" // the two show as one node
	case n.Name == "" && fn != nil && (n.Kind == Bare || n.Kind.Is(OwnFunction)) && p.functionName != nil:
		return p.functionName(fn)
	}
	return n.Name
}

// lookUp returns the places that a name can mean, and its steps: "a/b" is the b inside a.
func (p *patch) lookUp(name string) (found []*occurrence, steps []string) {
	steps = []string{name}
	found = p.matching(steps)
	if len(found) == 0 && strings.Contains(name, "/") {
		steps = strings.SplitN(name, "/", p.root.node.depth+1)
		found = p.matching(steps)
	}
	if p.change != nil {
		p.change.steps, p.change.places = steps, len(found)
	}
	return found, steps
}

// find returns every place of the one node that name stands for.
func (p *patch) find(name string) ([]*occurrence, error) {
	found, steps := p.lookUp(name)
	if len(found) == 0 {
		return nil, p.missing(name, steps)
	}
	found = preferring(found, func(s *occurrence) bool { return s.node.Name != "" })
	if len(steps) > 1 {
		found = preferring(found, func(s *occurrence) bool { return len(s.path()) == len(steps) })
	}
	if slices.ContainsFunc(found, func(s *occurrence) bool { return !same(s.node, found[0].node) }) {
		return nil, fmt.Errorf("%d nodes are named %s; %s", len(found), quoted(name), choices(found))
	}
	return found, nil
}

// same reports whether two nodes are one. A function that was given as a child twice counts as one.
func same(a, b *Node) bool {
	return a == b || a.Kind == Bare && b.Kind == Bare && a.Value(0) == b.Value(0)
}

func (p *patch) matching(steps []string) []*occurrence {
	named := func(s *occurrence, name string) bool {
		p.spend(1 + min(len(name), len(s.name))/bytesPerStep)
		return name != "" && s.name == name
	}
	var found []*occurrence
	for _, s := range p.occurrences {
		left := len(steps) - 1
		if !named(s, steps[left]) {
			continue
		}
		for above := s.parent; above != nil && len(steps) > 1; above = above.parent {
			if named(above, steps[max(left-1, 0)]) && left > 0 {
				left--
			}
		}
		if left == 0 {
			found = append(found, s)
		}
	}
	return found
}

// preferring narrows occurrences to the better ones, if there are any.
func preferring(occurrences []*occurrence, better func(*occurrence) bool) []*occurrence {
	if !slices.ContainsFunc(occurrences, better) {
		return occurrences
	}
	return slices.DeleteFunc(occurrences, func(s *occurrence) bool { return !better(s) })
}

func (p *patch) missing(name string, steps []string) error {
	problem, last := "the tree has no node named "+quoted(name), steps[len(steps)-1]
	if taker := p.taker(steps); taker != "" {
		return fmt.Errorf("%s: %s; ask patch.has first, or leave one of the mods out", problem, taker)
	}
	if elsewhere := p.matching([]string{last}); len(elsewhere) > 0 {
		return fmt.Errorf("%s; %s", problem, choices(elsewhere))
	}
	known := map[string]bool{}
	for _, s := range p.occurrences {
		p.spend(1 + len(s.name)/bytesPerStep)
		if s.name != "" {
			known[s.name] = true
		}
	}
	p.spend(len(known) * stepsPerNearHit)
	names := slices.Sorted(maps.Keys(known))
	if near := suggest.Near(last, names, listedMatches); len(near) > 0 {
		return fmt.Errorf("%s; did you mean %s?", problem, listed(near, " or ", quoted))
	}
	if len(names) == 0 {
		return fmt.Errorf("%s, and no names at all; only a node with a name can be patched", problem)
	}
	return fmt.Errorf("%s; its names are %s", problem, listed(names, ", ", quoted))
}

// path returns the names from the root down to s.
func (s *occurrence) path() []string {
	var names []string
	for ; s != nil; s = s.parent {
		if s.name != "" {
			names = append(names, s.name)
		}
	}
	slices.Reverse(names)
	return names
}

func choices(occurrences []*occurrence) string {
	return "say which by its path: " + listed(occurrences, " or ", func(s *occurrence) string {
		names := s.path()
		for i, name := range names {
			names[i] = name[:min(len(name), shownBytes)]
		}
		return fmt.Sprintf("%q (%s:%d)", strings.Join(names, "/"), s.node.File, s.node.Line)
	})
}

func listed[T any](items []T, separator string, describe func(T) string) string {
	var texts []string
	for _, item := range items[:min(len(items), listedMatches)] {
		texts = append(texts, describe(item))
	}
	if more := len(items) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(texts, separator)
}

func quoted(name string) string { return value.Describe(value.String(name)) }
