package mod

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/stdlib"
)

// Site is one use of a node in the tree. A node that the tree uses twice has two sites.
type Site struct {
	Index  int // in the layout
	Source *tree.Node
	// Kind is the constructor's name; a bare function has become "action" or "condition".
	Kind tree.Kind
	// Name is the name option, else the name of the leaf's function, else "".
	Name string
	// Mod names the mod whose file made the node, if there are mods.
	Mod      string
	Parent   *Site
	Children []*Site
	// Uses is what the node itself reads, writes and waits for.
	Uses survey.Report

	// Operands are the values that it takes from the agent.
	Operands []*Operand
	// Tick is the leaf's main function or a during's update, and Start and Stop are its hooks.
	Tick, Start, Stop Function
	// IsCondition is true for a leaf that only reads: a condition, a compare or a member.
	IsCondition bool

	// The slots from MemFrom up to MemTo hold c.mem. Mem gives the slot of each field. If Mem is
	// nil, c.mem is a table in the first slot.
	Mem            map[string]int
	MemFrom, MemTo int
	// Account is for the Runtime, which numbers those whom a site's costs are put down to.
	Account int
	// Run is the index of a task or request among those that can be running at once.
	Run int
	// Into is the key of the into option, or the key of a compare, a set or a states.
	Into *Slot
	// From is the key that a bt.key names in a compare, a member, a set or a request.
	From *Slot
	// Ports are the keys of a bt.node.
	Ports []Port

	ordinal int // among its siblings, from 1
}

// Function is one of a leaf's functions. Lua is nil if the leaf has no such function, and Entry
// is how to call it.
type Function struct {
	Lua   *value.Function
	Entry *vm.Entry

	lints *survey.Lints
	at    origin
}

// function returns the value that n holds there, if it is a function.
func (at origin) function(n *tree.Node) *value.Function { return at.in(n).Function() }

// placeFunctions finds the functions of a leaf or a during.
func (s *Site) placeFunctions() {
	s.Start.at, s.Stop.at = origin{option: "start"}, origin{option: "stop"}
	switch s.Kind {
	case tree.KindDuring:
		s.Tick.at.option = "update"
	case tree.KindRequest:
		s.Tick.at.index = 1
	}
	for _, f := range []*Function{&s.Start, &s.Tick, &s.Stop} {
		f.Lua = f.at.function(s.Source)
	}
}

func (s *Site) rename(name string) {
	s.Name = name
	for _, o := range s.Operands {
		o.Name = name
	}
}

// ReaderName says what a site that only reads is, in an error.
func (s *Site) ReaderName() string {
	switch s.Kind {
	case tree.KindCondition:
		return "a condition"
	case tree.KindOption:
		return "a score"
	}
	return "a function that gives bt." + string(s.Kind) + " a value"
}

// WithOperands returns s, and the sites of those of its operands that are functions.
func (s *Site) WithOperands() []*Site {
	sites := []*Site{s}
	for _, o := range s.Operands {
		if o.Key == nil {
			sites = append(sites, &o.Site)
		}
	}
	return sites
}

func (s *Site) functions() []*Function {
	return slices.DeleteFunc([]*Function{&s.Start, &s.Tick, &s.Stop}, func(f *Function) bool { return f.Lua == nil })
}

// Lints returns the findings of the node's main function, which may be nil, and those of its hooks.
func (s *Site) Lints() (main *survey.Lints, hooks []*survey.Lints) {
	for _, hook := range []*survey.Lints{s.Start.lints, s.Stop.lints} {
		if hook != nil && hook != s.Tick.lints {
			hooks = append(hooks, hook)
		}
	}
	return s.Tick.lints, hooks
}

// IsTask reports whether the node is a bt.task.
func (s *Site) IsTask() bool { return s.Kind == tree.KindTask }

// IsFromMod reports whether a mod made the node, and not the base.
func (s *Site) IsFromMod() bool { return s.Mod != "" && s.Mod != source.Base }

// RunsLua reports whether the node has a Lua function.
func (s *Site) RunsLua() bool { return len(s.functions()) > 0 }

// Path names the node from the root down: each by its name, or else by its kind and its ordinal.
func (s *Site) Path() string {
	var steps []string
	for ; s != nil; s = s.Parent {
		switch {
		case s.Name != "":
			steps = append(steps, s.Name)
		case s.Parent != nil && len(s.Parent.Source.Children) > 1:
			steps = append(steps, fmt.Sprintf("%s[%d]", s.Kind, s.ordinal))
		default:
			steps = append(steps, string(s.Kind))
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, "/")
}

// Problem makes an error at the node's line.
func (s *Site) Problem(code, format string, args ...any) *problem.Error {
	return &problem.Error{Code: code, File: s.Source.File, Line: s.Source.Line, Path: s.Path(), Node: s.Index, Message: fmt.Sprintf(format, args...)}
}

// use names something that the node's own line mentions.
func (s *Site) use(name value.Value) []survey.Use { return s.useName(tree.Text(name)) }

func (s *Site) useName(name string) []survey.Use {
	if name == "" {
		return nil
	}
	return []survey.Use{{Name: name, File: s.Source.File, Line: s.Source.Line}}
}

// Subject returns the name that the node starts with: an event, a service, a member or a kind.
func (s *Site) Subject() string {
	if s.Kind == tree.KindGo {
		return tree.Text(s.Source.Option("on"))
	}
	return tree.Text(s.Source.Value(0))
}

// Position returns where the leaf's main function is defined, or else the node.
func (s *Site) Position() (file string, line int) {
	if fn := s.Tick.Lua; fn != nil && vm.CodeOf(fn).Proto != nil {
		return fn.Code.Position()
	}
	return s.Source.File, s.Source.Line
}

// BlameUser moves an error inside the standard library to a line that a modder can mend: the call of
// the library's function if the traceback has it, or else the line that made the node.
func (s *Site) BlameUser(e *problem.Error) {
	module, inLibrary := strings.CutPrefix(e.File, stdlib.Prefix)
	if !inLibrary {
		return
	}
	if file, _ := s.Position(); !strings.HasPrefix(file, stdlib.Prefix) {
		e.Message = "in " + strings.ReplaceAll(strings.TrimSuffix(module, ".lua"), "/", ".") + ": " + e.Message
	}
	for i, call := range e.Traceback {
		if !strings.HasPrefix(call.File, stdlib.Prefix) {
			e.File, e.Line, e.Traceback = call.File, call.Line, e.Traceback[i:]
			return
		}
	}
	e.File, e.Line, e.Traceback = s.Source.File, s.Source.Line, nil
}
