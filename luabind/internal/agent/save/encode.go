package save

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// The most tables, and entries in them, that one frame holds. They bound what reading allocates.
const maxTables, maxEntries = 1 << 20, 1 << 22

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
	tagTable
	tagFrozen
	tagSelf
	tagHost
	tagLost // a deleted key that nothing else reaches
	tagCount
)

// Objects turns host objects into bytes and back.
type Objects interface {
	Encode(object value.Value) ([]byte, error)
	Decode(data []byte) (value.Value, error)
}

// Scope is what a saved value may refer to by name, in place of containing it.
type Scope struct {
	Program *agent.Program // for frozen tables; nil if there can be none
	Objects Objects
	Self    value.Value // the agent's own host object, which needs no codec
}

// Encoder writes the body of a frame. All values come first, with the tables that they reach, so that
// tables can be shared between them. The Fields follow. A Decoder must ask for values and fields in the
// order in which they were added.
type Encoder struct {
	Fields wire.Writer
	Scope
	// AnyTree leaves out what an edit of the mod would change: the fingerprint, and the numbers of
	// frozen tables. Such a body is only good for comparing.
	AnyTree bool

	values  []lua.LValue
	places  []string
	owners  []int // by table: the first value that reaches it
	tables  value.Tables
	strings map[lua.LString]int
	out     wire.Writer
	err     error
}

// Value adds v. place names it in an error.
func (e *Encoder) Value(place string, v value.Value) {
	e.tables.Skip = e.isFrozen
	if refused := e.tables.Add(v.Lua()); refused != nil && e.err == nil {
		e.err = agent.Unsavable(place, refused)
	}
	for len(e.owners) < len(e.tables.Found) {
		e.owners = append(e.owners, len(e.values))
	}
	e.values, e.places = append(e.values, v.Lua()), append(e.places, place)
}

func (e *Encoder) isFrozen(t *lua.LTable) bool {
	if e.Program == nil {
		return false
	}
	_, _, frozen := e.Program.Mod().FrozenName(t)
	return frozen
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
	e.out.Int(len(e.tables.Found), len(e.values))
	for i, v := range e.values {
		e.check(i, e.write(v))
	}
	entries := 0
	for number, contents := range e.tables.Found {
		entries += len(contents.Array) + len(contents.Hashed)
		e.check(e.owners[number], e.writeTable(contents))
	}
	if len(e.tables.Found) > maxTables || entries > maxEntries {
		return nil, fmt.Errorf("a save holds at most %d tables with %d entries in all", maxTables, maxEntries)
	}
	return append(e.out.Bytes, e.Fields.Bytes...), e.err
}

func (e *Encoder) check(owner int, err error) {
	if err != nil && e.err == nil {
		e.err = fmt.Errorf("%s: %w", e.places[owner], err)
	}
}

func (e *Encoder) writeTable(contents sandbox.Contents) error {
	e.out.Bool(contents.Sparse)
	e.out.Int(len(contents.Array))
	for _, item := range contents.Array {
		if err := e.write(item); err != nil {
			return err
		}
	}
	e.out.Int(len(contents.Hashed))
	for _, pair := range contents.Hashed {
		if err := e.write(pair.Value); err != nil {
			return err
		}
		if err := e.write(pair.Key); err != nil && pair.Value != lua.LNil {
			return err
		}
	}
	return e.write(contents.Metatable)
}

// write writes a value. If it returns an error, it has written tagLost instead.
func (e *Encoder) write(v lua.LValue) error {
	switch v := v.(type) {
	case *lua.LNilType:
		e.out.Int(tagNil)
	case lua.LBool:
		if v {
			e.out.Int(tagTrue)
		} else {
			e.out.Int(tagFalse)
		}
	case lua.LNumber:
		if f := float64(v); f < 1<<53 && f == math.Trunc(f) && !math.Signbit(f) {
			e.out.Uint(tagWhole, uint64(f))
		} else {
			e.out.Int(tagFloat)
			e.out.Float(f)
		}
	case lua.LString:
		e.writeString(v)
	case *lua.LTable:
		e.writeReference(v)
	default:
		return e.writeObject(value.FromLua(v))
	}
	return nil
}

func (e *Encoder) writeString(s lua.LString) {
	if number, ok := e.strings[s]; ok {
		e.out.Int(tagStringAgain, number)
		return
	}
	if e.strings == nil {
		e.strings = map[lua.LString]int{}
	}
	e.strings[s] = len(e.strings)
	e.out.Int(tagString)
	e.out.Text(string(s))
}

func (e *Encoder) writeReference(t *lua.LTable) {
	if number, ok := e.tables.Number(t); ok {
		e.out.Int(tagTable, number)
	} else if e.isFrozen(t) {
		id, label, _ := e.Program.Mod().FrozenName(t)
		if e.AnyTree {
			id = 0
		}
		e.out.Int(tagFrozen, id)
		e.writeString(lua.LString(label))
	} else {
		e.out.Int(tagLost)
	}
}

func (e *Encoder) writeObject(v value.Value) error {
	vec, isVec := v.Vec()
	status, isStatus := v.Status()
	switch {
	case isVec:
		e.out.Int(tagVec)
		e.out.Float(vec.X)
		e.out.Float(vec.Y)
		e.out.Float(vec.Z)
	case isStatus:
		e.out.Int(tagStatus, int(status))
	case v.Kind() != value.KindHost:
		e.out.Int(tagLost)
	case v.RawEqual(e.Self):
		e.out.Int(tagSelf)
	default:
		data, err := e.Objects.Encode(v)
		if err != nil {
			e.out.Int(tagLost)
			return err
		}
		e.out.Int(tagHost)
		e.out.Text(string(data))
	}
	return nil
}
