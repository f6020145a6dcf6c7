package survey

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// closure is a Lua function whose source is known.
type closure struct {
	source  *scope.Function
	loaded  *value.Function // the function itself, or the loaded one that it lies in
	outer   *activation     // nil for a loaded function
	escaped bool
}

// activation is the walk of one call.
type activation struct {
	*closure
	caller  *activation
	depth   int
	locals  map[*scope.Variable]set
	varargs values
	returns []values
}

func (c *closure) chunk() *vm.Chunk { return vm.CodeOf(c.loaded).Proto.Chunk }

func (c *closure) file() string { return c.chunk().Name }

// local returns the variable that name stands for, unless that is a global or an upvalue of the
// loaded function.
func (c *closure) local(name *ast.IdentExpr) *scope.Variable {
	v := c.source.File.Uses[name]
	if v == nil || v.Function.Ordinal < vm.CodeOf(c.loaded).Proto.Ordinal {
		return nil
	}
	return v
}

// outerValue returns what a name that is not local holds.
func (c *closure) outerValue(name *ast.IdentExpr) (v value.Value, isGlobal bool) {
	variable := c.source.File.Uses[name]
	if variable == nil {
		return c.chunk().Env.Globals.GetString(name.Value), true
	}
	v = c.loaded.Upvalues[slices.Index(vm.CodeOf(c.loaded).Proto.Syntax.Upvalues, variable)]
	if cell := v.Cell(); cell != nil {
		return cell.Held, false
	}
	return v, false
}

func (w *walk) callExpr(e *ast.FuncCallExpr) values {
	if field, ok := e.Func.(*ast.AttrGetExpr); ok {
		callee, args := w.attribute(field, true), w.list(e.Args)
		w.noteDot(field, args)
		return w.call(callee, args, e.Line())
	}
	if e.Func != nil {
		return w.call(w.expr(e.Func), w.list(e.Args), e.Line())
	}
	receiver, args := w.expr(e.Receiver), w.list(e.Args)
	var results []values
	for _, t := range receiver {
		if t.kind == context {
			results = append(results, w.method(e.Method, args, e.Line()))
			continue
		}
		method := w.index(set{t}, constant(value.String(e.Method)), e.Line())
		results = append(results, w.call(method, args.after(set{t}), e.Line()))
	}
	return w.either(results)
}

func (w *walk) call(callee set, args values, line int) values {
	var results []values
	for _, t := range callee {
		if !t.constant().IsNil() && w.step() { // calling nil is an error
			results = append(results, w.callThing(t, args, line))
		}
	}
	return w.either(results)
}

func (w *walk) callThing(t thing, args values, line int) values {
	if t.kind == function {
		return w.follow(t.closure, args)
	}
	if fn := t.value.Function(); fn != nil {
		if name := vm.BuiltinName(t.value); name != "" && w.active != nil {
			return w.builtin(name, args, line)
		}
		if node := w.sample(fn); !node.IsNil() && w.active != nil {
			w.finding(&w.report.Lints.Nodes, "", line)
			w.escapeAll(args)
			return values{fixed: []set{constant(node)}}
		}
		if proto := vm.CodeOf(fn).Proto; proto != nil && proto.Syntax != nil {
			return w.follow(&closure{source: proto.Syntax, loaded: fn}, args)
		}
	}
	w.escape(set{t})
	w.escapeAll(args)
	return values{open: true}
}

// follow walks into a call, unless it is recursive.
func (w *walk) follow(c *closure, args values) values {
	for a := w.active; a != nil; a = a.caller {
		if a.source == c.source && a.loaded == c.loaded {
			w.escapeAll(args)
			if c.outer != nil {
				w.escapeClosure(c)
			}
			return values{open: true}
		}
	}
	return w.enter(c, args)
}

// escapeClosure surveys what c would do with any arguments.
func (w *walk) escapeClosure(c *closure) {
	if !c.escaped {
		c.escaped = true
		w.escapeAll(w.enter(c, values{open: true}))
	}
}

func (w *walk) enter(c *closure, args values) values {
	a := &activation{closure: c, caller: w.active, locals: map[*scope.Variable]set{}}
	if a.caller != nil {
		a.depth = a.caller.depth + 1
	}
	if a.depth > maxCallDepth || c.source.Arg != nil {
		w.left = 0
	}
	a.varargs = args.from(len(c.source.Params))
	w.active = a
	w.declare(c.source.Expr, args)
	if w.block(c.source.Expr.Stmts) {
		a.returns = append(a.returns, values{})
	}
	w.active = a.caller
	return w.either(a.returns)
}

func (w *walk) builtin(name string, args values, line int) values {
	switch name {
	case "assert":
		w.escapeAll(args.from(1))
		return args
	case "pcall":
		results := w.call(args.at(0), args.from(1), line)
		return w.either([]values{results.after(only(anything)), {open: true}})
	case "type":
		if v := args.at(0).constant(); !v.IsNone() && v.Type() != "userdata" {
			return values{fixed: []set{constant(value.String(v.Type()))}}
		}
	case "math.random":
		w.acts = true
		w.finding(&w.report.Randoms, name, line)
	case "table.insert", "table.remove", "table.sort", "rawset":
		w.noteChange(args.at(0), nil, line)
		if w.allFrozen(args.at(0)) && (name != "rawset" || !mayHold(args.at(0), args.at(1), args.at(2))) {
			w.finding(&w.report.FrozenWrites, name, line)
		}
	}
	w.escapeAll(args)
	return values{open: true}
}
