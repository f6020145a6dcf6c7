package bench

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/session"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

// defaultTicks is the least length of a round that neither the user nor the world has set.
const defaultTicks = 200

// round is one session, played from its start.
type round struct {
	plan  session.Plan
	clock clockCost
	// timeLimit, unless it is 0, is the time after which the round ends early.
	timeLimit time.Duration
	listen    func(agent.Event)     // may be nil
	progress  func(done, ticks int) // may be nil

	program *agent.Program
	watch   world.Stopwatch
	ticks   int           // updates played so far
	planned int           // updates to play
	wall    time.Duration // time so far, including the world's
	nanos   float64       // time so far in the tree alone
	calls   int           // calls into the world from inside TickAll
}

// play returns nil if ctx ends; ticks then says how far it came.
func (r *round) play(ctx context.Context) error {
	s, err := session.Open(ctx, r.plan)
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	r.program, r.planned = s.Program, cmp.Or(s.Ticks, lengthFor(r.plan))
	defer s.Program.Close() // what the stop hooks do now is no part of the measurement
	if r.listen != nil {
		defer s.Program.Listen(r.listen)()
	}
	runtime.GC()
	began := time.Now()
	for r.ticks < r.planned && ctx.Err() == nil && (r.timeLimit == 0 || r.wall < r.timeLimit) {
		if err := r.update(s); err != nil {
			return err
		}
		r.wall = time.Since(began)
		if r.progress != nil {
			r.progress(r.ticks, r.planned)
		}
	}
	return nil
}

func (r *round) update(s *session.Session) error {
	if err := s.Prepare(r.ticks + 1); err != nil {
		return err
	}
	s.World.Stopwatch = &r.watch
	began := time.Now()
	_ = s.Program.TickAll(s.Step) // the listener is told of each error
	r.nanos += float64(time.Since(began)) - r.clock.inside
	s.World.Stopwatch = nil
	r.calls += r.watch.Calls
	r.nanos -= r.clock.worldNanos(&r.watch)
	r.ticks++
	return s.World.Broken()
}

// lengthFor leaves as many updates after the last --set or --send as before it.
func lengthFor(plan session.Plan) int {
	half := defaultTicks / 2
	for _, inputs := range [][]session.Input{plan.Sets, plan.Sends} {
		for _, input := range inputs {
			half = max(half, input.Tick)
		}
	}
	return max(half, 2*half) // twice a large tick overflows 32 bits
}

// agentUpdates is how many updates of one agent the round has played.
func (r *round) agentUpdates() float64 { return float64(r.plan.Agents) * float64(r.ticks) }

// agentsFor returns how many agents, from 1 to most, could play ticks updates in the given time.
func (r *round) agentsFor(allowed time.Duration, ticks, most int) int {
	each := float64(max(r.wall, 1)) / r.agentUpdates() * float64(ticks)
	return int(min(max(float64(allowed)/each, 1), float64(most)))
}
