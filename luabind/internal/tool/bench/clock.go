package bench

import (
	"math"
	"time"

	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// clockCost is the overhead of timing one call, in nanoseconds. One part falls inside the measured interval, and
// the rest outside it.
type clockCost struct{ inside, outside float64 }

// calibrate measures the cost of reading the clock, by timing batches of empty intervals and keeping the quickest.
func calibrate() (cost clockCost) {
	const batches, readings = 20, 2000
	quickest := time.Duration(math.MaxInt64)
	for range batches {
		var inside time.Duration
		began := time.Now()
		for range readings {
			inside += time.Since(time.Now())
		}
		if whole := time.Since(began); whole < quickest {
			quickest, cost = whole, clockCost{float64(inside) / readings, float64(whole-inside) / readings}
		}
	}
	return cost
}

// worldNanos returns the nanoseconds that the world and its stopwatch took since the last call.
func (c clockCost) worldNanos(watch *world.Stopwatch) float64 {
	spent := float64(watch.Spent) + float64(watch.Calls)*c.outside
	watch.Spent, watch.Calls = 0, 0
	return spent
}
