package leaf

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// fallback is one operation as a Lua function that stands at the operation's file and line.
type fallback struct {
	*place
	fn      *lua.LFunction
	skipped int // leading results that are not the operation's
}

// fallback makes `function(params) body end`, and counts one instruction for the operation.
func (u *unit) fallback(line int, params, body string) *fallback {
	u.block.cost++
	return u.fallbackAt(u.place(line), params, body)
}

func (u *unit) fallbackAt(at *place, params, body string) *fallback {
	return &fallback{place: at, fn: u.instance(template{params, body, at.file, at.line})}
}

// template is the source of a fallback, and where it stands. With no line, it stands nowhere yet.
type template struct {
	params, body, file string
	line               int
}

func (u *unit) instance(t template) *lua.LFunction {
	if fn := u.templates[t]; fn != nil {
		return fn
	}
	if t.line != 0 {
		u.templates[t] = u.env.Relocated(u.instance(template{params: t.params, body: t.body}), t.file, t.line)
		return u.templates[t]
	}
	chunk, err := sandbox.Compile("(compiled leaf)", []byte("return function("+t.params+") "+t.body+" end"), sandbox.Limits{})
	if err != nil {
		u.refuse("a statement has too many parts; split it")
	}
	u.templates[t] = &lua.LFunction{Env: u.env.Globals(), Proto: u.env.Function(chunk).Proto.FunctionPrototypes[0]}
	return u.templates[t]
}

// callFallback makes the call of a function with as many arguments as args.
func (u *unit) callFallback(e *ast.FuncCallExpr, args ...operand) *fallback {
	return u.callFallbackAt(u.place(e.Line()), "", args)
}

// callFallbackAt calls its first operand, or with a suffix such as ":name" that method of it. It
// makes no tail call, so that the line stays on the stack.
func (u *unit) callFallbackAt(at *place, suffix string, args []operand) *fallback {
	params := parameters(len(args))
	if isOpen(args) {
		params[len(params)-1] = "..."
	}
	slow := u.fallbackAt(at, strings.Join(append([]string{"f"}, params...), ", "), "return nil, f"+suffix+"("+strings.Join(params, ", ")+")")
	slow.skipped = 1
	return slow
}

func parameters(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "v" + strconv.Itoa(i)
	}
	return names
}

// interpreted is an operation that always runs in the interpreter, for one result.
func (u *unit) interpreted(slow *fallback, operands []operand) operand {
	values := u.gather(operands)
	return computedBy(func(f *Frame) value.Value { return slow.run(f, values.load(f)...) })
}

// run returns the operation's first result.
func (s *fallback) run(f *Frame, operands ...value.Value) value.Value {
	f.boxed = f.boxed[:0]
	if results := s.enter(f, operands); len(results) > 0 {
		return value.FromLua(results[0])
	}
	return value.Value{}
}

// results returns all the operation's results, which are valid until the next operation.
func (s *fallback) results(f *Frame, operands ...value.Value) []value.Value {
	f.boxed = f.boxed[:0]
	return s.unbox(f, s.enter(f, operands))
}

// call is results for a callFallback. The last argument may be open.
func (s *fallback) call(f *Frame, callee value.Value, args ...value.Value) []value.Value {
	f.boxed = append(f.boxed[:0], callee.Lua())
	return s.unbox(f, s.enter(f, f.expand(args)))
}

// enter calls the function with what is in f.boxed, and then operands.
func (s *fallback) enter(f *Frame, operands []value.Value) []lua.LValue {
	for _, v := range operands {
		f.boxed = append(f.boxed, v.Lua())
	}
	f.Volatile = true
	f.Caller.Touched = false // Volatile says as much
	results, err := f.VM.Call(s.fn, f.boxed...)
	if clear(f.boxed); f.Detour != nil && !f.Caller.Touched {
		f.Detour(s.file, s.line)
	}
	if err != nil {
		s.raise(err)
	}
	return results[s.skipped:]
}

func (*fallback) unbox(f *Frame, results []lua.LValue) []value.Value {
	f.results = f.results[:0]
	for _, v := range results {
		f.results = append(f.results, value.FromLua(v))
	}
	return f.results
}
