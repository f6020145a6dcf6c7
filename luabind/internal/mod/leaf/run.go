package leaf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// The registers that Run fills.
const (
	agentRegister = iota
	thirdRegister
	firstFreeRegister
)

// Func is a compiled leaf. It is immutable, and shared by workers.
type Func struct {
	body                   eval
	readsAgent, readsThird bool
	readsUnwatched         bool
	at                     place
}

// Run calls the leaf with bb, c and, unless it is nil, third, after VM.BeginCall. It returns the
// first result, or None if there is none. It never panics.
//
// A Frame runs one leaf at a time: a leaf that makes the
// host update another agent needs a second Frame for that.
func (fn *Func) Run(f *Frame, third value.Value) (result value.Value, err *sandbox.Error) {
	finished := false
	defer func() {
		if !finished {
			err = fn.failure(recover())
		}
	}()
	if fn.readsAgent {
		f.regs[agentRegister] = f.Self.Host.Value()
	}
	if fn.readsThird {
		f.regs[thirdRegister] = third
	}
	if fn.readsUnwatched {
		f.Volatile = true
	}
	v := fn.body(f)
	if v.IsNone() && len(f.results) > 0 {
		v = f.results[0]
	}
	finished = true
	return v, nil
}

func (fn *Func) failure(recovered any) *sandbox.Error {
	if err, ok := recovered.(*sandbox.Error); ok {
		return err
	}
	return &sandbox.Error{File: fn.at.file, Line: fn.at.line, Message: fmt.Sprint("internal error: ", recovered)}
}

// place is a line of source, reached through the inlined calls that lead to it.
type place struct {
	file   string
	line   int
	caller *place
	tail   bool // it is a tail call
}

func (u *unit) place(line int) *place {
	return &place{file: u.active.file(), line: line, caller: u.active.site}
}

// raise unwinds to Run. An error without a position gets this one.
func (p *place) raise(cause error) {
	err := sandbox.Error{Message: cause.Error(), Cause: cause}
	if known := (*sandbox.Error)(nil); errors.As(cause, &known) {
		err = *known
	}
	if err.File == "" {
		err.File, err.Line = p.file, p.line
	}
	if len(err.Traceback) == 0 {
		err.Traceback = []sandbox.Frame{{File: p.file, Line: p.line}}
	}
	err.Traceback = slices.Clip(err.Traceback)
	for site := p.caller; site != nil; site = site.caller {
		err.Traceback = append(err.Traceback, sandbox.Frame{File: site.file, Line: site.line})
	}
	panic(&err)
}
