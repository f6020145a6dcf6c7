package vm

import (
	"fmt"
	"math"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Args are the arguments of a Native, counted from 1. They are valid until it returns. One may be a
// borrowed vector, so call Keep on a value that goes anywhere but into a table or Slots.
type Args struct {
	t     *Thread
	r     value.Frame
	count int
}

// ArgsAt returns the arguments that follow the function in r.
func (t *Thread) ArgsAt(r value.Frame, count int) Args { return Args{t, r, count} }

// Frame holds the function, and the arguments after it.
func (a Args) Frame() value.Frame { return a.r }

// Len counts the arguments.
func (a Args) Len() int { return a.count }

// Callee is the function or Callable that was called.
func (a Args) Callee() Value { return *a.r.At(0) }

// Get returns nil for an argument that was left out.
func (a Args) Get(n int) Value {
	if uint(n-1) >= uint(a.count) {
		return Value{}
	}
	return *a.r.At(n)
}

// All returns the arguments.
func (a Args) All() []Value { return a.r.From(1).Values(a.count) }

// From returns the arguments from the nth on.
func (a Args) From(n int) []Value { return a.r.Values(1 + a.count)[min(n, 1+a.count):] }

// Raisef raises an error about an argument.
func (a Args) Raisef(n int, format string, args ...any) {
	name := a.Callee().String()
	if fn := a.Callee().Function(); fn != nil {
		name, _, _ = strings.Cut(CodeOf(fn).Name, " ")
	}
	a.t.Raisef("bad argument #%d to '%s' (%s)", n, name[strings.IndexByte(name, '.')+1:], fmt.Sprintf(format, args...))
}

// RaiseType raises an error about an argument's type.
func (a Args) RaiseType(n int, expected string) {
	got := "no value"
	if n <= a.count {
		got = a.Get(n).TypeName()
	}
	a.Raisef(n, "%s expected, got %s", expected, got)
}

// Any returns an argument that must not be left out.
func (a Args) Any(n int) Value {
	if n > a.count {
		a.Raisef(n, "value expected")
	}
	return a.Get(n)
}

// Table returns an argument that must be a table.
func (a Args) Table(n int) *value.Table {
	v := a.Get(n)
	if !v.IsTable() {
		a.RaiseType(n, "table")
	}
	return v.AsTable()
}

// Writable returns an argument that must be a table that is not frozen.
func (a Args) Writable(n int) *value.Table {
	table := a.Table(n)
	if table.Frozen() {
		a.t.Raise(a.t.Env.frozenTableError(table, Value{}))
	}
	return table
}

// Number returns an argument that must be a number, or a string that spells one.
func (a Args) Number(n int) float64 {
	v := a.Get(n)
	if v.IsNumber() {
		return v.Float()
	}
	f, ok := a.t.ToNumber(v)
	if !ok {
		a.RaiseType(n, "number")
	}
	return f
}

// LargestInt bounds whole arguments, so that every platform converts and adds them alike.
const LargestInt = 1<<30 - 1

// Int is Number without its fraction, and within LargestInt.
func (a Args) Int(n int) int {
	f, isNumber := a.Get(n).Number()
	if !isNumber {
		f = a.Number(n)
	}
	switch {
	case math.Abs(f) <= LargestInt:
		return int(f)
	case f > 0:
		return LargestInt
	}
	return -LargestInt
}

// OptInt is Int for an argument that may be nil.
func (a Args) OptInt(n, fallback int) int {
	if a.Get(n).IsNil() {
		return fallback
	}
	return a.Int(n)
}

// String returns an argument that must be a string or a number.
func (a Args) String(n int) string {
	if text, ok := a.Get(n).Text(); ok {
		return text
	}
	text, ok := a.t.ToText(a.Get(n))
	if !ok {
		a.RaiseType(n, "string")
	}
	return text
}

// OptString is String for an argument that may be nil.
func (a Args) OptString(n int, fallback string) string {
	if a.Get(n).IsNil() {
		return fallback
	}
	return a.String(n)
}
