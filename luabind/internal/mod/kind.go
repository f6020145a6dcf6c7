package mod

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Kind is one sort of agent: a child of bt.kinds, or else the whole tree.
type Kind struct {
	Name  string
	Index int
	Root  *Site
	// HasShared says that it declares c.shared, and HasClaims that it has a bt.claim.
	HasShared, HasClaims bool
	// DefaultBytes is about what a copy of its blackboard's defaults costs.
	DefaultBytes int
}

// UsesGroup reports whether agents of the kind read or change anything of their group.
func (k *Kind) UsesGroup() bool { return k.HasShared || k.HasClaims }

// findKinds describes the kinds of a tree whose sites are made.
func (m *Mod) findKinds() {
	roots := m.Sites[:1]
	if roots[0].Kind == tree.KindKinds {
		roots = roots[0].Children
	}
	m.kindsByName = map[string]*Kind{}
	for i, root := range roots {
		k := &Kind{Name: root.Name, Index: i, Root: root, HasShared: m.declared[i].hasShared, HasClaims: root.hasClaim()}
		if root.Parent == nil {
			k.Name = cmp.Or(m.Root.Name, root.Name)
		}
		m.Kinds, m.kindsByName[k.Name] = append(m.Kinds, k), k
	}
}

func (s *Site) hasClaim() bool {
	return s.Kind == tree.KindClaim || slices.ContainsFunc(s.Children, (*Site).hasClaim)
}

// KindNamed finds a kind. "" is the first.
func (m *Mod) KindNamed(name string) (*Kind, error) {
	if name == "" {
		return m.Kinds[0], nil
	}
	if k := m.kindsByName[name]; k != nil {
		return k, nil
	}
	return nil, fmt.Errorf("there is no kind %s; %s", words.Quote(name), m.KindAdvice(name))
}

// KindAdvice is the fix for an unknown kind.
func (m *Mod) KindAdvice(name string) string {
	const mostListed = 12
	if m.Kinds[0].Root.Parent == nil && m.Kinds[0].Name == "" {
		return "the file returns one tree, so put named trees in a bt.kinds"
	}
	names := m.KindNames()
	if hint := suggest.Hint(name, names); hint != "" {
		return hint[len("; "):]
	}
	names = names[:min(len(names), mostListed)]
	for i := range names {
		names[i] = words.Quote(names[i])
	}
	return "the tree has " + words.List(names)
}

// KindNames lists the kinds in order.
func (m *Mod) KindNames() []string {
	names := make([]string, len(m.Kinds))
	for i, k := range m.Kinds {
		names[i] = k.Name
	}
	return names
}

// KindOf returns the kind that a site below the root of bt.kinds belongs to, or else the first.
func (m *Mod) KindOf(s *Site) *Kind {
	at, found := slices.BinarySearchFunc(m.Kinds, s.Index, func(k *Kind, index int) int { return k.Root.Index - index })
	if !found {
		at--
	}
	return m.Kinds[max(at, 0)]
}

// HasShared reports whether any kind declares c.shared.
func (m *Mod) HasShared() bool { return m.all.hasShared }

func copiedBytes(defaults []tree.Option) int {
	copier := vm.Copier{Literal: true}
	for _, field := range defaults {
		copier.Copy(field.Value)
	}
	return copier.Bytes()
}

// declareShared gives a slot to each key of c.shared that a site uses.
func (p *planner) declareShared(s *Site, isWatched bool) {
	for _, read := range s.Uses.SharedReads {
		slot := p.mod.sharedSlotFor(read.Name)
		slot.Watched = slot.Watched || isWatched
	}
	for _, write := range s.Uses.SharedWrites {
		p.mod.sharedSlotFor(write.Name)
	}
}
