package fmath

import (
	"math"
	"math/big"
	"sync"
)

// The true values, worked out slowly with math/big. A result has the precision of the first operand.

const precision, piPrecision = 256, 1500

type number = *big.Float

func exact(x float64) number   { return big.NewFloat(x).SetPrec(precision) }
func like(a number) number     { return new(big.Float).SetPrec(a.Prec()) }
func plus(a, b number) number  { return like(a).Add(a, b) }
func less(a, b number) number  { return like(a).Sub(a, b) }
func times(a, b number) number { return like(a).Mul(a, b) }
func over(a, b number) number  { return like(a).Quo(a, b) }
func root(a number) number     { return like(a).Sqrt(a) }
func minus(a number) number    { return like(a).Neg(a) }

func scaled(a number, exponent int) number { return like(a).SetMantExp(a, exponent) }

func rounded(a number) float64 {
	x, _ := a.Float64()
	return x
}

// series sums terms, each of which is the last times factor times a ratio of two whole numbers.
func series(term, factor number, ratio func(n float64) (above, below float64)) number {
	sum := term
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); n++ {
		above, below := ratio(n)
		term = over(times(times(term, factor), big.NewFloat(above)), big.NewFloat(below))
		sum = plus(sum, term)
	}
	return sum
}

func oddReciprocals(n float64) (above, below float64) { return 2*n - 1, 2*n + 1 }
func oddFactorials(n float64) (above, below float64)  { return 1, 2 * n * (2*n + 1) }

func trueAtan(x number) number {
	one := like(x).SetInt64(1)
	for range 4 { // each halves the angle
		x = over(x, plus(one, root(plus(one, times(x, x)))))
	}
	return scaled(series(x, minus(times(x, x)), oddReciprocals), 4)
}

var truePi = sync.OnceValue(func() number { return scaled(trueAtan(exact(1).SetPrec(piPrecision)), 2) })

func trueAtan2(y, x number) number {
	angle := trueAtan(over(y, x))
	if x.Sign() < 0 {
		return plus(angle, times(truePi(), exact(float64(y.Sign()))))
	}
	return angle
}

func trueAsin(x number) number {
	return scaled(trueAtan(over(x, plus(exact(1), root(less(exact(1), times(x, x)))))), 1)
}

func trueAcos(x number) number { return minus(less(trueAsin(x), scaled(truePi(), -1))) }

func trueExp(x number) number {
	y := series(exact(1), scaled(x, -16), func(n float64) (float64, float64) { return 1, n })
	for range 16 {
		y = times(y, y)
	}
	return y
}

func logNearOne(x number) number {
	s := over(less(x, exact(1)), plus(x, exact(1)))
	return scaled(series(s, times(s, s), oddReciprocals), 1)
}

var trueLn2 = sync.OnceValue(func() number { return logNearOne(exact(2)) })

func trueLog(x number) number {
	exponent := times(x, exact(math.Sqrt2)).MantExp(nil) - 1
	return plus(logNearOne(scaled(x, -exponent)), times(trueLn2(), exact(float64(exponent))))
}

func trueLog10(x number) number  { return over(trueLog(x), trueLog(exact(10))) }
func truePow(x, y number) number { return trueExp(times(y, trueLog(x))) }

func trueSin(x number) number {
	x = new(big.Float).SetPrec(piPrecision).Set(x)
	halfTurns, _ := over(x, truePi()).Int(nil)
	r := less(x, times(truePi(), new(big.Float).SetInt(halfTurns))).SetPrec(precision)
	if halfTurns.Bit(0) == 1 {
		r = minus(r)
	}
	return series(r, minus(times(r, r)), oddFactorials)
}

func trueCos(x number) number { return trueSin(plus(scaled(truePi(), -1), x)) }
func trueTan(x number) number { return over(trueSin(x), trueCos(x)) }

func trueSinh(x number) number {
	if x.MantExp(nil) < 0 {
		return series(x, times(x, x), oddFactorials)
	}
	return scaled(less(trueExp(x), trueExp(minus(x))), -1)
}

func trueCosh(x number) number { return scaled(plus(trueExp(x), trueExp(minus(x))), -1) }
func trueTanh(x number) number { return over(trueSinh(x), trueCosh(x)) }
