package agent

import (
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Journal is told, in order and on the program's goroutine, all that reaches the agents from the
// host. It must be done with a Record's values when Write returns. An error of Write is
// among those of the update that is running, or else of the next.
type Journal interface {
	Write(p *Program, r *Record) error
}

// RecordKind tells which fields of a Record are set. The values are stored: add to the end only.
type RecordKind uint8

// The kinds of record. Each has a Log, and all but RecordLoad, RecordShared and RecordGroup an Agent.
const (
	RecordLoad    RecordKind = iota + 1 // Files were loaded, or reloaded
	RecordSpawn                         // as the kind Name in Group, with Seed, and Value as its host object
	RecordInput                         // the key Name was set to Value
	RecordUpdate                        // with Dt, Events and Answers; it gave Status, Effects and Board
	RecordHalt                          // for Reason; it gave Effects and Board
	RecordClose                         // after its halt
	RecordRestore                       // to Image, with KeepRequests, and Value as its host object
	RecordBecome                        // after its halt, the agent became the kind Name
	RecordJoin                          // it moved to Group
	RecordShared                        // the key Name of Group's board was set to Value
	RecordGroup                         // a group's board was restored to Shared, with its bound Members
)

// RecordedMember is one of a RecordGroup's.
type RecordedMember struct {
	ID    int
	Image *Image
}

// Record is one thing that the host did.
type Record struct {
	Kind  RecordKind
	Agent int
	Log   []LogEntry

	Files        map[string][]byte
	Seed         uint64
	Name         string
	Value        value.Value
	Reason       engine.Reason
	Image        *Image
	KeepRequests bool
	Group        string
	Shared       *GroupImage
	Members      []RecordedMember

	Dt      time.Duration
	Events  []Entry
	Answers []SavedRequest
	Tripped int64 // the step at which the wall clock stopped a leaf, or 0
	Status  engine.Status
	Effects []Effect
	Board   []Entry // the blackboard after it
}

func (p *Program) write(r *Record, t *hostLog) {
	if p.options.Journal == nil {
		return
	}
	if t != nil {
		r.Log = t.entries
	}
	if err := p.options.Journal.Write(p, r); err != nil {
		p.journalErrors = append(p.journalErrors, &problem.Error{Message: err.Error(), Cause: err})
	}
}

func (p *Program) takeJournalErrors() problem.List {
	errs := p.journalErrors
	p.journalErrors = nil
	return errs
}

func (p *Program) writeLoad(m *loadedMod, log *hostLog) {
	if p.options.Journal != nil {
		p.write(&Record{Kind: RecordLoad, Files: m.Folder.Archive()}, log)
	}
}

// writeSpawn puts the record off if the agent was made on one of TickAll's workers.
func (a *Agent) writeSpawn(r *Record, t *hostLog) {
	if t != nil {
		r.Log = t.entries
	}
	a.writeFor(r)
}

// writeFor writes a record of an agent that is not being updated. During TickAll it takes its
// place among the updates. It follows them if there are several workers, which have no order, or if the
// agent is new, since no group has it until then.
func (a *Agent) writeFor(r *Record) {
	p := a.program
	if !p.batch {
		p.write(r, nil)
		return
	}
	r.Value = clone(r.Value)
	if !p.Concurrent() && a.index >= 0 {
		p.workers[0].records = append(p.workers[0].records, r)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spawns = append(p.spawns, r)
}

// writeInput notes a key that the host set: on the log if the agent is being updated.
func (a *Agent) writeInput(name string, v value.Value) {
	if a.extra != nil && a.extra.log != nil {
		a.extra.log.add(LogEntry{Kind: LogInput, Name: name, Values: []value.Value{clone(v)}})
	} else {
		a.writeFor(&Record{Kind: RecordInput, Agent: a.ID(), Name: name, Value: v})
	}
}

func (a *Agent) writeRestore(keepRequests bool) {
	if a.program.options.Journal != nil {
		a.program.write(&Record{Kind: RecordRestore, Agent: a.ID(), Value: a.Host(), Image: a.recordedImage(), KeepRequests: keepRequests}, nil)
	}
}

// recordedImage leaves out the agent's pace, since a recorded update has all its time.
func (a *Agent) recordedImage() *Image {
	image := a.image()
	image.Pace = Pace{}
	return image
}

// beginUpdate traces what the update brings, and returns its Record, or nil if there is no trace and no log.
func (w *Worker) beginUpdate(a *Agent, dt time.Duration) *Record {
	if !w.traced && w.log == nil {
		return nil
	}
	r := &Record{Kind: RecordUpdate, Agent: a.ID(), Dt: dt}
	w.trace(Event{Kind: Began, Now: w.thread.Now})
	for _, e := range a.extras().events.appendTo(nil) {
		e.Value = clone(e.Value)
		r.Events = append(r.Events, e)
		w.trace(Event{Kind: Delivered, Text: e.Name, Value: e.Value})
	}
	for _, request := range a.Requests() {
		if request.delivered {
			r.Answers = append(r.Answers, SavedRequest{Node: request.Node(), Status: request.status, Result: clone(request.result)})
		}
	}
	return r
}

// endRecord completes the record of an update or a halt, and ends the log.
func (w *Worker) endRecord(r *Record) {
	t, a := w.log, w.agent
	if t == nil {
		return
	}
	w.log, a.extra.log = nil, nil
	r.Status, r.Effects, r.Board = a.Status(), t.effects, a.Blackboard()
	if a.isBound() {
		r.Board = a.recordedBoard()
	}
	if spent, ok := w.thread.Tripped(); ok {
		r.Tripped = spent
	}
	if w.program.batch {
		w.records = append(w.records, r)
		r.Log = t.entries
	} else {
		w.program.write(r, t)
		w.errors = append(w.errors, w.program.takeJournalErrors()...)
	}
}

// Replay makes the agent's next update or halt ignore the wall clock. If tripped is not 0, the leaf is
// stopped at that step instead, as it was in the recording.
func (a *Agent) Replay(tripped int64) { a.extras().replaying, a.extras().trip = true, tripped }

// Recharge charges the update that is being replayed for what an access to the game cost. It ignores a
// limit, since the recording has that error too.
func (a *Agent) Recharge(c Charge) {
	t := a.program.workers[0].thread
	t.Fuel -= c.Steps
	t.TryAllocate(c.Bytes)
}

// Rehost gives the agent the host object of a RecordRestore.
func (a *Agent) Rehost(object value.Value) error { return a.setHost(object) }

// HaltFor halts the agent as a RecordHalt says. Errors go to the trace only.
func (a *Agent) HaltFor(why engine.Reason) { _ = a.halt(why) }
