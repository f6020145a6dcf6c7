package vm

import (
	"errors"
	"fmt"
	"slices"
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

// layout is what a frame at a Point holds.
type layout struct {
	marker    Value
	locals    []Local
	registers []int
	varargs   int // the register, or -1
	cost      int
}

// protected is the Point of pcall and xpcall. Its one register is the handler.
var protected = &Point{Locals: func() []Local { return []Local{{ID: LocalID{Role: RolePending}}} }}

// TypeName makes a Point a value.Object. No script sees one.
func (*Point) TypeName() string { return "point" }
func (*Point) String() string   { return "point" }

func (p *Point) layout() *layout {
	if l := p.known.Load(); l != nil {
		return l
	}
	return p.newLayout()
}

func (p *Point) newLayout() *layout {
	l := &layout{marker: value.FromObject(p), locals: p.Locals(), varargs: -1}
	l.cost = frameSteps + len(l.locals)
	for _, local := range l.locals {
		if local.Register >= 0 && !slices.Contains(l.registers, local.Register) {
			l.registers = append(l.registers, local.Register)
		}
		if local.ID.Role == RoleVarargs {
			l.varargs = local.Register
		}
	}
	p.known.Store(l)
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

// Frame is a waiting function as the source defines it, whichever way it was compiled.
type Frame struct {
	// Function is Pcall for a protected call, whose one local is its handler or nil.
	Function Value
	Point    int // see Point.Ordinal
	File     string
	Line     int
	Locals   []FrameLocal
}

// FrameLocal is a value in a Frame. A variable that closures share is a value.Cell.
type FrameLocal struct {
	ID    LocalID
	Name  string // "" unless it is a variable; NewTask does not read it
	Value Value
}

// Frames describes a task that is not Interpreted, the outermost frame first.
func (k *Task) Frames() []Frame {
	var frames []Frame
	for start := 0; start < len(k.frames); {
		p := pointAt(k.frames, start)
		l, frame := p.layout(), Frame{Function: Pcall, Point: p.Ordinal}
		if p != protected {
			frame.File, frame.Line = p.Site.Chunk.Name, p.Site.Line
		}
		for _, local := range l.locals {
			v := local.Constant
			if local.Register >= 0 {
				v = k.frames[start+1+slices.Index(l.registers, local.Register)]
			}
			if local.ID.Role == RoleFunction {
				frame.Function = v
			} else {
				frame.Locals = append(frame.Locals, FrameLocal{local.ID, local.Name, v})
			}
		}
		frames, start = append(frames, frame), start+1+len(l.registers)
	}
	return frames
}

// NewTask returns the task of e that waits in these frames. They may come from a forged save: it
// refuses any that the code could not run. The tables among their values may be filled in later.
func NewTask(e *Entry, frames []Frame) (Task, error) {
	var k Task
	for _, frame := range frames {
		p, err := frame.point(e)
		if err != nil {
			return Task{}, err
		}
		l := p.layout()
		registers := make([]Value, len(l.registers))
		for _, local := range l.locals {
			if local.Register < 0 {
				continue
			}
			v := frame.local(local.ID)
			cell := v.Cell()
			if (cell != nil) != (local.Form == FormCell) || cell != nil && cell.Frozen || local.Form == FormNumber && !v.IsNumber() {
				return Task{}, fmt.Errorf("a task waits at %s:%d with a value that it cannot have there", frame.File, frame.Line)
			}
			registers[slices.Index(l.registers, local.Register)] = v.Keep()
		}
		k.frames = append(append(k.frames, l.marker), registers...)
	}
	return k, nil
}

func (f *Frame) local(id LocalID) Value {
	if id.Role == RoleFunction {
		return f.Function
	}
	if i := slices.IndexFunc(f.Locals, func(local FrameLocal) bool { return local.ID == id }); i >= 0 {
		return f.Locals[i].Value
	}
	return Value{}
}

// point prefers the code that was compiled for the leaf, if the frame has the values that it assumes.
func (f *Frame) point(e *Entry) (*Point, error) {
	fn := f.Function.Function()
	switch {
	case f.Function == Pcall:
		return protected, nil
	case fn == nil:
		return nil, errors.New("a task waits in a value that is not a function")
	}
	if p := e.Code.point(f.Point); p != nil && !slices.ContainsFunc(p.layout().locals, func(local Local) bool {
		return local.Register < 0 && !local.Constant.Same(f.local(local.ID))
	}) && f.Function == e.Function {
		return p, nil
	}
	if p := CodeOf(fn).point(f.Point); p != nil {
		return p, nil
	}
	return nil, errors.New("a task waits at a place where its function cannot")
}

func (c *Code) point(ordinal int) *Point {
	if c == nil || ordinal < 0 || ordinal >= len(c.Points) {
		return nil
	}
	return c.Points[ordinal]
}
