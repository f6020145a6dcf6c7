package fmath

import "math"

// piHead is the float64 nearest to pi.
const piHead = 0x1.921fb54442d18p1

func halfPi() pair  { return pair{piHead / 2, (math.Pi - piHead) / 2} }
func wholePi() pair { return pair{piHead, math.Pi - piHead} }

// Asin returns the arcsine of x, in radians.
func Asin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size <= 0.5:
		return math.Copysign(size+oddTail(size, float64(x*x), &asinPolynomial), x)
	case size <= 1:
		hi, lo := acosNearOne(size)
		return math.Copysign(subtractFrom(halfPi(), hi, lo), x)
	}
	return math.NaN()
}

// Acos returns the arccosine of x, in radians.
func Acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size <= 0.5:
		return subtractFrom(halfPi(), x, oddTail(x, float64(x*x), &asinPolynomial))
	case !(size <= 1):
		return math.NaN()
	}
	hi, lo := acosNearOne(size)
	if x < 0 {
		return subtractFrom(wholePi(), hi, lo)
	}
	return hi + lo
}

// acosNearOne returns acos x = 2 * asin(sqrt((1 - x) / 2)) for x from 0.5 to 1.
func acosNearOne(x float64) (hi, lo float64) {
	z := float64((1 - x) * 0.5)
	hi = float64(2 * math.Sqrt(z))
	return hi, oddTail(hi, z, &asinPolynomial)
}

// Atan returns the arctangent of x, in radians.
func Atan(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size <= 1:
		hi, lo := atanUpToOne(size)
		return math.Copysign(hi+lo, x)
	case size > 1:
		hi, lo := atanUpToOne(1 / size)
		return math.Copysign(subtractFrom(halfPi(), hi, lo), x)
	}
	return math.NaN()
}

// Atan2 returns the angle of the point (x, y), from -pi to pi.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	rise, run := math.Abs(y), math.Abs(x)
	if rise > run {
		hi, lo := atanUpToOne(run / rise)
		if x < 0 {
			hi, lo = -hi, -lo
		}
		return math.Copysign(subtractFrom(halfPi(), hi, lo), y)
	}
	slope := rise / run
	if math.IsNaN(slope) { // two zeros, or two infinities
		slope = min(rise, 1)
	}
	hi, lo := atanUpToOne(slope)
	if math.Signbit(x) {
		return math.Copysign(subtractFrom(wholePi(), hi, lo), y)
	}
	return math.Copysign(hi+lo, y)
}

// atanSteps is how many entries atanTable has from 0 to 1.
const atanSteps = 64

// atanUpToOne returns atan x for x from 0 to 1, as atan a + atan((x - a) / (1 + x*a)) with a from the table.
func atanUpToOne(x float64) (hi, lo float64) {
	steps, index := nearest(float64(x * atanSteps))
	a, entry := float64(steps*(1.0/atanSteps)), &atanTable[index]
	gap, product := x-a, float64(x*a)
	shortfall := float64(gap*product) / (1 + product)
	d := gap - shortfall
	z := float64(d * d)
	tail := mulAdd(float64(d*z), mulAdd(z, mulAdd(z, -1.0/7, 1.0/5), -1.0/3), entry.lo-shortfall)
	hi, lo = add(entry.hi, gap)
	return hi, lo + tail
}
