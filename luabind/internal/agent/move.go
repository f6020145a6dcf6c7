package agent

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// This file moves an agent to another kind or another group.

func (a *Agent) kind() *mod.Kind { return a.program.mod.Kinds[a.KindIndex()] }

// KindIndex returns the place of an open agent's kind in Mod.Kinds.
func (a *Agent) KindIndex() int { return a.program.mod.layout.KindOf(a.tree) }

// Kind returns the name of the agent's kind, or "" if it is closed.
func (a *Agent) Kind() string {
	if a.Closed() {
		return ""
	}
	return a.kind().Name
}

// Kinds returns the names of the kinds in order.
func (p *Program) Kinds() []string { return p.mod.KindNames() }

// Become halts the agent, and makes it another kind. During an update it waits for its end.
func (a *Agent) Become(kind string) error {
	if a.Closed() {
		return ErrClosed
	}
	if _, err := a.program.mod.KindNamed(kind); err != nil {
		return err
	}
	return a.program.submit(order{what: orderBecome, agent: a, name: kind})
}

func (a *Agent) become(kind string) problem.List {
	errs := a.halt(engine.HaltBecome)
	if !a.Closed() {
		_ = a.SwitchKind(kind) // the order has checked the name
	}
	return append(errs, a.finishHalt()...)
}

// SwitchKind is Become for an agent that has been halted.
func (a *Agent) SwitchKind(name string) error {
	p := a.program
	kind, err := p.mod.KindNamed(name)
	if err != nil {
		return err
	}
	oldDefaults := map[string]value.Value{}
	for _, field := range a.flattened().DefaultsOf(a.kind().Index) {
		oldDefaults[field.Name] = field.Value
	}
	a.wake()
	_ = p.mod.layout.Become(a.tree, nil, kind.Index) // nothing runs, so it calls no hook
	copier := vm.Copier{Literal: true}
	for _, field := range a.flattened().DefaultsOf(kind.Index) {
		slot := p.mod.Resolve(field.Name)
		if v := a.GetNamed(field.Name); v.IsNil() || sameData(oldDefaults[field.Name], v, map[*value.Table]bool{}) {
			a.store(&slot, copier.Copy(field.Value))
		}
	}
	a.setBound(a.isBound() || kind.UsesGroup())
	p.write(&Record{Kind: RecordBecome, Agent: a.ID(), Name: kind.Name}, nil)
	a.announceMove(Became, kind.Name)
	return nil
}

// sameData reports whether v equals a default, or is a table with the same contents. It looks into each
// table of the default once.
func sameData(written, v value.Value, seen map[*value.Table]bool) bool {
	want, isTable := written.Table()
	have, isOtherTable := v.Table()
	if !isTable || !isOtherTable {
		return written.RawEqual(v)
	}
	if seen[want] {
		return true
	}
	seen[want] = true
	unmatched := 0
	for key, item := range want.All() {
		unmatched++
		if !sameData(item, have.Get(key), seen) {
			return false
		}
	}
	for range have.All() {
		unmatched--
		if unmatched < 0 {
			return false
		}
	}
	return true
}

func (a *Agent) announceMove(what EventKind, name string) {
	if a.isTraced() {
		a.program.announce(Event{Kind: what, Agent: a, Text: name})
	}
}

// Join moves the agent to a group. During an update it waits for its end.
func (a *Agent) Join(group string) error {
	if a.Closed() {
		return ErrClosed
	}
	if err := checkGroupName(group); err != nil {
		return err
	}
	return a.program.submit(order{what: orderJoin, agent: a, name: group})
}

func (a *Agent) join(group string) {
	if group == a.Group() {
		return
	}
	p := a.program
	a.wake()
	if a.isBound() {
		a.copyCommonTables()
	}
	a.setMembership(&membership{group, a.appendClaims(nil), a.isBound()})
	a.tree.Wake()
	p.write(&Record{Kind: RecordJoin, Agent: a.ID(), Group: group}, nil)
	a.announceMove(Joined, group)
}

// bytesToCopyAtJoin returns about how much copyCommonTables would look at.
func (a *Agent) bytesToCopyAtJoin() int {
	if !a.isBound() {
		return 0
	}
	sizer := vm.NewSizer(a.program.mod.Env)
	a.replaceKeys(sizer.Add)
	for _, slot := range a.runSlots() {
		if r := runIn(slot); r != nil {
			sizer.AddTask(&r.task)
		}
	}
	return sizer.Bytes()
}

// replaceKeys puts replace(v) in the place of each table or function v in bb and c.mem.
func (a *Agent) replaceKeys(replace func(value.Value) value.Value) {
	for i, v := range a.self.Slots.Values {
		if v.Mutable() {
			a.self.Slots.Values[i] = replace(v)
		}
	}
	for name, v := range a.extra.keys {
		a.extra.keys[name] = replace(v)
	}
}

// copyCommonTables parts a bound agent from its group. Copying all that it holds is the same to a script
// as copying what it has in common, and needs no look at the other members.
//
// The interpreter's tasks and a mod's variables that are not frozen cannot be copied, and must go on
// pointing at the agent's own tables. So in a mod that is not compiled, only the keys that lead to a table
// of the board are copied. TickAll makes up for it by running all bound agents on one worker.
func (a *Agent) copyCommonTables() {
	p := a.program
	c := p.beginCopy()
	defer c.end()
	if !p.mod.Compiled {
		isOnBoard := a.group().board.reachable(p.mod)
		a.replaceKeys(func(v value.Value) value.Value {
			if found, _ := Search(v, isOnBoard, p.mod.IsFrozen); found.IsNil() {
				return v
			}
			return c.copy(v)
		})
		return
	}
	a.replaceKeys(c.copy)
	for _, slot := range a.runSlots() {
		if r := runIn(slot); r.isSavable() {
			var copied vm.Task
			copied.CopyFrom(&r.task, c.copy)
			r.task = copied
		}
	}
}

// reachable returns a test for the tables that the board leads to.
func (b *board) reachable(m *loadedMod) func(value.Value) bool {
	tables := map[value.Value]bool{}
	note := func(v value.Value) bool {
		tables[v] = v.IsTable() && !v.AsTable().Frozen()
		return false
	}
	for _, e := range b.entries(m) {
		if !tables[e.Value] {
			Search(e.Value, note, func(v value.Value) bool { return !tables[v] })
		}
	}
	return func(v value.Value) bool { return tables[v] }
}
