package agent

import "time"

// sleep lets TickAll skip an agent without touching its memory. After an update the engine says how
// long the tree has nothing to do, and the program notes that in a list beside its agents. TickAll
// reads only that list until the time is due. Meanwhile the sleeper's own clock stands still; waking
// it adds the time that it missed. So anything that uses an agent's state must wake it first.
//
// An agent that misses frames (see Pace) sleeps too, but waking it adds the time to what it is owed.
// Its since has all bits flipped.
//
// Both times are on the program's clock. The zero value means awake.
type sleep struct{ due, since time.Duration }

func owedFrom(since, due time.Duration) sleep { return sleep{due, ^since} }

func (s sleep) isOwed() bool { return s.since < 0 }

func (a *Agent) isAsleep() bool { return a.index >= 0 && a.program.sleeps[a.index].due != 0 }

// timeAsleep returns how far the agent's clock is behind.
func (a *Agent) timeAsleep() time.Duration {
	if !a.isAsleep() {
		return 0
	}
	since := a.program.sleeps[a.index].since
	return max(0, a.program.clock-max(since, ^since))
}

// wake ends the agent's sleep, if it sleeps, and brings its clock up to date.
func (a *Agent) wake() {
	if a.index >= 0 && a.program.sleeps[a.index].due != 0 { // isAsleep, written out so that wake is inlined
		a.endSleep()
	}
}

func (a *Agent) endSleep() {
	if !a.program.sleeps[a.index].isOwed() {
		a.tree.Skip(a.timeAsleep())
	} else {
		pace := &a.extras().pace
		pace.Owed = after(pace.Owed, a.timeAsleep())
	}
	a.program.sleeps[a.index] = sleep{}
}

// wakeAtNextTurn has TickAll wake the agent when it next comes to it. Use it in place of wake where
// TickAll may be running: an agent that it has skipped already would lose this update's time step.
func (a *Agent) wakeAtNextTurn() {
	if a.isAsleep() {
		a.program.sleeps[a.index].due = -1
	}
}

// rewindClock keeps the program's clock from overflowing.
func (p *Program) rewindClock() {
	for a := range p.EachAgent() {
		a.wake()
	}
	p.clock = 0
}
