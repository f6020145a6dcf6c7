package leaf

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// methodCall is object:name(args), for an object that is only known at run time.
type methodCall struct {
	name    value.Value
	want    arity
	prepare eval // nil, or the statements that the arguments need
	args    *gathered
	// quiet is set if the arguments can be computed before the method is looked up, unnoticed.
	quiet bool

	site    *host.Site
	classes []string // that have the method
	lookUp  *access
	slow    *fallback // calls a method that has been looked up
	whole   *fallback // looks it up and calls it
}

func (u *unit) method(receiver operand, e *ast.FuncCallExpr, want arity) operand {
	name := u.literal(e.Method)
	var args []operand
	u.hold(&receiver)
	before := u.nested(func() { args = u.list(e.Args, all) })
	u.release(1)
	m := &methodCall{
		name: name.value, want: want, args: u.gather(args), quiet: len(before.links) == 0,
		site: u.site(name), classes: u.classes[e.Method],
		lookUp: &access{slow: u.fallback(e.Line(), "t, k", "return t[k]")},
		whole:  u.callFallbackAt(u.place(e.Line()), ":"+e.Method, args),
		slow:   u.callFallback(e, append([]operand{receiver}, args...)...),
	}
	if !m.quiet {
		m.prepare = before.then(always(value.Value{}))
	}
	m.quiet = m.quiet && !slices.ContainsFunc(args, func(o operand) bool { return o.form == computed && !o.quiet })

	in := u.input(receiver)
	run := m.onVectors(in)
	if run == nil {
		run = func(f *Frame) value.Value { return m.call(f, in.get(f)) }
	}
	return operand{form: computed, open: want == all, eval: run}
}

func (m *methodCall) load(f *Frame) []value.Value {
	if m.prepare != nil {
		m.prepare(f)
	}
	return m.args.load(f)
}

func (m *methodCall) call(f *Frame, object value.Value) value.Value {
	if !m.quiet && !m.isOnHost(f, object) {
		method := m.lookUp.read(f, object, m.name)
		args := m.load(f)
		f.boxed = append(f.boxed[:0], method.Lua(), object.Lua())
		return f.give(m.slow.unbox(f, m.slow.enter(f, args)), m.want)
	}
	args := m.load(f)
	f.Volatile = true
	results, ok, err := m.site.Call(f.Caller, object, args)
	if err != nil {
		m.slow.raise(err)
	}
	if !ok {
		return m.late(f, object, args...)
	}
	return f.give(results, m.want)
}

// isOnHost reports whether looking the method up is sure to succeed, and to go unnoticed.
func (m *methodCall) isOnHost(f *Frame, object value.Value) bool {
	o, ok := object.Boxed().(interface {
		value.HostObject
		sandbox.Object
	})
	if !ok || f.Caller.Tap != nil {
		return false
	}
	_, isDynamic := o.GoValue().(host.Dynamic)
	return !isDynamic && slices.Contains(m.classes, o.TypeName())
}

// late looks the method up once the arguments are computed, and calls it in the interpreter.
func (m *methodCall) late(f *Frame, object value.Value, args ...value.Value) value.Value {
	return f.give(m.whole.call(f, object, args...), m.want)
}

// classesByMethod lists, for each method of the host, the classes that have it.
func classesByMethod(binding *host.Binding) map[string][]string {
	classes := map[string][]string{}
	for _, class := range binding.Describe().Classes {
		for _, method := range class.Methods {
			classes[method.Name] = append(classes[method.Name], class.Name)
		}
	}
	return classes
}
