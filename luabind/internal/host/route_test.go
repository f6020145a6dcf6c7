package host

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

type Flat struct{ X, Y float64 }

// Flipped is a vector whose fields have another order and two sizes.
type Flipped struct {
	Z float32
	Y float64
	X float32
}

// signatures crosses lists of parameters with lists of results.
func signatures() (all []reflect.Type) {
	f64, f32, whole, text, vec, npc := 0.0, float32(0), 0, "", value.Vec{}, &NPC{}
	typesOf := func(samples []any) (types []reflect.Type) {
		for _, sample := range samples {
			if sample == nil {
				types = append(types, reflect.TypeFor[error]())
			} else {
				types = append(types, reflect.TypeOf(sample))
			}
		}
		return types
	}
	for _, params := range [][]any{
		{}, {f64}, {f32}, {whole}, {true}, {text}, {vec}, {npc}, {time.Second}, {uint8(0)}, {Point{}}, {&Item{}},
		{f64, f64}, {f32, f32}, {whole, whole}, {text, f64}, {text, true}, {vec, f64}, {vec, vec}, {npc, whole},
		{f64, f64, f64}, {whole, whole, whole}, {int8(0), f32, int16(0), Point{}, true, uint32(0)}, {Flipped{}, Unit{}, vec},
		{Unit{}}, {Flat{}}, {Ticket(0), int32(0)}, {vec, vec, vec, vec, f64}, {text, text, text, text, whole},
	} {
		for _, results := range [][]any{
			{}, {nil}, {true}, {f64}, {f32}, {whole}, {text}, {vec}, {npc}, {engine.Success}, {time.Second}, {Point{}},
			{f64, f64}, {vec, true}, {f64, nil}, {Unit{}, true}, {int8(0), Flipped{}, npc, text}, {Ticket(0)}, {Flat{}},
			{[]*NPC{}}, {[]Unit{}, nil}, {[]Point{}, []string{}}, {[]Stats{}}, {[]int64{}},
		} {
			in, out := typesOf(params), typesOf(results)
			all = append(all, reflect.FuncOf(in, out, false), reflect.FuncOf(append(typesOf([]any{npc}), in...), out, false))
		}
	}
	return all
}

func TestEveryRouteGivesTheSameResults(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
	samples := []any{
		0.0, math.Copysign(0, -1), -2.5, 255.0, 3e9, 1e39, math.Inf(1), math.NaN(), float32(0.1), 7, math.MaxInt, uint8(3), true, false,
		"", "text", value.Vec{X: 1, Y: 2}, value.Vec{Z: math.NaN()}, Point{1, 2}, w.npc, (*NPC)(nil), &Item{},
		engine.Running, engine.Status(0), 1500 * time.Millisecond, errors.New("failed"),
		int8(-3), int16(-300), int32(-70000), uint32(1<<32 - 1), Flipped{1, 2, 3}, Flat{4, 5}, Unit{7, 1<<32 - 1}, Ticket(1<<64 - 1), strings.Repeat("long", 100),
		[]*NPC{nil, w.npc, nil}, []Unit{{1, 2}, {}}, []Point{{1, 2}}, []string{"a", strings.Repeat("long", 100)}, []Stats{{1, 2}}, []int64{1, 1 << 60}, []int64{4},
	}
	pick := func(t reflect.Type) reflect.Value {
		v := reflect.New(t).Elem()
		for _, i := range random.Perm(len(samples))[:len(samples)*3/4] {
			if sample := reflect.ValueOf(samples[i]); sample.Type().AssignableTo(t) {
				v.Set(sample)
			}
		}
		return v
	}
	directs, successes := 0, 0
	for _, signature := range signatures() {
		var log strings.Builder
		var returned []reflect.Value
		f := &function{label: "f", own: target{fn: reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			for _, arg := range args {
				if arg.Kind() == reflect.Pointer {
					fmt.Fprint(&log, arg.Pointer(), " ")
				} else {
					fmt.Fprint(&log, arg, " ")
				}
			}
			return append([]reflect.Value(nil), returned...)
		})}}
		if err := f.bind(w.binding); err != nil {
			t.Fatal(err)
		}
		w.caller = NewCaller(w.binding, w.thread)
		routes := []function{{}, {isFlat: f.isFlat}, {direct: f.direct}}
		if f.direct != nil {
			directs++
		}
		for range 8 {
			var args []value.Value
			for i := range signature.NumIn() {
				arg, _ := w.binding.Import(pick(signature.In(i)).Interface())
				if random.IntN(4) == 0 {
					arg, _ = w.binding.Import(samples[random.IntN(len(samples))])
				}
				args = append(args, arg)
			}
			returned = nil
			for i := range signature.NumOut() {
				returned = append(returned, pick(signature.Out(i)))
			}
			var outcomes []string
			for _, route := range routes {
				f.direct, f.isFlat = route.direct, route.isFlat
				log.Reset()
				w.thread.BeginUpdate()
				results, err := w.thread.Protect(f.newValue(), args...)
				for _, v := range results {
					fmt.Fprint(&log, v.TypeName(), " ", value.Describe(v), " ")
					if v.IsHost() {
						fmt.Fprint(&log, v.Pointer(), " ")
					}
				}
				fmt.Fprint(&log, w.thread.Spent(), w.thread.Allocated())
				if outcomes = append(outcomes, fmt.Sprint(log.String(), err)); err == nil {
					successes++
				}
			}
			if outcomes[0] != outcomes[1] || outcomes[0] != outcomes[2] {
				t.Fatalf("%s: luar, reflection and the direct call gave %q", signature, outcomes)
			}
		}
	}
	if abi.IsKnown() && directs < 1000 || successes < 5000 {
		t.Errorf("only %d signatures were direct, and %d calls succeeded", directs, successes)
	}
}
