package core

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/mod/leaf"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Site is one node in its place in the tree. Tools read its exported fields.
type Site struct {
	Index  int
	Source *tree.Node
	// Kind is the constructor's name; a bare function has become "action" or "condition".
	Kind string
	// Name is the name option, else the name of the leaf's function, else "".
	Name     string
	Parent   *Site
	Children []*Site
	// Uses is what the node itself reads, writes and waits for.
	Uses survey.Report

	tick, start, stop function
	condition         bool
	place             int // among its siblings, from 1

	// c.mem lies in the slots from memFrom to memTo: a field in each, or else a table in one.
	mem            map[string]int
	memFrom, memTo int
	run            int   // a task's or request's place in extras.runs
	into           *slot // or the key of a compare or set
	ports          []port
}

// function is one of a leaf's functions. Neither field is set if the leaf has no such function.
type function struct {
	lua      *lua.LFunction
	compiled *leaf.Func
	refusal  *leaf.Refusal
	slips    *survey.Slips
	option   string // "start", "stop", or "" for the positional one
}

// functionOf finds a leaf's function in its node.
func functionOf(n *tree.Node, option string) *lua.LFunction {
	v := n.Option(option)
	if option == "" && len(n.Values) > 0 {
		v = n.Values[len(n.Values)-1]
	}
	fn, _ := v.(*lua.LFunction)
	return fn
}

func (s *Site) functions() []*function {
	return slices.DeleteFunc([]*function{&s.start, &s.tick, &s.stop}, func(f *function) bool { return f.lua == nil })
}

// Slips returns those of the node's main function, which may be nil, and those of its hooks.
func (s *Site) Slips() (main *survey.Slips, hooks []*survey.Slips) {
	for _, hook := range []*survey.Slips{s.start.slips, s.stop.slips} {
		if hook != nil && hook != s.tick.slips {
			hooks = append(hooks, hook)
		}
	}
	return s.tick.slips, hooks
}

// RunsLua reports whether the node has a Lua function.
func (s *Site) RunsLua() bool { return len(s.functions()) > 0 }

// Interpreted says why each of the node's functions that is not compiled stays so.
func (s *Site) Interpreted() []leaf.Refusal {
	var refusals []leaf.Refusal
	for _, f := range s.functions() {
		if f.refusal != nil {
			refusals = append(refusals, *f.refusal)
		}
	}
	return refusals
}

// Path names the node from the root down: each by its name, or else by its kind and its place.
func (s *Site) Path() string {
	var steps []string
	for ; s != nil; s = s.Parent {
		switch {
		case s.Name != "":
			steps = append(steps, s.Name)
		case s.Parent != nil && len(s.Parent.Source.Children) > 1:
			steps = append(steps, fmt.Sprintf("%s[%d]", s.Kind, s.place))
		default:
			steps = append(steps, s.Kind)
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

func (s *Site) problem(code, format string, args ...any) *Error {
	return &Error{Code: code, File: s.Source.File, Line: s.Source.Line, Path: s.Path(), Node: s.Index, Message: fmt.Sprintf(format, args...)}
}

// use names something that the node's own line mentions.
func (s *Site) use(name lua.LValue) []survey.Use {
	if tree.Text(name) == "" {
		return nil
	}
	return []survey.Use{{Name: tree.Text(name), File: s.Source.File, Line: s.Source.Line}}
}
