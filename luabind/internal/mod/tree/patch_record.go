package tree

import "slices"

// routeTo returns the route of the nearest named node at or above s, or nil.
func routeTo(s *occurrence) *route {
	if s == nil {
		return nil
	} else if s.name == "" {
		return routeTo(s.parent)
	} else if s.route == nil {
		s.route = &route{s.name, routeTo(s.parent)}
	}
	return s.route
}

// namesBelow lists the named nodes of a subtree that hangs below above. It leaves out each subtree for
// which skip, which may be nil, is true.
func (p *patch) namesBelow(n *Node, above *route, skip func(*Node) bool, names []named) []named {
	if skip != nil && skip(n) {
		return names
	}
	p.spend(1)
	if name := p.nameOf(n); name != "" {
		p.payFor(0)
		above = &route{name, above}
		names = append(names, named{route: above})
	}
	for _, child := range n.Children {
		names = p.namesBelow(child, above, skip, names)
	}
	return names
}

// noteExchange records that old, if any, leaves its place below parent, and that with, if any, enters.
func (p *patch) noteExchange(parent *occurrence, old, with *Node) {
	if p.change == nil {
		return
	}
	if old != nil {
		p.change.lost = append(p.change.lost, old.identity())
		p.change.gone = p.namesBelow(old, routeTo(parent), nil, p.change.gone)
	}
	if with != nil {
		p.change.came = p.namesBelow(with, routeTo(parent), nil, p.change.came)
	}
}

// noteReplacement records an exchange, and how much the old node's name still means after it.
func (p *patch) noteReplacement(s *occurrence, with *Node) {
	c := p.change
	if c == nil {
		return
	}
	firstGone, firstCame := len(c.gone), len(c.came)
	p.noteExchange(s.parent, s.node, with)
	c.kinds = []Kind{s.node.Kind, with.Kind}
	keeps, holder := keepsPlace, with
	for p.nameOf(holder) != s.name {
		if len(holder.Children) == 0 || holder.isComposite() {
			return
		}
		keeps, holder = keepsBranch, holder.Children[len(holder.Children)-1]
	}
	c.gone[firstGone].keeps = keeps
	c.came[firstCame+slices.IndexFunc(c.came[firstCame:], func(n named) bool { return n.name == s.name })].keeps = keeps
}

// markWrapper is for a patch of a tree that a mod built around an old one, which hangs below above. It
// marks the way down to the old tree, and reports whether that is there exactly once.
func (p *patch) markWrapper(isOld func(*Node) bool, above *route) bool {
	var olds []*occurrence
	var search func(s *occurrence)
	search = func(s *occurrence) {
		if isOld(s.node) {
			olds = append(olds, s)
			return
		}
		for k := range s.children {
			search(&s.children[k])
		}
	}
	search(p.root)
	if len(olds) != 1 {
		return false
	}
	p.change.came = p.namesBelow(p.root.node, above, isOld, p.change.came)
	marked := olds[0].node
	for s := olds[0]; s.parent != nil; s = s.parent {
		parent := s.parent.node.WithChildren(s.parent.node.Children)
		parent.Children[s.index], parent.marks = marked, parent.markList()
		parent.marks[s.index] = &mark{wrappedBy: p.mod}
		marked = parent
		p.change.kinds = append(p.change.kinds, parent.Kind)
	}
	p.root.becomes = marked
	return true
}

// isWrapped reports whether another mod put the parent of s around it.
func (p *patch) isWrapped(s *occurrence) bool {
	marks := s.parent.node.marks
	return marks != nil && marks[s.index].wrappedBy != "" && marks[s.index].wrappedBy != p.mod
}

// noteEdits records which subtrees the edits have changed.
func (p *patch) noteEdits() {
	c, changed := p.change, map[*Node]bool{}
	for _, s := range p.occurrences {
		if !s.changed {
			continue
		}
		changed[s.node] = true
		if s.becomes == nil || c.Op != OpWrap {
			c.above = append(c.above, s.node.identity())
		}
	}
	for _, s := range p.occurrences {
		if !s.changed && changed[s.node] {
			c.split = p.namesBelow(s.node, routeTo(s.parent), nil, c.split)
		}
	}
}

// dependsOnCount reports whether adding and removing children of n in another order can differ.
func (n *Node) dependsOnCount() bool {
	return n.weights() != nil || n.childrenCountedOn() > 1 || n.Kind == KindNode
}

// proppedBy returns the mods that added the children of a composite, if mods added them all and the
// current one none.
func (p *patch) proppedBy(composite *Node) []string {
	var mods []string
	for _, m := range composite.marks {
		if m.addedBy == "" || m.addedBy == p.mod {
			return nil
		}
		mods = append(mods, m.addedBy)
	}
	return mods
}
