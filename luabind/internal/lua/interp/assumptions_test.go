package interp

import (
	"math"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// These tests state what the interpreter relies on in gopher-lua. If one fails after an upgrade,
// read the code that its name points to. The fields in peek.go are checked when the package starts.

func protoOf(fn value.Value) *lua.FunctionProto { return fn.Function().Code.(*closure).function.Proto }

func TestGopherLuaAsksTheMeterBeforeEveryInstruction(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	fn := h.compile(`local a = 1 local b = a + a return b`)
	if _, err := h.update(fn); err != nil || h.thread.Spent() != int64(len(protoOf(fn).Code)-1)*instructionSteps {
		t.Errorf("%d steps were counted, %v", h.thread.Spent(), err)
	}
}

func TestGopherLuaComputesWhatApplySays(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	numbers := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -3, 7.5, 1e308, math.Inf(1), math.Inf(-1), math.NaN()}
	for op := vm.Add; op <= vm.Power; op++ {
		fn := h.compile("local a, b = ... return a " + op.String() + " b")
		for _, a := range numbers {
			for _, b := range numbers {
				if got, _ := h.update(fn, value.Number(a), value.Number(b)); got != value.NumberText(h.env.Apply(op, a, b)) {
					t.Errorf("%v %s %v is %s, but Apply says %v", a, op, b, got, h.env.Apply(op, a, b))
				}
			}
		}
	}
}

func TestGopherLuaMakesAndWritesNothingByItself(t *testing.T) {
	var check func(p *lua.FunctionProto)
	check = func(p *lua.FunctionProto) {
		for _, instruction := range p.Code {
			switch op, _, _, _ := syntax.Decode(instruction); op {
			case lua.OP_SETGLOBAL, lua.OP_SETUPVAL, lua.OP_CONCAT, lua.OP_MOD, lua.OP_POW,
				lua.OP_NEWTABLE, lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_SETLIST:
				t.Fatalf("unguarded instruction in\n%v", p)
			}
		}
		for _, inner := range p.FunctionPrototypes {
			check(inner)
		}
	}
	for seed := range uint64(20) {
		check(protoOf(newHarness(t, vm.Limits{}).compile(generate(seed))))
	}
}

// echo is an Object that gives back what it is asked.
type echo struct{}

func (echo) String() string                                { return "echo" }
func (echo) TypeName() string                              { return "echo" }
func (echo) Index(_ *vm.Thread, k value.Value) value.Value { return k }
func (echo) Call(t *vm.Thread, args vm.Args) value.Value   { return t.Return(args.From(0)...) }
func (echo) Entries(*vm.Thread) *value.Table               { return value.NewList([]value.Value{value.Int(3)}) }

func TestGopherLuaTreatsAnyGoValueOfTypeUserdataAsOne(t *testing.T) {
	h, e, v := newHarness(t, vm.Limits{}), value.FromObject(echo{}), value.Vec{X: 3}
	h.expect(`local a, b = ... return a == b, ({[a] = 1})[b], a.x, a(5)`, "true 1 x echo 5", e, e)
	h.expect(`local a, b = ... return a == b, ({[a] = 1})[b], (a + b).x, (2 * -a).x`, "true 1 6 -6", value.Vector(v), value.Vector(v))
	h.expect(`for k, v in pairs(...) do return k, v end`, "1 3", e)
	h.expectError(`return 2 ^ ...`, "arithmetic that is not defined: number ^ vec", value.Vector(v))
	h.expectError(`(...).x = 1`, "cannot set the field 'x'", e)
}

func TestGopherLuasThreadsCanBeCutBackFromAnyDepth(t *testing.T) {
	h := newHarness(t, vm.Limits{CallDepth: 100})
	const recurse = `local function f(n, last) if n == 0 then last() end return (f(n - 1, last)) end `
	h.expect(recurse+`for n = 0, 40 do assert(not pcall(f, n, error)) assert(select(2, pcall(type, n)) == "number") end`, "")
	for depth := range 20 {
		h.expectError(recurse+`f(..., error)`, "nil value", value.Int(depth))
		if got := drive(h, recurse+"return pcall(f, "+value.NumberText(float64(depth))+", error), wait(1)"); got != "1|false r" {
			t.Errorf("at depth %d: %s", depth, got)
		}
	}
	wide := `local function f(...) local function g() return g end return (f(...)) end f(unpack({}, 1, 7000))`
	h.expectError(wide, "CallDepth")
	h.expectError(`local function f(...) return f(1, 2, 3, 4, 5, 6, 7, 8, 9, select(1, ...)) end f()`, "the limit")
	h.expect(`return 1`, "1")
}
