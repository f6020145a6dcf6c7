package explain

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// truth is what a fact gave when it was last read.
type truth uint8

const (
	unknown truth = iota // it was not read since the story began
	isFalse
	isTrue
	isBroken // it raised an error, which counts as false
)

func (t truth) failed() bool { return t == isFalse || t == isBroken }

// reading is the last one of a fact that is a leaf.
type reading struct {
	truth  truth
	update int
	err    *problem.Error
	early  bool // err came from an observer whose data may not exist yet, so it is no real error
}

// readings holds the leaves' by node. It has those of the abort scan too, which the engine does not
// trace part by part, so a compound fact can be worked out from it at any time.
type readings map[int]reading

// note takes in an event about a fact that is a leaf, and reports whether it told anything new.
func (r readings) note(e agent.Event, update int) bool {
	before := r[e.Node]
	now := reading{update: update}
	switch {
	case e.Err != nil:
		now.truth, now.err, now.early = isBroken, e.Err, e.Kind == agent.Ignored
	case e.Status == engine.Success:
		now.truth = isTrue
	case e.Status == engine.Blocked, e.Kind == agent.Step && before.truth == isBroken:
		now.truth, now.err, now.early = isBroken, before.err, before.early
	default:
		now.truth = isFalse
	}
	r[e.Node] = now
	return now.truth != before.truth || now.err != before.err
}

// evaluate works out a fact as the engine does. It also returns the last leaf that this reads.
func (r readings) evaluate(fact *node) (result truth, last *node) {
	if len(fact.children) == 0 {
		return r[fact.Index].truth, fact
	}
	for _, part := range fact.children {
		result, last = r.evaluate(part)
		if result != fact.goesOn() {
			break
		}
	}
	switch inverts := fact.kind == tree.KindInvert; {
	case inverts && result == isTrue:
		result = isFalse
	case inverts && result == isFalse:
		result = isTrue
	}
	return result, last
}

// goesOn returns the result of a part after which a fact reads its next.
func (n *node) goesOn() truth {
	if n.isSequence() {
		return isTrue
	}
	return isFalse
}

// skippedAfter returns the leaf whose result kept a part of a fact from being read, or nil.
func (r readings) skippedAfter(part *node) (leaf *node) {
	for ; part.isPart(); part = part.parent {
		for _, before := range part.parent.children {
			if before == part {
				break
			}
			if result, last := r.evaluate(before); result != unknown && result != part.parent.goesOn() {
				leaf = last
				break
			}
		}
	}
	return leaf
}

// blame returns the part of a false fact that made it so.
func (r readings) blame(fact *node) *node {
	if !fact.isSequence() {
		return fact
	}
	for _, part := range fact.children {
		if result, _ := r.evaluate(part); result.failed() {
			return r.blame(part)
		} else if result == unknown {
			break
		}
	}
	return fact
}

// fault returns the reading that broke a fact, or else the zero one.
func (r readings) fault(fact *node) reading {
	if result, last := r.evaluate(fact); result == isBroken {
		return r[last.Index]
	}
	return reading{}
}
