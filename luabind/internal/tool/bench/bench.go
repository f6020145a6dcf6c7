package bench

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/session"
)

// What a run aims at when it chooses for itself.
const (
	pilotTime    = 50 * time.Millisecond
	roundTime    = 200 * time.Millisecond
	measureTime  = time.Second
	maxRoundTime = 3 * time.Second // of a round whose length the user has not set
	maxAgents    = 1000
)

const frameNanos = 1e9 / 60

// Options configure Measure.
type Options struct {
	// Plan is the session to play. Its Agents may be 0, for as many as fit a short run.
	Plan session.Plan
	// Listen is called with the events of the first round.
	Listen func(agent.Event)
	// Progress is called after each update.
	Progress func(phase string, done, ticks int)
}

// Measure plays the rounds. If ctx ends, the result holds what was measured until then.
func Measure(ctx context.Context, options Options) (*Result, error) {
	b := bench{options, calibrate()}
	b.Plan.Ordered = true // the world's time can only be left out if no worker waits for it
	if b.Plan.Agents == 0 {
		pilot := b.round("choosing the number of agents")
		pilot.plan.Agents, pilot.timeLimit = 4, pilotTime
		if err := pilot.play(ctx); err != nil || pilot.ticks == 0 {
			return &Result{Interrupted: true, Leaves: []Leaf{}}, err
		}
		b.Plan.Agents = roundDown(pilot.agentsFor(roundTime, pilot.planned, maxAgents))
	}
	first, costs, err := b.repeat(ctx)
	if err != nil || len(costs) == 0 {
		return &Result{Interrupted: true, Leaves: []Leaf{}}, err
	}
	slices.Sort(costs)
	result := &Result{
		Agents: b.Plan.Agents, Workers: first.program.Options().Workers, Ticks: first.ticks, Rounds: len(costs),
		NsPerTick: rounded(max(costs[(len(costs)-1)/2], 0.1), 1), WorldCalls: rounded(float64(first.calls)/first.agentUpdates(), 3),
		asked: b.Plan, planned: first.planned,
	}
	result.AgentsPerFrame = int(frameNanos / result.NsPerTick)
	result.Leaves, err = b.profile(ctx, first)
	result.Interrupted = ctx.Err() != nil
	return result, err
}

type bench struct {
	Options
	clock clockCost
}

func (b bench) round(phase string) *round {
	return &round{plan: b.Plan, clock: b.clock, progress: func(done, ticks int) { b.Progress(phase, done, ticks) }}
}

// repeat plays one round, and more while they fit in measureTime. It returns each one's cost for
// an agent and update.
func (b bench) repeat(ctx context.Context) (first *round, costs []float64, err error) {
	began := time.Now()
	for n := time.Duration(0); n == 0 || time.Since(began)/n*(n+1) < measureTime; n++ {
		r := b.round("measuring")
		if first == nil {
			first, r.listen = r, b.Listen
			if b.Plan.Ticks == 0 {
				r.timeLimit = maxRoundTime
			}
		}
		if err := r.play(ctx); err != nil {
			return nil, nil, err
		}
		if r.ticks == 0 || r.ticks < first.ticks {
			break
		}
		costs = append(costs, r.nanos/r.agentUpdates())
	}
	return first, costs, nil
}

// roundDown keeps the first digit of n.
func roundDown(n int) int {
	if n < 10 {
		return n
	}
	return roundDown(n/10) * 10
}

func rounded(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}
