package compile

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// link makes a statement's closure, given what follows it.
type link func(next eval) eval

// block is a sequence of statements.
type block struct {
	links []link
	// ended is set once a return or a break has made the rest unreachable.
	ended bool
}

// then chains the block's statements, and next after them.
func (b *block) then(next eval) eval {
	for _, l := range slices.Backward(b.links) {
		next = l(next)
	}
	return next
}

// unit is the state of compiling one variant.
type unit struct {
	*Compiler
	*variant
	*function

	block   *block
	pending pendingStack
	loop    *enclosure // the innermost
	locals  *liveLocal // the latest in scope

	free, size int // registers
	// highest is the most registers that the inlined call has had. They stay reserved, since its
	// results may be closures that read them, and pending operands are settled before it runs.
	highest int
	// height counts the closures that are on Go's stack where the next statement runs.
	// operands counts those of the expressions around the one that is being compiled.
	height, operands int
	starter          *starter
	cuts             *cuts
	sites            []*vm.Site

	// lastCall is the latest call, which was the statement before lastCallEnd in lastCallBlock.
	lastCall      *call
	lastCallBlock *block
	lastCallEnd   int
}

// function is the source that is being compiled, and the places of its variables.
type function struct {
	source    *scope.Function
	plan      *plan
	chunk     *vm.Chunk
	variables map[*scope.Variable]operand
	lines     map[int]*vm.Site
	varargs   int       // their register
	flow      *flow     // made when it is needed
	inlining  *inlining // nil for the variant's own function
}

func (c *Compiler) newFunction(proto *vm.Proto, upvalues []Value) *function {
	f := &function{
		source: proto.Syntax, plan: c.planOf(proto.Syntax), chunk: proto.Chunk,
		variables: map[*scope.Variable]operand{}, lines: map[int]*vm.Site{},
	}
	for i, v := range f.source.Upvalues {
		f.variables[v] = operand{form: inUpvalue, register: i}
		if upvalues != nil && isKnown(upvalues[i]) {
			f.variables[v] = known(c.intern(upvalues[i]))
		}
	}
	return f
}

func compileVariant(c *Compiler, v *variant) {
	u := &unit{Compiler: c, variant: v, function: c.newFunction(v.proto, v.upvalues), block: &block{}, starter: &starter{}, cuts: &cuts{}}
	u.prologue()
	u.statements(u.source.Expr.Stmts)
	v.code.Body, v.code.Size = u.starter.whole(u.block.then(giveNone), u.cuts), max(u.size, vm.MinSize)
	for _, site := range u.sites {
		site.Size = u.size
	}
}

func giveNone(*vm.Thread, value.Frame) Value { return value.None() }

// prologue gives the function, its parameters and its varargs their registers.
func (u *unit) prologue() {
	own := register(u.reserve(1))
	if u.variant.function != nil {
		own = known(u.variant.function.Value())
	}
	u.keepLive(vm.LocalID{Role: vm.RoleFunction}, "", own, alwaysLive)
	first := u.reserve(len(u.source.Params))
	if u.source.Vararg() {
		u.varargs = u.reserve(1)
		u.keepLive(vm.LocalID{Role: vm.RoleVarargs}, "", register(u.varargs), u.plan.lastUse[u.plan.varargs])
	}
	for i, param := range u.source.Params {
		if u.params != nil && isKnown(u.params[i]) {
			u.declare(param, first+i, known(u.params[i]))
		} else {
			u.declare(param, first+i, register(first+i))
		}
	}
	if arg := u.source.Arg; arg != nil {
		u.declare(arg, u.reserve(1), u.argTable())
	}
}

// reserve returns the first of so many new registers.
func (u *unit) reserve(count int) int {
	u.free += count
	u.size, u.highest = max(u.size, u.free), max(u.highest, u.free)
	return u.free - count
}

func (u *unit) emit(l link) {
	u.cutIfLong()
	u.block.links = append(u.block.links, l)
	u.deepen(1)
}

// end emits the last statement of a block.
func (u *unit) end(last func() eval) {
	u.emit(func(eval) eval { return last() })
	u.block.ended = true
}

func (u *unit) emitStore(into int, o operand) {
	if o.form != inRegister || o.register != into {
		u.emit(func(next eval) eval { return o.store(into, next) })
	}
}

// nested compiles into a block of its own.
func (u *unit) nested(compile func()) *block {
	outer, inner, height := u.block, &block{}, u.height
	u.block = inner
	compile()
	u.block, u.height = outer, max(u.height, height) // it may be skipped, and its cuts with it
	return inner
}

func (u *unit) site(line int) *vm.Site {
	if u.lines[line] == nil {
		u.lines[line] = &vm.Site{Chunk: u.chunk, Line: line}
		u.sites = append(u.sites, u.lines[line])
		if u.inlining != nil {
			u.lines[line].Caller = u.inlining.site
		}
	}
	return u.lines[line]
}

func (u *unit) text(s string) operand { return known(u.intern(value.String(s))) }

// spend charges steps at a site.
func spend(t *vm.Thread, steps int, site *vm.Site) {
	t.Fuel -= steps
	if t.Fuel < 0 {
		refuel(t, site)
	}
}

//go:noinline
func refuel(t *vm.Thread, site *vm.Site) {
	t.Enter(site)
	t.Refuel()
	t.Leave()
}

// charge raises at a site if there is no room for so many bytes. Quick paths call it when TryAllocate fails.
func charge(t *vm.Thread, bytes int, site *vm.Site) {
	t.Enter(site)
	t.Allocate(bytes)
	t.Leave()
}

//go:noinline
func (u *unit) emitCharge(steps int, site *vm.Site) {
	u.emit(func(next eval) eval {
		return func(t *vm.Thread, r value.Frame) Value {
			spend(t, steps, site)
			return next(t, r)
		}
	})
}
