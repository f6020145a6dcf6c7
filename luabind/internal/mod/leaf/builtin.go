package leaf

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// builtinName returns the name of the library function that o is, or "".
func (u *unit) builtinName(o operand) string {
	fn, ok := o.value.Boxed().(*lua.LFunction)
	switch {
	case !ok:
		return ""
	case fn == u.newVec:
		return "bt.vec"
	}
	return u.env.Builtin(fn)
}

// builtin compiles a call of a library function, if it has a quick path for such arguments.
func (u *unit) builtin(callee operand, args []operand, e *ast.FuncCallExpr, want arity) (results []operand, ok bool) {
	switch name := u.builtinName(callee); {
	case name == "bt.vec" && len(args) <= 3:
		return []operand{u.vector(callee, args, e)}, true
	case name == "type" && len(args) == 1:
		return []operand{u.typeOf(callee, args[0], e)}, true
	case name == "tostring" && len(args) == 1:
		return []operand{u.toString(callee, args[0], e)}, true
	case name == "assert" && len(args) > 0 && !isOpen(args):
		return u.assert(callee, args, e), true
	case name == "error" && len(args) > 1:
		return u.errorAtLevel(callee, args)
	case name == "select" && len(args) > 0 && !isOpen(args):
		return u.selected(args[0], args[1:])
	case name == "table.insert" && len(args) == 2 && !isOpen(args):
		u.appendItem(callee, args[0], args[1], e)
		return nil, true
	case name == "math.random" && len(args) <= 2:
		return []operand{u.random(callee, args, e)}, true
	case strings.HasPrefix(name, "math."):
		result, ok := u.math(name, callee, args, e)
		return []operand{result}, ok
	}
	return nil, false
}

func (u *unit) typeOf(callee, o operand, e *ast.FuncCallExpr) operand {
	if o.form == constant {
		return u.literal(o.value.Lua().Type().String())
	}
	if o.form == function {
		return u.literal("function")
	}
	var names [value.KindOther]value.Value
	for kind, name := range [value.KindOther]string{
		value.KindNil: "nil", value.KindBool: "boolean", value.KindNumber: "number", value.KindString: "string",
		value.KindTable: "table", value.KindVec: "userdata", value.KindStatus: "userdata", value.KindHost: "userdata",
	} {
		names[kind] = u.literal(name).value
	}
	in, slow := u.input(o), u.callFallback(e, o)
	return computedBy(func(f *Frame) value.Value {
		v := in.get(f)
		if kind := v.Kind(); kind < value.KindOther && !v.IsNone() {
			return names[kind]
		}
		return f.give(slow.call(f, callee.value, v), one)
	})
}

func (u *unit) assert(callee operand, args []operand, e *ast.FuncCallExpr) []operand {
	for i, arg := range args {
		args[i] = u.snapshot(arg)
	}
	if truth, _ := args[0].truth(); !truth {
		u.fork(args[0], &block{}, u.nested(func() { u.discard(u.interpretedCall(callee, args, e, one)) }))
	}
	return args
}

// errorAtLevel compiles error(message, level), where a level above 1 blames an inlined caller.
func (u *unit) errorAtLevel(callee operand, args []operand) (results []operand, ok bool) {
	level, ok := args[1].number()
	if ok && (level == 0 || level == 1) {
		return nil, false
	}
	site := u.active.site
	if level != 2 || site == nil || site.tail || len(args) > 2 {
		u.refuse("it calls error with a level that the compiler cannot follow; leave the level out")
	}
	return []operand{u.interpreted(u.callFallbackAt(site, "", args[:1]), []operand{callee, args[0]})}, true
}

// selected compiles select, if the choice is known at load.
func (u *unit) selected(choice operand, from []operand) (results []operand, ok bool) {
	if text, _ := choice.text(); text == "#" {
		u.adjust(from, 0)
		return []operand{known(value.Number(float64(len(from))))}, true
	}
	if n, ok := choice.number(); ok && isPosition(n, len(from)) {
		u.adjust(from[:int(n)-1], 0)
		return from[int(n)-1:], true
	}
	return nil, false
}
