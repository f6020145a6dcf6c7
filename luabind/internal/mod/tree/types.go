package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Type is what a Param accepts.
type Type struct {
	Wanted  string // completes "... must be "
	Accepts func(lua.LValue) bool
	// Range is set for a number.
	Range *Range
	// FromAgent says that a key or a function may stand for the value, or for an item of its list.
	FromAgent bool
	choices   []string
	copied    bool // the node keeps a copy of the table
}

var (
	anything = Type{Wanted: "any value", Accepts: func(lua.LValue) bool { return true }}
	boolean  = Type{Wanted: "true or false", Accepts: is[lua.LBool]}
	function = Type{Wanted: "a function", Accepts: is[*lua.LFunction]}
	text     = Type{Wanted: "a name in quotes", Accepts: isText}
	seconds  = numberIn(Range{Wanted: "a number of seconds, 0 or more", most: math.Inf(1)})
	count    = numberIn(Range{Wanted: "a whole number, 0 or more", most: math.MaxInt32, whole: true})
	place    = Type{Wanted: "the place of a child, counted from 1", Accepts: wholeFrom(1)}
	texts    = Type{Wanted: `a list of names, as { "a", "b" }`, Accepts: listOf(isText), copied: true}

	probability = numberIn(Range{Wanted: "a number from 0 to 1", most: 1})
	amount      = numberIn(Range{Wanted: "a finite number, 0 or more", most: math.MaxFloat64})
	score       = numberIn(Range{Wanted: "a number", least: math.Inf(-1), most: math.Inf(1)})

	selection  = Type{Wanted: "a key's name or a function", Accepts: isFromAgent, FromAgent: true}
	weightList = Type{Wanted: "a list of numbers, keys' names or functions", Range: amount.Range, FromAgent: true, copied: true,
		Accepts: listOf(func(v lua.LValue) bool { return is[lua.LNumber](v) || isFromAgent(v) })}

	policy = Type{Wanted: `"one", "all" or a number of children`, choices: []string{"one", "all"}, Accepts: func(v lua.LValue) bool {
		return v == lua.LString("one") || v == lua.LString("all") || wholeFrom(1)(v)
	}}
	result = Type{Wanted: "bt.SUCCESS, bt.FAILURE or bt.BLOCKED", Accepts: func(v lua.LValue) bool {
		status, ok := value.FromLua(v).Status()
		return ok && status != engine.Running
	}}
	data = Type{Wanted: "a value, not a function or a node; to compute one, use an action", Accepts: func(v lua.LValue) bool {
		return value.FromLua(v).Kind() != value.KindOther
	}}
	scalar = Type{Wanted: "a boolean, number, string, status or vec", Accepts: func(v lua.LValue) bool {
		return value.FromLua(v).Kind() < value.KindTable
	}}
	record = Type{Wanted: "a table of key = value", copied: true, Accepts: func(v lua.LValue) bool {
		t, ok := v.(*lua.LTable)
		return ok && len(Fields(t)) == entries(t)
	}}
)

func is[T lua.LValue](v lua.LValue) bool {
	_, ok := v.(T)
	return ok
}

func isText(v lua.LValue) bool { return Text(v) != "" }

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
	return Type{Wanted: r.Wanted, Range: &r, Accepts: func(v lua.LValue) bool {
		n, ok := v.(lua.LNumber)
		return ok && r.Has(float64(n))
	}}
}

func wholeFrom(least float64) func(lua.LValue) bool {
	return numberIn(Range{least: least, most: math.MaxInt32, whole: true}).Accepts
}

func listOf(accepts func(lua.LValue) bool) func(lua.LValue) bool {
	return func(v lua.LValue) bool {
		t, ok := v.(*lua.LTable)
		return ok && t.Len() == entries(t) && !slices.ContainsFunc(List(t), func(item lua.LValue) bool { return !accepts(item) })
	}
}

func entries(t *lua.LTable) (n int) {
	t.ForEach(func(_, _ lua.LValue) { n++ })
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
		Accepts: func(v lua.LValue) bool { return slices.Contains(choices, Text(v)) },
		choices: choices,
	}
}
