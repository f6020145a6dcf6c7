package engine

import (
	"fmt"
	"math"

	"github.com/btlua/btlua/engine/varint"
)

// lasting is a cooldown's timer or a limit's count: a word that outlasts a run, and that a migration keeps.
type lasting struct {
	// labels are unique in the layout: its key if it has one, then the names of its nodes. A name
	// that several have carries their count, so that it matches nothing once one is added or removed.
	labels []string
	named  bool // by a key or a name, so that it can be found in another tree
	timer  bool
	word   int32
}

// tree is what one kind of agent runs: a child of a Kinds root, or else the whole layout.
type tree[B any] struct {
	root    *node[B]
	lasting []lasting
	kept    []*node[B] // its conditions that keep a reading, and its resuming sequences
}

// placeTrees gives out the words that outlast a run, and returns the first that is left. An agent
// runs one tree, so all of them use the same words.
func (l *Layout[B]) placeTrees() (end int32) {
	first, roots := int32(headerWords), []*node[B]{&l.nodes[0]}
	if l.nodes[0].op == opKinds {
		first, roots = kindWord+1, l.nodes[0].children
	}
	for _, root := range roots {
		t := tree[B]{root: root}
		end = max(end, t.placeLasting(l.nodes[root.index:root.end], first))
		l.trees = append(l.trees, t)
	}
	return end
}

func (t *tree[B]) placeLasting(nodes []node[B], next int32) int32 {
	byKey, uses, seen := map[string]int{}, map[string]int{}, map[string]int{}
	addLabel := func(e *lasting, label string) {
		uses[label]++
		e.labels = append(e.labels, label)
	}
	for i := range nodes {
		n := &nodes[i]
		if n.op == opCondition && n.span > 0 {
			n.lasting, next, t.kept = next, next+2, append(t.kept, n)
		} else if n.op == opResumingSequence && !n.fact {
			n.lasting, next, t.kept = next, next+1, append(t.kept, n)
		}
		if n.op != opCooldown && n.op != opLimit {
			continue
		}
		at, shared := byKey[n.key]
		if !shared {
			at = len(t.lasting)
			t.lasting = append(t.lasting, lasting{named: n.key != "" || n.name != "", timer: n.op == opCooldown, word: next})
			next++
		}
		e := &t.lasting[at]
		n.lasting = e.word
		if n.key != "" && !shared {
			byKey[n.key] = at
			addLabel(e, fmt.Sprintf("cooldown with key %q", n.key))
		}
		if n.name != "" {
			addLabel(e, fmt.Sprintf("%s %q", n.kindName(), n.name))
		} else if !e.named {
			addLabel(e, "unnamed "+n.kindName())
		}
	}
	for _, e := range t.lasting {
		for k, label := range e.labels {
			seen[label]++
			if uses[label] > 1 {
				e.labels[k] = fmt.Sprintf("%s (%d of %d)", label, seen[label], uses[label])
			}
		}
	}
	return next
}

// appendLasting writes those that still matter: limits that were used, and cooldowns that have not run out.
func (t *tree[B]) appendLasting(out []byte, s State) []byte {
	for _, e := range t.lasting {
		if v := s.Data[e.word]; v != 0 && (!e.timer || v > uint64(s.Now())) {
			out = varint.Append(out, v, uint64(len(e.labels)))
			for _, label := range e.labels {
				out = varint.AppendText(out, label)
			}
		}
	}
	return varint.Append(out, 0)
}

// readLasting fills s, and returns the first label of each that it had no place for. A migration
// leaves out the unnamed, whose place says nothing of what they guard.
func (t *tree[B]) readLasting(r *varint.Reader, s State, migrate bool) (dropped []string) {
	v := r.UpTo(math.MaxInt64)
	if v == 0 {
		return nil
	}
	words := map[string]int32{}
	for _, e := range t.lasting {
		for _, label := range e.labels {
			if e.named || !migrate {
				words[label] = e.word
			}
		}
	}
	for ; v != 0; v = r.UpTo(math.MaxInt64) {
		var lost []string
		count := r.Count()
		for range count {
			label := r.Text()
			if word, ok := words[label]; ok {
				s.Data[word] = max(s.Data[word], v)
			} else {
				lost = append(lost, label)
			}
		}
		if count > 0 && len(lost) == count {
			dropped = append(dropped, lost[0])
		}
	}
	return dropped
}
