package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// The audit enforces Limits.RetainedBytes. Measuring what an agent keeps means walking all its tables,
// so allocations are only counted, and the agent is audited once they add up to half the limit. If it
// is over the limit then, its largest uses are reset until half the limit is left. The agent can go on,
// and the heap cannot grow.
//
// What the game puts in is not the script's. Its size is noted for the key or task that gets it, and
// only what lies beyond that counts. So a script that makes the game's table grow is still limited.

const (
	// looseKeyBytes is the cost of a blackboard key that has no slot, besides its name and value.
	looseKeyBytes = 96
	// auditShare says when to audit: once this fraction of the limit has been allocated anew.
	auditShare = 2
)

func takesMemory(v value.Value) bool { return v.IsTable() || v.IsLongText() }

// taskPlace stands for a task among the keys in extraState.given.
func taskPlace(run int) string { return "(task " + strconv.Itoa(run) + ")" }

// noteGiven notes that the game has put v in a key or a task.
func (a *Agent) noteGiven(place string, v value.Value) { a.noteGivenIn(a.program.mod, place, v) }

func (s *state) noteGivenIn(m *loadedMod, place string, v value.Value) {
	if s.extras().given == nil {
		s.extra.given = map[string]int{}
	}
	s.extra.given[place] = sizeOf(m, v)
}

// charge counts what a call has allocated, and returns the error of an audit.
func (w *Worker) charge(allocated int) *vm.Error {
	if w.thread.ReadOnly && !w.thread.Volatile {
		return nil // it has reached nothing that could keep a value, and may not be read as often after a restore
	}
	w.agent.extras().allocated += allocated
	if w.agent.isBound() && w.program.mod.HasShared() { // claims alone give a group no state of its own
		return cmp.Or(w.chargeGroup(w.agent.group(), allocated), w.audit())
	}
	return w.audit()
}

// auditIfDue starts an update. Without allocating, an agent may come to keep what other scripts have.
func (w *Worker) auditIfDue() {
	w.agent.extra.allocated += w.agent.extra.events.bytes
	if err := w.audit(); err != nil {
		root := w.agent.kind().Root
		w.fail(root, err, false)
		w.clearFault(root)
	}
}

// audit measures the agent, if it has allocated enough since the last time.
func (w *Worker) audit() *vm.Error {
	if w.agent.extra.allocated < w.program.options.Limits.RetainedBytes/auditShare {
		return nil
	}
	w.agent.extra.allocated = 0
	uses, total := w.memoryUses()
	return w.trim("the agent", uses, total)
}

// trim resets the largest uses of an owner that is over the limit, and returns the error that says so.
func (w *Worker) trim(owner string, uses []memoryUse, total int64) *vm.Error {
	limit := w.program.options.Limits.RetainedBytes
	if total <= int64(limit) {
		return nil
	}
	slices.SortStableFunc(uses, func(a, b memoryUse) int { return cmp.Compare(b.bytes, a.bytes) })
	var dropped []string
	for ; len(uses) > 0 && total > int64(limit/auditShare); uses = uses[1:] {
		uses[0].drop()
		total -= int64(uses[0].bytes)
		dropped = append(dropped, uses[0].name)
	}
	w.thread.Dirty = true
	return &vm.Error{Limit: mod.RetainedLimit, Message: fmt.Sprintf(
		"%s keeps more memory than the limit %s (%d), so it lost %s; remove old entries as you add new ones",
		owner, mod.RetainedLimit, limit, words.List(dropped[:min(len(dropped), 5)]))}
}

// memoryUse is one of the places in which an agent keeps memory.
type memoryUse struct {
	name  string
	bytes int // beyond what the game put there
	drop  func()
}

// census measures places one by one. What several of them share counts for the first.
type census struct {
	sizer   *vm.Sizer
	counted int
	uses    []memoryUse
}

// add ends a place. allowed is what it may hold at no charge.
func (c *census) add(name string, allowed int, drop func()) {
	if bytes := c.sizer.Bytes() - c.counted - allowed; bytes > 0 {
		c.uses = append(c.uses, memoryUse{name, bytes, drop})
	}
	c.counted = c.sizer.Bytes()
}

func (w *Worker) memoryUses() (uses []memoryUse, total int64) {
	a, m := w.agent, w.program.mod
	c, given := census{sizer: vm.NewSizer(m.Env)}, a.extra.given
	for _, name := range slices.Sorted(maps.Keys(given)) {
		total -= int64(given[name])
		c.sizer.Add(a.GetNamed(name))
		c.add("bb."+name, given[name], func() { a.resetKey(name) })
	}
	for i, v := range a.self.Slots.Values {
		switch {
		case v.Scalar() || v.IsVec():
		case i >= len(m.Board):
			a.self.Slots.Values[i] = c.sizer.Add(v)
			c.add("a c.mem", 0, func() { a.self.Slots.Values[i] = value.Value{} })
		case given[m.Board[i].Name] == 0:
			a.self.Slots.Values[i] = c.sizer.Add(v)
			c.add("bb."+m.Board[i].Name, 0, func() { a.resetKey(m.Board[i].Name) })
		}
	}
	for i, slot := range a.runSlots() {
		if r := runIn(slot); r != nil && r.task.Waiting() {
			c.sizer.AddTask(&r.task)
			c.sizer.Add(value.String(r.event))
			c.add("the variables of a task", given[taskPlace(i)], func() { w.endRun(r, engine.HaltHost) })
		}
	}
	if isolated := a.extra.isolated; isolated != nil {
		isolated.AddTo(c.sizer)
		c.add("its module variables", 0, func() { isolated.overLimit = true })
	}
	overhead := 0
	for name, v := range a.extra.keys {
		if given[name] == 0 {
			overhead += looseKeyBytes
			c.sizer.Add(value.String(name))
			a.extra.keys[name] = c.sizer.Add(v)
		}
	}
	c.add("the blackboard keys that it made up while running", -overhead, func() {
		maps.DeleteFunc(a.extra.keys, func(name string, _ value.Value) bool { return given[name] == 0 })
	})
	return c.uses, total + int64(c.counted) + int64(overhead)
}

// resetKey returns a key to its default, or to nil.
func (a *Agent) resetKey(name string) {
	var v value.Value
	s := a.program.mod.Resolve(name)
	if s.Index != mod.NoSlot {
		fresh := value.Slots{Values: make([]value.Value, len(a.self.Slots.Values))}
		a.applyDefaults(&fresh)
		v = fresh.Get(s.Index)
	}
	delete(a.extra.given, name)
	a.store(&s, v)
}
