package sandbox

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxSuspects is how many operands a hint may list.
const maxSuspects = 3

// arithmeticEvents pairs each operator with its metamethod.
var arithmeticEvents = [...]struct{ op, event string }{
	{"+", "__add"}, {"-", "__sub"}, {"*", "__mul"}, {"/", "__div"}, {"%", "__mod"}, {"^", "__pow"}, {"neg", "__unm"},
}

// reword puts one of gopher-lua's own messages in Lua 5.1's words.
func (vm *VM) reword(message string) string {
	words := strings.Fields(message)
	switch {
	case strings.HasPrefix(message, "cannot perform ") && len(words) == 8:
		for _, e := range arithmeticEvents {
			if e.event == "__"+words[2] {
				return vm.arithmeticMessage(e.op, words[5], words[7])
			}
		}
	case strings.HasPrefix(message, "attempt to compare ") && len(words) == 6:
		if words[3] == words[5] {
			return "attempt to compare two " + words[3] + " values"
		}
		if words[3] == "nil" || words[5] == "nil" {
			return message + vm.hint(syntax.Failure{Op: "<"}, "nil")
		}
	case strings.HasPrefix(message, "for statement ") && len(words) == 7:
		return "'for' " + strings.Replace(words[2], "init", "initial value", 1) + " must be a number"
	case message == "attempt to call a non-function object":
		if top := topFrame(vm.running[len(vm.running)-1]); top.isLua() && top.operation() == lua.OP_TFORLOOP {
			return "attempt to call a table value; to loop over a table, write pairs(t) or ipairs(t)"
		}
		return vm.attempt("call", "table", syntax.Failure{Op: "call"})
	case message == "__unm undefined":
		return vm.arithmeticMessage("neg", "table", "table")
	case message == "too many recursions in gettable":
		return "loop in gettable: the __index tables form a circle"
	}
	return message
}

// arithmeticMessage blames the left operand unless it is a number.
func (vm *VM) arithmeticMessage(op, left, right string) string {
	if left == "number" {
		return vm.attempt("perform arithmetic on", right, syntax.Failure{Op: op, Side: 1})
	}
	return vm.attempt("perform arithmetic on", left, syntax.Failure{Op: op})
}

func (vm *VM) attempt(verb, kind string, f syntax.Failure) string {
	return fmt.Sprintf("attempt to %s a %s value%s", verb, kind, vm.hint(f, kind))
}

// hint names the operand that has the wrong kind. It looks only at the source line
// and the operation, so a Relocated function gets the same text.
func (vm *VM) hint(f syntax.Failure, kind string) string {
	frames := vm.callers()
	if len(frames) == 0 {
		return ""
	}
	chunk, ok := vm.env.chunks.Load(frames[0].File)
	if !ok {
		return ""
	}
	suspects := chunk.(*Chunk).unit.Suspects(frames[0].Line, f)
	if f.Op == "call" {
		suspects = slices.DeleteFunc(suspects, func(path string) bool { return vm.env.lookUp(path) == lua.LTFunction })
		if kind == "nil" && len(suspects) > maxSuspects {
			suspects = slices.DeleteFunc(suspects, func(path string) bool { return !vm.env.lacks(path) })
		}
	}
	if len(suspects) == 0 || len(suspects) > maxSuspects {
		if f.Op == "call" && kind == "nil" {
			return "; check the spelling of each function that this line calls, and that it is defined before this runs"
		}
		return ""
	}
	hint := " (" + strings.Join(suspects, " or ")
	switch {
	case kind != "nil":
		return hint + " is a " + kind + ")"
	case f.Op == "call":
		return hint + " is nil); check the spelling, and that it is defined before this runs"
	}
	return hint + " is nil); give it a value first, or test it with `if`"
}

// lacks reports whether a path such as "math.clamp" names a field that a global table does not have.
func (e *Env) lacks(path string) bool {
	table, field, _ := strings.Cut(path, ".")
	return words.IsWord(field) && e.lookUp(table) == lua.LTTable && e.lookUp(path) == lua.LTNil
}

// lookUp returns the type of what a path such as "math.floor" leads to from the globals.
func (e *Env) lookUp(path string) lua.LValueType {
	var v lua.LValue = e.globals
	for _, step := range strings.Split(path, ".") {
		t, ok := v.(*lua.LTable)
		if !ok {
			return lua.LTNil
		}
		v = t.RawGetString(step)
	}
	return v.Type()
}
