// Package fmath has the elementary functions that mods use. Each gives the same bits on every
// platform, and is within 2 ulp (units in the last place) of the true value. Special cases are
// those of package math, and every NaN that is returned is math.NaN().
//
// Package math cannot promise that: it has assembly for some processors, and elsewhere the compiler
// may fuse a*b + c into one instruction that rounds once. So this package uses only operations whose
// result IEEE 754 fixes (+, -, *, / and the square root), and wraps each product in float64(...),
// which forbids fusing. It never converts a float to an integer that cannot hold it.
//
// Each function reduces its argument to a small one, with a table where that helps, and evaluates
// a polynomial. Where 53 bits are too few, a number is a pair hi, lo that stands for their exact sum.
//
// Any change to a result breaks lockstep games and recordings. A test holds a hash of the results.
package fmath

//go:generate go test -run TestTablesAreWhatTheirFormulasGive -update
