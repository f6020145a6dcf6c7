package compile

import (
	"strings"
	"sync/atomic"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// index compiles object[key].
func (u *unit) index(object, key operand, line int) operand {
	if object.form == constant {
		if o, ok := u.readAgent(object.value, key, line); ok {
			return o
		}
		if key.form == constant {
			if v, ok := u.constantIndex(object.value, key.value); ok {
				return known(u.intern(v))
			}
		}
	}
	read := operand{form: computed, node: &itemRead{object, key, u.site(line)}, likely: u.likelyAt(object, key)}
	if _, ok := key.name(); ok {
		read.node = &fieldRead{object: object, field: u.newField(key.value, line)}
	}
	return read
}

// constantIndex does what vm.Thread.Index does, if that runs no code, charges nothing and cannot change.
func (u *unit) constantIndex(object, key Value) (Value, bool) {
	if object.IsVec() {
		return component(object.AsVec(), axisOf(key))
	}
	if object.IsString() {
		object = u.chunk.Env.Strings.Value()
	}
	return frozenIndex(object, key, 0)
}

// frozenIndex is constantIndex for a table that so many links have led to.
func frozenIndex(object, key Value, links int) (Value, bool) {
	for ; links <= vm.FreeLinks && !key.IsLongText(); links++ {
		table, ok := object.Table()
		if !ok || !table.Frozen() {
			break
		}
		if v := table.Get(key); !v.IsNil() {
			return v, true
		}
		object = vm.Metamethod(object, vm.EventIndex)
		if object.IsNil() {
			return Value{}, true
		}
	}
	return Value{}, false
}

func axisOf(key Value) int {
	if name, _ := key.Text(); len(name) == 1 {
		return strings.Index("xyz", name)
	}
	return -1
}

func component(v *value.Vec, axis int) (Value, bool) {
	switch axis {
	case 0:
		return value.Number(v.X), true
	case 1:
		return value.Number(v.Y), true
	}
	return value.Number(v.Z), axis == 2
}

// field is a place in the source that uses a name as a key. It remembers where it found that name.
// Workers share what it remembers, so it changes only a few times, and never changes a result.
type field struct {
	name Value
	// guess is the slot that the name had in a recent table.
	guess   atomic.Uint32
	guesses atomic.Uint32
	// inherited is what the name gives in the tables of some frozen metatables.
	inherited memo[*value.Table, Value]
	site      *vm.Site
	*otherField
}

// otherField is what a name means in values other than tables.
type otherField struct {
	members                 []vm.Member
	axis                    int
	vecMethod, stringMethod Value
	board                   Value // bb, if it has a slot of that name
	slot                    Slot
}

type otherFieldKey struct {
	env  *vm.Env
	name Value
}

// maxGuesses is how often a field changes its guess.
const maxGuesses = 32

func (u *unit) newField(name Value, line int) *field {
	key := otherFieldKey{u.chunk.Env, u.intern(name)}
	other := u.otherFields[key]
	if other == nil {
		other = &otherField{
			members: u.config.Members(name.String()), axis: axisOf(name), board: value.None(),
			vecMethod: vm.VecMethod(name.String()), stringMethod: key.env.Strings.GetName(name),
		}
		if slot, ok := u.config.Slot(name.String()); ok {
			other.board, other.slot = u.config.Board, slot
		}
		u.otherFields[key] = other
	}
	return &field{name: key.name, site: u.site(line), otherField: other}
}

// find returns the slot of the name in a table, or -1.
func (f *field) find(table *value.Table) int {
	slot := table.Shape().FindName(f.name)
	if slot >= 0 && uint32(slot) != f.guess.Load() && f.guesses.Load() < maxGuesses {
		f.guesses.Add(1)
		f.guess.Store(uint32(slot))
	}
	return slot
}

// get reads the field of any value.
func (f *field) get(t *vm.Thread, r value.Frame, object Value) Value {
	if !object.IsTable() {
		return f.getOther(t, r, object)
	}
	table := object.AsTable()
	if !table.Shape().Lacks(f.name) {
		if slot := f.find(table); slot >= 0 && !table.Field(slot).IsNil() {
			return *table.Field(slot)
		}
	}
	meta := table.Metatable()
	if meta == nil {
		return Value{}
	}
	found, free := f.inherited.find(meta)
	if found != nil {
		return found.value
	}
	if meta.Frozen() {
		v, ok := Value{}, true
		if parent := meta.GetName(vm.EventIndex); !parent.IsNil() {
			v, ok = frozenIndex(parent, f.name, 1)
		}
		if ok && free != nil {
			free.Store(&pair[*value.Table, Value]{key: meta, value: v})
		}
		if ok {
			return v
		}
	}
	return indexAt(t, r, object, f.name, f.site)
}

func (f *field) getOther(t *vm.Thread, r value.Frame, object Value) Value {
	switch {
	case object.IsHost():
		return f.getMember(t, r, object)
	case object.IsVec():
		if v, ok := component(object.AsVec(), f.axis); ok {
			return v
		}
		if f.vecMethod.Truthy() {
			return f.vecMethod
		}
	case object.IsString() && f.stringMethod.Truthy():
		return f.stringMethod
	case object == f.board:
		return readWatched(t, f.slot)
	}
	return indexAt(t, r, object, f.name, f.site)
}

func indexAt(t *vm.Thread, r value.Frame, object, key Value, site *vm.Site) Value {
	t.EnterFrom(site, r)
	v := t.Index(object, key)
	t.Leave()
	return v
}

// fieldRead is object.name.
type fieldRead struct {
	object   operand
	field    *field
	isCalled bool // it is the lookup in object:name()
}

// fieldReading is what its closure reads.
type fieldReading struct {
	object input
	*field
	destination
}

func (n *fieldRead) eval() eval {
	f := &fieldReading{variableInput(n.object), n.field, destination{}}
	if f.readsMember() {
		return bySource(&f.object, readMember[fromRegister, toCaller], nil, readMember[fromEval, toCaller])(f)
	}
	return bySource(&f.object, readField[fromRegister, toCaller], nil, readField[fromEval, toCaller])(f)
}

func (n *fieldRead) store(register int, next eval) eval {
	f := &fieldReading{variableInput(n.object), n.field, destination{register, next}}
	if f.readsMember() {
		return bySource(&f.object, readMember[fromRegister, toRegister], nil, readMember[fromEval, toRegister])(f)
	}
	general := bySource(&f.object, readField[fromRegister, toRegister], nil, readField[fromEval, toRegister])(f)
	if n.isCalled && f.object.register >= 0 && (f.callsMember() || f.vecMethod.Truthy()) {
		return readMethod(f, general)
	}
	return general
}

//go:noinline
func readField[A source, S sink](n *fieldReading) eval {
	f := n.field
	return func(t *vm.Thread, r value.Frame) Value {
		object := read[A](&n.object, t, r)
		v := *object.GuessField(f.guess.Load(), f.name)
		switch {
		case v.Truthy():
		case f.axis >= 0 && object.IsVec():
			v, _ = component(object.AsVec(), f.axis)
		default:
			v = f.get(t, r, object)
		}
		return deliver[S](&n.destination, v, t, r)
	}
}
