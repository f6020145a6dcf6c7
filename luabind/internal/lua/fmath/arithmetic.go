package fmath

import "math"

// pair is a number with about twice the precision of a float64.
type pair struct{ hi, lo float64 }

// mulAdd is a*b + c, rounded twice.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// add returns a + b and its rounding error. a must be zero, or have no smaller an exponent than b.
func add(a, b float64) (hi, lo float64) {
	hi = a + b
	return hi, (a - hi) + b
}

// split cuts x after its first 26 bits. The product of two such heads is exact.
func split(x float64) (head, rest float64) {
	head = math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1))
	return head, x - head
}

// multiply returns the product of two pairs, to about 75 bits if each lo is small.
func multiply(aHi, aLo, bHi, bLo float64) (hi, lo float64) {
	aHead, aRest := split(aHi)
	bHead, bRest := split(bHi)
	return float64(aHead * bHead), mulAdd(aRest+aLo, bHead, float64((aHi+aLo)*(bRest+bLo)))
}

// subtractFrom returns c - (hi + lo). c must be at least as large as hi.
func subtractFrom(c pair, hi, lo float64) float64 {
	difference, lost := add(c.hi, -hi)
	return difference + (lost + (c.lo - lo))
}

// nearest rounds x, which must be below 2^31 in size, to a whole number. Adding a huge number
// pushes the fraction out, and leaves the whole part in the lowest bits.
func nearest(x float64) (float64, int) {
	const huge = 3 << 51
	sum := x + huge
	return sum - huge, int(int32(math.Float64bits(sum)))
}

// powerOfTwo returns 2^n for n from -1022 to 1023.
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// cubic returns c0 + c1*x + c2*x^2 + c3*x^3, given also the square of x.
func cubic(x, square, c0, c1, c2, c3 float64) float64 {
	return mulAdd(square, mulAdd(x, c3, c2), mulAdd(x, c1, c0))
}

// oddTail returns f(x) - x for an odd function f(x) = x + x^3 * p(x^2), given x, its square z and
// the coefficients of p.
func oddTail(x, z float64, p *[13]float64) float64 {
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	sum := mulAdd(z4, p[12], cubic(z, z2, p[8], p[9], p[10], p[11]))
	sum = mulAdd(z4, sum, cubic(z, z2, p[4], p[5], p[6], p[7]))
	sum = mulAdd(z4, sum, cubic(z, z2, p[0], p[1], p[2], p[3]))
	return float64(float64(x*z) * sum)
}
