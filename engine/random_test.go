package engine

import (
	"math"
	"testing"
)

func TestTheLogarithmOfADrawIsAccurate(t *testing.T) {
	draws, h := []float64{1, 0.5, 0x1p-53, 1 - 0x1p-53, math.Sqrt2 / 2}, header{}
	for range 10_000 {
		draws = append(draws, 1-h.random())
	}
	for _, x := range draws {
		if got, want := logarithm(x), math.Log(x); math.Abs(got-want) > -want*1e-15 {
			t.Fatalf("the logarithm of %v is %v, not %v", x, want, got)
		}
	}
}
