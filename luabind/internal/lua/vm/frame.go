package vm

import (
	"errors"
	"fmt"
	"slices"
)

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
		l := layoutAt(k.frames, start)
		frame := Frame{Function: Pcall, Point: l.point.Ordinal}
		if site := l.point.Site; site != nil {
			frame.File, frame.Line = site.Chunk.Name, site.Line
		}
		for i, local := range l.locals {
			v := local.Constant
			if l.places[i] >= 0 {
				v = k.frames[start+1+l.places[i]]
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
		values := make(map[LocalID]Value, len(frame.Locals)+1)
		for _, local := range frame.Locals {
			values[local.ID] = local.Value.Keep()
		}
		values[LocalID{Role: RoleFunction}] = frame.Function
		l, err := frame.layout(e, values)
		if err != nil {
			return Task{}, err
		}
		registers := make([]Value, len(l.registers))
		for i, local := range l.locals {
			if l.places[i] >= 0 {
				registers[l.places[i]] = values[local.ID]
			}
		}
		for i, local := range l.locals {
			if l.places[i] >= 0 && !local.Form.allows(registers[l.places[i]]) {
				return Task{}, fmt.Errorf("a task waits at %s:%d with a value that it cannot have there", frame.File, frame.Line)
			}
		}
		k.frames = append(append(k.frames, l.marker), registers...)
	}
	return k, nil
}

func (f Form) allows(v Value) bool {
	if cell := v.Cell(); cell != nil {
		return f == FormCell && !cell.Frozen
	}
	return f == FormAny || f == FormNumber && v.IsNumber()
}

// layout prefers the code that was compiled for the leaf, if the frame has the values that it assumes.
func (f *Frame) layout(e *Entry, values map[LocalID]Value) (*layout, error) {
	fn := f.Function.Function()
	switch {
	case f.Function == Pcall:
		return protected.layout(), nil
	case fn == nil:
		return nil, errors.New("a task waits in a value that is not a function")
	}
	differs := func(local Local) bool { return local.Register < 0 && !local.Constant.Same(values[local.ID]) }
	if p := e.Code.point(f.Point); p != nil && f.Function == e.Function {
		if l := p.layout(); !slices.ContainsFunc(l.locals, differs) {
			return l, nil
		}
	}
	if p := CodeOf(fn).point(f.Point); p != nil {
		return p.layout(), nil
	}
	return nil, errors.New("a task waits at a place where its function cannot")
}

func (c *Code) point(ordinal int) *Point {
	if c == nil || ordinal < 0 || ordinal >= len(c.Points) {
		return nil
	}
	return c.Points[ordinal]
}
