package agent

import (
	"maps"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// state is all of an agent that a rollback replaces, but for the mail that waits in the program's
// mailroom. A field that is added here, or to extraState, must be copied by copyFrom and be stored
// in an Image.
type state struct {
	self  vm.Self      // the slots of bb, c.mem and the runs; its ID and Host stay through a rollback
	tree  engine.State // the running nodes, the clock and the random generator
	extra *extraState  // nil until it is needed
}

// extraState is the state that most agents never have.
type extraState struct {
	keys    map[string]value.Value // blackboard keys that have no slot
	events  inbox                  // delivered in this update
	faults  map[int]fault          // by node
	restart bool                   // the requests of a save of version 1 wait to be started
	pace    Pace

	allocated int            // bytes since the last audit
	given     map[string]int // the bytes that the game last put in each place; see audit

	// The attachments are no state. They lie here so that one nil check finds a plain agent.
	attachments
}

// attachments are what a rollback leaves alone.
type attachments struct {
	member     *member // nil unless it is bound; a restore brings its own claims
	firstGroup string  // of an agent that is made during TickAll
	isolated   *isolatedState
	watch      func(Event)
	trace      func(engine.Event) // the game's, as watch is a tool's
	log        *hostLog           // of the update in progress
	trip       int64              // see Replay
	replaying  bool
}

func (a *attachments) inUse() bool {
	return a.member != nil || a.isolated != nil || a.watch != nil || a.trace != nil || a.replaying
}

// extras returns the extra state, which it makes on first use.
func (s *state) extras() *extraState {
	if s.extra == nil {
		s.extra = &extraState{}
	}
	return s.extra
}

// runningSite returns the site of a node that is Running, and nil for any other number.
func (s *state) runningSite(m *loadedMod, node int) *mod.Site {
	if node < 0 || node >= len(m.Sites) {
		return nil
	}
	if running, _ := m.layout.Inspect(s.tree, node); !running {
		return nil
	}
	return m.Sites[node]
}

// copyFrom makes s a copy of another state of the same mod, with c's copy of each table and closure.
// It leaves out requests, and tasks that wait in the interpreter, and reports whether there was such a task.
func (s *state) copyFrom(from *state, c *stateCopier) (lostTask bool) {
	copy(s.tree.Statuses, from.tree.Statuses)
	copy(s.tree.Data, from.tree.Data)
	if s.self.Slots.CopyFrom(&from.self.Slots) {
		for i, v := range s.self.Slots.Values {
			if v.Mutable() {
				s.self.Slots.Values[i] = c.copy(v)
			}
		}
	}
	for i, slot := range from.runSlots() {
		source := runIn(slot)
		if source.isSavable() {
			s.runAt(i).copyFrom(source, c)
			continue
		}
		lostTask = lostTask || source != nil && source.task.Waiting()
		if own := runIn(s.runSlots()[i]); own != nil {
			own.copyFrom(&run{}, c)
		}
	}
	if from.extra != nil {
		s.extras().copyFrom(from.extra, c)
	} else if s.extra != nil {
		s.extra.copyFrom(&extraState{}, c)
	}
	return lostTask
}

func (e *extraState) copyFrom(from *extraState, c *stateCopier) {
	e.restart, e.allocated, e.pace = false, from.allocated, from.pace
	copyMap(&e.given, from.given)
	copyMap(&e.faults, from.faults)
	copyMap(&e.keys, from.keys)
	if len(e.keys) > 0 {
		for name, v := range e.keys {
			e.keys[name] = c.copy(v)
		}
	}
}

// copyMap reuses the storage of *to.
func copyMap[K comparable, V any](to *map[K]V, from map[K]V) {
	switch {
	case len(*to)+len(from) == 0:
	case *to == nil:
		*to = maps.Clone(from)
	default:
		clear(*to)
		maps.Copy(*to, from)
	}
}
