package leaf

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// The compiler's limits. A step is one statement or expression, counted each time it is inlined.
const (
	stepsPerLeaf     = 20_000
	stepsPerCompiler = 1_000_000
	maxRegisters     = 256
	maxInlineDepth   = 24
	maxOperands      = 64 // of one operation in the interpreter
	maxChoices       = 32 // functions among which one call chooses
	maxUnrolled      = 16 // copies of a loop's body, the enclosing loops' included
	maxFoldedBytes   = 256
	bytesPerStep     = 1024
)

// Compiler compiles the leaves of one mod.
type Compiler struct {
	env     *sandbox.Env
	binding *host.Binding
	slot    func(key string) (Slot, bool)
	newVec  *lua.LFunction

	steps     int
	names     scope.Cache
	constants map[lua.LValue]value.Value
	mirrored  map[*value.Mirror]bool
	templates map[template]*lua.LFunction
	sites     map[string]*host.Site
	classes   map[string][]string
}

// NewCompiler returns a compiler for a frozen env. The function slot finds a blackboard key, and
// newVec is bt.vec.
func NewCompiler(env *sandbox.Env, binding *host.Binding, slot func(key string) (Slot, bool), newVec *lua.LFunction) *Compiler {
	return &Compiler{
		env: env, binding: binding, slot: slot, newVec: newVec, steps: stepsPerCompiler,
		names: scope.Cache{}, constants: map[lua.LValue]value.Value{}, mirrored: map[*value.Mirror]bool{},
		templates: map[template]*lua.LFunction{}, sites: map[string]*host.Site{}, classes: classesByMethod(binding),
	}
}

// Compile compiles a leaf, or says why it must stay interpreted.
func (c *Compiler) Compile(spec Spec) (*Func, *Refusal) {
	if c.env.Source(spec.Fn) == nil {
		return nil, &Refusal{Reason: "it is a library or host function; call it from a function of your own"}
	}
	fn, refusal, unrolled := c.attempt(spec, maxUnrolled)
	if refusal != nil && unrolled {
		// It may fit with its loops left as loops.
		if fn, _, _ = c.attempt(spec, 0); fn != nil {
			return fn, nil
		}
	}
	return fn, refusal
}

// attempt compiles the leaf, and starts again whenever a record escapes.
func (c *Compiler) attempt(spec Spec, unrollRoom int) (fn *Func, refusal *Refusal, unrolled bool) {
	var escaped []*ast.TableExpr
	for fn == nil && refusal == nil {
		u := &unit{Compiler: c, spec: spec, unrollRoom: unrollRoom, escaped: escaped}
		fn, refusal = u.compile()
		escaped, unrolled = u.escaped, u.unrolled
	}
	return fn, refusal, unrolled
}

// unit is the compilation of one leaf.
type unit struct {
	*Compiler
	spec Spec
	fn   Func

	active     *activation
	block      *block
	line       int // of the statement in hand
	used       int // steps
	top, peak  int // registers
	loops      int // how many loops lie around the code in hand, callers' included
	unrollRoom int
	unrolled   bool
	escaped    []*ast.TableExpr // the constructors that must make real tables
}

// compile returns neither result if a record has escaped.
func (u *unit) compile() (fn *Func, refusal *Refusal) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *fields:
			u.escaped = append(u.escaped, r.source)
		case *Refusal:
			refusal = r
		default:
			refusal = &Refusal{u.fn.at.file, u.line, fmt.Sprint("the compiler failed, which is a fault in btlua: ", r)}
		}
	}()
	leaf := u.loaded(u.spec.Fn)
	u.line = leaf.source.Line()
	u.fn.at = place{file: leaf.file(), line: u.line}
	u.block, u.top, u.peak = &block{}, firstFreeRegister, firstFreeRegister

	args, params := []operand{{form: blackboard}, {form: context}, inRegister(thirdRegister)}, leaf.source.ParList
	u.fn.body = u.entry(leaf, args)
	if u.fn.readsThird = params.HasVargs || len(params.Names) >= len(args); params.HasVargs {
		// It can tell a nil from no argument.
		with, without := u.fn.body, u.entry(leaf, args[:2])
		u.fn.body = func(f *Frame) value.Value {
			if f.regs[thirdRegister].IsNil() {
				return without(f)
			}
			return with(f)
		}
	}
	compiled := u.fn
	return &compiled, nil
}

func (u *unit) entry(leaf *closure, args []operand) eval {
	return u.eval(u.lazily(func() operand { return u.pack(u.inline(leaf, args, all, nil)) }))
}

// step counts one step, and more for a long text, which takes time to look up.
func (u *unit) step(text string) {
	steps := 1 + len(text)/bytesPerStep
	u.used += steps
	u.steps -= steps
	if u.used > stepsPerLeaf {
		u.refuse("it is too long to compile with its helpers; split it into several leaves")
	}
	if u.steps < 0 {
		u.refuse("the mod has more code than the compiler takes; use fewer or shorter leaves")
	}
}

// refuse abandons the leaf at the statement in hand.
func (u *unit) refuse(format string, args ...any) {
	file := u.fn.at.file
	if u.active != nil {
		file = u.active.file()
	}
	panic(&Refusal{file, u.line, fmt.Sprintf(format, args...)})
}
