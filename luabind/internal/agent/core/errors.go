package core

import (
	"errors"
	"fmt"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The errors of misuse. luabind documents them.
var (
	ErrClosed      = errors.New("the agent or its program is closed")
	ErrBusy        = errors.New("an update is in progress")
	ErrMailboxFull = fmt.Errorf("the agent has %d different events waiting; tick it before sending more", maxEvents)
	ErrRequestOver = errors.New("the request was finished or cancelled already")

	errNegativeStep = errors.New("a time step cannot be negative")
)

// The codes of the load problems that are found here. docs/checking.md lists all codes.
const (
	codeRaised        = "BT203"
	codeNoTree        = "BT204"
	codeUnknownKind   = "BT209"
	codeInputWrite    = "BT210"
	codeLimit         = "BT211"
	codeTaskRefused   = "BT212"
	codeUnknownMember = "BT213"
)

// Error is a script's fault. Code is set for a problem at load, Agent for one in an update.
type Error struct {
	Code      string
	File      string
	Line      int
	Message   string
	Path      string // of the node, if there is one
	Node      int    // its index, if there is a Path
	Agent     *Agent
	Limit     string
	Traceback []sandbox.Frame
	Cause     error
	Repeats   int // how often in a row this node gave this agent the same error before
}

// Error is one line: text with control characters is quoted, so a mod cannot forge lines in a log.
func (e *Error) Error() string {
	var b strings.Builder
	if b.WriteString(outline.Printable(e.File)); e.Line > 0 {
		fmt.Fprintf(&b, ":%d", e.Line)
	}
	if e.File != "" {
		b.WriteString(": ")
	}
	if e.Code != "" {
		b.WriteString(e.Code + " ")
	}
	b.WriteString(outline.Printable(e.Message))
	switch {
	case e.Agent != nil && e.Path != "":
		fmt.Fprintf(&b, " (at %s, agent %d)", outline.Printable(e.Path), e.Agent.ID())
	case e.Path != "":
		fmt.Fprintf(&b, " (at %s)", outline.Printable(e.Path))
	}
	return b.String()
}

func (e *Error) Unwrap() error { return e.Cause }

// Errors are the faults of one load or one update, in order. There is at least one.
type Errors []*Error

func (list Errors) Error() string { return errors.Join(list.Unwrap()...).Error() }

func (list Errors) Unwrap() []error {
	wrapped := make([]error, len(list))
	for i, e := range list {
		wrapped[i] = e
	}
	return wrapped
}

// with adds the faults in err, up to maxErrors in all.
func (list Errors) with(err error) Errors {
	if err == nil {
		return list
	}
	var more Errors
	errors.As(err, &more)
	return append(list, more[:min(len(more), max(0, maxErrors-len(list)))]...)
}

func (list Errors) orNil() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

func fromSandbox(e *sandbox.Error) *Error {
	return &Error{File: e.File, Line: e.Line, Message: e.Message, Limit: e.Limit, Traceback: e.Traceback, Cause: e.Cause}
}

// loadError gives a code to what stopped a file from running.
func loadError(raised *sandbox.Error) *Error {
	e := fromSandbox(raised)
	var ofFile *source.Problem
	var ofNode *tree.Problem
	switch {
	case e.Limit != "":
		e.Code = codeLimit
	case errors.As(e.Cause, &ofFile):
		e.Code = ofFile.Code
	case errors.As(e.Cause, &ofNode):
		e.Code = ofNode.Code
	default:
		e.Code = codeRaised
	}
	return e
}

// asSandboxError keeps a limit's error as it is, and wraps any other.
func asSandboxError(err error) *sandbox.Error {
	var raised *sandbox.Error
	if errors.As(err, &raised) {
		return raised
	}
	return &sandbox.Error{Message: err.Error(), Cause: err}
}

// recovered turns the result of recover into an error, or nil.
func recovered(panicked any) error {
	if err, ok := panicked.(error); ok || panicked == nil {
		return err
	}
	return fmt.Errorf("%v", panicked)
}
