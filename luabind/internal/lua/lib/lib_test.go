package lib

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Package interp compares the libraries with lua5.1 and luajit.

func newThread() *vm.Thread {
	return vm.NewThread(vm.Limits{CallInstructions: 1 << 30, WallClock: -1}, NewEnv(), nil)
}

func TestFixedPointDigitsAreStrconvs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200_000 {
		size, precision := math.Pow(10, random.Float64()*22-13), random.IntN(len(powersOfTen))
		if i%2 == 0 { // often an exact half
			size = math.Ldexp(float64(random.IntN(2000)), -random.IntN(14))
		}
		if got, want := string(appendFixed(nil, size, precision)), strconv.FormatFloat(size, 'f', precision, 64); got != want {
			t.Fatalf("%v to %d places is %s, want %s", size, precision, got, want)
		}
	}
}

func TestFmodIsGos(t *testing.T) {
	random, thread, fmod := rand.New(rand.NewPCG(2, 2)), newThread(), vm.Builtin("math.fmod").Value()
	special := []float64{0, math.Copysign(0, -1), 1, -3, 7.5, 5e-324, math.MaxFloat64, math.Inf(-1), math.NaN()}
	pick := func() float64 {
		if random.IntN(3) == 0 {
			return special[random.IntN(len(special))]
		}
		return math.Float64frombits(random.Uint64())
	}
	for range 10_000 {
		a, b := pick(), pick()
		if got, want := thread.CallOne(fmod, value.Number(a), value.Number(b)), math.Mod(a, b); got != value.Number(want) && !math.IsNaN(want) {
			t.Fatalf("fmod(%v, %v) is %v, want %v", a, b, got, want)
		}
	}
}

func text(s string) value.Value { return value.String(s) }

func numbers(count int) value.Value {
	list := value.NewTable(count, 0)
	for i := range count {
		list.Append(value.Int(i * 7919 % 101))
	}
	return list.Value()
}

// usualCalls lists calls of everyday code, with the allocations that each may make.
var usualCalls = []struct {
	name        string
	args        []value.Value
	allocations float64
}{
	{"string.format", []value.Value{text("%s has %3d of %.2f"), text("guard"), value.Int(12), value.Number(1.0 / 3)}, 1},
	{"string.find", []value.Value{text("attack:12:north"), text("(%d+):")}, 0},
	{"string.match", []value.Value{text("  key = value  "), text("^%s*(%w+)%s*=%s*(.-)%s*$")}, 0},
	{"string.gsub", []value.Value{text("go to the gate"), text("%s+"), text("_")}, 1},
	{"string.gmatch", []value.Value{text("a b"), text("%a")}, 2},
	{"string.sub", []value.Value{text("patrol"), value.Int(2), value.Int(4)}, 0},
	{"string.char", []value.Value{value.Int(65)}, 0},
	{"string.upper", []value.Value{text("patrol")}, 1},
	{"string.rep", []value.Value{text("ab"), value.Int(5)}, 1},
	{"tostring", []value.Value{value.Int(1234)}, 1},
	{"tonumber", []value.Value{text("1234")}, 0},
	{"table.concat", []value.Value{numbers(12), text(",")}, 1},
	{"table.sort", []value.Value{numbers(24)}, 0},
	{"unpack", []value.Value{numbers(6)}, 0},
}

func TestUsualCallsAllocateOnlyTheirResults(t *testing.T) {
	for _, c := range usualCalls {
		thread, fn := newThread(), vm.Builtin(c.name).Value()
		if got := testing.AllocsPerRun(10, func() { thread.Call(fn, c.args...) }); got > c.allocations {
			t.Errorf("%s allocates %v times, want %v", c.name, got, c.allocations)
		}
	}
}

func TestARememberedPatternCostsWhatANewOneDoes(t *testing.T) {
	thread, match := newThread(), vm.Builtin("string.match").Value()
	for _, pattern := range []string{"(%a+) (%a+)", strings.Repeat("a?", cachedBytes)} {
		var spent [2]int64
		for i := range spent {
			thread.BeginUpdate()
			thread.Call(match, text("north gate"), text(pattern))
			spent[i] = thread.Spent()
		}
		if spent[0] != spent[1] || spent[0] == 0 {
			t.Errorf("%.20s cost %v", pattern, spent)
		}
	}
}

func TestAForgedIteratorFindsNothing(t *testing.T) {
	cell := func(v value.Value) value.Value { return (&value.Cell{Held: v}).Value() }
	for _, upvalues := range [][]value.Value{
		nil, {text("a"), text("a"), value.Int(0)}, {text("a"), text("a"), cell(value.Int(-1))},
		{text("a"), text("a"), cell(value.Number(math.NaN()))}, {value.Int(1), text("a"), cell(value.Int(0))},
	} {
		forged := value.Function{Code: matchIterator, Upvalues: upvalues}
		if results, err := newThread().Protect(forged.Value()); len(results) > 0 || err != nil {
			t.Errorf("%v: got %v, %v", upvalues, results, err)
		}
	}
}

// BenchmarkCall reports the steps of each call beside its time. A step should be about a nanosecond.
func BenchmarkCall(b *testing.B) {
	for _, c := range usualCalls {
		b.Run(c.name, func(b *testing.B) {
			thread, fn := newThread(), vm.Builtin(c.name).Value()
			for range b.N {
				thread.BeginUpdate()
				thread.Call(fn, c.args...)
			}
			b.ReportMetric(float64(thread.Spent()), "steps/op")
		})
	}
}
