package luabind

import (
	"time"

	core "github.com/btlua/btlua/luabind/internal/agent"
)

// SetInterval has the agent updated only once in each interval, with all the time and events since.
// Until then, Tick and TickAll pass it over. Agents of one interval are spread evenly over the frames,
// by their IDs. An interval of 0 is every frame. It is saved, and may be set during the agent's own update.
func (a *Agent) SetInterval(interval time.Duration) { a.core().SetInterval(interval) }

// Interval returns what SetInterval was given.
func (a *Agent) Interval() time.Duration { return a.core().Interval() }

// Budget bounds one TickWithin. A field that is 0 bounds nothing.
type Budget struct {
	// Instructions are counted as for Limits, after each agent. That takes a single worker, and gives
	// the same result on every machine.
	Instructions int
	// Time is read from the clock after at most 8 agents, on each worker.
	Time time.Duration
}

// TickWithin is TickAll until the budget is spent, and reports whether every agent had its turn. The
// agents that it leaves out go first in the next call, and lose no time and no event.
func (p *Program) TickWithin(dt time.Duration, budget Budget) (done bool, err error) {
	done, err = p.core().TickWithin(dt, core.Budget(budget))
	return done, public(err)
}
