package agent

import (
	"errors"
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// The errors of misuse. luabind documents them.
var (
	ErrClosed      = errors.New("the agent or its program is closed")
	ErrBusy        = errors.New("an update is in progress")
	ErrMailboxFull = fmt.Errorf("the agent has %d different events waiting; tick it before sending more", maxEvents)
	ErrRequestOver = errors.New("the request was finished or cancelled already")

	errNegativeStep = errors.New("a time step cannot be negative")
)

// asScriptError keeps a limit's error as it is, and wraps any other.
func asScriptError(err error) *vm.Error {
	var raised *vm.Error
	if errors.As(err, &raised) {
		return raised
	}
	return &vm.Error{Message: err.Error(), Cause: err}
}

// panicError turns the result of recover into an error, or nil.
func panicError(panicked any) error {
	if err, ok := panicked.(error); ok || panicked == nil {
		return err
	}
	return fmt.Errorf("%v", panicked)
}
