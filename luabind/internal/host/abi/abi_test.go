package abi

import (
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
)

func planOf(t *testing.T, fn any) (*Plan, Func) {
	t.Helper()
	plan := NewPlan(reflect.TypeOf(fn))
	if !IsKnown() {
		t.Skip("the calling convention is not known here")
	}
	return plan, FuncOf(reflect.ValueOf(fn))
}

func TestScalarsOfEverySizeArriveAndComeBack(t *testing.T) {
	type mixed struct {
		A int8
		B float32
		C uint64
	}
	offset := 2
	plan, fn := planOf(t, func(m mixed, text string, f float64, n int16) (int16, mixed, float64) {
		return n + int16(len(text)+offset), mixed{-m.A, 2 * m.B, m.C + 1}, f / 2
	})
	var frame Frame
	base := frame.Base()
	for i, bits := range []uint64{5, uint64(math.Float32bits(1.5)), 1 << 63} {
		plan.Params[0][i].Store(base, bits)
	}
	StoreString(base, plan.Params[1], "four")
	plan.Params[2][0].Store(base, math.Float64bits(9))
	plan.Params[3][0].Store(base, 300)
	plan.Call(fn, &frame)
	var got []uint64
	for _, slots := range plan.Results {
		for _, s := range slots {
			got = append(got, s.Load(base))
		}
	}
	if want := []uint64{306, 251, uint64(math.Float32bits(3)), 1<<63 + 1, math.Float64bits(4.5)}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatTheConventionTreatsApartHasNoPlan(t *testing.T) {
	type five struct{ A, B, C, D, E float64 }
	for _, fn := range []any{
		func([2]int) {}, func(struct{}) {}, func(complex64) {}, func(struct{ _, A int }) {},
		func(five, five, five) {}, func() (_, _ five) { return }, func(_, _, _, _, _, _, _, _, _ string) {},
	} {
		if plan, _ := planOf(t, fn); plan != nil {
			t.Errorf("%T has a plan", fn)
		}
	}
}

func grow(depth int) int {
	var pad [64]int
	if depth > 0 {
		pad[depth%64] = grow(depth - 1)
	}
	return pad[0]
}

func TestAFreshResultSurvivesTheCollectorAndAGrowingStack(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	plan, fn := planOf(t, func(n int) string { return "result " + strconv.Itoa(n+grow(n%200)) })
	var kept [512]string
	for n := range 50_000 {
		var frame Frame
		plan.Params[0][0].Store(frame.Base(), uint64(n))
		plan.Call(fn, &frame)
		if n%5000 == 0 {
			runtime.GC()
		}
		if old := n - len(kept); old >= 0 && kept[n%len(kept)] != "result "+strconv.Itoa(old) {
			t.Fatalf("result %d became %q", old, kept[n%len(kept)])
		}
		kept[n%len(kept)] = LoadString(frame.Base(), plan.Results[0])
	}
}
