package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Type is what a Param accepts.
type Type struct {
	Wanted  string // completes "... must be "
	Accepts func(value.Value) bool
	// Range is set for a number.
	Range *Range
	// FromAgent says that a key or a function may stand for the value, or for an item of its list.
	FromAgent bool
	// textIsItself says that only a bt.key names a key.
	textIsItself bool
	choices      []string
	copied       bool // the node keeps a copy of the table
}

var (
	anything = Type{Wanted: "any value", Accepts: func(value.Value) bool { return true }}
	boolean  = Type{Wanted: "true or false", Accepts: func(v value.Value) bool { return v.Kind() == value.KindBool }}
	function = Type{Wanted: "a function", Accepts: value.Value.IsFunction}
	text     = Type{Wanted: "a name in quotes", Accepts: isText}
	seconds  = numberIn(Range{Wanted: "a number of seconds, 0 or more", most: math.Inf(1)})
	count    = numberIn(Range{Wanted: "a whole number, 0 or more", most: math.MaxInt32, whole: true})
	place    = Type{Wanted: "the place of a child, counted from 1", Accepts: wholeFrom(1)}
	texts    = Type{Wanted: `a list of names, as { "a", "b" }`, Accepts: listOf(isText), copied: true}

	probability = numberIn(Range{Wanted: "a number from 0 to 1", most: 1})
	amount      = numberIn(Range{Wanted: "a finite number, 0 or more", most: math.MaxFloat64})
	score       = numberIn(Range{Wanted: "a number", least: math.Inf(-1), most: math.Inf(1)})

	claim      = Type{Wanted: "a name of at most 256 bytes, a number, a bt.key or a function", Accepts: isClaim, FromAgent: true, textIsItself: true}
	selection  = Type{Wanted: "a key's name or a function", Accepts: isFromAgent, FromAgent: true}
	weightList = Type{Wanted: "a list of numbers, keys' names or functions", Range: amount.Range, FromAgent: true, copied: true,
		Accepts: listOf(func(v value.Value) bool { return v.IsNumber() || isFromAgent(v) })}

	policy = Type{Wanted: `"one", "all" or a number of children`, choices: []string{"one", "all"}, Accepts: func(v value.Value) bool {
		return Text(v) == "one" || Text(v) == "all" || wholeFrom(1)(v)
	}}
	result = Type{Wanted: "bt.SUCCESS, bt.FAILURE or bt.BLOCKED", Accepts: func(v value.Value) bool {
		status, ok := v.Status()
		return ok && status != engine.Running
	}}
	data = Type{Wanted: "a value, not a function or a node; to compute one, use an action", Accepts: func(v value.Value) bool {
		return v.Kind() < value.KindFunction
	}}
	scalar = Type{Wanted: "a boolean, number, string, status or vec", Accepts: func(v value.Value) bool {
		return v.Kind() < value.KindTable
	}}
	record = Type{Wanted: "a table of key = value", copied: true, Accepts: func(v value.Value) bool {
		t, ok := v.Table()
		return ok && len(Fields(v)) == entries(t)
	}}
)

func isText(v value.Value) bool { return Text(v) != "" }

// Range is the numbers that a Type accepts.
type Range struct {
	Wanted      string // completes "... must be "
	least, most float64
	whole       bool
}

// Has reports whether n is in the range.
func (r *Range) Has(n float64) bool {
	return n >= r.least && n <= r.most && (!r.whole || n == math.Floor(n))
}

func numberIn(r Range) Type {
	return Type{Wanted: r.Wanted, Range: &r, Accepts: func(v value.Value) bool {
		n, ok := v.Number()
		return ok && r.Has(n)
	}}
}

func wholeFrom(least float64) func(value.Value) bool {
	return numberIn(Range{least: least, most: math.MaxInt32, whole: true}).Accepts
}

func listOf(accepts func(value.Value) bool) func(value.Value) bool {
	return func(v value.Value) bool {
		t, ok := v.Table()
		return ok && t.Len() == entries(t) && !slices.ContainsFunc(List(v), func(item value.Value) bool { return !accepts(item) })
	}
}

func entries(t *value.Table) (n int) {
	for range t.All() {
		n++
	}
	return n
}

func oneOf(choices ...string) Type {
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		quoted[i] = strconv.Quote(choice)
	}
	last := len(quoted) - 1
	return Type{
		Wanted:  strings.Join(quoted[:last], ", ") + " or " + quoted[last],
		Accepts: func(v value.Value) bool { return slices.Contains(choices, Text(v)) },
		choices: choices,
	}
}
