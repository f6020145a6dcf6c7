package vm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Error is a script's failure.
type Error = problem.Error

// Failure is what a Thread panics with: an error, and the value that pcall returns for it.
type Failure struct {
	Err   *Error
	Value Value
}

// MaxTraceback is how many calls an error lists.
const MaxTraceback = 16

// Text is an error as scripts see it: its position and its message, unquoted.
func Text(err *Error) string {
	if err.File == "" {
		return err.Message
	}
	return err.File + ":" + strconv.Itoa(err.Line) + ": " + err.Message
}

// Raise raises err at the calling Lua line. An *Error keeps its position if it has one,
// and cannot be caught if it has a Limit.
func (t *Thread) Raise(err error) {
	if own, ok := err.(*Error); ok { //nolint:errorlint // a wrapped one keeps its wrapper's text
		raised := *own
		panic(t.FailureOf(&raised))
	}
	raised := &Error{Message: err.Error(), Cause: err}
	var inner *Error
	if errors.As(err, &inner) {
		raised.Limit = inner.Limit
	}
	panic(t.FailureOf(raised))
}

// RaiseIf raises err unless it is nil.
func (t *Thread) RaiseIf(err error) {
	if err != nil {
		t.Raise(err)
	}
}

// Raisef raises a message at the calling Lua line.
func (t *Thread) Raisef(format string, args ...any) {
	panic(t.FailureOf(&Error{Message: fmt.Sprintf(format, args...)}))
}

// Traceback lists the innermost calls of Lua, the innermost first.
func (t *Thread) Traceback() []problem.Position {
	t.callers = t.appendCallers(t.callers[:0], MaxTraceback)
	if len(t.callers) == 0 {
		return nil
	}
	positions := make([]problem.Position, len(t.callers))
	for i, s := range t.callers {
		positions[i] = problem.Position{File: s.Chunk.Name, Line: s.Line}
	}
	return positions
}

// FailureOf gives err the current position, unless it has one.
func (t *Thread) FailureOf(err *Error) *Failure {
	return &Failure{err, value.String(Text(t.locate(err)))}
}

func (t *Thread) locate(err *Error) *Error {
	if err.Traceback == nil {
		err.Traceback = t.Traceback()
	}
	if err.File == "" && len(err.Traceback) > 0 {
		err.File, err.Line = err.Traceback[0].File, err.Traceback[0].Line
	}
	return err
}

// Diagnose turns what a call panicked with into a Failure. The sites must be as the panic left them.
func (t *Thread) Diagnose(cause any) *Failure {
	if t.Host != nil {
		if err := t.Host.Blame(cause); err != nil {
			return t.FailureOf(&Error{Message: err.Error(), Cause: err})
		}
	}
	if f, ok := cause.(*Failure); ok {
		return f
	}
	return t.FailureOf(&Error{Message: fmt.Sprint("a Go function panicked: ", cause)})
}

// Throw is Lua's error, for a Native to return. A text gets the position of the Lua function at that level.
func (t *Thread) Throw(v Value, level int) Value {
	isText := v.IsString() || v.IsNumber()
	err := &Error{Traceback: t.Traceback()}
	switch {
	case isText:
		err.Message = v.String()
	case v.IsTable():
		err.Message = "error was called with a table value, not a message"
	default:
		err.Message = "error was called with a " + v.TypeName() + " value, not a message"
	}
	t.Spend(len(err.Message) / BytesPerStep)
	rethrown := t.caught != nil && t.caught.Value.RawEqual(v)
	if rethrown {
		err.Cause = t.caught.Err.Cause
	}
	if isText && level > 0 && level <= len(err.Traceback) {
		err.File, err.Line = err.Traceback[level-1].File, err.Traceback[level-1].Line
		if len(err.Message) > t.limits.StringBytes {
			t.Raise(t.TooLong())
		}
		v = value.String(Text(err))
	} else if rethrown && strings.HasPrefix(err.Message, t.caught.Err.File) {
		*err = *t.caught.Err
	}
	t.thrown = &Failure{t.locate(err), v.Keep()}
	return Raised()
}

func (t *Thread) takeThrown() *Failure {
	thrown := t.thrown
	t.thrown = nil
	return thrown
}

// raiseThrown returns result, unless it is Raised.
func (t *Thread) raiseThrown(result Value) Value {
	if result == Raised() {
		panic(t.takeThrown())
	}
	return result
}

// report finishes an error that leaves Lua: a raised table gets the text of its __tostring.
func (t *Thread) report(f *Failure) *Error {
	if handler := Metamethod(f.Value, EventToString); !handler.IsNil() {
		var text Value
		if t.Guard(func() { text = t.CallOne(handler, f.Value) }) == nil && !text.IsNil() {
			f.Err.Message = text.String()
		}
	}
	t.caught = nil
	return f.Err
}
