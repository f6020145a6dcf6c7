package core

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Snapshot is an agent's state in memory. The zero Snapshot is empty; taking another into it
// reuses its storage.
type Snapshot struct {
	mod      *mod
	state    engine.State
	slots    value.Slots
	keys     []Entry
	events   []Entry
	requests []SavedRequest
	strikes  []Strikes
	boxed    bool // it holds something that a copier must look at
}

// SavedRequest is a request node that waits. Status is 0 unless the answer is on its way.
type SavedRequest struct {
	Node        int
	Arg, Result value.Value
	Status      engine.Status

	original *Request
	unheard  bool // its service had yet to hear of it
}

// Strikes is how often in a row a node has run into a limit.
type Strikes struct{ Node, Count int }

// Snapshot copies the agent into s.
func (a *Agent) Snapshot(s *Snapshot) error {
	if err := a.ready(); err != nil {
		return err
	}
	a.gather(s)
	if s.boxed {
		if err := s.detach(); err != nil {
			s.mod = nil
			return err
		}
	}
	return nil
}

// gather fills s with the agent's state. Tables are still the agent's own.
func (a *Agent) gather(s *Snapshot) {
	s.mod = a.program.mod
	s.state.Statuses = append(s.state.Statuses[:0], a.state.Statuses...)
	s.state.Data = append(s.state.Data[:0], a.state.Data...)
	s.boxed = s.slots.CopyFrom(&a.self.Slots)
	s.keys, s.events, s.requests, s.strikes = s.keys[:0], s.events[:0], s.requests[:0], s.strikes[:0]
	if a.more == nil && a.flags.Load()&hasMail == 0 {
		return
	}
	s.keys = a.appendLooseKeys(s.keys)
	mail := &a.program.mail
	mail.mu.Lock()
	defer mail.mu.Unlock()
	if box, ok := mail.boxes[a]; ok {
		s.events = append(s.events, box.events...)
	}
	for _, run := range a.extras().runs {
		if r := run.request; r != nil && r.site.Kind == "request" {
			s.requests = append(s.requests, SavedRequest{r.Node(), r.arg, r.result, r.status, r, !r.started})
		}
	}
	for node, f := range a.more.faults {
		if f.strikes > 0 {
			s.strikes = append(s.strikes, Strikes{node, f.strikes})
		}
	}
	holdsBox := func(e Entry) bool { return e.Value.Kind() >= value.KindTable }
	s.boxed = s.boxed || slices.ContainsFunc(s.keys, holdsBox) || slices.ContainsFunc(s.events, holdsBox) ||
		slices.ContainsFunc(s.requests, func(r SavedRequest) bool { return holdsBox(Entry{Value: r.Result}) })
}

// detach replaces the tables in s by copies, and refuses a function by its key.
func (s *Snapshot) detach() error {
	c := value.StateCopier(s.mod.frozenSelf)
	for i := range s.slots.Cells {
		if s.slots.Cells[i].Mutable() {
			v, refused := c.Copy(s.slots.Get(i))
			if refused != nil {
				return Unsavable(s.slotName(i), refused)
			}
			s.slots.Set(i, v)
		}
	}
	var refused lua.LValue
	for _, entries := range [][]Entry{s.keys, s.events} {
		for i, e := range entries {
			if entries[i].Value, refused = c.Copy(e.Value); refused != nil {
				return Unsavable(fmt.Sprintf("the key or event %q", e.Name), refused)
			}
		}
	}
	for i, r := range s.requests {
		if s.requests[i].Result, refused = c.Copy(r.Result); refused != nil {
			return Unsavable("the answer to a request", refused)
		}
	}
	c.Finish()
	return nil
}

func (s *Snapshot) slotName(i int) string {
	if i < len(s.mod.board) {
		return "bb." + s.mod.board[i].name
	}
	for _, site := range s.mod.sites {
		if site.memFrom <= i && i < site.memTo && s.runningSite(site.Index) != nil {
			for field, index := range site.mem {
				if index == i {
					return fmt.Sprintf("c.mem.%s of %s", field, site.Path())
				}
			}
			return "c.mem of " + site.Path()
		}
	}
	return "c.mem"
}

// Unsavable is the error for a function, or the like, in the named place of an agent's state.
func Unsavable(place string, v lua.LValue) error {
	return fmt.Errorf("%s holds %s, which cannot be saved; keep only data in bb and c.mem", place, value.Describe(v))
}
