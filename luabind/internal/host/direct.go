package host

import (
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Go calls a function without reflection only if its type is spelled out somewhere. The lists here
// name the common parameters, and arity.go crosses each with the common results. Every entry adds
// code to each package that calls Expose, so rare signatures are left to reflected.go.

// matchDirect returns nil if f's signature is not a common one.
func (b *Binding) matchDirect(f *Func) direct {
	if len(f.params) > 0 && f.params[0].form == formPointer {
		if match := f.params[0].class.match; match != nil {
			return match(f.fn.Interface(), f.params[0].class)
		}
	}
	return matchFunction(f.fn.Interface())
}

// matchMethod knows the signatures that begin with the pointer P.
func matchMethod[P any](fn any, c *class) direct {
	self, text, flag := asPointer[P], value.Value.Text, value.Value.Bool
	return firstMatch(
		match1(fn, c, self),
		match2(fn, c, self, asFloat64),
		match2(fn, c, self, asFloat32),
		match2(fn, c, self, asInt),
		match2(fn, c, self, flag),
		match2(fn, c, self, text),
		match2(fn, c, self, asVec),
		match2(fn, c, self, asDuration),
		match2(fn, c, self, self),
		match3(fn, self, asFloat64, asFloat64),
		match3(fn, self, asFloat32, asFloat32),
		match3(fn, self, asInt, asInt),
		match3(fn, self, text, asFloat64),
		match3(fn, self, text, asInt),
		match3(fn, self, text, flag),
		match3(fn, self, text, text),
		match3(fn, self, asVec, asFloat64),
		match3(fn, self, asVec, asVec),
		match3(fn, self, self, asFloat64),
		match3(fn, self, self, asInt),
		match3(fn, self, self, self),
		match4(fn, self, asFloat64, asFloat64, asFloat64),
		match4(fn, self, asFloat32, asFloat32, asFloat32),
		match4(fn, self, asInt, asInt, asInt),
	)
}

// matchFunction knows the signatures without a pointer.
func matchFunction(fn any) direct {
	text := value.Value.Text
	return firstMatch(
		match0(fn),
		match1(fn, nil, asFloat64),
		match1(fn, nil, asFloat32),
		match1(fn, nil, asInt),
		match1(fn, nil, value.Value.Bool),
		match1(fn, nil, text),
		match1(fn, nil, asVec),
		match2(fn, nil, asFloat64, asFloat64),
		match2(fn, nil, asFloat32, asFloat32),
		match2(fn, nil, asInt, asInt),
		match2(fn, nil, text, asFloat64),
		match2(fn, nil, text, asInt),
		match2(fn, nil, text, text),
		match2(fn, nil, text, asVec),
		match2(fn, nil, asVec, asFloat64),
		match2(fn, nil, asVec, asVec),
		match3(fn, asFloat64, asFloat64, asFloat64),
		match3(fn, asInt, asInt, asInt),
		match3(fn, asVec, asVec, asFloat64),
		match4(fn, asFloat64, asFloat64, asFloat64, asFloat64),
		match4(fn, asInt, asInt, asInt, asInt),
	)
}

func firstMatch(matches ...direct) direct {
	for _, match := range matches {
		if match != nil {
			return match
		}
	}
	return nil
}

// The methods below turn the common Go results into a direct's.

func (c *Caller) one(v value.Value) ([]value.Value, bool, error) {
	results := c.results[:1]
	results[0] = v
	return results, true, nil
}

func (c *Caller) oneOrError(v value.Value, err error) ([]value.Value, bool, error) {
	if err != nil {
		return nil, true, err
	}
	return c.one(v)
}

func (c *Caller) text(s string) ([]value.Value, bool, error) {
	return c.oneOrError(c.recent.text(s), chargeText(c.VM, s))
}

func (c *Caller) two(v, w value.Value) ([]value.Value, bool, error) {
	return append(c.results[:0], v, w), true, nil
}

func (c *Caller) twoNumbers(x, y float64) ([]value.Value, bool, error) {
	return c.two(value.Number(x), value.Number(y))
}

func (c *Caller) vecAndBool(v value.Vec, ok bool) ([]value.Value, bool, error) {
	return c.two(value.Vector(v), value.Bool(ok))
}

func (c *Caller) numberOrError(f float64, err error) ([]value.Value, bool, error) {
	return c.oneOrError(value.Number(f), err)
}
