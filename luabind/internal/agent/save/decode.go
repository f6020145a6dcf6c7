package save

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Decoder reads what an Encoder wrote. Its Reader is at the Fields.
type Decoder struct {
	*wire.Reader
	Scope
	Tree uint64   // the fingerprint of the program that wrote it
	Lost []string // frozen tables that this tree does not have

	tables  []*lua.LTable
	strings []lua.LValue
	values  []lua.LValue
	entries int
}

// NewDecoder reads the values at the start of a frame. Errors stay in the Reader.
func NewDecoder(r *wire.Reader, scope Scope) *Decoder {
	d := &Decoder{Reader: r, Scope: scope, Tree: r.Uint()}
	count := r.Count()
	if count > maxTables {
		r.Fail(wire.Errorf("it holds more than %d tables", maxTables))
		return d
	}
	for range count {
		d.tables = append(d.tables, sandbox.NewTable(0, 0))
	}
	r.Each(func() { d.values = append(d.values, d.entry(false)) })
	for _, t := range d.tables {
		d.readTable(t)
	}
	return d
}

// Value returns the next value.
func (d *Decoder) Value() value.Value {
	if len(d.values) == 0 {
		d.Fail(wire.Errorf("a value is missing from it"))
		return value.Value{}
	}
	v := d.values[0]
	d.values = d.values[1:]
	return value.FromLua(v)
}

func (d *Decoder) readTable(t *lua.LTable) {
	contents := sandbox.Contents{Sparse: d.Bool()}
	d.Each(func() { contents.Array = append(contents.Array, d.entry(false)) })
	d.Each(func() {
		item := d.read(false)
		contents.Hashed = append(contents.Hashed, sandbox.Pair{Key: d.entry(item == lua.LNil), Value: item})
	})
	contents.Metatable = d.read(false)
	if kind := value.KindOf(contents.Metatable); kind != value.KindNil && kind != value.KindTable {
		d.Fail(wire.Errorf("a metatable in it is no table"))
	}
	if d.Err == nil {
		contents.Fill(t)
	}
}

// entry reads one key or value of a table, and counts it against maxEntries.
func (d *Decoder) entry(deleted bool) lua.LValue {
	d.entries++
	if d.entries > 2*maxEntries {
		d.Fail(wire.Errorf("it holds more than %d entries", maxEntries))
	}
	return d.read(deleted)
}

// read reads a value. A deleted key that cannot be found again is no error.
func (d *Decoder) read(deleted bool) lua.LValue {
	switch tag := d.Int(tagCount - 1); tag {
	case tagFalse, tagTrue:
		return lua.LBool(tag == tagTrue)
	case tagWhole:
		return lua.LNumber(d.Uint())
	case tagFloat:
		return lua.LNumber(d.Float())
	case tagVec:
		return value.Vector(value.Vec{X: d.Float(), Y: d.Float(), Z: d.Float()}).Lua()
	case tagStatus:
		return value.Status(max(engine.Success, engine.Status(d.Int(int(engine.Blocked))))).Lua()
	case tagString, tagStringAgain:
		return d.readString(tag)
	case tagTable:
		return pick(d, d.tables)
	case tagFrozen:
		return d.readFrozen(d.Int(math.MaxInt32), d.readString(d.Int(tagCount)).String())
	case tagSelf:
		return d.Self.Lua()
	case tagHost:
		object, err := d.Objects.Decode([]byte(d.Text()))
		if err == nil {
			return object.Lua()
		}
		if !deleted {
			d.Fail(err)
		}
		fallthrough
	case tagLost:
		return &lua.LTable{Metatable: lua.LNil}
	}
	return lua.LNil
}

func (d *Decoder) readString(tag int) lua.LValue {
	if tag == tagStringAgain {
		return pick(d, d.strings)
	}
	d.strings = append(d.strings, lua.LString(d.Text()))
	return d.strings[len(d.strings)-1]
}

func pick[T lua.LValue](d *Decoder, from []T) lua.LValue {
	if number := d.Int(math.MaxInt32); number < len(from) {
		return from[number]
	}
	d.Fail(wire.Errorf("it refers to something that it does not hold"))
	return lua.LNil
}

func (d *Decoder) readFrozen(id int, label string) lua.LValue {
	if d.Program != nil {
		if t := d.Program.Mod().FrozenTable(d.Tree, id, label); t != nil {
			return t
		}
	}
	if len(d.Lost) < 100 {
		d.Lost = append(d.Lost, fmt.Sprintf("a reference to the frozen table %q", label))
	}
	return lua.LNil
}
