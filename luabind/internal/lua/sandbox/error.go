package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Frame is a place in a script.
type Frame = problem.Position

// Error is a script's failure.
type Error struct {
	Code      string // as in problem.Error, for an error that stops a load
	File      string
	Line      int
	Message   string  // without a position
	Limit     string  // the field of Limits that was hit, or ""
	Traceback []Frame // innermost first
	Cause     error   // what Raise was given
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// failure is an error with the value that pcall returns for it.
type failure struct {
	err   *Error
	value lua.LValue
}

const (
	maxFrames = 16
	// The price of catching an error.
	errorInstructions, errorBytes = 300, 768
)

// Raise raises err at the calling Lua line. An *Error keeps its position if it has one,
// and cannot be caught if it has a Limit.
func Raise(L *lua.LState, err error) {
	raised := &Error{Message: err.Error(), Cause: err}
	var inner *Error
	if errors.As(err, &inner) {
		if raised.Limit = inner.Limit; inner.Error() == raised.Message {
			*raised = *inner
		}
	}
	vm := From(L)
	vm.throw(L, vm.failureOf(raised))
}

// Raisef raises a message at the calling Lua line.
func Raisef(L *lua.LState, format string, args ...any) {
	vm := From(L)
	vm.throw(L, vm.failureOf(&Error{Message: fmt.Sprintf(format, args...)}))
}

// must raises err unless it is nil.
func must(L *lua.LState, err *Error) {
	if err != nil {
		Raise(L, err)
	}
}

func (vm *VM) throw(L *lua.LState, f failure) {
	vm.raised = f
	L.Error(thrown{}, 0)
}

// thrown is the error value that tells our errors from gopher-lua's own.
type thrown struct{}

func (thrown) String() string       { return "script error" }
func (thrown) Type() lua.LValueType { return lua.LTUserData }

func (vm *VM) takeRaised() failure {
	f := vm.raised
	vm.raised = failure{}
	if f.err == nil {
		return vm.failureOf(vm.tooDeep()) // the values for a fiber did not fit
	}
	return f
}

// failureOf gives err the current position, unless it has one.
func (vm *VM) failureOf(err *Error) failure {
	if err.Traceback == nil {
		err.Traceback = vm.callers()
	}
	if err.File == "" && len(err.Traceback) > 0 {
		err.File, err.Line = err.Traceback[0].File, err.Traceback[0].Line
	}
	return failure{err, lua.LString(err.Error())}
}

// Callers returns the innermost Lua frames, innermost first.
func Callers(L *lua.LState) []Frame { return From(L).callers() }

func (vm *VM) callers() []Frame {
	var frames []Frame
	for _, L := range slices.Backward(vm.running) {
		frames = appendFrames(frames, L)
	}
	return frames
}

func appendFrames(frames []Frame, L *lua.LState) []Frame {
	for f := topFrame(L); f.exists() && len(frames) < maxFrames; f = f.caller() {
		if !f.isLua() {
			continue
		}
		if position := f.position(); position.File != driverName {
			frames = append(frames, position)
		}
	}
	return frames
}

// diagnose turns what a thread panicked with into a failure.
func (vm *VM) diagnose(L *lua.LState, cause any) failure {
	raised, ok := cause.(*lua.ApiError)
	if !ok {
		return vm.goPanic(L, fmt.Sprint(cause))
	}
	if _, ours := raised.Object.(thrown); ours {
		return vm.takeRaised()
	}
	message := plainText(raised.Object)
	for f := topFrame(L); f.exists(); f = f.caller() {
		if f.isLua() {
			at := f.position()
			message = strings.TrimPrefix(message, fmt.Sprintf("%s:%d:", at.File, at.Line))
			break
		}
	}
	switch message = strings.TrimPrefix(message, " "); {
	case vm.stopped != nil && strings.HasSuffix(message, errStopped.Error()):
		stopped := vm.stopped
		vm.stopped = nil
		return vm.failureOf(stopped)
	case message == "registry overflow" || message == "stack overflow":
		return vm.failureOf(vm.tooDeep())
	}
	return vm.failureOf(&Error{Message: vm.reword(message)})
}

func (vm *VM) goPanic(L *lua.LState, text string) failure {
	// gopher-lua fails with an index of -1 when a tail call finds no registers left.
	if text == "lua callstack overflow" || strings.HasSuffix(text, "[-1]") && registerCount(L) > vm.maxRegisters()/2 {
		return vm.failureOf(vm.tooDeep())
	}
	return vm.failureOf(&Error{Message: "a Go function panicked: " + text})
}

// report finishes an error that leaves Lua: a raised table gets the text of its __tostring.
func (vm *VM) report(f failure) *Error {
	t, ok := f.value.(*lua.LTable)
	if !ok {
		return f.err
	}
	if handler := metamethod(t, "__tostring"); handler != lua.LNil {
		if results, failed := vm.protect(handler, []lua.LValue{t}); failed.err == nil && len(results) > 0 {
			f.err.Message = plainText(results[0])
		}
	}
	return f.err
}
