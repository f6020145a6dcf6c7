package fmath

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var samples = flag.Int("samples", 300, "how many arguments of each range are compared with the true value")

// source draws arguments. It uses only exact operations, so it draws the same ones on every platform.
type source func(*rand.PCG) (x, y float64)

func fraction(dice *rand.PCG) float64 { return float64(float64(dice.Uint64()>>11) * 0x1p-53) }

func between(low, high float64) source {
	return func(dice *rand.PCG) (x, y float64) {
		return mulAdd(fraction(dice), high-low, low), mulAdd(fraction(dice), high-low, low)
	}
}

// sizes draws positive numbers whose exponents are spread evenly.
func sizes(low, high int) source {
	return func(dice *rand.PCG) (x, y float64) {
		draw := func() float64 { return math.Ldexp(1+fraction(dice), low+int(dice.Uint64()%uint64(high-low))) }
		return draw(), draw()
	}
}

func justBelowOne(dice *rand.PCG) (x, y float64) {
	x, y = sizes(-53, -1)(dice)
	return 1 - x, 1 - y
}

func nearQuarterTurns(dice *rand.PCG) (x, y float64) {
	count, _ := sizes(0, 30)(dice)
	return float64(math.Floor(count) * (math.Pi / 2)), 0
}

// powers draws a base, and an exponent that puts the result anywhere in the range of a float64.
func powers(bases source) source {
	return func(dice *rand.PCG) (x, y float64) {
		x, _ = bases(dice)
		y, _ = between(-745, 709)(dice)
		return x, y / Log(x)
	}
}

// function is one of ours, Go's and the true one, all with two arguments. Its first range is the usual one.
type function struct {
	name      string
	ours, gos func(x, y float64) float64
	truth     func(x, y number) number
	ranges    []source
}

func unary(name string, ours, gos func(float64) float64, truth func(number) number, ranges ...source) function {
	return function{
		name, func(x, _ float64) float64 { return ours(x) }, func(x, _ float64) float64 { return gos(x) },
		func(x, _ number) number { return truth(x) }, ranges,
	}
}

func functions() []function {
	logs := []source{between(0, 100), between(0.98, 1.02), between(0.5, 2), justBelowOne, sizes(-1074, 1024)}
	angles := []source{between(-7, 7), between(-1, 1), sizes(-40, 22), sizes(20, 29), sizes(29, 1024), nearQuarterTurns}
	sines := []source{between(-1, 1), between(0.45, 0.55), sizes(-60, 0), justBelowOne}
	hyperbolic := []source{between(-3, 3), between(0.4, 1.5), between(-25, 25), between(700, 710.47), sizes(-60, 0)}
	return []function{
		unary("Exp", Exp, math.Exp, trueExp, between(-10, 10), between(-746, 709.78), between(-746, -700), sizes(-60, 0)),
		unary("Log", Log, math.Log, trueLog, logs...),
		unary("Log10", Log10, math.Log10, trueLog10, logs...),
		{"Pow", Pow, math.Pow, truePow, []source{between(0, 10), powers(logs[1]), powers(logs[2]), powers(logs[3]), powers(logs[4])}},
		unary("Sin", Sin, math.Sin, trueSin, angles...),
		unary("Cos", Cos, math.Cos, trueCos, angles...),
		unary("Tan", Tan, math.Tan, trueTan, angles...),
		unary("Asin", Asin, math.Asin, trueAsin, sines...),
		unary("Acos", Acos, math.Acos, trueAcos, sines...),
		unary("Atan", Atan, math.Atan, trueAtan, between(-4, 4), sizes(-9, 9), sizes(-1074, 1024)),
		{"Atan2", Atan2, math.Atan2, trueAtan2, []source{between(-10, 10), sizes(-6, 6), sizes(-1074, 1024)}},
		unary("Sinh", Sinh, math.Sinh, trueSinh, hyperbolic...),
		unary("Cosh", Cosh, math.Cosh, trueCosh, hyperbolic...),
		unary("Tanh", Tanh, math.Tanh, trueTanh, hyperbolic...),
	}
}

// ulps returns how far got is from want, in units of the last place of a float64 of want's size.
func ulps(got float64, want number) float64 {
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	return math.Abs(rounded(scaled(less(exact(got), want), -max(want.MantExp(nil)-53, -1074))))
}

func TestResultsAreWithinTwoUlp(t *testing.T) {
	for _, f := range functions() {
		dice, worst := rand.NewPCG(1, 2), 0.0
		for _, draw := range f.ranges {
			for range *samples {
				x, y := draw(dice)
				off := ulps(f.ours(x, y), f.truth(exact(x), exact(y)))
				if off > 2 {
					t.Fatalf("%s of %x (and %x) is %.2f ulp off", f.name, x, y, off)
				}
				worst = max(worst, off)
			}
		}
		t.Logf("%-5s %.3f ulp at worst", f.name, worst)
	}
}

func TestAnglesThatAreHardestToReduce(t *testing.T) {
	closest := math.Ldexp(6381956970095103, 797) // no float64 is nearer to a multiple of pi/2
	for _, x := range []float64{closest, 0x1.6c6cbc45dc8dep5, math.MaxFloat64, 1e22, math.Pi, math.Pi / 2, math.Pi / 4, 0x1p29} {
		if off := max(ulps(Sin(x), trueSin(exact(x))), ulps(Cos(x), trueCos(exact(x))), ulps(Tan(x), trueTan(exact(x)))); off > 2 {
			t.Errorf("a function of %x is %.2f ulp off", x, off)
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	check := func(x, y, want float64) {
		if got := Pow(x, y); got != want {
			t.Errorf("%v ^ %v is %v, want %v", x, y, got, want)
		}
	}
	for base := -300.0; base <= 300; base++ {
		power := exact(base)
		for n := 1.0; n < 1100 && base != 0; n++ {
			want, accuracy := power.Float64()
			if accuracy != big.Exact {
				break
			}
			check(base, n, want)
			check(base/8, n, rounded(scaled(power, -3*int(n))))
			if base > 0 && (n == 2 || n == 4 || n == 8) {
				check(want, 1/n, base)
				check(want, 3/n, base*base*base)
			}
			power = times(power, exact(base))
		}
	}
	for n := -1074; n <= 1023; n++ {
		check(2, float64(n), math.Ldexp(1, n))
	}
	for n := -307; n <= 308; n++ {
		power, _, _ := big.ParseFloat(fmt.Sprint("1e", n), 10, precision, big.ToNearestEven)
		if got := Log10(rounded(power)); got != float64(n) {
			t.Errorf("Log10(1e%d) is %v", n, got)
		}
		if n >= -22 && n <= 22 {
			check(10, float64(n), rounded(power))
		}
	}
}

func specialArguments() []float64 {
	arguments := []float64{math.NaN()}
	for _, x := range []float64{0, 0x1p-1074, 0.5, 1, 2, 3, 1000, 1001, 1<<53 - 1, 1 << 53, math.MaxFloat64, math.Inf(1)} {
		arguments = append(arguments, x, -x)
	}
	return arguments
}

func TestSpecialCasesAreThoseOfPackageMath(t *testing.T) {
	for _, f := range functions() {
		for _, x := range specialArguments() {
			for _, y := range specialArguments() {
				got, want := f.ours(x, y), f.gos(x, y)
				switch {
				case math.IsNaN(want):
					want = math.NaN()
				case math.Abs(x) == 0x1p-1074 || f.name == "Atan2" && x/y == 0 && x != 0:
					continue // package math is wrong for some of these
				case want != 0 && math.Abs(got/want-1) < 1e-12:
					continue
				}
				if math.Float64bits(got) != math.Float64bits(want) {
					t.Errorf("%s of %v (and %v) is %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

// CI runs this on amd64, arm64, 386 and WebAssembly.
func TestTheSameBitsOnEveryPlatform(t *testing.T) {
	const want = "6f472c2fe2e42257fd8c69efc27345382059a99a8116e6e670575d8dae53b4a9"
	var results []byte
	for _, f := range functions() {
		dice := rand.NewPCG(3, 4)
		for _, draw := range f.ranges {
			for range 5000 {
				results = binary.LittleEndian.AppendUint64(results, math.Float64bits(f.ours(draw(dice))))
			}
		}
		for _, x := range specialArguments() {
			for _, y := range specialArguments() {
				results = binary.LittleEndian.AppendUint64(results, math.Float64bits(f.ours(x, y)))
			}
		}
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(results)); got != want {
		t.Errorf("the results hash to %s", got)
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions() {
		for i, draw := range f.ranges {
			var xs, ys [1024]float64
			dice := rand.NewPCG(5, 6)
			for k := range xs {
				xs[k], ys[k] = draw(dice)
			}
			run := func(name string, fn func(x, y float64) float64) {
				b.Run(fmt.Sprintf("%s/range%d/%s", f.name, i, name), func(b *testing.B) {
					for k := range b.N {
						fn(xs[k%len(xs)], ys[k%len(ys)])
					}
				})
			}
			run("fmath", f.ours)
			run("math", f.gos)
		}
	}
}
