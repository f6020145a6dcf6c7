package vm

import (
	"sync/atomic"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Point is a call in compiled code at which a task can wait.
type Point struct {
	Site  *Site
	Proto *Proto
	// Ordinal counts the calls of the function in the order in which they end in the source.
	Ordinal int
	// Resume goes on with the result of the call.
	Resume func(t *Thread, r value.Frame, result Value) Value
	// Locals lists what is needed after the call: the function first, then the same IDs however it
	// was compiled. It is asked when a task first waits here.
	Locals func() []Local

	known atomic.Pointer[layout]
}

// Local is a value that a waiting function needs.
type Local struct {
	ID   LocalID
	Name string // "" unless it is a variable
	// Register is where it is, or -1 if it is always Constant.
	Register int
	Constant Value
	Form     Form
}

// LocalID names a Local by the source alone.
type LocalID struct {
	Role Role
	// Index is a variable's ordinal, or a pending value's place among those that are pending.
	Index int
}

// Role is what a Local is to its function. Saves hold these numbers.
type Role uint8

// The roles.
const (
	RoleFunction Role = iota
	RoleVariable
	RolePending // an operand that waits for the call's result, or the state of a loop
	RoleVarargs
)

// Form is what compiled code takes for granted about a Local.
type Form uint8

// The forms.
const (
	FormAny Form = iota
	FormCell
	FormNumber
)

// layout is what a frame at a Point holds. It is the first value of the frame.
type layout struct {
	point     *Point
	marker    Value
	locals    []Local
	places    []int // of each local among the registers, or -1
	registers []int
	varargs   int // the register, or -1
	cost      int
}

// protected is the Point of pcall and xpcall. Its one register is the handler.
var protected = &Point{Locals: func() []Local { return []Local{{ID: LocalID{Role: RolePending}}} }}

// TypeName makes a layout a value.Object. No script sees one.
func (*layout) TypeName() string { return "frame" }
func (*layout) String() string   { return "frame" }

func layoutAt(frames []Value, start int) *layout { return (*layout)(frames[start].Pointer()) }

func (p *Point) layout() *layout {
	if l := p.known.Load(); l != nil {
		return l
	}
	return p.newLayout()
}

// A Point remembers a layout of at most keptLocals. A larger one is made, and paid for, at each wait.
const keptLocals, layoutSteps = 48, 64

func (p *Point) newLayout() *layout {
	l := &layout{point: p, locals: p.Locals(), varargs: -1}
	l.marker, l.cost = value.FromObject(l), frameSteps+len(l.locals)
	places := map[int]int{-1: -1}
	for _, local := range l.locals {
		if _, taken := places[local.Register]; !taken {
			places[local.Register], l.registers = len(l.registers), append(l.registers, local.Register)
		}
		l.places = append(l.places, places[local.Register])
		if local.ID.Role == RoleVarargs {
			l.varargs = local.Register
		}
	}
	if len(l.locals) > keptLocals {
		l.cost = len(l.locals) * layoutSteps
	} else {
		p.known.Store(l)
	}
	return l
}

// countKey holds the number of varargs in the table that keeps them while their task waits.
var countKey = value.String("n")

func (t *Thread) packVarargs(values []Value) Value {
	table := value.NewList(values)
	table.Set(countKey, value.Int(len(values)))
	t.Note(table.Size())
	t.Fuel -= len(values)
	return table.Value()
}

func varargCount(packed Value) (int, bool) {
	table, ok := packed.Table()
	if !ok {
		return 0, false
	}
	count, ok := table.Get(countKey).Number()
	return int(count), ok && count >= 0 && count <= float64(table.Len()+2*MaxValues)
}

func unpackVarargs(packed Value) Value {
	count, ok := varargCount(packed)
	if !ok {
		return value.Range(nil)
	}
	values := make([]Value, count)
	for i := range values {
		values[i] = packed.AsTable().GetInt(i + 1)
	}
	return value.Range(values)
}
