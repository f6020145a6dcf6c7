package lib

import (
	"math"
	"math/bits"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/fmath"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const radiansPerDegree = math.Pi / 180

var mathLibrary = library{
	{"huge", value.Number(math.Inf(1))},
	{"pi", value.Number(math.Pi)},
	function("math.frexp", mathFrexp),
	function("math.modf", mathModf),
	function("math.random", mathRandom),
	// Each agent has its seed from the game, so this does nothing.
	function("math.randomseed", func(*vm.Thread, vm.Args) value.Value { return value.None() }),
	unary("math.abs", math.Abs),
	unary("math.acos", fmath.Acos),
	unary("math.asin", fmath.Asin),
	unary("math.atan", fmath.Atan),
	binary("math.atan2", fmath.Atan2),
	unary("math.ceil", math.Ceil),
	unary("math.cos", fmath.Cos),
	unary("math.cosh", fmath.Cosh),
	unary("math.deg", func(x float64) float64 { return x / radiansPerDegree }),
	unary("math.exp", fmath.Exp),
	unary("math.floor", math.Floor),
	function("math.fmod", mathFmod),
	binary("math.ldexp", ldexp),
	unary("math.log", fmath.Log),
	unary("math.log10", fmath.Log10),
	folding("math.max", larger),
	folding("math.min", smaller),
	function("math.mod", mathFmod),
	binary("math.pow", fmath.Pow),
	unary("math.rad", func(x float64) float64 { return x * radiansPerDegree }),
	unary("math.sin", fmath.Sin),
	unary("math.sinh", fmath.Sinh),
	unary("math.sqrt", math.Sqrt),
	unary("math.tan", fmath.Tan),
	unary("math.tanh", fmath.Tanh),
}

// firstMathLibrary is math as the first release had it, with results that depend on the processor.
var firstMathLibrary = mathLibrary.with(
	unary("math.acos first", math.Acos),
	unary("math.asin first", math.Asin),
	unary("math.atan first", math.Atan),
	binary("math.atan2 first", math.Atan2),
	unary("math.cos first", math.Cos),
	unary("math.cosh first", math.Cosh),
	unary("math.exp first", math.Exp),
	unary("math.log first", math.Log),
	unary("math.log10 first", firstLog10),
	binary("math.pow first", math.Pow),
	unary("math.sin first", math.Sin),
	unary("math.sinh first", math.Sinh),
	unary("math.tan first", math.Tan),
	unary("math.tanh first", math.Tanh),
)

// with returns a copy of l in which others replace the members of their names.
func (l library) with(others ...member) library {
	l = slices.Clone(l)
	for _, other := range others {
		l[slices.IndexFunc(l, func(m member) bool { return m.name == other.name })] = other
	}
	return l
}

func unary(name string, f func(float64) float64) member {
	return builtin(&vm.Code{Name: name, Unary: f, Native: func(_ *vm.Thread, args vm.Args) value.Value {
		return value.Number(f(args.Number(1)))
	}})
}

func binary(name string, f func(a, b float64) float64) member {
	return builtin(&vm.Code{Name: name, Binary: f, Native: func(_ *vm.Thread, args vm.Args) value.Value {
		return value.Number(f(args.Number(1), args.Number(2)))
	}})
}

// folding makes a function of one or more numbers, which f combines from the left.
func folding(name string, f func(a, b float64) float64) member {
	return builtin(&vm.Code{Name: name, Binary: f, Native: func(_ *vm.Thread, args vm.Args) value.Value {
		return value.Number(fold(args, args.Number(1), f))
	}})
}

// fold combines first with each argument from the second on.
func fold(args vm.Args, first float64, f func(a, b float64) float64) float64 {
	for n := 2; n <= args.Len(); n++ {
		first = f(first, args.Number(n))
	}
	return first
}

func larger(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func smaller(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func ldexp(fraction, exponent float64) float64 {
	if math.IsNaN(exponent) {
		return exponent
	}
	return math.Ldexp(fraction, int(max(min(exponent, 1e4), -1e4)))
}

// firstLog10 is exact for powers of ten, which Go's is not.
func firstLog10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

// mathFmod is exact. It divides the mantissas as whole numbers, and charges for each division.
func mathFmod(t *vm.Thread, args vm.Args) value.Value {
	const mantissaBits, divisionBits, divisionSteps = 53, 63, 24
	a, b := args.Number(1), args.Number(2)
	if math.IsInf(a, 0) || b == 0 || !(math.Abs(a) >= math.Abs(b)) {
		return value.Number(math.Mod(a, b)) // a itself, or NaN
	}
	dividend, high := math.Frexp(math.Abs(a))
	divisor, low := math.Frexp(math.Abs(b))
	t.Spend((high - low) / divisionBits * divisionSteps)
	modulus := uint64(divisor * (1 << mantissaBits))
	rest := uint64(dividend*(1<<mantissaBits)) % modulus
	for left := high - low; left > 0; left -= divisionBits {
		shift := min(left, divisionBits)
		_, rest = bits.Div64(rest>>(64-shift), rest<<shift, modulus)
	}
	return value.Number(math.Copysign(math.Ldexp(float64(rest), low-mantissaBits), a))
}

func mathFrexp(t *vm.Thread, args vm.Args) value.Value {
	fraction, exponent := math.Frexp(args.Number(1))
	return t.Return(value.Number(fraction), value.Int(exponent))
}

func mathModf(t *vm.Thread, args vm.Args) value.Value {
	whole, fraction := math.Modf(args.Number(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return t.Return(value.Number(whole), value.Number(fraction))
}

// mathRandom checks its arguments, then draws once.
func mathRandom(t *vm.Thread, args vm.Args) value.Value {
	count, low, high := args.Len(), 1.0, 1.0
	switch count {
	case 0:
	case 1:
		high = math.Trunc(args.Number(1))
	case 2:
		low, high = math.Trunc(args.Number(1)), math.Trunc(args.Number(2))
	default:
		t.Raisef("wrong number of arguments to 'random'")
	}
	if !(low <= high) {
		args.Raisef(count, "interval is empty")
	}
	if t.Hooks == nil {
		t.Raisef("math.random is not available here")
	}
	draw := t.Hooks.Random(t)
	if count == 0 {
		return value.Number(draw)
	}
	return value.Number(math.Floor(draw*(high-low+1)) + low)
}
