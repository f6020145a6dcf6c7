package engine

import (
	"fmt"
	"math"
)

// lasting is a cooldown's timer or a limit's count: a word that resets skip and migration keeps.
type lasting struct {
	label string // unique in its layout
	named bool   // by a key or a name, so that it can be found in another tree
	timer bool
	word  int32
}

// placeLasting gives out the words from next on, kept readings included, and returns the first
// that is left.
func (l *Layout[B]) placeLasting(next int32) int32 {
	byKey, uses := map[string]int32{}, map[string]int{}
	for i := range l.Len() {
		n := &l.nodes[i]
		switch {
		case n.op == opCondition && n.span > 0:
			n.life, next = next, next+2
		case n.op == opCooldown && byKey[n.key] != 0:
			n.life = byKey[n.key]
		case n.op == opCooldown || n.op == opLimit:
			n.life, next = next, next+1
			label := fmt.Sprintf("%s %q", n.kindName(), n.name)
			if n.op == opCooldown && n.key != "" {
				byKey[n.key], label = n.life, fmt.Sprintf("cooldown with key %q", n.key)
			} else if n.name == "" {
				label = "unnamed " + n.kindName()
			}
			if uses[label]++; uses[label] > 1 {
				label = fmt.Sprintf("%s (%d)", label, uses[label])
			}
			l.lasting = append(l.lasting, lasting{label, n.key != "" || n.name != "", n.op == opCooldown, n.life})
		}
	}
	return next
}

// appendLasting writes those that still matter: limits that were used, and cooldowns that cool.
func (l *Layout[B]) appendLasting(out []byte, s State) []byte {
	for _, e := range l.lasting {
		if v := s.Data[e.word]; v != 0 && (!e.timer || v > uint64(s.Now())) {
			out = appendUints(appendString(out, e.label), v)
		}
	}
	return appendString(out, "")
}

// readLasting fills s, and returns the labels that it had no place for.
func (l *Layout[B]) readLasting(r *reader, s State, sameTree bool) (dropped []string) {
	label := r.string()
	if label == "" {
		return nil
	}
	words := map[string]int32{}
	for _, e := range l.lasting {
		if sameTree || e.named {
			words[e.label] = e.word
		}
	}
	for ; label != ""; label = r.string() {
		v := r.upTo(math.MaxInt64)
		if word, ok := words[label]; ok {
			s.Data[word] = v
		} else {
			dropped = append(dropped, label)
		}
	}
	return dropped
}
