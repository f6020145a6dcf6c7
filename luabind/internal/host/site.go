package host

import (
	"reflect"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Site is a compiled leaf's way to one member name, in whichever class. It is shared by workers.
//
// When a method of Site or Func reports false, nothing has happened, and the leaf must do the
// operation in the interpreter. That is so for every error but the game's own, for a Dynamic,
// under a Tap, and for members whose values are copied as tables.
type Site struct {
	fields  []*field
	methods []*Func
}

// Site returns the site for a member name, which need not exist.
func (b *Binding) Site(member string) *Site {
	s := &Site{}
	for _, c := range b.classes {
		if m := c.members[member]; m.field != nil && m.field.shape.flat() {
			s.fields = append(s.fields, m.field)
		} else if m.method != nil && m.method.quick != nil {
			s.methods = append(s.methods, m.method)
		}
	}
	return s
}

// Get reads the field.
func (s *Site) Get(c *Caller, object value.Value) (v value.Value, ok bool) {
	o, _ := goObject(object)
	for _, f := range s.fields {
		if f.class != o.class || c.Tap != nil {
			continue
		}
		c.Touched = true
		if len(f.index) > 1 || f.inPlace || f.shape.form == formInterface {
			return f.getFlat(c, o.pointer)
		}
		switch src := reflect.ValueOf(o.pointer).Elem().Field(f.index[0]); f.shape.form {
		case formFloat:
			return value.Number(src.Float()), true
		case formBool:
			return value.Bool(src.Bool()), true
		default:
			v, err := f.shape.load(src, &c.recent)
			return v, err == nil
		}
	}
	return value.Value{}, false
}

// Set writes the field.
func (s *Site) Set(c *Caller, object, v value.Value) (ok bool) {
	o, _ := goObject(object)
	for _, f := range s.fields {
		if f.class == o.class && f.writable && !c.ReadOnly && c.Tap == nil {
			c.Touched = true
			return f.setFlat(o.pointer, v)
		}
	}
	return false
}

// Call calls the method. err is what the interpreter would raise. results is valid until c's next call.
func (s *Site) Call(c *Caller, object value.Value, args []value.Value) (results []value.Value, ok bool, err error) {
	o, _ := goObject(object)
	for _, f := range s.methods {
		if f.class == o.class && len(args)+1 == len(f.params) && c.Tap == nil {
			return f.guard(f.quick, c, object, args)
		}
	}
	return nil, false, nil
}

// Call calls the module function, as Site.Call does a method.
func (f *Func) Call(c *Caller, args []value.Value) (results []value.Value, ok bool, err error) {
	if f.quick == nil || len(args) != len(f.params) || c.Tap != nil {
		return nil, false, nil
	}
	first, rest := split(args)
	return f.guard(f.quick, c, first, rest)
}
