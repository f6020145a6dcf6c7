package core

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/engine"
)

// shareSize is how many agents a worker takes at a time.
const shareSize = 128

// nap is an agent's sleep through TickAll, on the program's clock. The zero nap is awake. A sleeper
// is not touched, so its own clock is behind by the time since.
type nap struct{ due, since time.Duration }

// effect is a call into the host that a worker put off, so that the host gets it on its own
// goroutine and in an order that does not depend on the workers.
type effect struct {
	agent *Agent
	run   func() *Error
}

// TickAll runs one update of every agent. The scripts' faults come as Errors, up to a limit.
func (p *Program) TickAll(dt time.Duration) error {
	switch {
	case p.closed:
		return ErrClosed
	case p.busy():
		return ErrBusy
	case dt < 0:
		return errNegativeStep
	}
	p.mail.collectAll()
	if dt >= engine.Never-p.clock {
		p.rewindClock()
	}
	p.runaways.begin()
	defer p.runaways.end()
	p.batch = true
	if helpers := min(p.options.Workers, (len(p.agents)+shareSize-1)/shareSize) - 1; helpers > 0 {
		p.share(helpers, dt)
	} else {
		p.workers[0].updateRange(0, len(p.agents), dt)
	}
	p.batch = false
	p.clock += min(dt, engine.Never-1)
	return p.finishBatch().orNil()
}

// rewindClock keeps the program's clock from overflowing.
func (p *Program) rewindClock() {
	for _, a := range p.Agents() {
		a.rouse()
	}
	p.clock = 0
}

func (p *Program) share(helpers int, dt time.Duration) {
	for len(p.workers) <= helpers {
		p.workers = append(p.workers, newWorker(p))
	}
	var taken atomic.Int64
	var done sync.WaitGroup
	work := func(w *Worker) {
		defer done.Done()
		for {
			end := int(taken.Add(shareSize))
			if end-shareSize >= len(p.agents) {
				return
			}
			w.updateRange(end-shareSize, min(end, len(p.agents)), dt)
		}
	}
	done.Add(helpers + 1)
	for _, w := range p.workers[1 : helpers+1] {
		go work(w)
	}
	work(p.workers[0])
	done.Wait()
}

func (w *Worker) updateRange(from, to int, dt time.Duration) {
	p := w.program
	now := p.clock + min(dt, engine.Never-1)
	naps, agents := p.naps[from:to], p.agents[from:to]
	for i := range naps {
		if naps[i].due > now {
			continue
		}
		a := agents[i]
		if naps[i].due != 0 {
			a.rouse()
		}
		w.update(a, dt)
		if idle := a.state.Idle(); idle > dt && !p.observed && !a.isTraced() {
			naps[i] = nap{due: now + min(idle, engine.Never-now), since: now}
		}
	}
}

// napped returns how far a sleeper's clock is behind.
func (a *Agent) napped() time.Duration {
	if p := a.program; a.index >= 0 && p.naps[a.index].due != 0 {
		return max(0, p.clock-p.naps[a.index].since)
	}
	return 0
}

// rouse ends a nap.
func (a *Agent) rouse() {
	if a.index >= 0 && a.program.naps[a.index].due != 0 {
		a.endNap()
	}
}

// stir makes a nap due. Unlike rouse it is right during TickAll, which may have passed the agent by.
func (a *Agent) stir() {
	if a.index >= 0 && a.program.naps[a.index].due != 0 {
		a.program.naps[a.index].due = -1
	}
}

func (a *Agent) endNap() {
	a.state.Skip(a.napped())
	a.program.naps[a.index] = nap{}
}

// later runs a call into the host: now, or when TickAll's workers are done.
func (w *Worker) later(run func() *Error) {
	if w.program.batch {
		w.effects = append(w.effects, effect{w.agent, run})
	} else if err := run(); err != nil {
		w.errors = append(w.errors, err)
	}
}

// finishBatch lets new agents in, makes the calls that were put off, and halts and closes.
func (p *Program) finishBatch() Errors {
	var errs Errors
	var records []*Record
	for _, w := range p.workers {
		records, w.records = append(records, w.records...), nil
		errs, p.effects = append(errs, w.takeErrors()...), append(p.effects, w.effects...)
		clear(w.effects)
		w.effects = w.effects[:0]
	}
	if p.options.Workers > 1 {
		slices.SortFunc(records, func(a, b *Record) int { return cmp.Compare(a.Agent, b.Agent) })
	}
	for _, r := range records {
		p.write(r, nil)
	}
	p.admitJoining()
	p.flushing = true
	made := 0 // if Print or Trace panics, the other calls wait for the next TickAll
	defer func() { p.flushing, p.effects = false, slices.Delete(p.effects, 0, made) }()
	slices.SortStableFunc(p.effects, func(a, b effect) int { return cmp.Compare(a.agent.ID(), b.agent.ID()) })
	for _, e := range p.effects {
		made++
		if err := e.run(); err != nil {
			errs = append(errs, err)
		}
	}
	slices.SortFunc(p.leaving, func(a, b *Agent) int { return cmp.Compare(a.ID(), b.ID()) })
	for _, a := range p.leaving {
		errs = append(errs, a.settle()...)
	}
	p.leaving = nil
	slices.SortStableFunc(errs, func(a, b *Error) int { return cmp.Compare(a.Agent.ID(), b.Agent.ID()) })
	if len(errs) > maxErrors {
		newest := slices.MinFunc(errs[maxErrors:], func(a, b *Error) int { return cmp.Compare(a.Repeats, b.Repeats) })
		errs = append(errs[:maxErrors], &Error{Repeats: newest.Repeats, Message: fmt.Sprintf("and %d more errors in this update", len(errs)-maxErrors)})
	}
	return errs
}
