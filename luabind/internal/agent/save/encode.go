package save

import (
	"fmt"
	"math"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// The most tables, closures and variables that one frame holds, and entries in them. They bound what
// reading allocates.
const maxObjects, maxEntries = 1 << 20, 1 << 22

// The tags of values. They are stored: add to the end only.
const (
	tagNil = iota
	tagFalse
	tagTrue
	tagWhole
	tagFloat
	tagVec
	tagStatus
	tagString
	tagStringAgain
	tagObject // a table, a closure or a variable that the frame holds
	tagFrozen
	tagSelf
	tagHost
	tagLost // a deleted key that nothing else reaches; the last tag of version 1
	tagBuiltin
	tagGameFunction
	tagAgentObject // bb, c or c.mem
	tagHandle
	tagCount
)

// The sorts of object. They are stored: add to the end only.
const (
	sortTable = iota
	sortCell
	sortFrozenCell
	sortClosure
	sortBuiltinClosure
	sortCount
)

// Objects turns host objects into bytes and back.
type Objects interface {
	Encode(object value.Value) ([]byte, error)
	Decode(data []byte) (value.Value, error)
}

// Scope is what a saved value may refer to by name, in place of containing it.
type Scope struct {
	// First has a Decoder read version 1.
	First   bool
	Program *agent.Program // for what is frozen; nil if there can be none
	Objects Objects
	// Selves are the host objects of the frame's agents, which need no codec. If there are any,
	// handles need none either.
	Selves []value.Value
	// AnyClass names a method without its class, as the stand-ins of a replay know it.
	AnyClass bool
}

// Encoder writes the body of a frame. All values come first, with the objects that they reach, so that
// those can be shared between them. The Fields follow. A Decoder must ask for values and fields in the
// order in which they were added.
type Encoder struct {
	Fields wire.Writer
	Scope
	// AnyTree leaves out what an edit of the mod would change: the fingerprint, the numbers of
	// frozen values, and where functions are written. Such a body is only good for comparing.
	AnyTree bool

	values  []value.Value
	places  []agent.Place
	objects []object
	numbers map[value.Value]int // of the objects
	strings map[string]int
	selves  map[value.Value]int
	entries int
	deleted bool // the value being written is a deleted key
	out     wire.Writer
	err     error
	refused int // the number of the value that err is about, from 1

	// reachedAgain, if set, gets the number of each object that is reached after the first time.
	reachedAgain func(number int)
}

type object struct {
	value    value.Value
	contents value.Contents // of a table
}

// Value adds v. place names it in an error.
func (e *Encoder) Value(place agent.Place, v value.Value) {
	e.values, e.places = append(e.values, v), append(e.places, place)
	first := len(e.objects)
	e.reach(v)
	for i := first; i < len(e.objects) && len(e.objects)-first <= maxObjects; i++ {
		e.open(i)
	}
}

// Body returns the frame's body.
func (e *Encoder) Body() ([]byte, error) {
	if e.err != nil {
		return nil, e.err
	}
	if e.Program != nil && !e.AnyTree {
		e.out.Uint(e.Program.Fingerprint())
	} else {
		e.out.Uint(0)
	}
	e.out.Int(len(e.objects))
	for _, o := range e.objects {
		e.declare(o.value)
	}
	e.out.Int(len(e.values))
	e.writeAll(e.values)
	for _, o := range e.objects {
		e.writeContents(o)
	}
	if len(e.objects) > maxObjects || e.entries > 2*maxEntries {
		return nil, fmt.Errorf("a save holds at most %d tables and closures with %d entries in all", maxObjects, maxEntries)
	}
	return append(e.out.Bytes, e.Fields.Bytes...), e.err
}

// AppendFrame appends all that was added as one frame.
func (e *Encoder) AppendFrame(out []byte) ([]byte, error) {
	body, err := e.Body()
	if err != nil {
		return nil, err
	}
	return wire.AppendFrame(out, body)
}

// declare writes what a Decoder needs to make an object that is still empty.
func (e *Encoder) declare(v value.Value) {
	cell, fn := v.Cell(), v.Function()
	origin, isClosure := e.originOf(fn)
	switch {
	case v.IsTable():
		e.out.Int(sortTable)
	case cell != nil && cell.Frozen:
		e.out.Int(sortFrozenCell)
	case cell != nil:
		e.out.Int(sortCell)
	case isClosure:
		if e.AnyTree {
			origin = mod.Origin{}
		}
		e.out.Int(sortClosure, len(fn.Upvalues))
		e.writeString(origin.File)
		e.out.Uint(uint64(origin.Text), uint64(origin.Ordinal))
	default:
		e.out.Int(sortBuiltinClosure, len(fn.Upvalues))
		e.writeString(vm.CodeOf(fn).Name)
	}
}

func (e *Encoder) writeContents(o object) {
	switch v, c := o.value, o.contents; {
	case v.IsFunction():
		e.writeAll(v.AsFunction().Upvalues)
	case !v.IsTable():
		e.write(v.AsCell().Held)
	default:
		e.out.Bool(c.Sparse)
		e.out.Int(c.Reach, c.Skipped)
		if c.Skipped > 0 {
			e.writePairs(c.Scattered)
		}
		e.out.Int(len(c.Items))
		e.writeAll(c.Items)
		e.writePairs(c.Fields)
		e.write(c.Metatable.Value())
	}
}

func (e *Encoder) writeAll(values []value.Value) {
	e.entries += len(values)
	for _, v := range values {
		e.write(v)
	}
}

func (e *Encoder) writePairs(pairs []value.Pair) {
	e.entries += 2 * len(pairs)
	e.out.Int(len(pairs))
	for _, pair := range pairs {
		e.write(pair.Value)
		e.deleted = pair.Value.IsNil()
		e.write(pair.Key)
		e.deleted = false
	}
}

// write writes tagLost for what it cannot write. That is an error unless only a deleted key holds it.
func (e *Encoder) write(v value.Value) {
	switch v.Kind() {
	case value.KindNil:
		e.out.Int(tagNil)
	case value.KindBool:
		if v.Truthy() {
			e.out.Int(tagTrue)
		} else {
			e.out.Int(tagFalse)
		}
	case value.KindNumber:
		e.writeNumber(v.Float())
	case value.KindVec:
		vec, _ := v.Vec()
		e.out.Int(tagVec)
		e.out.Float(vec.X)
		e.out.Float(vec.Y)
		e.out.Float(vec.Z)
	case value.KindStatus:
		status, _ := v.Status()
		e.out.Int(tagStatus, int(status))
	case value.KindString:
		e.writeString(v.String())
	case value.KindHost:
		e.writeHost(v)
	default:
		e.writeReference(v)
	}
}

func (e *Encoder) writeNumber(f float64) {
	if f < 1<<53 && f == math.Trunc(f) && !math.Signbit(f) {
		e.out.Uint(tagWhole, uint64(f))
		return
	}
	e.out.Int(tagFloat)
	e.out.Float(f)
}

func (e *Encoder) writeString(s string) {
	if number, ok := e.strings[s]; ok {
		e.out.Int(tagStringAgain, number)
		return
	}
	if e.strings == nil {
		e.strings = map[string]int{}
	}
	e.strings[s] = len(e.strings)
	e.out.Int(tagString)
	e.out.Text(s)
}

func (e *Encoder) writeReference(v value.Value) {
	number, isHeld := e.numbers[v]
	switch {
	case isHeld:
		e.out.Int(tagObject, number)
	case !e.isNamed(v):
		e.out.Int(tagLost)
	case agent.ObjectName(v) != 0:
		e.out.Int(tagAgentObject, int(agent.ObjectName(v)))
	case vm.BuiltinName(v) != "":
		e.out.Int(tagBuiltin)
		e.writeString(vm.BuiltinName(v))
	case e.gameFunction(v) != "":
		e.out.Int(tagGameFunction)
		e.writeString(e.gameFunction(v))
	default:
		id, name := e.Program.Mod().FrozenName(v)
		if e.AnyTree {
			id, name = 0, mod.FrozenLabel(name)
		}
		e.out.Int(tagFrozen, id)
		e.writeString(name)
	}
}

func (e *Encoder) writeHost(v value.Value) {
	if bits, ok := v.Handle(); ok && e.Selves != nil {
		e.out.Uint(tagHandle, bits)
		e.writeString(v.Class().Name)
		return
	}
	if e.selves == nil {
		e.selves = map[value.Value]int{}
		for i, self := range slices.Backward(e.Selves) {
			e.selves[self] = i
		}
	}
	if i, ok := e.selves[v]; ok {
		e.out.Int(tagSelf, i)
		return
	}
	data, err := e.Objects.Encode(v)
	if err != nil {
		e.out.Int(tagLost)
		e.refuse(v, err)
		return
	}
	e.out.Int(tagHost)
	e.out.Text(string(data))
}
