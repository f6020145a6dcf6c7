package fmath

import "math"

// logEntry serves the numbers in one short interval. inverse is near their reciprocal and has only
// 8 bits. hi + lo is -ln(inverse), and hi is a multiple of 2^-35, like ln2Head.
type logEntry struct{ inverse, hi, lo float64 }

// logStart is the bits of the lowest number that logTable serves, about 0.709. The table ends at
// twice that, and 1 lies inside an interval whose inverse is 1, so that nothing cancels there.
const logStart = 0x3fe6b000_00000000

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return logOutOfRange(x)
	}
	hi, lo, r := reduceLog(x)
	return hi + (lo + logTail(r))
}

// Log10 returns the decimal logarithm of x. It is a whole number for each power of ten.
func Log10(x float64) float64 {
	const head = 0x1.bcb7b1p-2 // of 1 / ln 10
	if !(x > 0 && x <= math.MaxFloat64) {
		return logOutOfRange(x)
	}
	hi, lo, r := reduceLog(x)
	hi, lo = multiply(hi, lo+logTail(r), head, 1/math.Ln10-head)
	return hi + lo
}

func logOutOfRange(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return math.NaN()
}

// reduceLog writes a positive, finite x as 2^exponent * (1 + r) / inverse, with r exact and below
// 0.008. ln x is then hi + lo + (ln(1+r) - r).
func reduceLog(x float64) (hi, lo, r float64) {
	exponent := 0.0
	if x < 0x1p-1022 {
		x, exponent = float64(x*0x1p52), -52
	}
	offset := math.Float64bits(x) - logStart
	exponent += float64(int32(int64(offset) >> 52))
	entry := &logTable[offset>>45%128]
	head, rest := split(math.Float64frombits(logStart + offset%(1<<52)))
	r = mulAdd(rest, entry.inverse, mulAdd(head, entry.inverse, -1))
	hi, lo = add(mulAdd(exponent, ln2Head, entry.hi), r)
	return hi, lo + mulAdd(exponent, ln2Rest, entry.lo), r
}

// logTail returns ln(1+r) - r.
func logTail(r float64) float64 {
	r2 := float64(r * r)
	later := mulAdd(r2, -1.0/8, mulAdd(r, 1.0/7, -1.0/6))
	return float64(r2 * mulAdd(float64(r2*r2), later, cubic(r, r2, -1.0/2, 1.0/3, -1.0/4, 1.0/5)))
}

// preciseLog returns ln x to about 66 bits. The series' term -r^2/2 is kept as a pair too.
func preciseLog(x float64) (hi, lo float64) {
	hi, lo, r := reduceLog(x)
	head, rest := split(r)
	hi, lost := add(hi, float64(float64(head*head)*-0.5))
	lo += mulAdd(float64(rest*-0.5), head+r, lost)
	r2 := float64(r * r)
	series := mulAdd(float64(r2*r2), cubic(r, r2, 1.0/7, -1.0/8, 1.0/9, -1.0/10), cubic(r, r2, 1.0/3, -1.0/4, 1.0/5, -1.0/6))
	return add(hi, mulAdd(float64(r2*r), series, lo))
}
