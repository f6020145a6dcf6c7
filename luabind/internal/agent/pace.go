package agent

import (
	"math/bits"
	"time"

	"github.com/btlua/btlua/engine"
)

// Pace lets an agent miss frames and lose nothing. The time steps that it misses are owed to it, and
// its next update gets them all as one. Its events and answers stay in the mailroom until then.
//
// An agent with an interval is updated in the frames in which its clock passes a multiple of that
// interval, shifted by a phase that follows from its ID. That needs no state, and a long frame does not
// bring the agents into step.
type Pace struct{ Interval, Owed time.Duration }

// SetInterval has the agent updated only once in each interval; 0 or less is every frame.
func (a *Agent) SetInterval(interval time.Duration) {
	interval = min(max(interval, 0), engine.Never-1)
	if interval != a.Interval() && !a.Closed() {
		a.extras().pace.Interval = interval
		a.program.hasIntervals.Store(true)
		a.wakeAtNextTurn()
	}
}

// Interval returns what SetInterval was given.
func (a *Agent) Interval() time.Duration {
	if a.extra == nil {
		return 0
	}
	return a.extra.pace.Interval
}

// after adds two times without overflowing.
func after(t, elapsed time.Duration) time.Duration { return t + min(elapsed, engine.Never-1-t) }

// untilTurn returns how much more time must pass before an agent with an interval is updated.
func (a *Agent) untilTurn() time.Duration {
	const goldenRatio = 0x9e3779b97f4a7c15 // spreads any run of IDs evenly
	pace := a.extra.pace
	phase, _ := bits.Mul64(uint64(a.ID())*goldenRatio, uint64(pace.Interval))
	return pace.Interval - time.Duration((uint64(a.tree.Now())+phase)%uint64(pace.Interval)) - pace.Owed
}

// takeTurn returns the time step for the agent's update. If the frame is not its turn, it notes dt as owed.
func (a *Agent) takeTurn(dt time.Duration) (all time.Duration, isTurn bool) {
	pace := &a.extra.pace
	all = after(pace.Owed, dt)
	if pace.Interval > 0 && dt < a.untilTurn() {
		pace.Owed = all
		a.program.mail.putBack(a)
		return 0, false
	}
	pace.Owed = 0
	return all, true
}

// putBack undoes a delivery to an agent that is not updated after all.
func (m *mailroom) putBack(a *Agent) {
	var answers []*Request
	for _, slot := range a.runSlots() {
		if r := runIn(slot); r != nil && r.request != nil && r.request.delivered {
			answers = append(answers, r.request)
		}
	}
	if answers == nil && (a.extra == nil || len(a.extra.events.queues) == 0) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	box, delivered := m.box(a), &a.extras().events
	delivered.addAll(&box.events)
	box.events.empty()
	box.events, *delivered = *delivered, box.events
	for _, r := range answers {
		r.delivered = false
	}
	box.answers = append(box.answers, answers...)
}
