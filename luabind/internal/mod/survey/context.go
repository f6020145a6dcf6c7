package survey

import (
	"maps"
	"slices"
)

// Method describes a method of c.
type Method struct {
	// Arguments is how many it takes at most.
	Arguments int
	// Waits says that only a task has it. Acts says that a condition may not call it.
	Waits, Acts bool
}

// methods is never written.
var methods = map[string]Method{
	"yield": {0, true, true}, "wait": {2, true, true}, "wait_for": {2, true, true}, "request": {2, true, true},
	"events": {1, false, false}, "members": {0, false, false},
	"send": {3, false, true}, "broadcast": {2, false, true}, "become": {1, false, true}, "join": {1, false, true},
}

// MethodNamed finds a method of c.
func MethodNamed(name string) (Method, bool) {
	method, ok := methods[name]
	return method, ok
}

// ContextNames lists the fields of c, and then its methods.
func ContextNames() []string {
	return append([]string{"mem", "args", "id", "agent", "dt", "now", "shared", "kind", "group"}, slices.Sorted(maps.Keys(methods))...)
}

// method surveys a call of a method of c.
func (w *walk) method(name string, args values, line int) values {
	method, isKnown := methods[name]
	w.acts = w.acts || method.Acts || !isKnown
	w.finding(&w.report.Context, name, line)
	w.finding(&w.report.Lints.Methods, name, line)
	switch name {
	case "wait_for", "events":
		w.strings(&w.report.Events, args.at(0), line)
	case "request":
		w.strings(&w.report.Services, args.at(0), line)
	case "send":
		w.strings(&w.report.Sends, args.at(1), line)
	case "broadcast":
		w.strings(&w.report.Sends, args.at(0), line)
	case "become":
		w.strings(&w.report.Kinds, args.at(0), line)
	}
	if !isKnown {
		w.escape(only(context))
	} else if len(args.fixed) > method.Arguments {
		w.finding(&w.report.Lints.Surplus, name, line)
	}
	w.escapeAll(args)
	return values{open: true}
}
