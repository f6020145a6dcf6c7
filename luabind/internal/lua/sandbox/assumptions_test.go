package sandbox

import (
	"math"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// These tests state what the sandbox relies on in gopher-lua. If one fails after an upgrade,
// read the code that its name points to. The fields in peek.go are checked when the package starts.

func stockState(t *testing.T, source string) *lua.LState {
	t.Helper()
	L := lua.NewState()
	if err := L.DoString(source); err != nil {
		t.Fatal(err)
	}
	return L
}

func TestGopherLuaAsksTheMeterBeforeEveryInstruction(t *testing.T) {
	h := newHarness(t, Limits{})
	fn := h.compile(`local a = 1 local b = a + a return b`)
	if _, err := h.update(fn); err != nil || h.vm.Spent() != len(fn.Proto.Code)-1 {
		t.Errorf("%d instructions were counted, %v", h.vm.Spent(), err)
	}
}

func TestGopherLuaFillsTheGapToALargeIndexAndNeverLooksInTheHash(t *testing.T) {
	filled, hashed := NewTable(0, 0), NewTable(0, 0)
	filled.RawSet(lua.LNumber(1000), lua.LTrue)
	hashed.RawSetH(lua.LNumber(1000), lua.LTrue)
	if ArrayLen(filled) != 1000 || hashed.RawGet(lua.LNumber(1000)) != lua.LNil {
		t.Error("sparse.go may no longer be needed")
	}
}

func TestGopherLuaIteratesInOrderOfInsertionAndRemembersDeletedKeys(t *testing.T) {
	L := stockState(t, `local t, s = {z = 1, 7, a = 1, m = 1}, "" t.z = nil t[true] = 1 t.z = 1 for k in pairs(t) do s = s .. tostring(k) end return s, t`)
	table := L.Get(2).(*lua.LTable)
	table.RawSetString("a", lua.LNil)
	if L.Get(1).String() != "1zamtrue" || keysEver(table) != 4 || liveKeys(table) != 3 {
		t.Errorf("the order is %v, with %d of %d keys live", L.Get(1), liveKeys(table), keysEver(table))
	}
}

func TestGopherLuaClosesEveryUpvalueOfAThreadOnAnError(t *testing.T) {
	if L := stockState(t, `local n = 0 local function add() n = n + 1 end pcall(error) add() return n`); L.Get(1) != lua.LNumber(0) {
		t.Error("protected calls may no longer need threads of their own")
	}
}

func TestGopherLuaComputesWhatArithSays(t *testing.T) {
	h := newHarness(t, Limits{})
	numbers := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -3, 7.5, 1e308, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, op := range strings.Fields("+ - * / % ^") {
		fn := h.compile("local a, b = ... return a " + op + " b")
		for _, a := range numbers {
			for _, b := range numbers {
				if got, _ := h.update(fn, lua.LNumber(a), lua.LNumber(b)); got != NumberText(syntax.Arith(op, a, b)) {
					t.Errorf("%v %s %v is %s, but Arith says %v", a, op, b, got, syntax.Arith(op, a, b))
				}
			}
		}
	}
}

func TestGopherLuaWritesOnlyWhereAGuardOrAConstructorLetsIt(t *testing.T) {
	var check func(p *lua.FunctionProto)
	check = func(p *lua.FunctionProto) {
		fresh := map[uint32]bool{} // the registers that have held a new table
		for _, instruction := range p.Code {
			switch a := instruction >> 18 & 0xff; syntax.Operation(instruction) {
			case lua.OP_SETGLOBAL, lua.OP_CONCAT, lua.OP_MOD:
				t.Fatalf("unguarded instruction in\n%v", p)
			case lua.OP_NEWTABLE:
				fresh[a] = true
			case lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_SETLIST:
				if !fresh[a] {
					t.Fatalf("unguarded store in\n%v", p)
				}
			}
		}
		for _, inner := range p.FunctionPrototypes {
			check(inner)
		}
	}
	for seed := range uint64(20) {
		check(newHarness(t, Limits{}).compile(generate(seed)).Proto)
	}
}

// meters is an Object with arithmetic, which is equal to another of the same length.
type meters float64

func (m meters) String() string                             { return NumberText(float64(m)) + "m" }
func (meters) Type() lua.LValueType                         { return lua.LTUserData }
func (meters) TypeName() string                             { return "length" }
func (meters) Index(_ *lua.LState, k lua.LValue) lua.LValue { return k }
func (meters) Call(L *lua.LState) int                       { return L.GetTop() }

func (m meters) Arith(_ *lua.LState, op string, _, _ lua.LValue) lua.LValue {
	if op == "^" {
		return nil
	}
	return lua.LString(op)
}

func (m meters) Entries(*lua.LState) *lua.LTable {
	entries := NewTable(0, 0)
	entries.RawSetString("size", lua.LNumber(m))
	return entries
}

func TestGopherLuaTreatsAnyGoValueOfTypeUserdataAsOne(t *testing.T) {
	h := newHarness(t, Limits{})
	h.expect(`local a, b = ... return a == b, ({[a] = 1})[b], a.x, a + 1, 1 % a, "2" * a, -a, a(5)`, "true 1 x + % * neg 3m 5", meters(3), meters(3))
	h.expect(`for k, v in pairs(...) do return k, v end`, "size 3", meters(3))
	h.expectError(`return 2 ^ ...`, "arithmetic that is not defined: number ^ length", meters(3))
	h.expectError(`(...).x = 1`, "cannot set the field 'x': a length is read-only", meters(3))
}

func TestGopherLuasThreadsCanBeCutBackFromAnyDepth(t *testing.T) {
	h := newHarness(t, Limits{CallDepth: 100})
	const recurse = `local function f(n, last) if n == 0 then last() end return (f(n - 1, last)) end `
	h.expect(recurse+`for n = 0, 40 do assert(not pcall(f, n, error)) assert(select(2, pcall(type, n)) == "number") end`, "")
	for depth := range 20 {
		h.expectError(recurse+`f(..., error)`, "nil value", lua.LNumber(depth))
		if got := drive(h, recurse+"return pcall(f, "+NumberText(float64(depth))+", error), wait(1)"); got != "1|false r" {
			t.Errorf("at depth %d: %s", depth, got)
		}
	}
	wide := `local function f(...) local function g() return g end return (f(...)) end f(unpack({}, 1, 7000))`
	h.expectError(wide, "CallDepth")
	h.expectError(`local function f(...) return f(1, 2, 3, 4, 5, 6, 7, 8, 9, select(1, ...)) end f()`, "the limit")
	h.expect(`return 1`, "1")
}
