package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The movement service promises that the game keeps this key up to date.
const moveService, positionKey = "move", "position"

// whyConditionsArePure says why a condition must have no effects.
const whyConditionsArePure = ", as it may be read at any time or not at all"

// leaves checks what each node reads, writes and calls.
type leaves struct {
	*checker
	keys     []string // written or declared, sorted
	anyKey   bool     // a leaf may write keys that its source does not show
	moves    bool
	writable map[string]bool // by member; empty if the game's classes are not known
	members  []string
	globals  []string
}

func (c *checker) checkLeaves() {
	contract := c.program.Contract()
	l := leaves{
		checker: c, keys: slices.Sorted(slices.Values(slices.Concat(contract.Writes, contract.Inputs, contract.Defaults))),
		anyKey:  slices.ContainsFunc(c.program.Sites(), func(s *mod.Site) bool { return s.Uses.WritesAny }),
		moves:   slices.Contains(contract.Services, moveService),
		globals: fieldNames(tree.Fields(lib.NewEnv().Globals.Value())),
	}
	if c.mod.Game != nil {
		l.writable = c.mod.Game.Members()
		l.members = slices.Sorted(maps.Keys(l.writable))
	}
	values := newKeyValues(l, contract)
	crowd := newCrowd(l, contract)
	for _, s := range c.program.Sites() {
		l.checkKeys(s)
		values.check(s)
		l.checkNames(s)
		crowd.check(s)
		for _, part := range s.WithOperands() {
			l.checkContextUse(part)
			l.checkLints(part)
		}
		if c.mod.Game != nil {
			l.checkGame(s)
		}
	}
}

func fieldNames(fields []tree.Option) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// reportUse reports a problem with a name.
func (l leaves) reportUse(s *mod.Site, use survey.Use, code string, explain func() (message, fix string)) {
	l.report(s, problem.Position{File: use.File, Line: use.Line}, code, use.Name, explain)
}

func (l leaves) isKey(name string) bool {
	_, ok := slices.BinarySearch(l.keys, name)
	return ok
}

func (l leaves) checkKeys(s *mod.Site) {
	for _, use := range s.Uses.Reads {
		if l.anyKey || l.isKey(use.Name) || use.Name == positionKey && (l.moves || inLibrary(use.File)) {
			continue
		}
		l.reportUse(s, use, codeNeverWritten, func() (string, string) {
			return fmt.Sprintf("the key %q is read, but never written or declared", use.Name),
				l.didYouMean(use.Name, l.keys, "if the game sets it, list it in bt.tree's inputs, and otherwise give it a default in blackboard")
		})
	}
}

func (l leaves) checkNames(s *mod.Site) {
	for _, use := range s.Uses.FrozenWrites {
		l.reportUse(s, use, codeFrozenWrite, func() (string, string) {
			what := fmt.Sprintf("this writes to %q, which", use.Name)
			if strings.HasPrefix(use.Name, "table.") || use.Name == "rawset" || use.Name == "a field" {
				what = "this changes a table that"
			}
			return what + " is frozen once loading ends, because all agents share it", "state belongs in bb or c.mem, or in c.shared for a whole group, and a variable for this call alone needs local"
		})
	}
	for _, use := range s.Uses.UndefinedGlobals {
		l.reportUse(s, use, codeUndefinedGlobal, func() (string, string) {
			return fmt.Sprintf("the global %q is undefined", use.Name), l.globalFix(use)
		})
	}
	for _, field := range s.Uses.Missing {
		l.reportUse(s, field.Use, codeMissingField, func() (string, string) {
			return fmt.Sprintf("%s has no field %q", cmp.Or(field.Owner, "this table"), field.Name),
				l.didYouMean(field.Name, fieldNames(tree.Fields(field.Table.Value())), "use one that it has, or add it while the file loads")
		})
	}
}

func (l leaves) globalFix(use survey.Use) string {
	locals := l.sources.locals(use.File)
	switch name := use.Name; {
	case vm.WhyAbsent(name) != "":
		return vm.WhyAbsent(name)
	case name == "bt" && locals[name] == 0:
		return `add local bt = require "bt" at the top of the file`
	case name == "bb" || name == "c":
		return "name it among the function's parameters, as in function(bb, c)"
	case l.isKey(name):
		return "did you mean bb." + name + "?"
	case locals[name] > use.Line:
		return fmt.Sprintf("if you mean the local on line %d, declare that above this function", locals[name])
	}
	candidates := slices.DeleteFunc(slices.AppendSeq(slices.Clone(l.globals), maps.Keys(locals)), func(name string) bool { return name == use.Name })
	return l.didYouMean(use.Name, candidates, "declare it with local, or keep it in bb")
}

// checkContextUse finds what does not suit the kind of node that a function stands in.
func (l leaves) checkContextUse(s *mod.Site) {
	for _, use := range s.Uses.Context {
		method, _ := survey.MethodNamed(use.Name)
		switch {
		case !slices.Contains(survey.ContextNames(), use.Name):
			l.reportUse(s, use, codeMissingField, func() (string, string) {
				return fmt.Sprintf("c has no field %q", use.Name),
					l.didYouMean(use.Name, survey.ContextNames(), "c has mem, args, agent, id, dt, now, shared, kind and group; keep your own values in c.mem")
			})
		case method.Acts && !method.Waits && s.IsCondition:
			l.reportUse(s, use, codeConditionWrites, func() (string, string) {
				return s.ReaderName() + " cannot call c:" + use.Name + whyConditionsArePure, "call it in an action"
			})
		case method.Waits && s.Kind != tree.KindTask:
			l.reportUse(s, use, codeNotInTask, func() (string, string) {
				return "c:" + use.Name + " works only in a task", "wrap the function in bt.task { ... }"
			})
		}
	}
	if s.IsCondition {
		l.checkCondition(s)
	} else if s.Source.Kind == tree.Bare && s.Uses.LooksLikeTest {
		l.report(s, positionOf(s), codeBareTest, "", func() (string, string) {
			return "this bare function is an action, but it only tests something: a priority will not watch it, and nil is an error",
				"wrap it in bt.condition { ... }, or in bt.action { ... } if you mean it"
		})
	}
}

func (l leaves) checkCondition(s *mod.Site) {
	refuseWrites := func(uses []survey.Use, owner string) {
		for _, use := range uses {
			l.reportUse(s, use, codeConditionWrites, func() (string, string) {
				return s.ReaderName() + " cannot write " + owner + use.Name + whyConditionsArePure, "write it in an action"
			})
		}
	}
	refuseWrites(s.Uses.Writes, "bb.")
	refuseWrites(s.Uses.SharedWrites, "c.shared.")
	refuseWrites(s.Uses.MemberWrites, "c.agent.")
	for _, use := range s.Uses.Randoms {
		l.reportUse(s, use, codeConditionDraws, func() (string, string) {
			return s.ReaderName() + " cannot draw a random number" + whyConditionsArePure, "use bt.chance, or draw in an action"
		})
	}
}

func (l leaves) checkGame(s *mod.Site) {
	services := l.mod.Game.Services
	for _, use := range s.Uses.Services {
		if !slices.Contains(services, use.Name) {
			l.reportUse(s, use, codeUnknownService, func() (string, string) {
				return fmt.Sprintf("the game has no service %q, so this request is always blocked", use.Name),
					l.didYouMean(use.Name, services, "use one that the game's description lists")
			})
		}
	}
	code := codeUnknownMember
	if s.Kind == tree.KindMember {
		code = loadUnknownMember
	}
	for _, use := range s.Uses.Members {
		if _, ok := l.writable[use.Name]; !ok && len(l.members) > 0 {
			l.reportUse(s, use, code, func() (string, string) {
				return fmt.Sprintf("the game shows no member %q", use.Name), l.didYouMean(use.Name, l.members, "use one that the game's description lists")
			})
		}
	}
	for _, use := range s.Uses.MemberWrites {
		if writable, ok := l.writable[use.Name]; ok && !writable {
			l.reportUse(s, use, codeReadOnlyMember, func() (string, string) {
				return fmt.Sprintf("the game's member %q is read-only", use.Name), "call a method that changes it, or keep your own value in bb"
			})
		}
	}
}
