package save

import (
	"fmt"
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/wire"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// maxUpvalues is more than any function has.
const maxUpvalues = 255

// Decoder reads what an Encoder wrote. Its Reader is at the Fields.
type Decoder struct {
	*wire.Reader
	Scope
	Tree uint64 // the fingerprint of the program that wrote it
	// Lost lists the frozen values and the game's functions that this program does not have, and
	// Changed the files whose closures were dropped. All those have become nil. A loss is listed once
	// Value has returned something that held it, so those of tasks alone are not.
	Lost, Changed []string

	losses map[value.Value][]loss // by the object that holds them, or the number of the value
	seen   map[value.Value]bool   // by listLosses
	holder value.Value            // of what is being read
	gone   map[int]loss           // by the number of a closure that could not be made

	objects, strings, values []value.Value
	upvalues                 []int // how many each object has
	next                     int   // of the values
	entries                  int
	image                    agent.Image
	fields                   []agent.Entry // of the image's memories
}

// NewDecoder reads the values at the start of a frame. Errors stay in the Reader.
func NewDecoder(r *wire.Reader, scope Scope) *Decoder {
	d := &Decoder{}
	d.begin(r, scope)
	return d
}

// begin is NewDecoder, with the storage of the frame before.
func (d *Decoder) begin(r *wire.Reader, scope Scope) {
	*d = Decoder{
		Reader: r, Scope: scope, Tree: r.Uint(), image: d.image, fields: d.fields,
		objects: d.objects[:0], strings: d.strings[:0], values: d.values[:0], upvalues: d.upvalues[:0],
	}
	count := r.Count()
	if count > maxObjects {
		r.Fail(wire.Errorf("it holds more than %d tables", maxObjects))
	}
	for ; count > 0 && r.Err == nil; count-- {
		object, upvalues := d.declared()
		d.objects, d.upvalues = append(d.objects, object), append(d.upvalues, upvalues)
	}
	count = d.count(r.Count())
	d.values = slices.Grow(d.values, count)
	for ; count > 0 && r.Err == nil; count-- {
		d.holder = value.Int(len(d.values))
		d.values = append(d.values, d.read(false))
	}
	for i := 0; i < len(d.objects) && r.Err == nil; i++ {
		d.holder = d.objects[i]
		d.fill(d.objects[i], d.upvalues[i])
	}
}

// count holds so many more values against maxEntries, and returns how many to read.
func (d *Decoder) count(values int) int {
	d.entries += values
	if d.entries > 2*maxEntries {
		d.Fail(wire.Errorf("it holds more than %d entries", maxEntries))
		d.entries = 0
		return 0
	}
	return values
}

// declared makes an empty object, or returns nil for a closure whose code is gone.
func (d *Decoder) declared() (object value.Value, upvalues int) {
	sort := sortTable
	if !d.First {
		sort = d.Int(sortCount - 1)
	}
	switch sort {
	case sortTable:
		return value.NewTable(0, 0).Value(), 0
	case sortCell, sortFrozenCell:
		return (&value.Cell{Frozen: sort == sortFrozenCell}).Value(), 0
	}
	upvalues, name := d.count(d.Int(maxUpvalues)), d.name()
	if sort == sortBuiltinClosure {
		if builtin := vm.Builtin(name); builtin != nil {
			return value.NewFunction(builtin.Code, upvalues).Value(), upvalues
		}
		d.noteGone(loss{what: fmt.Sprintf("a closure of the function %q", name)})
		return value.Value{}, upvalues
	}
	origin := mod.Origin{File: name, Text: uint32(d.Uint()), Ordinal: d.Int(math.MaxInt32)}
	if d.Program == nil || d.Program.Mod().ProtoAt(origin) == nil {
		d.noteGone(loss{fmt.Sprintf("a closure of the changed file %q", name), true})
		return value.Value{}, upvalues
	}
	return value.NewFunction(d.Program.Mod().ProtoAt(origin).Code, upvalues).Value(), upvalues
}

func (d *Decoder) fill(object value.Value, upvalues int) {
	switch object.Kind() {
	case value.KindTable:
		d.fillTable(object.AsTable())
	case value.KindCell:
		object.AsCell().Held = d.plain(d.read(false))
	case value.KindFunction:
		d.fillClosure(object.AsFunction())
	default:
		for range upvalues {
			d.read(false)
		}
	}
}

func (d *Decoder) fillClosure(fn *value.Function) {
	proto := vm.CodeOf(fn).Proto
	for i := range fn.Upvalues {
		fn.Upvalues[i] = d.read(false)
	}
	if proto == nil {
		return // a builtin checks its own
	}
	if _, err := proto.NewClosure(fn.Upvalues); err != nil {
		d.Fail(wire.Errorf("%v", err))
	}
}

func (d *Decoder) fillTable(t *value.Table) {
	c := value.Contents{Sparse: d.Bool()}
	if !d.First {
		c.Reach, c.Skipped = d.Int(math.MaxInt32), d.Int(math.MaxInt32)
	}
	if c.Skipped > 0 {
		c.Scattered = d.pairs()
	}
	c.Items = make([]value.Value, d.count(d.Count()))
	for i := range c.Items {
		c.Items[i] = d.plain(d.read(false))
	}
	c.Fields = d.pairs()
	meta := d.read(false)
	c.Metatable, _ = meta.Table()
	if !meta.IsNil() && !meta.IsTable() {
		d.Fail(wire.Errorf("a metatable in it is no table"))
	}
	if d.Err == nil {
		c.Fill(t)
	}
}

func (d *Decoder) pairs() []value.Pair {
	pairs := make([]value.Pair, d.count(2*d.Count())/2)
	for i := range pairs {
		pairs[i].Value = d.plain(d.read(false))
		pairs[i].Key = d.plain(d.read(pairs[i].Value.IsNil()))
	}
	return pairs
}

// Value returns the next value.
func (d *Decoder) Value() value.Value {
	v := d.plain(d.variable())
	if len(d.losses) > 0 {
		d.listLosses(value.Int(d.next - 1))
		if v.Mutable() {
			d.listLosses(v)
		}
	}
	return v
}

// variable is Value for what may be a variable that closures share.
func (d *Decoder) variable() value.Value {
	if d.next == len(d.values) {
		d.Fail(wire.Errorf("a value is missing from it"))
		return value.Value{}
	}
	d.next++
	return d.values[d.next-1]
}

// plain refuses a variable where a script would see it as a value.
func (d *Decoder) plain(v value.Value) value.Value {
	if v.Cell() != nil {
		d.Fail(wire.Errorf("it holds a variable in place of a value"))
		return value.Value{}
	}
	return v
}

// read reads a value. A deleted key that cannot be found again is no error.
func (d *Decoder) read(deleted bool) value.Value {
	lastTag := tagCount - 1
	if d.First {
		lastTag = tagLost
	}
	switch tag := d.Int(lastTag); tag {
	case tagFalse, tagTrue:
		return value.Bool(tag == tagTrue)
	case tagWhole:
		return value.Number(float64(d.Uint()))
	case tagFloat:
		return value.Number(d.Float())
	case tagVec:
		return value.Vector(value.Vec{X: d.Float(), Y: d.Float(), Z: d.Float()})
	case tagStatus:
		return value.Status(max(engine.Success, engine.Status(d.Int(int(engine.Blocked)))))
	case tagString, tagStringAgain:
		return d.readString(tag)
	case tagObject:
		return d.object(d.Int(math.MaxInt32))
	case tagFrozen:
		return d.frozen(d.Int(math.MaxInt32), d.name())
	case tagSelf:
		if d.First {
			return d.pick(d.Selves, 0)
		}
		return d.pick(d.Selves, d.Int(math.MaxInt32))
	case tagHost:
		return d.host(d.Text(), deleted)
	case tagBuiltin:
		return d.builtin(d.name())
	case tagGameFunction, tagAgentObject, tagHandle:
		return d.readOfProgram(tag)
	}
	return value.Value{}
}

func (d *Decoder) readString(tag int) value.Value {
	if tag == tagStringAgain {
		return d.pick(d.strings, d.Int(math.MaxInt32))
	}
	d.strings = append(d.strings, value.String(d.Text()))
	return d.strings[len(d.strings)-1]
}

// name reads what writeString wrote.
func (d *Decoder) name() string { return d.readString(d.Int(tagCount)).String() }

func (d *Decoder) pick(from []value.Value, number int) value.Value {
	if number < len(from) {
		return from[number]
	}
	d.Fail(wire.Errorf("it refers to something that it does not hold"))
	return value.Value{}
}

func (d *Decoder) host(data string, deleted bool) value.Value {
	if d.Err != nil {
		return value.Value{}
	}
	object, err := d.Objects.Decode([]byte(data))
	if err != nil && !deleted {
		d.Fail(err)
	}
	return object
}

func (d *Decoder) builtin(name string) value.Value {
	fn := vm.Builtin(name)
	if fn == nil {
		d.lose(loss{what: fmt.Sprintf("a reference to the function %q", name)})
		return value.Value{}
	}
	return fn.Value()
}

func (d *Decoder) frozen(id int, name string) (v value.Value) {
	switch {
	case d.Program == nil:
	case d.First:
		v = d.Program.Mod().FirstFrozenTable(d.Tree, id, name).Value()
	default:
		v = d.Program.Mod().FrozenValue(d.Tree, id, name)
	}
	if !v.IsNil() {
		return v
	}
	what := "table"
	if !d.First {
		what, name = mod.FrozenSort(name), mod.FrozenLabel(name)
	}
	d.lose(loss{what: fmt.Sprintf("a reference to the frozen %s %q", what, name)})
	return v
}

// readOfProgram reads a value that only a program has.
func (d *Decoder) readOfProgram(tag int) value.Value {
	if d.Program == nil {
		d.Fail(wire.Errorf("it refers to something that it does not hold"))
		return value.Value{}
	}
	switch tag {
	case tagAgentObject:
		return d.Program.Object(agent.Object(d.Int(int(agent.LastObject))))
	case tagHandle:
		bits, class := d.Uint(), d.name()
		handle, ok := d.Program.Binding().Handle(class, bits)
		if !ok {
			d.Fail(fmt.Errorf("it holds a handle of the class %q, which this program does not have", class))
		}
		return handle
	}
	name := d.name()
	fn := d.Program.Binding().Function(name)
	if fn.IsNil() {
		d.lose(loss{what: fmt.Sprintf("a reference to the game's function %q", name)})
	}
	return fn
}
