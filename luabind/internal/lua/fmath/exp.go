package fmath

import "math"

// expSteps is how many entries expTable has for each doubling.
const expSteps = 128

// ln2Head is the first 35 bits of ln 2, so its product with a count of steps is exact.
const (
	ln2Head = 0x1.62e42fef8p-1
	ln2Rest = math.Ln2 - ln2Head
)

// Exp returns e^x.
func Exp(x float64) float64 { return scaledExp(x, 0, 0) }

// scaledExp returns e^(hi+lo) * 2^scale, within 0.52 ulp unless it is subnormal. lo must be below 0.001.
//
// It writes the exponent as k * ln(2)/expSteps + r. The result is then a power of two, times an
// entry of the table, times e^r for a tiny r.
func scaledExp(hi, lo float64, scale int) float64 {
	if !(math.Abs(hi) < 750) {
		return expOutOfRange(hi)
	}
	steps, k := nearest(float64(hi * (expSteps / math.Ln2)))
	r := mulAdd(steps, -ln2Head/expSteps, hi) + mulAdd(steps, -ln2Rest/expSteps, lo)
	r2 := float64(r * r)
	growth := mulAdd(r2, cubic(r, r2, 1.0/2, 1.0/6, 1.0/24, 1.0/120), r)
	entry := &expTable[k&(expSteps-1)]
	y := entry.hi + mulAdd(entry.hi, growth, entry.lo)
	scale += k >> 7
	if scale < -1022 || scale > 1023 {
		return float64(float64(y*powerOfTwo(scale/2)) * powerOfTwo(scale-scale/2))
	}
	return float64(y * powerOfTwo(scale))
}

func expOutOfRange(x float64) float64 {
	switch {
	case x > 0:
		return math.Inf(1)
	case x < 0:
		return 0
	}
	return math.NaN()
}

// Pow returns x^y. It is exact whenever a float64 can hold the true value.
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case y == 1:
		return x
	case y == 2:
		return float64(x * x)
	case y == -1:
		return 1 / x
	case !math.Signbit(x):
		return positivePow(x, y)
	case y == math.Trunc(y):
		if half := float64(y * 0.5); half != math.Trunc(half) {
			return -positivePow(-x, y)
		}
	case x != 0 && !math.IsInf(x, 0):
		return math.NaN()
	}
	return positivePow(-x, y)
}

// positivePow is e^(y * ln x). The logarithm has 66 bits, because y magnifies its error.
func positivePow(x, y float64) float64 {
	switch {
	case y == 0.5:
		return math.Sqrt(x)
	case x == 1:
		return 1
	case x == 0 || x > math.MaxFloat64 || math.Abs(y) > 0x1p70:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	}
	logHi, logLo := preciseLog(x)
	hi, lo := multiply(y, 0, logHi, logLo)
	return scaledExp(hi, lo, 0)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < 1:
		return math.Copysign(size+oddTail(size, float64(x*x), &sinhPolynomial), x)
	case math.IsNaN(x):
		return math.NaN()
	}
	half := scaledExp(size, 0, -1)
	return math.Copysign(half-otherHalf(half), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	half := scaledExp(math.Abs(x), 0, -1)
	return half + otherHalf(half)
}

// otherHalf returns e^-x / 2 from e^x / 2. It avoids subnormal numbers, which are slow.
func otherHalf(half float64) float64 {
	if half > 0x1p60 {
		return 0
	}
	return 0.25 / half
}

// tanhPolynomialEnd is where tanh passes a half, so that subtracting from 1 loses nothing.
const tanhPolynomialEnd = 0.55

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size > 20:
		return math.Copysign(1, x)
	case size < tanhPolynomialEnd:
		return math.Copysign(size+oddTail(size, float64(x*x), &tanhPolynomial), x)
	case math.IsNaN(x):
		return math.NaN()
	}
	return math.Copysign(1-2/(Exp(size+size)+1), x)
}
