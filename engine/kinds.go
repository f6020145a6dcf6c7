package engine

import (
	"fmt"

	"github.com/btlua/btlua/engine/varint"
)

// kindWord is the data word in which an agent of a Kinds layout keeps the place of its kind.
const kindWord = headerWords

// Kinds is a root that holds a named tree for each kind of agent. An agent runs one of them: the
// first, until Layout.Become picks another. Each tree has cooldowns and limits of its own.
func Kinds[B any](trees ...Node[B]) Node[B] { return build(opKinds, settings{}, trees...) }

// KindOf returns the place of an agent's tree among the children of Kinds, from 0. It is 0 for a
// layout with another root, and for a State of another layout.
func (l *Layout[B]) KindOf(s State) int {
	if l.nodes[0].op != opKinds || !l.owns(&s) {
		return 0
	}
	return int(s.Data[kindWord])
}

// Become halts an agent with HaltBecome, and makes it run the tree at that place of Kinds. It keeps
// what MigrateState would. It must not be called during the agent's update.
func (l *Layout[B]) Become(s State, bb B, kind int) error {
	if kind < 0 || kind >= len(l.trees) {
		return fmt.Errorf("there is no kind %d: the layout has %d", kind, len(l.trees))
	}
	if err := l.Halt(s, bb, HaltBecome); err != nil {
		return err
	}
	kept := l.treeOf(s).appendLasting(nil, s)
	clear(s.Data[headerWords:l.words])
	l.setKind(s, kind)
	l.trees[kind].readLasting(&varint.Reader{Rest: kept}, s, true)
	return nil
}

func (l *Layout[B]) setKind(s State, kind int) {
	if l.nodes[0].op == opKinds {
		s.Data[kindWord] = uint64(kind)
	}
}

func (l *Layout[B]) treeOf(s State) *tree[B] { return &l.trees[l.KindOf(s)] }

func (u *update[B]) runKind(n *node[B]) Status {
	root := n.children[*u.word(kindWord)]
	u.cursor(n).child = root.index
	return u.tick(root)
}
