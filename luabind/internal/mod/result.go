package mod

import (
	"fmt"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// WrongResult explains why the site's main function may not return result. Both texts are "" if it may.
func (s *Site) WrongResult(result value.Value) (message, fix string) {
	status, isStatus := result.Status()
	_, isNode := result.Object().(*tree.Node)
	returned := "the " + string(s.Kind) + " returned "
	switch {
	case s.Kind == tree.KindCondition && isStatus && status != engine.Success && status != engine.Failure:
		return fmt.Sprintf("%s%s, but a condition is only true or false", returned, status), "use bt.action"
	case s.Kind == tree.KindTask && isStatus && status == engine.Running:
		return returned + "bt.RUNNING, but a task is over when it returns", "call c:yield() to go on in the next update"
	case s.Kind != tree.KindAction && s.Kind != tree.KindTask || isStatus || result.Kind() == value.KindBool:
		return "", ""
	case isNode:
		return returned + "a node, which runs only as part of the tree", s.CallAdvice()
	case result.IsNil():
		return returned + "nil", "if it is a test, wrap it in bt.condition { ... }, and otherwise return a status, true or false"
	}
	running := "bt.RUNNING, "
	if s.Kind == tree.KindTask {
		running = ""
	}
	return returned + value.Describe(result),
		"return bt.SUCCESS, bt.FAILURE, " + running + "bt.BLOCKED, true or false, or if it is a test, wrap it in bt.condition { ... }"
}

// CallAdvice is the fix for a leaf whose function returns a node.
func (s *Site) CallAdvice() string {
	if s.Source.Kind == tree.Bare && s.Parent != nil && value.IsShortWord(s.Name) {
		return "if " + s.Name + " builds a subtree, call it where it stands in the tree: " + s.Name + "()"
	}
	return "put the node in the tree in place of this leaf, or call the function there"
}
