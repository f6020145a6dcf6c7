package mermaid

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

const many = -1

// kind is what one of bt's constructors takes.
type kind struct {
	name     string
	aliases  string // other spellings, with spaces between
	children int
	args     []parameter
	options  []parameter
}

type parameter struct {
	name     string
	accepts  valueType
	required bool
}

// valueType is a set of values, with the words for it in an error.
type valueType struct {
	words string
	has   func(outline.Literal) bool
}

func ofType(words string, t outline.Type) valueType {
	return valueType{words, func(l outline.Literal) bool { return l.Type == t }}
}

func between(words string, least, most float64, whole bool) valueType {
	return valueType{words, func(l outline.Literal) bool {
		return l.Type == outline.TypeNumber && least <= l.Number && l.Number <= most && (!whole || l.Number == math.Floor(l.Number))
	}}
}

func oneOf(choices ...string) valueType {
	return valueType{`"` + strings.Join(choices, `" or "`) + `"`, func(l outline.Literal) bool {
		return l.Type == outline.TypeString && slices.Contains(choices, l.Text)
	}}
}

// isData reports whether a blackboard can hold l.
func isData(l outline.Literal) bool {
	return l.Type != outline.TypeFunction &&
		!slices.ContainsFunc(l.List, func(item outline.Literal) bool { return !isData(item) }) &&
		!slices.ContainsFunc(l.Fields, func(f outline.Field) bool { return !isData(f.Value) })
}

// allKinds lists the constructors. A test holds it to the runtime's own list.
func allKinds() []kind {
	var (
		boolean  = ofType("true or false", outline.TypeBool)
		function = ofType("function", outline.TypeFunction)
		seconds  = between("a number of seconds, 0 or more", 0, math.Inf(1), false)
		count    = between("a whole number, 0 or more", 0, math.MaxInt32, true)
		anything = valueType{"a value", func(outline.Literal) bool { return true }}
		word     = valueType{"a name in quotes", func(l outline.Literal) bool { return l.Type == outline.TypeString && l.Text != "" }}
		policy   = valueType{`"one", "all" or a number of children`, func(l outline.Literal) bool {
			return count.has(l) || oneOf("one", "all").has(l)
		}}
		scalar = valueType{"a boolean, number, string, status or vec", func(l outline.Literal) bool {
			return l.Type != outline.TypeTable && l.Type != outline.TypeFunction
		}}
		ending = valueType{"bt.SUCCESS, bt.FAILURE or bt.BLOCKED", func(l outline.Literal) bool {
			return l.Type == outline.TypeStatus && l.Text != "running"
		}}

		reactive = parameter{name: "reactive", accepts: boolean}
		times    = parameter{name: "times", accepts: count}
		args     = parameter{name: "args", accepts: anything}
		span     = parameter{"seconds", seconds, true}
		into     = []parameter{{name: "into", accepts: word}}
		event    = []parameter{{"event", word, true}}
		weights  = []parameter{{name: "weights", accepts: ofType("a list of numbers", outline.TypeTable)}}
		hooks    = []parameter{{name: "start", accepts: function}, {name: "stop", accepts: function}, args}
		key      = parameter{"key", word, true}
		test     = []parameter{key, {"operator", oneOf("==", "~=", "<", "<=", ">", ">="), true}, {name: "value", accepts: scalar}}
	)
	return []kind{
		{name: "sequence", aliases: "seq →", children: many, options: []parameter{reactive}},
		{name: "selector", aliases: "fallback sel ?", children: many,
			options: []parameter{reactive, {name: "abort", accepts: oneOf("none", "lower_priority")}}},
		{name: "priority", children: many},
		{name: "random_sequence", children: many, options: weights},
		{name: "random_selector", children: many, options: weights},
		{name: "parallel", aliases: "⇉", children: many, options: []parameter{{name: "success", accepts: policy},
			{name: "failure", accepts: policy}, {name: "master", accepts: count}, {name: "retick", accepts: boolean}}},
		{name: "conditional", children: 2, options: []parameter{{name: "abort", accepts: oneOf("none", "self")}}},
		{name: "when", children: 2, options: []parameter{{name: "grace", accepts: seconds}}},
		{name: "on", children: 1, args: event, options: into},
		{name: "invert", aliases: "inverter not", children: 1},
		{name: "force_success", children: 1},
		{name: "force_failure", children: 1},
		{name: "loop", aliases: "repeat repeater", children: 1, options: []parameter{times, {name: "stop_on", accepts: ending}}},
		{name: "retry", children: 1, options: []parameter{times}},
		{name: "limit", aliases: "limiter", children: 1, options: []parameter{{"times", count, true}}},
		{name: "time_limit", aliases: "timeout", children: 1, options: []parameter{span}},
		{name: "cooldown", children: 1, options: []parameter{span, {name: "key", accepts: word}}},
		{name: "condition", options: []parameter{args, {name: "every", accepts: seconds}}},
		{name: "compare", args: test},
		{name: "member", args: test},
		{name: "action", options: hooks},
		{name: "task", options: hooks},
		{name: "wait", args: []parameter{span, {name: "longest time", accepts: seconds}}},
		{name: "wait_for", args: event, options: into},
		{name: "request", args: []parameter{{"service", word, true}, {name: "argument", accepts: anything}}, options: into},
		{name: "set", args: []parameter{key, {name: "value", accepts: valueType{"a value without functions", isData}}}},
		{name: "chance", args: []parameter{{"probability", between("a number from 0 to 1", 0, 1, false), true}}},
		{name: "succeed"},
		{name: "fail"},
		{name: "idle"},
		{name: "node", children: many, args: []parameter{{"kind", word, true}}},
	}
}

// catalog finds a kind by any of its spellings.
type catalog struct {
	names      []string
	bySpelling map[string]*kind
}

func newCatalog() catalog {
	c := catalog{bySpelling: map[string]*kind{}}
	for _, k := range allKinds() {
		c.names = append(c.names, k.name)
		for _, spelling := range strings.Fields(k.name + " " + k.aliases) {
			c.bySpelling[fold(spelling)] = &k
		}
	}
	return c
}

func (c catalog) find(spelling string) *kind { return c.bySpelling[fold(spelling)] }

// fold makes time_limit, time-limit and TimeLimit the same.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}
