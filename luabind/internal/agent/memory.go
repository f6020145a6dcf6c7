package agent

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
)

const (
	// looseKeyBytes is the cost of a blackboard key that has no slot, besides its name and value.
	looseKeyBytes = 96
	// auditShare says when to audit: once this fraction of the limit has been allocated anew.
	auditShare = 2
)

// memoryUse is one of the places in which an agent keeps memory.
type memoryUse struct {
	name  string
	bytes int
	drop  func()
}

// charge enforces Limits.RetainedBytes. Measuring what an agent keeps, an audit, means walking all its
// tables, so charge only counts allocations and audits once they add up to half the limit. If the agent
// is over the limit then, it resets the largest uses until half the limit is left. The agent can go on,
// and the heap cannot grow.
func (w *Worker) charge(allocated int) *sandbox.Error {
	extra, limit := w.agent.extras(), w.program.options.Limits.RetainedBytes
	extra.allocated += allocated
	if extra.allocated < limit/auditShare {
		return nil
	}
	extra.allocated = 0
	memoryUses, total := w.memoryUses()
	if total <= limit {
		return nil
	}
	slices.SortStableFunc(memoryUses, func(a, b memoryUse) int { return b.bytes - a.bytes })
	var dropped []string
	for left := total; left > limit/auditShare; memoryUses = memoryUses[1:] {
		memoryUses[0].drop()
		left -= memoryUses[0].bytes
		dropped = append(dropped, memoryUses[0].name)
	}
	w.frame.Dirty = true
	return &sandbox.Error{Limit: mod.RetainedLimit, Message: fmt.Sprintf(
		"the agent keeps more memory than the limit %s (%d), so it lost %s; remove old entries as you add new ones",
		mod.RetainedLimit, limit, words.List(dropped[:min(len(dropped), 5)]))}
}

func (w *Worker) memoryUses() (memoryUses []memoryUse, total int) {
	a, m := w.agent, w.program.mod
	sizer := sandbox.NewSizer(m.Env)
	add := func(name string, overhead int, drop func()) {
		if bytes := sizer.Bytes() + overhead - total; bytes > 0 {
			memoryUses = append(memoryUses, memoryUse{name, bytes, drop})
			total += bytes
		}
	}
	for i := range a.self.Slots.Cells {
		name := "a c.mem"
		if i < len(m.Board) {
			name = "bb." + m.Board[i].Name
		}
		if boxed := a.self.Slots.Get(i).Boxed(); boxed != nil {
			sizer.Add(boxed)
			add(name, 0, func() { a.resetSlot(i) })
		}
	}
	for i := range a.extra.runs {
		if run := &a.extra.runs[i]; run.coroutine != nil {
			sizer.AddCoroutine(run.coroutine)
			add("the variables of a task", 0, func() { run.abandoned = true })
		}
	}
	if isolated := a.extra.isolated; isolated != nil {
		isolated.AddTo(sizer)
		add("its module variables", 0, func() { isolated.overLimit = true })
	}
	for name, v := range a.extra.keys {
		sizer.Add(lua.LString(name))
		sizer.Add(v.Lua())
	}
	add("the blackboard keys that it made up while running", len(a.extra.keys)*looseKeyBytes, func() { a.extra.keys = nil })
	return memoryUses, total
}

// resetSlot returns a slot to its default, or to nil.
func (a *Agent) resetSlot(i int) {
	fresh := value.Slots{Cells: make([]value.Cell, len(a.self.Slots.Cells))}
	a.applyDefaults(&fresh)
	a.self.Slots.Set(i, fresh.Get(i))
}
