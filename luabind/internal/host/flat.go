package host

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const (
	// maxWhole is the last whole number that a Lua number tells apart from the next one.
	maxWhole = 1<<53 - 1
	// maxSeconds is the longest time.Duration, in whole seconds.
	maxSeconds = math.MaxInt64 / 1_000_000_000
)

var errNoStatus = errors.New("the game gave a status that does not exist")

func asFloat64(v value.Value) (float64, bool) {
	f, ok := v.Number()
	return f, ok && !math.IsNaN(f)
}

func asFloat32(v value.Value) (float32, bool) {
	f, ok := v.Number()
	return float32(f), ok && fitsFloat32(f)
}

func fitsFloat32(f float64) bool { return math.Abs(f) <= math.MaxFloat32 || math.IsInf(f, 0) }

func asWhole(v value.Value) (int64, bool) {
	f, ok := v.Number()
	return int64(f), ok && math.Abs(f) <= maxWhole && float64(int64(f)) == f
}

func asInt(v value.Value) (int, bool) {
	n, ok := asWhole(v)
	return int(n), ok && int64(int(n)) == n
}

func asDuration(v value.Value) (time.Duration, bool) {
	f, ok := v.Number()
	return time.Duration(math.Round(f * float64(time.Second))), ok && math.Abs(f) <= maxSeconds
}

func asVec(v value.Value) (value.Vec, bool) {
	u, ok := v.Vec()
	return u, ok && !math.IsNaN(u.X) && !math.IsNaN(u.Y) && !math.IsNaN(u.Z)
}

func asPointer[P any](v value.Value) (P, bool) {
	o, _ := v.Boxed().(object)
	p, ok := o.pointer.(P)
	return p, ok
}

// store puts v in dst, which has the flat shape s. If v does not fit, it changes nothing.
func (s *shape) store(dst reflect.Value, v value.Value) bool {
	switch s.form {
	case formFloat:
		f, ok := v.Number()
		return put(dst.SetFloat, f, ok && fitsFloat(dst, f))
	case formInt:
		n, ok := asWhole(v)
		return put(dst.SetInt, n, ok && !dst.OverflowInt(n))
	case formUint:
		n, ok := asWhole(v)
		return put(dst.SetUint, uint64(n), ok && n >= 0 && !dst.OverflowUint(uint64(n)))
	case formBool:
		b, ok := v.Bool()
		return put(dst.SetBool, b, ok)
	case formString:
		text, ok := v.Text()
		return put(dst.SetString, text, ok)
	case formDuration:
		d, ok := asDuration(v)
		return put(dst.SetInt, int64(d), ok)
	case formStatus:
		status, ok := v.Status()
		return put(dst.SetUint, uint64(status), ok)
	case formVec:
		return s.storeVec(dst, v)
	}
	o, ok := v.Boxed().(object)
	return put(dst.Set, reflect.ValueOf(o.pointer), ok && reflect.TypeOf(o.pointer).AssignableTo(s.typ))
}

func put[T any](set func(T), v T, ok bool) bool {
	if ok {
		set(v)
	}
	return ok
}

func fitsFloat(dst reflect.Value, f float64) bool {
	return fitsFloat32(f) || dst.Kind() == reflect.Float64 && !math.IsNaN(f)
}

func (s *shape) storeVec(dst reflect.Value, v value.Value) bool {
	u, ok := v.Vec()
	if !ok || len(s.axes) == 2 && u.Z != 0 {
		return false
	}
	parts := [3]float64{u.X, u.Y, u.Z}
	for i, axis := range s.axes {
		if !fitsFloat(dst.Field(axis), parts[i]) {
			return false
		}
	}
	for i, axis := range s.axes {
		dst.Field(axis).SetFloat(parts[i])
	}
	return true
}

// wants says what a mod must supply for s, to follow "must be".
func (s *shape) wants() string {
	switch s.form {
	case formFloat:
		if s.typ.Kind() == reflect.Float32 {
			return "a number from -3.4e38 to 3.4e38"
		}
		return "a number"
	case formInt, formUint:
		return wantsWhole(s.typ.Bits(), s.form == formInt)
	case formBool:
		return "true or false"
	case formString:
		return "a string"
	case formDuration:
		return "a number of seconds, at most 9e9"
	case formStatus:
		return "a status such as bt.SUCCESS"
	case formVec:
		if len(s.axes) == 2 {
			return "a vec of ordinary numbers whose z is 0"
		}
		return "a vec of ordinary numbers"
	case formPointer:
		if s.class.typ != nil {
			return "the game's " + s.class.name
		}
	case formList:
		if s.typ.Kind() == reflect.Array {
			return fmt.Sprintf("a list of %d items", s.typ.Len())
		}
		return "a list"
	case formMap, formRecord:
		return "a table"
	}
	return "an object of the game that suits it"
}

func wantsWhole(bits int, signed bool) string {
	least, most := 0.0, math.Ldexp(1, bits)-1
	if signed {
		least, most = -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)-1
	}
	return fmt.Sprintf("a whole number from %.0f to %.0f", max(least, -maxWhole), min(most, maxWhole))
}

// load reads src, which has a flat shape s other than an interface. A nil cache keeps nothing.
func (s *shape) load(src reflect.Value, recent *cache) (value.Value, error) {
	switch s.form {
	case formFloat:
		return value.Number(src.Float()), nil
	case formInt:
		return wholeValue(src.Int())
	case formUint:
		return wholeValue(src.Uint())
	case formBool:
		return value.Bool(src.Bool()), nil
	case formString:
		return recent.text(src.String()), nil
	case formDuration:
		return value.Number(time.Duration(src.Int()).Seconds()), nil
	case formStatus:
		return statusValue(engine.Status(src.Uint()))
	case formVec:
		u := value.Vec{X: src.Field(s.axes[0]).Float(), Y: src.Field(s.axes[1]).Float()}
		if len(s.axes) == 3 {
			u.Z = src.Field(s.axes[2]).Float()
		}
		return value.Vector(u), nil
	}
	if s.renamed { // or one pointer would make two values
		src = src.Convert(reflect.PointerTo(s.typ.Elem()))
	}
	return recent.object(src.Interface(), s.class), nil
}

func wholeValue[N int64 | uint64](n N) (value.Value, error) {
	if math.Abs(float64(n)) > maxWhole {
		return value.Value{}, fmt.Errorf("the game gave %d, which is too large for a Lua number to hold exactly", n)
	}
	return value.Number(float64(n)), nil
}

func statusValue(s engine.Status) (value.Value, error) {
	if s < engine.Success || s > engine.Blocked {
		return value.Value{}, errNoStatus
	}
	return value.Status(s), nil
}
