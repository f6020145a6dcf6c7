package agent

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// shareSize is how many agents a worker takes at a time.
const shareSize = 128

// deferredCall is a call into the host that a worker put off, so that the host gets it on its own
// goroutine and in an order that does not depend on the workers.
type deferredCall struct {
	agent *Agent
	run   func() *problem.Error
}

// TickAll runs one update of every agent. The scripts' faults come as a problem.List, up to a limit.
//
// It has two phases. In the first, workers take agents in batches and update them, in no fixed order.
// Whatever must have an order is only noted then: calls of services, Print and Trace, journal records,
// agents that are made, halted or closed, and orders. In the second, finishBatch carries those out on the
// caller's goroutine, in the order of the agents' IDs. So the result does not depend on the number of
// workers.
func (p *Program) TickAll(dt time.Duration) error {
	return p.frame(dt, func() {
		p.nextInLine = 0
		if goroutines := p.goroutines(); goroutines > 0 {
			p.shareAll(goroutines, dt)
		} else if p.hasBound || p.hasIntervals.Load() {
			p.workers[0].updateScattered(0, len(p.agents), dt)
		} else {
			p.workers[0].updateRange(0, len(p.agents), dt)
		}
	})
}

// frame runs both phases. update is the first.
func (p *Program) frame(dt time.Duration, update func()) error {
	switch {
	case p.closed:
		return ErrClosed
	case p.busy():
		return ErrBusy
	case dt < 0:
		return errNegativeStep
	}
	p.sortAgents()
	if dt >= engine.Never-p.clock {
		p.rewindClock()
	}
	p.mail.collectAll(after(p.clock, dt))
	p.runaways.begin()
	defer p.runaways.end()
	p.batch, p.wasShared = true, false
	update()
	p.batch = false
	p.clock += min(dt, engine.Never-1)
	return p.finishBatch().OrNil()
}

// goroutines returns how many are worth starting, besides the caller's.
func (p *Program) goroutines() int {
	return max(0, min(p.options.Workers, (len(p.agents)+shareSize-1)/shareSize)-1)
}

func (p *Program) addWorkers(goroutines int) {
	for len(p.workers) <= goroutines {
		p.workers = append(p.workers, newWorker(p))
	}
}

// share hands all places of agents to update, on the caller's goroutine and the given number of others.
func (p *Program) share(goroutines int, update func(w *Worker, from, to int)) {
	p.addWorkers(goroutines)
	p.wasShared = true
	var taken atomic.Int64
	var done sync.WaitGroup
	work := func(w *Worker) {
		defer done.Done()
		for {
			end := int(taken.Add(shareSize))
			if end-shareSize >= len(p.agents) {
				return
			}
			update(w, end-shareSize, min(end, len(p.agents)))
		}
	}
	done.Add(goroutines + 1)
	for _, w := range p.workers[1 : goroutines+1] {
		go work(w)
	}
	work(p.workers[0])
	done.Wait()
}

// shareAll updates every agent on several goroutines. Each worker first takes groups, until none is left.
func (p *Program) shareAll(goroutines int, dt time.Duration) {
	var takenGroups atomic.Int64
	p.share(goroutines, func(w *Worker, from, to int) {
		if !p.hasBound {
			w.updateRange(from, to, dt)
			return
		}
		w.updateGroups(&takenGroups, dt)
		w.updateWhere(false, from, to, dt)
	})
}

// updateGroups takes whole groups, and updates their bound members. In a mod that is not compiled, those
// of different groups may hold tables in common, so one worker takes them all.
func (w *Worker) updateGroups(taken *atomic.Int64, dt time.Duration) {
	p := w.program
	if !p.mod.Compiled {
		if taken.Add(1) == 1 {
			w.updateWhere(true, 0, len(p.agents), dt)
		}
		return
	}
	share := max(1, int(int64(shareSize)*int64(len(p.groupList))/int64(len(p.agents))))
	for count := int64(len(p.groupList)); taken.Load() < count; {
		end := taken.Add(int64(share))
		for _, g := range p.groupList[min(end-int64(share), count):min(end, count)] {
			for _, a := range p.boundIn(g) {
				w.updateRange(int(a.index), int(a.index)+1, dt)
			}
		}
	}
}

// updateWhere updates the agents of a range that are bound to their groups, or else the others.
func (w *Worker) updateWhere(isBound bool, from, to int, dt time.Duration) {
	for bound := w.program.bound; from < to; from++ {
		start := from
		for from < to && bound[from] == isBound {
			from++
		}
		if from > start {
			w.updateRange(start, from, dt)
		}
	}
}

func (w *Worker) updateRange(from, to int, dt time.Duration) {
	p := w.program
	now := p.clock + min(dt, engine.Never-1)
	sleeps, agents := p.sleeps[from:to], p.agents[from:to]
	for i := range sleeps {
		if sleeps[i].due > now {
			continue
		}
		a := agents[i]
		if sleeps[i].due != 0 {
			a.wake()
		}
		w.update(a, dt)
		if a.Interval() != 0 {
			sleeps[i] = owedFrom(now, after(now, max(a.untilTurn(), 1)))
		} else if idle := a.tree.Idle(); idle > dt && !p.observed && !a.isTraced() {
			sleeps[i] = sleep{due: now + min(idle, engine.Never-now), since: now}
		}
	}
}

// later runs a call into the host: now, or when TickAll's workers are done.
func (w *Worker) later(run func() *problem.Error) {
	if w.program.batch {
		w.deferred = append(w.deferred, deferredCall{w.agent, run})
	} else if err := run(); err != nil {
		w.errors = append(w.errors, err)
	}
}

// finishBatch lets new agents in, makes the calls that were put off, halts and closes, and carries out
// the orders.
func (p *Program) finishBatch() problem.List {
	var errs problem.List
	var records []*Record
	for _, w := range p.workers {
		records, w.records = append(records, w.records...), nil
		errs, p.deferred = append(errs, w.takeErrors()...), append(p.deferred, w.deferred...)
		w.takeOrders()
		clear(w.deferred)
		w.deferred = w.deferred[:0]
	}
	if p.wasShared { // one worker's records keep their order, which TickWithin may begin anywhere
		slices.SortFunc(records, func(a, b *Record) int { return cmp.Compare(a.Agent, b.Agent) })
	}
	for _, r := range records {
		p.write(r, nil)
	}
	p.admitJoining()
	p.finishing = true
	made := 0 // if Print or Trace panics, the other calls wait for the next TickAll
	defer func() { p.finishing, p.deferred = false, slices.Delete(p.deferred, 0, made) }()
	slices.SortStableFunc(p.deferred, func(a, b deferredCall) int { return cmp.Compare(a.agent.ID(), b.agent.ID()) })
	for _, e := range p.deferred {
		made++
		if err := e.run(); err != nil {
			errs = append(errs, err)
		}
	}
	slices.SortFunc(p.leaving, func(a, b *Agent) int { return cmp.Compare(a.ID(), b.ID()) })
	for _, a := range p.leaving {
		errs = append(errs, a.finishHalt()...)
	}
	p.leaving = nil
	errs = append(errs, p.runOrders()...)
	return p.summarize(append(errs, p.takeJournalErrors()...))
}

// Concurrent reports whether the caller may be one of several workers that are running.
func (p *Program) Concurrent() bool { return p.batch && p.options.Workers > 1 }

// InOrder runs a host function's effect at its place among the agent's events, which TickAll
// delivers late. It must not be called while the program is Concurrent.
func (p *Program) InOrder(call func()) {
	p.workers[0].later(func() *problem.Error {
		call()
		return nil
	})
}
