package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// The limits of a tree. A Node that stands in several places counts once for each.
const (
	MaxNodes = 100_000
	MaxDepth = 256
)

// maxDataWords keeps an agent's data under 64 MB, whatever its custom nodes hold.
const maxDataWords = 1 << 23

// Compile validates a tree and lays it out. Its error is a *CompileError.
func Compile[B any](root Node[B]) (*Layout[B], error) {
	spec := root.orMissing()
	if spec.depth > MaxDepth {
		return nil, refuseTree(codeTooDeep, fmt.Sprintf("the tree is %d nodes deep, and the limit is %d; flatten it", spec.depth, MaxDepth))
	}
	if spec.size > MaxNodes {
		return nil, refuseTree(codeTooLarge, fmt.Sprintf("the tree has more than %d nodes, counting a subtree once for each place it stands in", MaxNodes))
	}
	l := &Layout[B]{nodes: make([]node[B], 0, spec.size)} // never grown, so nodes can point at each other
	l.findObservers(l.place(spec, nil, nil), false, -1)
	l.linkObservers()
	if err := l.validate(); err != nil {
		return nil, err
	}
	if err := l.placeData(); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(l.appendNodes(nil))
	l.fingerprint = binary.LittleEndian.Uint64(sum[:])
	l.tag = uint32(l.fingerprint) | 1
	return l, nil
}

// place appends a subtree in pre-order.
func (l *Layout[B]) place(s *spec[B], parent, catcher *node[B]) *node[B] {
	l.nodes = append(l.nodes, node[B]{
		op: s.op, fact: s.fact, gate: s.op.isGate(), passes: opTraits[s.op].passes, scanned: s.op.isScanned() && !s.fact,
		index: int32(len(l.nodes)), parent: parent, catcher: catcher, children: make([]*node[B], len(s.children)), spec: s,
	})
	n := &l.nodes[len(l.nodes)-1]
	n.takeFunctions()
	if s.op.catchesWhen() {
		catcher = n
	}
	for k := range s.children {
		child := l.place(s.children[k].spec, n, catcher)
		n.children[k], child.place = child, int32(k)
		n.scanned, n.updates = n.scanned || child.scanned, n.updates || child.updates
		if k > 0 {
			n.children[k-1].next = child
		}
	}
	n.end = int32(len(l.nodes))
	n.linkChildren()
	return n
}

// takeFunctions copies into n what an update would otherwise fetch through its spec.
func (n *node[B]) takeFunctions() {
	if k := n.kind; k != nil {
		n.tick, n.read, n.holds, n.authored = k.tick, k.read, k.holds, n.spec.data
		n.updates = k.hooks.Update != nil
	}
	if n.op != opOption {
		n.dynamic = len(n.operands) > 0
	} else if len(n.operands) > 0 && n.operands[0].source != nil {
		n.score = n.operands[0].source.number
	}
}

// linkChildren gives the children their roles. The tree has not been validated yet.
func (n *node[B]) linkChildren() {
	want := opTraits[n.op].children
	switch {
	case n.op == opTransition && len(n.children) == 1:
		n.test = n.children[0]
	case want == 1 && len(n.children) == 1:
		n.body = n.children[0]
	case want == 2 && len(n.children) == 2:
		n.test, n.body = n.children[0], n.children[1]
	case n.op == opSwitch || n.op == opKinds || n.op == opMachine:
		n.byName = map[string]*node[B]{}
	}
	for _, child := range n.children {
		switch {
		case child.op.isTransition():
			n.transitions = append(n.transitions, child)
		case n.op == opState:
			n.body = child
		case n.byName != nil && child.name != "" && n.byName[child.name] == nil:
			n.byName[child.name] = child
		}
	}
	if n.op == opMachine {
		n.linkMachine()
	}
}

// placeData lays out the data buffer: the header, what outlasts a run, the observers' readings,
// the marks, then the nodes' runs.
func (l *Layout[B]) placeData() error {
	l.readings = l.placeTrees()
	root := &l.nodes[0]
	root.placeRuns(l.placeMarks(l.readings + int32(len(l.observers)+7)/8))
	l.hasPrelude = root.updates || l.markWords > 0
	l.statuses, l.words = int(root.placeStatuses(0)), int(root.dataEnd)
	if l.words >= maxDataWords {
		return refuseTree(codeTooLarge, fmt.Sprintf("the nodes of the tree hold more than %d bytes an agent", maxDataWords*8))
	}
	return nil
}

// placeRuns gives a subtree one range of words. Children that never run at the same time share
// theirs, so an agent's size depends on how much can run at once, and not on the number of nodes.
func (n *node[B]) placeRuns(from int32) {
	n.data, n.words = from, n.runWords()
	if !n.fact && n.hasBeat() {
		n.beat = from + n.words
		n.words++
	}
	if !n.fact && n.dynamic {
		n.words += int32(len(n.operands))
	}
	from = min(from+n.words, maxDataWords)
	n.dataEnd = from
	for _, child := range n.children {
		if !n.passes {
			from = n.dataEnd
		}
		child.placeRuns(from)
		n.dataEnd = max(n.dataEnd, child.dataEnd)
	}
}

// placeStatuses shares out status entries as placeRuns does words, and returns where they end.
func (n *node[B]) placeStatuses(from int32) (end int32) {
	n.entry, end = from, from+1
	for _, child := range n.children {
		if n.passes {
			end = max(end, child.placeStatuses(from+1))
		} else {
			end = child.placeStatuses(end)
		}
	}
	return end
}

// runWords counts the words that the rule of n needs. Its beat and its operands follow them.
func (n *node[B]) runWords() int32 {
	switch {
	case n.fact:
		return 0
	case n.op.isRandom():
		return 1 + int32(len(n.children))
	case n.op == opUtility:
		return 1 + spentWords(len(n.children))
	case n.op == opWhen && (n.span > 0 || n.dynamic):
		return 1
	}
	return opTraits[n.op].words + int32(min(len(n.spec.data), maxDataWords))
}
