package lib

import (
	"math"
	"math/bits"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// bitLibrary is LuaJIT's: it works on 32 bits, and gives signed results.
var bitLibrary = library{
	binary("bit.arshift", func(a, n float64) float64 { return float64(int32(toBits(a)) >> places(n)) }),
	bitwise("bit.band", func(a, b float64) float64 { return fromBits(toBits(a) & toBits(b)) }),
	unary("bit.bnot", func(a float64) float64 { return fromBits(^toBits(a)) }),
	bitwise("bit.bor", func(a, b float64) float64 { return fromBits(toBits(a) | toBits(b)) }),
	unary("bit.bswap", func(a float64) float64 { return fromBits(bits.ReverseBytes32(toBits(a))) }),
	bitwise("bit.bxor", func(a, b float64) float64 { return fromBits(toBits(a) ^ toBits(b)) }),
	binary("bit.lshift", func(a, n float64) float64 { return fromBits(toBits(a) << places(n)) }),
	binary("bit.rol", func(a, n float64) float64 { return fromBits(bits.RotateLeft32(toBits(a), places(n))) }),
	binary("bit.ror", func(a, n float64) float64 { return fromBits(bits.RotateLeft32(toBits(a), -places(n))) }),
	binary("bit.rshift", func(a, n float64) float64 { return fromBits(toBits(a) >> places(n)) }),
	unary("bit.tobit", func(a float64) float64 { return fromBits(toBits(a)) }),
	function("bit.tohex", bitToHex),
}

// toBits rounds f to a whole number, and returns its lowest 32 bits. The sum moves those to the
// end of the mantissa. A NaN gives 0, whatever bits the processor gave it.
func toBits(f float64) uint32 {
	if math.IsNaN(f) {
		return 0
	}
	return uint32(math.Float64bits(float64(f) + (1<<52 + 1<<51)))
}

func fromBits(n uint32) float64 { return float64(int32(n)) }

func places(n float64) int { return int(toBits(n) & 31) }

// bitwise makes a function of one or more numbers.
func bitwise(name string, f func(a, b float64) float64) member {
	return builtin(&vm.Code{Name: name, Binary: f, Native: func(_ *vm.Thread, args vm.Args) value.Value {
		return value.Number(fold(args, fromBits(toBits(args.Number(1))), f))
	}})
}

// bitToHex gives so many digits, 8 by default, and in capitals for a negative count.
func bitToHex(t *vm.Thread, args vm.Args) value.Value {
	const mostDigits = 254
	n, count, alphabet := toBits(args.Number(1)), int64(8), "0123456789abcdef"
	if args.Len() >= 2 {
		count = int64(int32(toBits(args.Number(2))))
	}
	if count < 0 {
		count, alphabet = -count, "0123456789ABCDEF"
	}
	text := make([]byte, min(count, mostDigits))
	t.ChargeString(len(text))
	for i := len(text) - 1; i >= 0; i-- {
		text[i] = alphabet[n&15]
		n >>= 4
	}
	return value.Bytes(text)
}
