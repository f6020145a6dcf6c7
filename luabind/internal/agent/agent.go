package agent

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Agent is one runner of a Program's tree. It fills two cache lines exactly, so what few agents
// need belongs in extraState or attachments.
type Agent struct {
	state
	program *Program
	index   int32 // in program.agents, or -1
	flags   atomic.Uint32
}

// An agent's flags may be set from any goroutine.
const (
	hasMail uint32 = 1 << iota
	halting
	closing
	closed
	sealed // it is being detached
)

// ID is c.id. It counts from 1.
func (a *Agent) ID() int { return a.self.ID }

// Program returns the agent's program.
func (a *Agent) Program() *Program { return a.program }

// Host returns c.agent.
func (a *Agent) Host() value.Value { return a.self.Host }

// Closed reports whether the agent was closed.
func (a *Agent) Closed() bool { return a.flags.Load()&closed != 0 }

// Status returns the root's status after the last update; 0 before the first and after a halt.
func (a *Agent) Status() engine.Status {
	if a.Closed() {
		return 0
	}
	return a.tree.Statuses[0]
}

// Now returns the agent's clock, with the time that it is owed.
func (a *Agent) Now() time.Duration {
	if a.Closed() {
		return 0
	}
	now := after(a.tree.Now(), a.timeAsleep())
	if a.extra != nil {
		return after(now, a.extra.pace.Owed)
	}
	return now
}

// Tick runs one update. A script's faults come as a problem.List, after the update has completed.
func (a *Agent) Tick(dt time.Duration) (engine.Status, error) {
	p := a.program
	w := p.workers[0]
	if p.batch || w.agent != nil || a.flags.Load() != 0 || dt < 0 {
		var err error
		w, err = a.prepare(dt)
		if err != nil {
			return 0, err
		}
	}
	a.wake()
	status := w.update(a, dt)
	if w.errors == nil && len(w.orders) == 0 && a.flags.Load() == 0 {
		return status, nil
	}
	w.takeOrders()
	errs := append(w.takeErrors(), a.finishHalt()...)
	return status, p.sight(append(errs, p.carryOut()...)).OrNil()
}

// prepare is the uncommon start of a Tick: it finds an idle worker and collects the mail.
func (a *Agent) prepare(dt time.Duration) (*Worker, error) {
	switch {
	case a.Closed():
		return nil, ErrClosed
	case dt < 0:
		return nil, errNegativeStep
	case a.busy() || a.program.reloading:
		return nil, ErrBusy
	}
	w := a.program.idleWorker()
	if w == nil {
		return nil, fmt.Errorf("%w: updates are nested %d deep", ErrBusy, maxWorkers)
	}
	a.program.mail.collect(a)
	return w, nil
}

// busy reports whether the agent may be in the middle of an update, or one that it shares state with is.
func (a *Agent) busy() bool {
	return a.program.batch || slices.ContainsFunc(a.program.workers, func(w *Worker) bool {
		return w.agent == a || w.agent != nil && a.isBound() && w.agent.isBound() && w.agent.group() == a.group()
	})
}

// ready refuses what cannot be done to a closed agent or during its update. Otherwise it wakes the
// agent.
func (a *Agent) ready() error {
	if a.Closed() {
		return ErrClosed
	}
	if p := a.program; p.batch || p.workers[0].agent != nil && a.busy() {
		return ErrBusy
	}
	a.wake()
	return nil
}

// readyToRestore is ready for what makes the agent's tree run.
func (a *Agent) readyToRestore() error {
	if a.program.reloading {
		return ErrBusy
	}
	return a.ready()
}
