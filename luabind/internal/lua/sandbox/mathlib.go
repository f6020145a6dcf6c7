package sandbox

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// Mod is the operator %.
func Mod(a, b float64) float64 { return syntax.Mod(a, b) }

// Pow is the operator ^. Like +, -, * and /, it gives 0 in place of negative zero:
// gopher-lua drops that sign. Unary minus and the math functions keep it.
func Pow(a, b float64) float64 {
	if size := math.Abs(a); b == 2 && size > 1e-150 && size < 1e150 {
		return a * a // the same bits as math.Pow gives in this range, much sooner
	}
	return syntax.Arith("^", a, b)
}

const radiansPerDegree = math.Pi / 180

// pureMath lists the functions from numbers to one number. min and max fold their arguments from the left.
var pureMath = [...]struct {
	name   string
	unary  func(float64) float64
	binary func(float64, float64) float64
}{
	{name: "abs", unary: math.Abs},
	{name: "acos", unary: math.Acos},
	{name: "asin", unary: math.Asin},
	{name: "atan", unary: math.Atan},
	{name: "atan2", binary: math.Atan2},
	{name: "ceil", unary: math.Ceil},
	{name: "cos", unary: math.Cos},
	{name: "cosh", unary: math.Cosh},
	{name: "deg", unary: func(x float64) float64 { return x / radiansPerDegree }},
	{name: "exp", unary: math.Exp},
	{name: "floor", unary: math.Floor},
	{name: "fmod", binary: math.Mod},
	{name: "ldexp", binary: ldexp},
	{name: "log", unary: math.Log},
	{name: "log10", unary: log10},
	{name: "max", binary: larger},
	{name: "min", binary: smaller},
	{name: "mod", binary: math.Mod},
	{name: "pow", binary: math.Pow},
	{name: "rad", unary: func(x float64) float64 { return x * radiansPerDegree }},
	{name: "sin", unary: math.Sin},
	{name: "sinh", unary: math.Sinh},
	{name: "sqrt", unary: math.Sqrt},
	{name: "tan", unary: math.Tan},
	{name: "tanh", unary: math.Tanh},
}

// MathFunc returns what a function such as "floor" or "math.floor" computes. At most one result is not nil.
func MathFunc(name string) (unary func(float64) float64, binary func(float64, float64) float64) {
	for _, f := range pureMath {
		if name == f.name || name == "math."+f.name {
			return f.unary, f.binary
		}
	}
	return nil, nil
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

// log10 is exact for powers of ten, which Go's is not.
func log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

func mathLibrary() library {
	members := []member{
		{"huge", lua.LNumber(math.Inf(1))},
		{"pi", lua.LNumber(math.Pi)},
		function("frexp", mathFrexp),
		function("modf", mathModf),
		function("random", mathRandom),
		// Each agent has its seed from the game, so this does nothing.
		function("randomseed", func(*lua.LState) int { return 0 }),
	}
	for _, f := range pureMath {
		fn := func(L *lua.LState) int { return pushNumber(L, f.binary(checkNumber(L, 1), checkNumber(L, 2))) }
		if f.unary != nil {
			fn = func(L *lua.LState) int { return pushNumber(L, f.unary(checkNumber(L, 1))) }
		} else if f.name == "min" || f.name == "max" {
			fn = func(L *lua.LState) int { return fold(L, f.binary) }
		}
		members = append(members, function(f.name, fn))
	}
	return library{"math", members}
}

func fold(L *lua.LState, pick func(a, b float64) float64) int {
	result := checkNumber(L, 1)
	for i := 2; i <= L.GetTop(); i++ {
		result = pick(result, checkNumber(L, i))
	}
	return pushNumber(L, result)
}

func mathFrexp(L *lua.LState) int {
	fraction, exponent := math.Frexp(checkNumber(L, 1))
	return pushAll(L, lua.LNumber(fraction), intValue(exponent))
}

func mathModf(L *lua.LState) int {
	whole, fraction := math.Modf(checkNumber(L, 1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return pushAll(L, lua.LNumber(whole), lua.LNumber(fraction))
}

// RandomBetween is math.random(low, high) for a draw in [0, 1). The bounds are whole, and low <= high.
func RandomBetween(draw, low, high float64) float64 { return math.Floor(draw*(high-low+1)) + low }

// mathRandom checks its arguments, then draws once.
func mathRandom(L *lua.LState) int {
	count, low, high := L.GetTop(), 1.0, 1.0
	switch count {
	case 0:
	case 1:
		high = math.Trunc(checkNumber(L, 1))
	case 2:
		low, high = math.Trunc(checkNumber(L, 1)), math.Trunc(checkNumber(L, 2))
	default:
		Raisef(L, "wrong number of arguments to 'random'")
	}
	if !(low <= high) {
		argError(L, count, "interval is empty")
	}
	hooks := From(L).Hooks
	if hooks == nil {
		Raisef(L, "math.random is not available here")
	}
	if count == 0 {
		return pushNumber(L, hooks.Random(L))
	}
	return pushNumber(L, RandomBetween(hooks.Random(L), low, high))
}
