package luabind

import (
	"errors"
	"log/slog"
	"slices"

	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// The errors of misuse and of saves. Test for them with errors.Is.
var (
	// ErrClosed is for an agent or a program that was closed.
	ErrClosed = core.ErrClosed
	// ErrBusy is for what cannot be done during an update, such as ticking or saving that agent.
	ErrBusy = core.ErrBusy
	// ErrMailboxFull is for an event past the 256 different ones that may wait for one agent.
	ErrMailboxFull = core.ErrMailboxFull
	// ErrRequestOver is for a result that comes after its request was finished or cancelled.
	ErrRequestOver = core.ErrRequestOver
	// ErrOtherTree is for a save or snapshot of another tree, or of another version of this one.
	ErrOtherTree = engine.ErrOtherTree
	// ErrFormat is for a save that is damaged, foreign or too new.
	ErrFormat = engine.ErrFormat
)

// Error is a mod's fault, at load or in an update.
type Error struct {
	// Code is set for a problem at load. docs/checking.md lists the codes.
	Code string
	// File and Line are where it happened, and Message is what.
	File    string
	Line    int
	Message string
	// Path names the node from the root down, if there is one.
	Path string
	// Agent is nil at load.
	Agent *Agent
	// Limit is the field of Limits that was hit, or "".
	Limit string
	// Traceback holds the Lua calls, the innermost first.
	Traceback []Frame
	// Repeats is how often in a row this node gave this agent the same error before.
	Repeats int
	// Cause is the game's own error or panic, if that is what the script ran into.
	Cause error
	// Mod is the mod at fault, or "base". It is "" if the program has no mods.
	Mod string
	// Seen is how often the program has had this error before, for any agent, since it was loaded or
	// reloaded. Messages at one line that differ only in their numbers are one error. Log it only if this is 0.
	Seen int
}

// Frame is a place in a Lua file.
type Frame struct {
	File string
	Line int
}

// Error returns "file:line: message (at path, agent N)".
func (e *Error) Error() string {
	inner := problem.Error{Code: e.Code, File: e.File, Line: e.Line, Message: e.Message, Path: e.Path, Mod: e.Mod}
	if e.Agent != nil {
		inner.Agent = e.Agent
	}
	return inner.Error()
}

// LogValue gives log/slog the fields that are set.
func (e *Error) LogValue() slog.Value {
	attrs := []slog.Attr{
		slog.String("message", e.Message), slog.String("file", e.File), slog.Int("line", e.Line), slog.String("path", e.Path),
		slog.String("mod", e.Mod), slog.String("code", e.Code), slog.String("limit", e.Limit), slog.Int("seen", e.Seen),
	}
	attrs = slices.DeleteFunc(attrs, func(a slog.Attr) bool { return a.Value.Equal(slog.StringValue("")) || a.Value.Equal(slog.IntValue(0)) })
	if e.Agent != nil {
		attrs = append(attrs, slog.Int("agent", e.Agent.ID()))
	}
	if e.Cause != nil {
		attrs = append(attrs, slog.Any("cause", e.Cause))
	}
	return slog.GroupValue(attrs...)
}

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// Errors returns each *Error in err, which may be nil, one, or several joined.
func Errors(err error) []*Error {
	var faults []*Error
	switch err := err.(type) { //nolint:errorlint // it walks the tree itself, to find all
	case *Error:
		faults = append(faults, err)
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			faults = append(faults, Errors(part)...)
		}
	case interface{ Unwrap() error }:
		faults = Errors(err.Unwrap())
	}
	return faults
}

// public replaces the runtime's errors by *Error, and raises a tracer's panic again.
func public(err error) error {
	if err == nil {
		return nil
	}
	var list problem.List
	if errors.As(err, &list) {
		return joined(list)
	}
	return err
}

func joined(list problem.List) error {
	errs := make([]error, len(list))
	for i, e := range list {
		if held, ok := e.Cause.(core.TracerPanic); ok { //nolint:errorlint // a wrapped one has been raised already
			panic(held.Value)
		}
		agent, _ := e.Agent.(*core.Agent) // nil at load
		converted := &Error{
			Code: e.Code, File: e.File, Line: e.Line, Message: e.Message, Path: e.Path,
			Agent: (*Agent)(agent), Limit: e.Limit, Repeats: e.Repeats, Seen: e.Seen, Cause: e.Cause, Mod: e.Mod,
		}
		for _, frame := range e.Traceback {
			converted.Traceback = append(converted.Traceback, Frame(frame))
		}
		errs[i] = converted
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}
