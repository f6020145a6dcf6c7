package fmath

import (
	"math"
	"math/bits"
)

// tiny is a size below which x^3 is lost beside x, so that sin x and its kin are x.
const tiny = 0x1p-27

// Sin returns the sine of x, which is in radians.
func Sin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < tiny:
		return x
	case !(size <= math.MaxFloat64):
		return math.NaN()
	}
	quarters, hi, lo := reduceAngle(size)
	if x < 0 {
		quarters += 2
	}
	return sine(quarters, hi, lo)
}

// Cos returns the cosine of x, which is in radians.
func Cos(x float64) float64 {
	size := math.Abs(x)
	if !(size <= math.MaxFloat64) {
		return math.NaN()
	}
	quarters, hi, lo := reduceAngle(size)
	return sine(quarters+1, hi, lo)
}

// sine returns the sine of so many quarter turns plus hi + lo, by the Taylor series of sin or cos.
func sine(quarters int, hi, lo float64) float64 {
	z := float64(hi * hi)
	z2, halfZ := float64(z*z), float64(z*0.5)
	var y float64
	if quarters&1 == 0 {
		series := mulAdd(float64(z2*z2),
			cubic(z, z2, -1.0/39916800, 1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000),
			cubic(z, z2, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880))
		y = hi + mulAdd(float64(hi*z), series, float64(lo*(1-halfZ)))
	} else {
		series := mulAdd(float64(z2*z2),
			cubic(z, z2, 1.0/479001600, -1.0/87178291200, 1.0/20922789888000, -1.0/6402373705728000),
			cubic(z, z2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800))
		start, lost := add(1, -halfZ)
		y = start + mulAdd(z2, series, lost-float64(hi*lo))
	}
	return math.Float64frombits(math.Float64bits(y) ^ uint64(quarters&2)<<62)
}

// tanSteps is how many entries tanTable has for each radian.
const tanSteps = 64

// Tan returns the tangent of x, which is in radians.
func Tan(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < tiny:
		return x
	case !(size <= math.MaxFloat64):
		return math.NaN()
	}
	quarters, hi, lo := reduceAngle(size)
	y := hi
	if math.Abs(hi) >= tiny {
		y = reducedTan(hi, lo)
	}
	if quarters&1 != 0 {
		y = -1 / y
	}
	return timesSign(y, x)
}

// reducedTan returns tan(hi + lo) within pi/4 of zero. With T = tan a from the table and t = tan d,
// tan(a + d) is T + t + (T + t) * T*t / (1 - T*t).
func reducedTan(hi, lo float64) float64 {
	size := math.Abs(hi)
	steps, index := nearest(float64(size * tanSteps))
	a, excess := float64(steps*(1.0/tanSteps)), tanTable[index]
	d := size - a
	z := float64(d * d)
	tail := mulAdd(float64(d*z), mulAdd(z, mulAdd(z, 17.0/315, 2.0/15), 1.0/3), timesSign(lo, hi))
	tanA, tanD := a+excess, d+tail
	product := float64(tanA * tanD)
	return timesSign(size+(excess+(tail+float64((tanA+tanD)*product)/(1-product))), hi)
}

// timesSign negates x if y is negative.
func timesSign(x, y float64) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ math.Float64bits(y)&(1<<63))
}

// reduceAngle writes a finite x >= 0 as a number of quarter turns plus hi + lo, which is within
// about pi/4 of zero. Only the last two bits of the number count.
//
// It subtracts pi/2 in four parts (the method of Cody and Waite). The first three have 24 bits, so
// their products with a count below 2^29 are exact.
func reduceAngle(x float64) (quarters int, hi, lo float64) {
	const (
		first  = 0x1.921fb4p+0
		second = 0x1.4442d0p-24
		third  = 0x1.846988p-48
		fourth = math.Pi/2 - first - second - third
	)
	if x <= math.Pi/4 {
		return 0, x, 0
	}
	if x < 0x1p29 {
		count, quarters := nearest(float64(x * (2 / math.Pi)))
		hi, lo = add(mulAdd(count, -second, mulAdd(count, -first, x)), float64(count*-third))
		if math.Abs(hi) > float64(count*0x1p-65) { // otherwise the four parts are too few
			hi, lo = add(hi, mulAdd(count, -fourth, lo))
			return quarters, hi, lo
		}
	}
	return reduceHugeAngle(x)
}

// reduceHugeAngle is reduceAngle in whole numbers (the method of Payne and Hanek). It multiplies x
// by 1/(2 pi), skipping the bits of that which give only whole turns.
func reduceHugeAngle(x float64) (quarters int, hi, lo float64) {
	const quarterPi = 0xc90fdaa22168c235 // times 2^64
	raw := math.Float64bits(x)
	mantissa, skipped := raw%(1<<52)|1<<52, uint(raw>>52)-1075+64
	words, shift := turnsPerRadian[skipped/64:][:4], skipped%64
	carry, _ := bits.Mul64(mantissa, words[2]<<shift|words[3]>>(64-shift))
	upper, lower := bits.Mul64(mantissa, words[1]<<shift|words[2]>>(64-shift))
	lower, carry = bits.Add64(lower, carry, 0)
	upper += mantissa*(words[0]<<shift|words[1]>>(64-shift)) + carry

	// upper and lower are the fraction of a turn. Without its first two bits, it is a signed
	// fraction of a quarter turn, in which no float64 gives more than 62 leading zeros.
	quarters = int((upper + 1<<61) >> 62)
	upper, lower = upper<<2|lower>>62, lower<<2
	negative := uint64(int64(upper) >> 63)
	upper, lower = upper^negative, lower^negative
	zeros := bits.LeadingZeros64(upper)
	angle, _ := bits.Mul64(upper<<zeros|lower>>(64-zeros), quarterPi)
	unit := math.Float64frombits(uint64(1023-63-zeros)<<52 | negative<<63)
	hi, lo = add(float64(float64(int64(angle>>11))*2048), float64(int64(angle%2048)))
	return quarters, float64(hi * unit), float64(lo * unit)
}
