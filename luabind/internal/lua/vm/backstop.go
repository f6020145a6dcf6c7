package vm

import "time"

// The backstop times what steps cannot price: calls into the game, and the interpreter. Each of
// those ticks, and the clock is read every few ticks. Compiled code is timed only once it is past
// the default budget, which a game has then raised. When the time is up, the budget of steps ends
// where it stands, so a replay needs only that number.

const (
	// HostCallTicks is what a call into the game counts for. An interpreted instruction is one tick.
	HostCallTicks = 4
	// quietTicks may pass in an update before the clock is first read.
	quietTicks = 128
	// The clock is read at most maxInterval ticks apart. After a slow interval it is read at each tick,
	// and then ever less often.
	maxInterval  = 128
	slowInterval = 200 * time.Microsecond
	// One interval counts for at most this fraction of the backstop, so a stalled process does not trip it.
	stallShare = 8
	// untimedSteps is the default budget of an update.
	untimedSteps = 1_000_000 * StepsPerInstruction
)

// clockStart is never written. The time since then takes half as long to read as time.Now.
var clockStart = time.Now().Add(-1)

type backstop struct {
	replaying    bool
	tripAt       int64 // where a replay trips, or 0
	trippedAt    int64
	stoppedEarly bool // it fired because of StopEarly
	interval     int
	wasSlow      bool          // some interval of this update was slow
	lastRead     time.Duration // since clockStart, or 0
	elapsed      time.Duration
	lapped       time.Duration // what Lap has returned
}

// Tick counts work whose time is not known. The next charge of steps raises if the time is up.
func (t *Thread) Tick(ticks int) {
	t.ticks -= ticks
	if t.ticks < 0 {
		t.watchTicks()
	}
}

func (t *Thread) watchTicks() {
	x := t.extend()
	if t.mustStopEarly() || t.overdue() {
		t.trip(t.Spent() + 1)
	}
	t.ticks = x.interval
}

// watchSteps is the backstop's part of Check.
func (t *Thread) watchSteps() {
	spent := t.Spent()
	if spent <= t.extra.end && (t.mustStopEarly() || spent > untimedSteps && t.overdue()) {
		t.trip(spent)
	}
}

func (t *Thread) allowedTime() (allowed time.Duration, applies bool) {
	allowed = t.limits.WallClock
	if t.extra.loading {
		allowed = t.limits.LoadWallClock
	}
	return allowed, allowed >= 0 && !t.extra.replaying
}

func (t *Thread) mustStopEarly() bool {
	x := &t.extra
	allowed, applies := t.allowedTime()
	if !applies || x.trippedAt > 0 || t.StopEarly == nil || !t.StopEarly() {
		return false
	}
	x.stoppedEarly, x.lastRead, x.elapsed, x.lapped = true, time.Since(clockStart), allowed, allowed
	return true
}

// overdue reads the clock. Once the backstop has fired, stop hooks get a quarter more.
func (t *Thread) overdue() bool {
	x := &t.extra
	allowed, applies := t.allowedTime()
	if !applies {
		x.interval = largestLimit
		return false
	}
	now := time.Since(clockStart)
	if x.lastRead == 0 {
		x.lastRead, x.interval = now, 1
		return false
	}
	passed := now - x.lastRead
	x.lastRead = now
	x.elapsed += min(passed, allowed/stallShare)
	switch {
	case passed > slowInterval:
		x.interval, x.wasSlow = 0, true
	case x.wasSlow:
		x.interval = min(4*max(x.interval, 1), maxInterval)
	default:
		x.interval = maxInterval
	}
	if x.trippedAt > 0 {
		return x.elapsed-allowed > allowed/4
	}
	return x.elapsed > allowed
}

// trip makes the charge that reaches so many steps fail, and all later ones.
func (t *Thread) trip(spent int64) {
	x := &t.extra
	if x.trippedAt == 0 {
		x.trippedAt = spent
	}
	x.end, x.tripAt = spent-1, 0
	t.drain()
}

// TripAt makes this update ignore the clock, and trip the backstop when Spent reaches spent, if that is above 0.
func (t *Thread) TripAt(spent int64) {
	x := t.extend()
	x.replaying, x.tripAt = true, spent
	t.drain()
}

// Tripped returns where the backstop fired in this update.
func (t *Thread) Tripped() (spent int64, ok bool) {
	if !t.extended {
		return 0, false
	}
	return t.extra.trippedAt, t.extra.trippedAt > 0
}

// Lap estimates the time of this update since the last Lap: what the clock has counted, or a
// nanosecond for each step if that is more.
func (t *Thread) Lap() time.Duration {
	x := t.extend()
	lap := max(x.elapsed, time.Duration(t.Spent()), x.lapped) - x.lapped
	x.lapped += lap
	return lap
}
