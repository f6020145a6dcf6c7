package sandbox

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Compiled leaves use Pow, and the interpreter math.Pow.
func TestASquareHasTheSameBitsInBothTiers(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := math.Float64frombits(dice.Uint64())
		if got, want := Pow(x, 2), math.Pow(x, 2); got != want && !math.IsNaN(x) { //nolint:staticcheck // math.Pow is the reference
			t.Fatalf("%v squared is %v, want %v", x, got, want)
		}
	}
}
