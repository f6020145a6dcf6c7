package host

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// maxSeconds is the longest time.Duration, in whole seconds.
const maxSeconds = math.MaxInt64 / 1_000_000_000

var errNoStatus = errors.New("the game gave a status that does not exist")

// place is where a value of some shape lies from a base: in a struct, a slice or the frame of a call.
type place struct {
	form          form
	layout        layout
	takesNil      bool
	class         *value.Class // of a pointer or a handle
	first, second abi.Slot
	slots         []abi.Slot // for a vec, in the order X, Y, Z
	shape         *shape
	least, most   int64 // of a whole number that Lua can hold
}

// layout tells the commonest places apart, which have quicker code.
type layout uint8

const (
	aPointer layout = iota + 1
	aFloat64
	aFloat32
	aBool
	aWholeNumber
	oneInteger // a handle
	twoHalves  // a handle of two 32-bit integers
	twoFloat32s
	threeFloat32s
	twoFloat64s
	threeFloat64s
	nothing // of a function without results
)

// placeAt is given the slots of the shape's type in Go's order.
func (s *shape) placeAt(slots []abi.Slot) place {
	if s.form == formVec {
		var axes []abi.Slot
		for _, axis := range s.axes {
			axes = append(axes, slots[axis])
		}
		slots = axes
	}
	p := place{
		form: s.form, layout: layoutOf(s.form, slots), takesNil: s.form == formHandle && s.class.zeroIsNil,
		class: s.objects, first: slots[0], second: slots[min(1, len(slots)-1)], slots: slots, shape: s,
	}
	if unused := 64 - p.first.Bits(); s.form == formInt {
		p.least, p.most = max(int64(math.MinInt64)>>unused, -value.MaxWhole), min(int64(math.MaxInt64)>>unused, value.MaxWhole)
	} else if s.form == formUint {
		p.most = int64(min(uint64(math.MaxUint64)>>unused, value.MaxWhole))
	}
	return p
}

func layoutOf(f form, slots []abi.Slot) layout {
	has := func(count int, bits uint) bool {
		return len(slots) == count && !slices.ContainsFunc(slots, func(s abi.Slot) bool { return s.Bits() != bits })
	}
	switch {
	case f == formPointer:
		return aPointer
	case f == formFloat && has(1, 64):
		return aFloat64
	case f == formFloat:
		return aFloat32
	case f == formBool:
		return aBool
	case f == formInt || f == formUint:
		return aWholeNumber
	case f == formHandle && len(slots) == 1:
		return oneInteger
	case f == formVec && has(3, 32):
		return threeFloat32s
	case f == formHandle && has(2, 32):
		return twoHalves
	case f == formVec && has(2, 32):
		return twoFloat32s
	case f == formVec && has(2, 64):
		return twoFloat64s
	case f == formVec && has(3, 64):
		return threeFloat64s
	}
	return 0
}

// put stores v in a place of a plain shape. If v does not fit, it changes nothing.
func (p *place) put(base abi.Pointer, v value.Value) bool {
	var bits uint64
	var ok bool
	switch p.form {
	case formPointer:
		pointer := p.class.Unwrap(v)
		if pointer == nil && (!p.takesNil || !v.IsNil()) {
			return false
		}
		p.first.StorePointer(base, pointer)
		return true
	case formHandle:
		bits, ok = p.class.UnwrapHandle(v)
		if !ok {
			bits, ok = 0, p.takesNil && v.IsNil()
		}
		if ok {
			storeHandle(base, p.slots, bits)
		}
		return ok
	case formVec:
		return p.putVec(base, v)
	case formString:
		text, ok := v.Text()
		if ok {
			abi.StoreString(base, p.slots, text)
		}
		return ok
	case formFloat:
		bits, ok = floatBits(p.first, v.Float())
		ok = ok && v.IsNumber()
	case formInt, formUint:
		bits, ok = p.wholeBits(v)
	case formBool:
		ok = v.Kind() == value.KindBool
		if v.Truthy() {
			bits = 1
		}
	case formDuration:
		bits = uint64(time.Duration(math.Round(v.Float() * float64(time.Second))))
		ok = v.IsNumber() && math.Abs(v.Float()) <= maxSeconds
	case formStatus:
		status, isStatus := v.Status()
		bits, ok = uint64(status), isStatus
	}
	if ok {
		p.first.Store(base, bits)
	}
	return ok
}

func (p *place) wholeBits(v value.Value) (bits uint64, ok bool) {
	n := int64(v.Float())
	return uint64(n), v.IsNumber() && float64(n) == v.Float() && n >= p.least && n <= p.most
}

// whole reads the low bits that the place of a whole number holds. It is not ok if Lua cannot hold that.
func (p *place) whole(bits uint64) (n int64, ok bool) {
	unused := (64 - p.first.Bits()) & 63
	n = int64(bits<<unused) >> unused
	if p.least == 0 {
		n = int64(bits << unused >> unused)
	}
	return n, n >= p.least && n <= p.most
}

// floatBits refuses NaN, and a finite number that is too large for the slot.
func floatBits(s abi.Slot, f float64) (bits uint64, ok bool) {
	if s.Bits() == 64 {
		return math.Float64bits(f), !math.IsNaN(f)
	}
	size := math.Abs(f)
	return uint64(math.Float32bits(float32(f))), size <= math.MaxFloat32 || size > math.MaxFloat64
}

func floatOf(s abi.Slot, bits uint64) float64 {
	if s.Bits() == 64 {
		return math.Float64frombits(bits)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

func (p *place) putVec(base abi.Pointer, v value.Value) bool {
	u, isVec := v.Vec()
	x, xFits := floatBits(p.first, u.X)
	y, yFits := floatBits(p.second, u.Y)
	if !isVec || !xFits || !yFits {
		return false
	}
	if len(p.slots) == 3 {
		z, zFits := floatBits(p.slots[2], u.Z)
		if !zFits {
			return false
		}
		p.slots[2].Store(base, z)
	} else if u.Z != 0 {
		return false
	}
	p.first.Store(base, x)
	p.second.Store(base, y)
	return true
}

func (p *place) vec(base abi.Pointer) (u value.Vec) {
	x, y := p.first, p.second
	switch p.layout {
	case twoFloat32s:
		return value.Vec{X: float64(abi.Read[float32](base, x)), Y: float64(abi.Read[float32](base, y))}
	case twoFloat64s:
		return value.Vec{X: abi.Read[float64](base, x), Y: abi.Read[float64](base, y)}
	case threeFloat64s:
		return value.Vec{X: abi.Read[float64](base, x), Y: abi.Read[float64](base, y), Z: abi.Read[float64](base, p.slots[2])}
	}
	u.X, u.Y = floatOf(x, x.Load(base)), floatOf(y, y.Load(base))
	if len(p.slots) == 3 {
		u.Z = floatOf(p.slots[2], p.slots[2].Load(base))
	}
	return u
}

// get reads a place of a plain shape. A vector is borrowed from t, unless that is nil. If Lua cannot
// hold the value, refusal says why.
func (p *place) get(t *vm.Thread, base abi.Pointer) (v value.Value, ok bool) {
	switch p.form {
	case formPointer:
		return p.class.Wrap(p.first.LoadPointer(base)), true
	case formHandle:
		if bits := loadHandle(base, p.slots); bits != 0 || !p.takesNil {
			return p.class.WrapHandle(bits), true
		}
		return value.Value{}, true
	case formVec:
		if t == nil {
			return value.Vector(p.vec(base)), true
		}
		return t.Vec(p.vec(base)), true
	case formString:
		return value.String(abi.LoadString(base, p.slots)), true
	}
	switch bits := p.first.Load(base); p.form {
	case formFloat:
		return value.Number(floatOf(p.first, bits)), true
	case formInt, formUint:
		n, ok := p.whole(bits)
		return value.Number(float64(n)), ok
	case formBool:
		return value.Bool(bits != 0), true
	case formDuration:
		return value.Number(time.Duration(bits).Seconds()), true
	default:
		status := engine.Status(bits)
		return value.Status(status), status >= engine.Success && status <= engine.Blocked
	}
}

func (p *place) refusal(base abi.Pointer) error {
	const tooLarge = "the game gave %d, which is too large for a Lua number to hold exactly"
	switch p.form {
	case formInt:
		return fmt.Errorf(tooLarge, int64(p.first.Load(base)))
	case formUint:
		return fmt.Errorf(tooLarge, p.first.Load(base))
	}
	return errNoStatus
}

// store puts v in the variable dst, which has the flat shape s. If v does not fit, it changes nothing.
func (s *shape) store(dst reflect.Value, v value.Value, takesNil bool) bool {
	switch {
	case takesNil && v.IsNil() && (s.form == formPointer || s.form == formInterface):
		dst.SetZero()
		return true
	case s.plain():
		return s.alone.put(dst.Addr().UnsafePointer(), v)
	}
	class := v.Class()
	if class == nil || isDynamic(class) || !class.Type.AssignableTo(s.typ) {
		return false
	}
	dst.Set(reflect.ValueOf(v.GoValue()))
	return true
}

// load reads src, which has the plain shape s.
func (s *shape) load(src reflect.Value) (value.Value, error) {
	if s.form == formPointer {
		return s.objects.Wrap(src.UnsafePointer()), nil
	}
	if !src.CanAddr() {
		variable := reflect.New(s.typ).Elem()
		variable.Set(src)
		src = variable
	}
	base := src.Addr().UnsafePointer()
	if v, ok := s.alone.get(nil, base); ok {
		return v, nil
	}
	return value.Value{}, s.alone.refusal(base)
}
