package agent

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Budget bounds one TickWithin. A field that is 0 bounds nothing.
type Budget struct {
	Instructions int
	Time         time.Duration
}

// The clock is read after so many updates, or sooner once they have taken so many steps.
const updatesPerReading, stepsPerReading = 8, 4096

var errNegativeBudget = errors.New("a budget cannot be negative; 0 bounds nothing")

// TickWithin is TickAll until the budget is spent, and reports whether every agent had its turn.
//
// The agents stand in a ring in the order of their IDs, and a call starts with the first that the one
// before left out. Instructions are counted after each agent, which only one worker can do exactly. Groups
// need one worker too, as the ring may part their members anywhere.
func (p *Program) TickWithin(dt time.Duration, budget Budget) (done bool, err error) {
	if budget.Instructions < 0 || budget.Time < 0 {
		return false, errNegativeBudget
	}
	began := time.Now()
	err = p.frame(dt, func() {
		goroutines := p.goroutines()
		if budget.Instructions > 0 || p.hasBound {
			goroutines = 0
		}
		p.addWorkers(goroutines)
		for _, w := range p.workers {
			w.allowance = allowance{Budget: budget, began: began, leftOut: len(p.agents)}
		}
		first := p.placeOf(p.nextInLine)
		if goroutines > 0 {
			p.share(goroutines, func(w *Worker, from, to int) { w.updateWithin(first, from, to, dt) })
		} else {
			p.workers[0].updateWithin(first, 0, len(p.agents), dt)
		}
		leftOut := slices.MinFunc(p.workers, func(a, b *Worker) int { return cmp.Compare(a.allowance.leftOut, b.allowance.leftOut) }).allowance.leftOut
		done, p.nextInLine = leftOut == len(p.agents), 0
		if !done {
			p.nextInLine = p.agents[(first+leftOut)%len(p.agents)].ID()
		}
	})
	return done, err
}

// NextInLine returns the ID with which the next TickWithin starts, or 0. A program's save keeps it.
func (p *Program) NextInLine() int { return p.nextInLine }

// placeOf returns the index of the first agent whose ID is at least id, or of a gap before it.
func (p *Program) placeOf(id int) int {
	low, high := 0, len(p.agents)
	for low < high {
		middle := (low + high) / 2
		open := middle
		for open < high && p.agents[open] == nil {
			open++
		}
		if open < high && p.agents[open].ID() < id {
			low = open + 1
		} else {
			high = middle
		}
	}
	return low
}

// allowance is one worker's view of a Budget.
type allowance struct {
	Budget
	began   time.Time
	steps   int64
	isSpent bool
	leftOut int // the first place in the ring at which it left an agent out

	// Orders are carried out after the last agent, when it is too late to stop. So delivering is counted
	// ahead by an estimate, and the stop hooks of a become at their worst; see settle.
	delivering time.Duration
	becoming   []*Agent

	// Since the clock was read.
	recentUpdates int
	recentSteps   int64
}

func (a *allowance) charge(steps int64) {
	a.steps += steps
	a.isSpent = a.Instructions > 0 && a.steps/vm.StepsPerInstruction >= int64(a.Instructions)
	a.recentUpdates, a.recentSteps = a.recentUpdates+1, a.recentSteps+steps
	if a.Time > 0 && (a.recentUpdates >= updatesPerReading || a.recentSteps >= stepsPerReading) {
		a.recentUpdates, a.recentSteps = 0, 0
		a.isSpent = a.isSpent || time.Since(a.began)+a.delivering >= a.Time
	}
}

// About how long a message takes to reach one mailbox, and each byte of its copy.
const timePerReceiver, timePerByte = 200 * time.Nanosecond, 2 * time.Nanosecond

// foresee notes what the orders of an update will cost.
func (a *allowance) foresee(orders []order) {
	for i := range orders {
		switch o := &orders[i]; {
		case o.what == orderMessage:
			a.delivering += time.Duration(max(1, len(o.receivers))) * (timePerReceiver + time.Duration(o.copied)*timePerByte)
		case o.what != orderBecome:
		case len(a.becoming) > 0 && a.becoming[len(a.becoming)-1] == o.agent:
		case o.agent.hasStopHookToRun():
			a.becoming = append(a.becoming, o.agent)
		}
	}
}

// mayRunOut reports whether so many more instructions could pass the budget. A step is about a nanosecond.
func (a *allowance) mayRunOut(instructions float64) bool {
	steps := instructions * vm.StepsPerInstruction
	return a.Instructions > 0 && float64(a.steps)+steps >= float64(a.Instructions)*vm.StepsPerInstruction ||
		a.Time > 0 && float64(time.Since(a.began)+a.delivering)+steps >= float64(a.Time)
}

// settle halts the agents that wait to become another kind now, if their stop hooks could pass the
// budget, and charges for that. Their kinds still change with the other orders.
func (w *Worker) settle() {
	allowance := &w.allowance
	if !allowance.mayRunOut(float64(len(allowance.becoming)) * float64(w.program.options.Limits.UpdateInstructions)) {
		return
	}
	for _, a := range allowance.becoming {
		given := len(w.orders)
		w.halt(a, engine.HaltBecome)
		allowance.foresee(w.orders[given:])
		allowance.charge(w.thread.Spent())
	}
	allowance.becoming = allowance.becoming[:0]
}

func (a *Agent) hasStopHookToRun() bool {
	return slices.ContainsFunc(a.Running(), func(node int) bool { return a.program.mod.Sites[node].Stop.Lua != nil })
}

// updateWithin is updateRange for the places from and to in the ring that starts at the index first.
func (w *Worker) updateWithin(first, from, to int, dt time.Duration) {
	p, allowance := w.program, &w.allowance
	now := after(p.clock, dt)
	for place := from; place < to; place++ {
		i := first + place
		if i >= len(p.agents) {
			i -= len(p.agents)
		}
		switch {
		case p.sleeps[i].due > now:
		case !allowance.isSpent:
			given := len(w.orders)
			w.updateRange(i, i+1, dt)
			allowance.foresee(w.orders[given:])
			allowance.charge(w.thread.Spent())
			if len(allowance.becoming) > 0 {
				w.settle()
			}
		case p.sleeps[i].due == leftOutDue || w.leaveOut(i, dt):
			allowance.leftOut = min(allowance.leftOut, place)
		}
	}
}

// leftOutDue marks the sleep of an agent that has had its turn for some time, and was left out.
const leftOutDue = -2

// leaveOut has an agent miss this frame, and reports whether it had anything to do. One that has not
// goes on like a sleeper, so that it makes no difference whether it was let sleep.
func (w *Worker) leaveOut(i int, dt time.Duration) bool {
	p := w.program
	a := p.agents[i]
	a.wake()
	isIdle := a.tree.Idle() > dt && (a.extra == nil || a.extra.pace == Pace{})
	if isIdle || a.Interval() > 0 && dt < a.untilTurn() {
		w.updateRange(i, i+1, dt)
		return false
	}
	p.mail.putBack(a)
	p.sleeps[i] = owedFrom(p.clock, leftOutDue)
	return true
}
