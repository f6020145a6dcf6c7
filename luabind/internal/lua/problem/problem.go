// Package problem is the one type for something that is wrong at a place in a user's file, whether
// it is found while loading, checking or running.
package problem

import (
	"errors"
	"fmt"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// MaxReported is how many problems one load or one update of all agents reports.
const MaxReported = 100

// Position is a line in a file.
type Position struct {
	File string
	Line int
}

// Agent is the agent in whose update a problem arose.
type Agent interface{ ID() int }

// Error is a problem at a place. Only Message is always set.
type Error struct {
	Code    string // of a problem at load; docs/checking.md lists the codes
	File    string
	Line    int
	Message string // without the position

	Mod string // the mod at fault, or "base"; "" if there are no mods

	Path string // of the node
	Node int    // the node's index, if there is a Path

	Limit     string     // the field of Limits that was hit
	Traceback []Position // the Lua calls, the innermost first
	Cause     error

	Agent   Agent
	Repeats int // how often in a row this node gave this agent the same error before
	Seen    int // how often the program gave any agent the same error before
}

// Error is one line: text with control characters is quoted, so a mod cannot forge lines in a log.
func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(words.Printable(e.File))
	if e.Line > 0 {
		fmt.Fprintf(&b, ":%d", e.Line)
	}
	if e.File != "" {
		b.WriteString(": ")
	}
	if e.Code != "" {
		b.WriteString(e.Code + " ")
	}
	b.WriteString(words.Printable(e.Message))
	switch {
	case e.Agent != nil && e.Path != "":
		fmt.Fprintf(&b, " (at %s, agent %d)", words.Printable(e.Path), e.Agent.ID())
	case e.Path != "":
		fmt.Fprintf(&b, " (at %s)", words.Printable(e.Path))
	}
	return b.String() + ModNote(e.File, e.Mod)
}

// ModNote names the mod at fault, unless that is the base or the file's name shows it.
func ModNote(file, mod string) string {
	if mod == "" || mod == "base" || strings.Contains(file, mod+":") || strings.Contains(file, mod+"/") || strings.Contains(file, mod+".zip") || file == mod {
		return ""
	}
	return " (in the mod " + words.Printable(mod) + ")"
}

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// List holds the problems of one load or one update, in order. As an error it has at least one.
type List []*Error

func (list List) Error() string { return errors.Join(list.Unwrap()...).Error() }

// Unwrap lets errors.Is and errors.As see each problem.
func (list List) Unwrap() []error {
	wrapped := make([]error, len(list))
	for i, e := range list {
		wrapped[i] = e
	}
	return wrapped
}

// With appends the List that err holds, if any, up to MaxReported in all.
func (list List) With(err error) List {
	if err == nil {
		return list
	}
	var more List
	errors.As(err, &more)
	return append(list, more[:min(len(more), max(0, MaxReported-len(list)))]...)
}

// OrNil returns the list as an error, which is nil if the list is empty.
func (list List) OrNil() error {
	if len(list) == 0 {
		return nil
	}
	return list
}
