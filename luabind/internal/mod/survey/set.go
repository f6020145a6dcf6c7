package survey

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

type kind uint8

const (
	anything kind = iota // any value but those that the walk follows, such as bb
	reading              // such a value, given by a comparison, a `not` or a bare field
	known
	function
	blackboard
	context
	memory
	agent
	shared
)

// thing is one possibility for the value of an expression.
type thing struct {
	kind    kind
	untrue  bool        // it is nil or false
	value   value.Value // if known
	closure *closure    // if a function
	key     string      // the blackboard key that holds it (if a reading) or contains it
	member  string      // likewise, the member of c.agent
}

// set is all the possibilities. It is never changed in place.
type set []thing

func only(k kind) set { return set{{kind: k}} }

// constant returns the set of one known value. A long string counts as unknown, as it is slow to compare.
func constant(v value.Value) set {
	if text, _ := v.Text(); len(text) > maxKeyBytes {
		return only(anything)
	}
	return set{{kind: known, value: v}}
}

// constant returns the value of s if there is just one, else None.
func (s set) constant() value.Value {
	if len(s) != 1 {
		return value.None()
	}
	return s[0].constant()
}

// constant returns the value of t if it is known, else None.
func (t thing) constant() value.Value {
	if t.kind != known {
		return value.None()
	}
	return t.value
}

func (t thing) same(u thing) bool {
	return t.kind == u.kind && t.untrue == u.untrue && t.closure == u.closure && t.key == u.key && t.member == u.member && t.value.Same(u.value)
}

// where returns the part of s that may count as truth in a condition.
func (s set) where(truth bool) (part set) {
	for _, t := range s {
		switch t.kind {
		case anything, reading, agent:
			if !truth || !t.untrue {
				part = append(part, thing{kind: t.kind, untrue: !truth, member: t.member})
			}
		default:
			if truth == (t.kind != known || t.value.Truthy()) {
				part = append(part, t)
			}
		}
	}
	return part
}

func (s set) may(truth bool) bool { return len(s.where(truth)) > 0 }

// union returns the possibilities of both sets. If those are too many to follow, they all escape.
func (w *walk) union(a, b set) set {
	both := slices.Clip(a)
	for _, t := range b {
		if w.step() && !slices.ContainsFunc(both, t.same) {
			both = append(both, t)
		}
	}
	if len(both) > maxChoices || w.left <= 0 {
		w.escape(both)
		return only(anything)
	}
	return both
}

// values is a list of arguments or results.
type values struct {
	fixed []set
	open  bool // any values may follow
}

func (v values) at(i int) set {
	switch {
	case i < len(v.fixed):
		return v.fixed[i]
	case v.open:
		return only(anything)
	}
	return constant(value.Value{})
}

func (v values) from(i int) values { return values{v.fixed[min(i, len(v.fixed)):], v.open} }

func (v values) after(first ...set) values { return values{slices.Concat(first, v.fixed), v.open} }

// either merges the lists that different paths give.
func (w *walk) either(lists []values) values {
	merged := values{open: len(lists) == 0}
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list.fixed))
		merged.open = merged.open || list.open
	}
	merged.fixed = make([]set, longest)
	for i := range merged.fixed {
		for _, list := range lists {
			if !w.step() {
				return values{open: true}
			}
			merged.fixed[i] = w.union(merged.fixed[i], list.at(i))
		}
	}
	return merged
}

// escape assumes the worst of values that go where the walk cannot follow.
func (w *walk) escape(sets ...set) {
	for _, s := range sets {
		for _, t := range s {
			switch t.kind {
			case blackboard:
				w.report.ReadsAny, w.report.WritesAny = true, true
			case shared:
				w.report.WritesAnyShared = true
			case context, memory:
				w.report.MemEscapes = true
				w.report.WritesAnyShared = w.report.WritesAnyShared || t.kind == context
			case function:
				w.escapeClosure(t.closure)
			}
		}
	}
}

func (w *walk) escapeAll(v values) { w.escape(v.fixed...) }
