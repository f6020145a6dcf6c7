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

// place appends a subtree in pre-order. host is the nearest selector or parallel above it.
func (l *Layout[B]) place(s *spec[B], parent, host *node[B]) *node[B] {
	l.nodes = append(l.nodes, node[B]{
		op: s.op, fact: s.fact, gate: s.op.isGate(), passes: opTraits[s.op].passes, scanned: s.op == opWhen || s.op == opPriority && !s.fact,
		index: int32(len(l.nodes)), parent: parent, host: host, children: make([]*node[B], len(s.children)), spec: s,
	})
	n := &l.nodes[len(l.nodes)-1]
	if s.op.isSelector() || s.op == opRandomSelector || s.op == opParallel {
		host = n
	}
	for k, child := range s.children {
		n.children[k] = l.place(child.spec, n, host)
		if n.scanned = n.scanned || n.children[k].scanned; k > 0 {
			n.children[k-1].next = n.children[k]
		}
	}
	n.end = int32(len(l.nodes))
	if want := opTraits[s.op].children; want > 0 && want == len(n.children) {
		if n.body = n.children[want-1]; want == 2 {
			n.test = n.children[0]
		}
	}
	if s.kind != nil {
		n.tick, n.read, n.holds, n.authored = s.kind.tick, s.kind.read, s.kind.holds, s.data
	}
	return n
}

// placeData lays out the data buffer: the header, what lasts for life, the observers' readings,
// then the nodes' runs.
func (l *Layout[B]) placeData() error {
	l.readings = l.placeLasting(headerWords)
	root := &l.nodes[0]
	root.placeRuns(l.readings + int32(len(l.observers)+7)/8)
	l.statuses = int(root.placeStatuses(0))
	if l.words = int(root.dataEnd); l.words >= maxDataWords {
		return refuseTree(codeTooLarge, fmt.Sprintf("the nodes of the tree hold more than %d bytes an agent", maxDataWords*8))
	}
	return nil
}

// placeRuns gives a subtree one range of words. Children that never run at the same time share
// theirs, so an agent's size follows the tree's widest moment, not its node count.
func (n *node[B]) placeRuns(from int32) {
	n.data, n.words = from, n.runWords()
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

func (n *node[B]) runWords() int32 {
	switch {
	case n.fact:
		return 0
	case n.op.isRandom():
		return 1 + int32(len(n.children))
	case n.op == opWhen && n.span > 0:
		return 1
	}
	return opTraits[n.op].words + int32(min(len(n.spec.data), maxDataWords))
}
