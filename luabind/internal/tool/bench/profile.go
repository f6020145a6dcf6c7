package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/btlua/btlua/luabind/internal/mod"
)

// profileRounds is how many short rounds a leaf's median is taken from, if they fit measureTime.
const profileRounds = 5

// leafCost is what one node took in a profiled round, for each agent and update.
type leafCost struct{ calls, nanos float64 }

// profile gives the cost of each leaf in the measured round.
func (b bench) profile(ctx context.Context, measured *round) ([]Leaf, error) {
	sites := measured.program.Sites()
	samples := make([][]leafCost, len(sites))
	for n, began := 0, time.Now(); n < profileRounds && time.Since(began) < measureTime/2; n++ {
		costs, err := b.timeLeaves(ctx, measured)
		if err != nil {
			return nil, err
		}
		for i, t := range costs {
			samples[i] = append(samples[i], t)
		}
	}
	leaves := []Leaf{}
	for i, s := range sites {
		var median leafCost
		slices.SortFunc(samples[i], func(a, b leafCost) int { return cmp.Compare(a.nanos, b.nanos) })
		if samples[i] != nil {
			median = samples[i][(len(samples[i])-1)/2]
		}
		if s.RunsLua() || median.calls > 0 {
			leaves = append(leaves, leafOf(s, median, measured.program.Mod().Compiled))
		}
	}
	slices.SortStableFunc(leaves, func(a, b Leaf) int { return cmp.Compare(b.NsPerTick, a.NsPerTick) })
	return leaves, nil
}

// timeLeaves plays the measured round again on one worker, with a clock around each leaf. It
// returns nothing if ctx ends.
func (b bench) timeLeaves(ctx context.Context, measured *round) ([]leafCost, error) {
	costs := make([]leafCost, len(measured.program.Sites()))
	r := b.round("timing the leaves")
	r.plan.Ticks, r.plan.Options.Workers = measured.ticks, 1
	r.plan.Options.Profile = func(node int, took time.Duration) {
		if node < len(costs) { // the file may have been edited since
			costs[node].calls++
			costs[node].nanos += float64(took) - b.clock.inside - b.clock.worldNanos(&r.watch)
		}
	}
	if err := r.play(ctx); err != nil || ctx.Err() != nil {
		return nil, err
	}
	for i, t := range costs {
		costs[i].calls, costs[i].nanos = t.calls/r.agentUpdates(), max(t.nanos, 0)/r.agentUpdates()
	}
	return costs, nil
}

func leafOf(s *mod.Site, t leafCost, compiled bool) Leaf {
	leaf := Leaf{Path: s.Path(), Kind: string(s.Kind), File: s.Source.File, Line: s.Source.Line, Mod: s.Mod, Interpreted: []Reason{}, Detours: []Detour{}, runsLua: s.RunsLua()}
	if t.calls > 0 {
		leaf.NsPerTick, leaf.NsPerCall, leaf.CallsPerTick = rounded(t.nanos, 2), rounded(t.nanos/t.calls, 1), rounded(t.calls, 9)
	}
	if s.RunsLua() && !compiled {
		leaf.Interpreted = append(leaf.Interpreted, Reason{leaf.File, leaf.Line, "the leaf compiler is off"})
	}
	return leaf
}
