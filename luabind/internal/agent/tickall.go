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
// and agents that are made, halted or closed. In the second, finishBatch carries those out on the
// caller's goroutine, in the order of the agents' IDs. So the result does not depend on the number of
// workers.
func (p *Program) TickAll(dt time.Duration) error {
	return p.frame(dt, func() {
		p.nextInLine = 0
		if goroutines := p.goroutines(); goroutines > 0 {
			p.share(goroutines, func(w *Worker, from, to int) { w.updateRange(from, to, dt) })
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
	if dt >= engine.Never-p.clock {
		p.rewindClock()
	}
	p.mail.collectAll(after(p.clock, dt))
	p.runaways.begin()
	defer p.runaways.end()
	p.batch = true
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

// finishBatch lets new agents in, makes the calls that were put off, and halts and closes.
func (p *Program) finishBatch() problem.List {
	var errs problem.List
	var records []*Record
	for _, w := range p.workers {
		records, w.records = append(records, w.records...), nil
		errs, p.deferred = append(errs, w.takeErrors()...), append(p.deferred, w.deferred...)
		clear(w.deferred)
		w.deferred = w.deferred[:0]
	}
	if p.options.Workers > 1 {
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
	return p.summarize(errs)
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
