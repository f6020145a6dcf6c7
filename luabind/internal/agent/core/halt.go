package core

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/mod/leaf"
)

// Halt stops the running leaves with the reason "host". During an update it waits for its end.
func (a *Agent) Halt() error {
	if a.Closed() {
		return ErrClosed
	}
	return a.request(halting)
}

// Close halts the agent and frees its memory. During an update it waits for its end.
func (a *Agent) Close() error { return a.request(closing) }

func (a *Agent) request(flag uint32) error {
	before, p := a.flags.Or(flag), a.program
	switch {
	case before&closed != 0:
		return nil
	case p.batch:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.leaving = append(p.leaving, a)
		return nil
	case a.busy():
		return nil
	}
	return a.settle().orNil()
}

// settle carries out a Halt or Close that was asked for.
func (a *Agent) settle() Errors {
	if flags := a.flags.Load(); flags&(halting|closing) == 0 || flags&closed != 0 {
		return nil
	}
	errs := a.halt(engine.HaltHost)
	if a.flags.And(^halting)&closing != 0 {
		a.release()
	}
	return errs
}

func (a *Agent) halt(why engine.Reason) Errors {
	p := a.program
	w := p.idleWorker()
	if w == nil {
		w = newWorker(p)
		p.workers = append(p.workers, w)
	}
	a.rouse()
	w.halt(a, why)
	return w.takeErrors()
}

func (a *Agent) release() {
	p := a.program
	p.mail.close(a)
	p.write(&Record{Kind: RecordClose, Agent: a.ID()}, nil)
	p.mod.storage.put(a.state, a.self.Slots)
	a.state, a.more, a.self = engine.State{}, nil, leaf.Self{ID: a.ID()}
	p.agents[a.index], p.naps[a.index], a.index = nil, nap{due: engine.Never}, -1
	if p.gaps++; p.gaps > len(p.agents)/2 {
		p.closeGaps()
	}
}

func (p *Program) closeGaps() {
	kept := 0
	for i, a := range p.agents {
		if a != nil {
			p.agents[kept], p.naps[kept], a.index = a, p.naps[i], int32(kept)
			kept++
		}
	}
	clear(p.agents[kept:])
	p.agents, p.naps, p.gaps = p.agents[:kept], p.naps[:kept], 0
}
