package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/btlua/btlua/engine/internal/raw"
)

// RandomSequence is a Sequence that draws the order of its children on entry. Weights may be nil;
// otherwise there is one a child, heavier children tend to come first, and weight 0 never runs.
func RandomSequence[B any](weights []float64, children ...Node[B]) Node[B] {
	return build(opRandomSequence, settings{weights: slices.Clone(weights)}, children...)
}

// RandomSelector is a Selector that draws its order as RandomSequence does.
func RandomSelector[B any](weights []float64, children ...Node[B]) Node[B] {
	return build(opRandomSelector, settings{weights: slices.Clone(weights)}, children...)
}

func checkWeights(weights []float64, children int) string {
	if len(weights) != children {
		return fmt.Sprintf("there are %d weights for %d children; give one for each", len(weights), children)
	}
	if slices.ContainsFunc(weights, func(w float64) bool { return !(w >= 0) || math.IsInf(w, 0) }) {
		return "a weight is a finite number, 0 or more"
	}
	if slices.Max(weights) == 0 {
		return problemNoWeight
	}
	return ""
}

// order returns a random node's drawn children. Zeroes follow the last.
func (u *update[B]) order(n *node[B]) []uint64 {
	return raw.Slice(u.word(n.data+1), len(n.children))
}

func (u *update[B]) random(n *node[B], entering bool) Status {
	cursor, order := u.cursor(n), u.order(n)
	if entering {
		u.draw(n, order)
	}
	isSequence := n.op == opRandomSequence
	for ; int(cursor.other) < len(order) && order[cursor.other] != 0; cursor.other++ {
		cursor.child = int32(order[cursor.other])
		if result := u.tick(u.node(cursor.child)); endsComposite(isSequence, result) {
			return result
		}
	}
	return statusOf(isSequence)
}

// draw sorts the children by exponential arrival times, which draws by weight without replacement.
// Each word holds a time above a node index, so the sort needs no other memory.
func (u *update[B]) draw(n *node[B], order []uint64) {
	const indexMask = 1<<20 - 1
	drawn := order[:0]
	for k, child := range n.children {
		if weight := u.weight(n, k); weight > 0 {
			arrival := math.Abs(logarithm(1-u.header().random()) / weight)
			drawn = append(drawn, math.Float64bits(arrival)&^indexMask|uint64(child.index))
		}
	}
	slices.Sort(drawn)
	for k := range drawn {
		drawn[k] &= indexMask
	}
}

// logarithm is math.Log for a positive x, with the same bits on every platform. It sums the series
// of 2*atanh((f-1)/(f+1)) for the fraction f of x. The conversions keep products from being fused.
func logarithm(x float64) float64 {
	f, exponent := math.Frexp(x)
	if f < math.Sqrt2/2 {
		f, exponent = float64(2*f), exponent-1
	}
	s := (f - 1) / (f + 1)
	square, sum := s*s, 0.0
	for _, factor := range [...]float64{2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		sum = float64(sum*square) + factor
	}
	return float64(sum*s) + float64(float64(exponent)*math.Ln2)
}
