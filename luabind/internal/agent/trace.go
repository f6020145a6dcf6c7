package agent

import (
	"fmt"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// EventKind tells what an Event reports, and so which of its fields are set.
type EventKind uint8

// The kinds of event.
const (
	Step      EventKind = iota // the engine's Event
	Began                      // an update starts at Now
	Updated                    // it has ended with Status
	Delivered                  // the event Text, with the payload Value
	Requested                  // Node asks the service Text for Value
	Answered                   // Node gets Status and Value from the service Text
	Cancelled                  // Node cancels its request to the service Text for Reason
	Unserved                   // the task Node asks for the service Text, which the game lacks
	Awaits                     // the task Node begins to wait for the event Text
	Printed                    // Node prints Text; Agent is nil during loading
	Failed                     // Node has the error Err
	Ignored                    // an observer that was read early has Err, which is nobody's error
	Sensed                     // the test Node gives Status: Success, Failure, or Blocked after an error
	Restored                   // the agent was restored
	Reloaded                   // the program has a new tree; Agent is nil
	Sent                       // Node sends the event Text with Value to the agent To
	Broadcast                  // or to its group
	Became                     // the agent is now of the kind Text
	Joined                     // it is now in the group Text
)

// Event is something that happened to an agent. Receivers get it on the program's goroutine: at
// once in Tick, and after all workers are done in TickAll. They must not change Value.
type Event struct {
	engine.Event
	Kind  EventKind
	Agent *Agent
	Now   time.Duration
	To    int
	Text  string
	Value value.Value
	Err   *problem.Error
}

// Watch sends this agent's events to receive, until it is called again. Nil ends that.
// It must not be called during TickAll.
func (a *Agent) Watch(receive func(Event)) {
	if !a.Closed() {
		a.wake()
		a.tree.Wake() // so that the next update reads the watched facts, and traces them
		a.extras().watch = receive
	}
}

// Trace is Watch for the game, and for steps alone.
func (a *Agent) Trace(receive func(engine.Event)) {
	if !a.Closed() {
		a.wakeForInput()
		a.extras().trace = receive
	}
}

// Listen sends the Printed, Failed and Reloaded events of all agents to receive, until stop is
// called. It costs an agent that has none of them nothing.
func (p *Program) Listen(receive func(Event)) (stop func()) {
	p.listeners = append(p.listeners, &receive)
	return func() {
		p.listeners = slices.DeleteFunc(slices.Clone(p.listeners), func(l *func(Event)) bool { return l == &receive })
	}
}

func (a *Agent) isTraced() bool {
	return a.program.options.Trace != nil || a.extra != nil && (a.extra.watch != nil || a.extra.trace != nil)
}

func nodeEvent(s *mod.Site) engine.Event { return engine.Event{Node: s.Index} }

// TracerPanic is the Cause of an error that stands for a panic in a tracer. The engine cannot be left
// in the middle of its work, so the panic waits among the errors.
type TracerPanic struct{ Value any }

func (p TracerPanic) Error() string { return fmt.Sprint("the game's tracer panicked: ", p.Value) }

func (w *Worker) traceStep(e engine.Event) {
	defer func() {
		if cause := recover(); cause != nil {
			held := TracerPanic{cause}
			w.errors = append(w.errors, &problem.Error{Message: held.Error(), Cause: held, Agent: w.agent})
		}
	}()
	w.emit(Event{Event: e})
}

// trace emits an event that only matters to a tracer.
func (w *Worker) trace(e Event) {
	if w.traced {
		w.emit(e)
	}
}

func (w *Worker) emit(e Event) {
	p := w.program
	e.Agent = w.agent
	if !p.batch {
		p.announce(e)
	} else if w.traced || len(p.listeners) > 0 || e.Kind == Printed && p.options.Print != nil {
		w.announceLater(e)
	}
}

// announceLater is apart from emit so that only TickAll pays for the closure.
func (w *Worker) announceLater(e Event) {
	w.later(func() *problem.Error {
		w.program.announce(e)
		return nil
	})
}

func (p *Program) announce(e Event) {
	if e.Kind == Printed && p.options.Print != nil {
		p.options.Print(e.Agent, e.Text)
	}
	if p.options.Trace != nil {
		p.options.Trace(e)
	}
	if a := e.Agent; a != nil && a.extra != nil && a.extra.watch != nil {
		a.extra.watch(e)
	}
	if a := e.Agent; e.Kind == Step && a != nil && a.extra != nil && a.extra.trace != nil {
		a.extra.trace(e.Event)
	}
	if e.Kind == Printed || e.Kind == Failed || e.Kind == Reloaded {
		for _, receive := range p.listeners {
			(*receive)(e)
		}
	}
}
