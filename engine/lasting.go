package engine

import (
	"fmt"
	"math"
)

// lasting is a cooldown's timer or a limit's count: a word that resets skip and migration keeps.
type lasting struct {
	// labels are unique in the layout: its key if it has one, then the names of its nodes. A name
	// that several have carries their count, so that it matches nothing once one is added or removed.
	labels []string
	named  bool // by a key or a name, so that it can be found in another tree
	timer  bool
	word   int32
}

// placeLasting gives out the words from next on, kept readings included, and returns the first
// that is left.
func (l *Layout[B]) placeLasting(next int32) int32 {
	byKey, uses, seen := map[string]int{}, map[string]int{}, map[string]int{}
	addLabel := func(e *lasting, label string) {
		uses[label]++
		e.labels = append(e.labels, label)
	}
	for i := range l.Len() {
		n := &l.nodes[i]
		if n.op == opCondition && n.span > 0 {
			n.life, next = next, next+2
		}
		if n.op != opCooldown && n.op != opLimit {
			continue
		}
		at, shared := byKey[n.key]
		if !shared {
			at = len(l.lasting)
			l.lasting = append(l.lasting, lasting{named: n.key != "" || n.name != "", timer: n.op == opCooldown, word: next})
			next++
		}
		e := &l.lasting[at]
		if n.life = e.word; n.key != "" && !shared {
			byKey[n.key] = at
			addLabel(e, fmt.Sprintf("cooldown with key %q", n.key))
		}
		if n.name != "" {
			addLabel(e, fmt.Sprintf("%s %q", n.kindName(), n.name))
		} else if !e.named {
			addLabel(e, "unnamed "+n.kindName())
		}
	}
	for _, e := range l.lasting {
		for k, label := range e.labels {
			if seen[label]++; uses[label] > 1 {
				e.labels[k] = fmt.Sprintf("%s (%d of %d)", label, seen[label], uses[label])
			}
		}
	}
	return next
}

// appendLasting writes those that still matter: limits that were used, and cooldowns that cool.
func (l *Layout[B]) appendLasting(out []byte, s State) []byte {
	for _, e := range l.lasting {
		if v := s.Data[e.word]; v != 0 && (!e.timer || v > uint64(s.Now())) {
			out = appendUints(out, v, uint64(len(e.labels)))
			for _, label := range e.labels {
				out = appendString(out, label)
			}
		}
	}
	return appendUints(out, 0)
}

// readLasting fills s, and returns the first label of each that it had no place for. A migration
// leaves out the unnamed, whose place says nothing of what they guard.
func (l *Layout[B]) readLasting(r *reader, s State, migrate bool) (dropped []string) {
	v := r.upTo(math.MaxInt64)
	if v == 0 {
		return nil
	}
	words := map[string]int32{}
	for _, e := range l.lasting {
		for _, label := range e.labels {
			if e.named || !migrate {
				words[label] = e.word
			}
		}
	}
	for ; v != 0; v = r.upTo(math.MaxInt64) {
		var lost []string
		count := r.count()
		for range count {
			label := r.string()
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
