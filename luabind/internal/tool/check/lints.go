package check

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// lintsOf returns the survey's findings for a node's main function and for its hooks.
func lintsOf(s *mod.Site) []*survey.Lints {
	main, hooks := s.Lints()
	if main == nil {
		return hooks
	}
	return append(hooks, main)
}

// checkLints finds what a function does that does not suit its place in its node.
func (l leaves) checkLints(s *mod.Site) {
	main, hooks := s.Lints()
	if main == nil {
		main = &survey.Lints{}
	}
	if !l.checkResults(s, main.Returns) {
		l.checkNodes(s, main.Nodes)
	}
	for _, hook := range hooks {
		l.checkNodes(s, hook.Nodes)
		l.reportWaits(s, slices.Concat(hook.Methods, hook.Dots), " cannot stand in a start or stop hook", "wait in the task's own function")
	}
	for _, lints := range lintsOf(s) {
		l.checkCalls(s, lints)
	}
	l.reportWaits(s, main.Dots, " is called with a dot", "write a colon after c")
	if s.IsCondition {
		for _, use := range main.Changes {
			l.reportUse(s, use, codeConditionAlters, func() (string, string) {
				return s.ReaderName() + " should not change what is in bb." + use.Name + whyConditionsArePure, "change it in an action"
			})
		}
	}
}

// checkCalls finds a call of a method of c that has too many arguments, or a dot for its colon.
func (l leaves) checkCalls(s *mod.Site, lints *survey.Lints) {
	for _, use := range lints.Surplus {
		method, _ := survey.MethodNamed(use.Name)
		l.reportUse(s, use, codeSurplusArgument, func() (string, string) {
			return "c:" + use.Name + " takes " + words.Count(method.Arguments, "argument") + " at most, and ignores the rest", "remove them, or put several values in one table"
		})
	}
	for _, use := range lints.Dots {
		if method, ok := survey.MethodNamed(use.Name); ok && !method.Waits {
			l.reportUse(s, use, codeNotInTask, func() (string, string) { return "c:" + use.Name + " is called with a dot", "write a colon after c" })
		}
	}
}

// reportWaits adds nothing outside a task, where checkContextUse has reported the same lines.
func (l leaves) reportWaits(s *mod.Site, uses []survey.Use, message, fix string) {
	for _, use := range uses {
		if method, _ := survey.MethodNamed(use.Name); method.Waits {
			l.reportUse(s, use, codeNotInTask, func() (string, string) { return "c:" + use.Name + message, fix })
		}
	}
}

func (l leaves) checkNodes(s *mod.Site, uses []survey.Use) {
	for _, use := range uses {
		l.reportUse(s, use, codeNodeInLeaf, func() (string, string) {
			return "a node that is made inside a leaf never runs", "put it in the tree, or use c:wait, c:wait_for or c:request in a bt.task"
		})
	}
}

// checkResults reports each return that can only be wrong, and whether one of them gives a node.
func (l leaves) checkResults(s *mod.Site, returns []survey.Return) (givesNode bool) {
	isAllowed := func(v value.Value) bool {
		message, _ := s.WrongResult(v)
		return message == ""
	}
	for _, r := range returns {
		_, isNode := r.Values[0].Object().(*tree.Node)
		if !slices.ContainsFunc(r.Values, isAllowed) {
			givesNode = givesNode || isNode
			l.reportUse(s, r.Use, codeWrongResult, func() (string, string) { return s.WrongResult(r.Values[0]) })
		} else if isNode && len(r.Values) == 1 && s.Kind == tree.KindCondition {
			givesNode = true
			l.reportUse(s, r.Use, codeNodeInLeaf, func() (string, string) {
				return "the condition returns a node, which never runs and counts as true", s.CallAdvice()
			})
		}
	}
	return givesNode
}
