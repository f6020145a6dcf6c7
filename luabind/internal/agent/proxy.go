package agent

import (
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// bb, c and c.mem hold nothing: each finds the running leaf through its thread. Their methods define
// what they do. The compiler takes short cuts around them, with the slots of the mod that it compiles.
type (
	boardObject   struct{}
	contextObject struct{}
	memoryObject  struct{}
)

// A tree that is not compiled may call functions that were compiled for another. It has objects of
// its own, for which those take no short cuts.
type (
	otherBoard   struct{ boardObject }
	otherContext struct{ contextObject }
)

var (
	compiledBoard, interpretedBoard     = value.FromObject(boardObject{}), value.FromObject(otherBoard{})
	compiledContext, interpretedContext = value.FromObject(contextObject{}), value.FromObject(otherContext{})
	slottedMemory                       = value.FromObject(memoryObject{})
)

func (nodeMaker) Objects(compiled bool) mod.Objects {
	if compiled {
		return mod.Objects{Board: compiledBoard, Context: compiledContext, Shared: compiledShared, Memory: slottedMemory, Method: contextMethod}
	}
	return mod.Objects{Board: interpretedBoard, Context: interpretedContext, Shared: interpretedShared, Memory: slottedMemory}
}

// Object names bb, c, c.mem or c.shared in a save. The values are stored: add to the end only.
type Object uint8

// The objects.
const (
	ObjectBoard Object = iota + 1
	ObjectContext
	ObjectMemory
	ObjectShared
	LastObject = ObjectShared
)

// ObjectName returns which of the objects v is, or 0.
func ObjectName(v value.Value) Object {
	switch v {
	case compiledBoard, interpretedBoard:
		return ObjectBoard
	case compiledContext, interpretedContext:
		return ObjectContext
	case slottedMemory:
		return ObjectMemory
	case compiledShared, interpretedShared:
		return ObjectShared
	}
	return 0
}

// Object undoes ObjectName.
func (p *Program) Object(name Object) value.Value {
	objects := &p.mod.Objects
	return [...]value.Value{ObjectBoard: objects.Board, ObjectContext: objects.Context, ObjectMemory: objects.Memory, ObjectShared: objects.Shared}[name]
}

func (boardObject) String() string   { return "bb" }
func (contextObject) String() string { return "c" }
func (memoryObject) String() string  { return "c.mem" }

func (boardObject) TypeName() string   { return "blackboard" }
func (contextObject) TypeName() string { return "context" }
func (memoryObject) TypeName() string  { return "c.mem" }

func workerOf(t *vm.Thread) *Worker {
	w, ok := t.Hooks.(*Worker)
	if !ok {
		t.Raisef("bb and c work only while their leaf runs")
	}
	return w
}

// load returns a slot's value in a form that stays valid while the leaf runs.
func load(t *vm.Thread, slot int) value.Value {
	v := t.Self.Slots.Values[slot]
	if vec, ok := v.Vec(); ok {
		return t.Vec(vec)
	}
	return v
}

func keyName(t *vm.Thread, key value.Value) string {
	name, ok := key.Text()
	if !ok {
		t.Raisef("a blackboard key is a string, but this one is %s; keep a table in the blackboard for other keys", value.Describe(key))
	}
	t.ChargeText(key)
	return name
}

func (boardObject) Index(t *vm.Thread, key value.Value) value.Value {
	w, name := workerOf(t), keyName(t, key)
	s := w.program.mod.SlotNamed(key)
	if s == nil {
		t.Volatile = true
		return w.agent.looseKey(name)
	}
	v := load(t, s.Index)
	if !s.Watched || v.Mutable() {
		t.Volatile = true
	}
	return v
}

func (boardObject) SetIndex(t *vm.Thread, key, v value.Value) {
	w, name := workerOf(t), keyName(t, key)
	s := w.program.mod.SlotNamed(key)
	if s == nil {
		s = &mod.Slot{Name: name, Index: mod.NoSlot}
	}
	switch {
	case w.site.IsCondition:
		t.Raisef("%s cannot write bb.%s, as it may be read at any time or not at all; write it in an action", w.site.ReaderName(), name)
	case s.Input:
		t.Raise(mod.InputWriteError(name))
	case s.Index == mod.NoSlot && w.agent.looseKey(name).IsNil():
		t.Allocate(looseKeyBytes)
	case s.Watched:
		t.ChargeText(v) // it is compared with the old value
	}
	if w.agent.store(s, v) {
		t.Dirty = true
	}
}

func (boardObject) Entries(t *vm.Thread) *value.Table {
	w := workerOf(t)
	return tableOf(t, w.agent.Blackboard(), len(w.program.mod.Board))
}

// tableOf gives pairs the keys of a board that has so many slots.
func tableOf(t *vm.Thread, entries []Entry, slots int) *value.Table {
	t.Volatile = true
	t.Charge(value.TableBytes + len(entries)*value.FieldBytes)
	t.Spend(slots + len(entries)*vm.StepsPerInstruction)
	table := value.NewTable(0, len(entries))
	for _, e := range entries {
		key := value.String(e.Name)
		t.ChargeText(key)
		table.Set(key, e.Value)
	}
	return table
}

// contextMethod finds a method of c.
func contextMethod(name string) (method value.Value, onlyInTask bool) {
	if method, ok := waiters[name]; ok {
		return method, true
	}
	return methods[name], false
}

// methods are those of c that any function has. The map is never written after init.
var methods = map[string]value.Value{}

func init() {
	for name, native := range map[string]vm.Native{
		"events": listEvents, "members": listMembers, "send": send, "broadcast": broadcast, "become": becomeKind, "join": joinGroup,
	} {
		methods[name] = vm.NewBuiltin(&vm.Code{Name: "c." + name, Native: native})
	}
}

// Kept is the standard library's way to a field of the c.mem of the nearest bt.during above the leaf.
func (w *Worker) Kept(field string) value.Value {
	w.thread.Volatile = true
	s := w.site.Parent
	for s != nil && s.Kind != tree.KindDuring {
		s = s.Parent
	}
	if s == nil || s.MemFrom == s.MemTo {
		return value.Value{}
	}
	if slot, ok := s.Mem[field]; ok {
		return w.agent.self.Slots.Get(slot)
	}
	if memory, ok := w.agent.peek(s.MemFrom).Table(); ok && s.Mem == nil {
		return memory.GetString(field)
	}
	return value.Value{}
}

func (contextObject) Index(t *vm.Thread, key value.Value) value.Value {
	w, name := workerOf(t), tree.Text(key)
	switch name {
	case "mem":
		if w.site.Mem != nil {
			return slottedMemory
		}
		return w.memTable().Value()
	case "args":
		return w.agent.nodeOf(w.site).Option("args")
	case "id":
		return value.Int(w.agent.ID())
	case "kind":
		return value.String(w.agent.kind().Name)
	case "group":
		return value.String(w.agent.Group())
	case "shared":
		if !w.program.mod.HasShared() {
			t.Raise(mod.ErrNoShared)
		}
		return w.program.mod.Objects.Shared
	}
	if method := methods[name]; !method.IsNil() {
		return method
	}
	t.Volatile = true
	switch name {
	case "agent":
		return w.agent.Host()
	case "dt":
		return value.Number(t.Dt.Seconds())
	case "now":
		return value.Number(t.Now.Seconds())
	}
	method, onlyInTask := contextMethod(name)
	if method.IsNil() {
		t.Raisef("c has no field %s%s", value.Describe(key),
			suggest.Hint(name, survey.ContextNames()))
	}
	if onlyInTask && !w.site.IsTask() {
		t.Raisef("c:%s works only in a task; wrap the function in bt.task { ... }, or return bt.RUNNING", name)
	}
	return method
}

func (contextObject) SetIndex(t *vm.Thread, key, _ value.Value) {
	fix := "keep the value in a field of c.mem"
	switch name, _ := key.Text(); name {
	case "kind":
		fix = "call c:become(kind)"
	case "group":
		fix = "call c:join(group)"
	case "shared":
		fix = "set its keys one by one"
	}
	t.Raisef("the field %s of c cannot be set; %s", value.Describe(key), fix)
}

// memTable returns c.mem for a leaf that uses it as a whole table.
func (w *Worker) memTable() *value.Table {
	if w.site.MemFrom == w.site.MemTo {
		if w.scratch == nil {
			w.scratch = value.NewTable(0, 0)
		}
		return w.scratch
	}
	slot := &w.agent.self.Slots.Values[w.site.MemFrom]
	if !slot.IsTable() {
		*slot = value.NewTable(0, 0).Value()
	}
	return slot.AsTable()
}

func memorySlot(t *vm.Thread, key value.Value) int {
	index, ok := workerOf(t).site.Mem[tree.Text(key)]
	if !ok {
		t.Raisef("this c.mem belongs to another leaf, and works only while that runs")
	}
	return index
}

func (memoryObject) Index(t *vm.Thread, key value.Value) value.Value {
	return load(t, memorySlot(t, key))
}

func (memoryObject) SetIndex(t *vm.Thread, key, v value.Value) {
	slot := memorySlot(t, key)
	t.Self.Slots.Set(slot, v)
}
