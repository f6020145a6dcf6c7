package host

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Each function here returns the direct for fn if fn has the given parameters and a common result,
// and else nil. class is that of A if A is a pointer; any other A is matched by an earlier case.

type results = []value.Value

func match0(fn any) direct {
	var run func(*Caller) (results, bool, error)
	switch f := fn.(type) {
	case func():
		run = func(_ *Caller) (results, bool, error) { f(); return nil, true, nil }
	case func() bool:
		run = func(c *Caller) (results, bool, error) { return c.one(value.Bool(f())) }
	case func() float64:
		run = func(c *Caller) (results, bool, error) { return c.one(value.Number(f())) }
	case func() int:
		run = func(c *Caller) (results, bool, error) { return c.oneOrError(wholeValue(int64(f()))) }
	case func() string:
		run = func(c *Caller) (results, bool, error) { return c.text(f()) }
	case func() value.Vec:
		run = func(c *Caller) (results, bool, error) { return c.one(value.Vector(f())) }
	default:
		return nil
	}
	return func(c *Caller, _ value.Value, _ []value.Value) (results, bool, error) { return run(c) }
}

func match1[A any](fn any, class *class, asA func(value.Value) (A, bool)) direct {
	var run func(*Caller, A) (results, bool, error)
	switch f := fn.(type) {
	case func(A):
		run = func(_ *Caller, w A) (results, bool, error) { f(w); return nil, true, nil }
	case func(A) error:
		run = func(_ *Caller, w A) (results, bool, error) { return nil, true, f(w) }
	case func(A) bool:
		run = func(c *Caller, w A) (results, bool, error) { return c.one(value.Bool(f(w))) }
	case func(A) float64:
		run = func(c *Caller, w A) (results, bool, error) { return c.one(value.Number(f(w))) }
	case func(A) float32:
		run = func(c *Caller, w A) (results, bool, error) { return c.one(value.Number(float64(f(w)))) }
	case func(A) int:
		run = func(c *Caller, w A) (results, bool, error) { return c.oneOrError(wholeValue(int64(f(w)))) }
	case func(A) string:
		run = func(c *Caller, w A) (results, bool, error) { return c.text(f(w)) }
	case func(A) value.Vec:
		run = func(c *Caller, w A) (results, bool, error) { return c.one(value.Vector(f(w))) }
	case func(A) engine.Status:
		run = func(c *Caller, w A) (results, bool, error) { return c.oneOrError(statusValue(f(w))) }
	case func(A) A:
		run = func(c *Caller, w A) (results, bool, error) { return c.one(c.recent.object(f(w), class)) }
	case func(A) (float64, float64):
		run = func(c *Caller, w A) (results, bool, error) { return c.twoNumbers(f(w)) }
	case func(A) (value.Vec, bool):
		run = func(c *Caller, w A) (results, bool, error) { return c.vecAndBool(f(w)) }
	case func(A) (float64, error):
		run = func(c *Caller, w A) (results, bool, error) { return c.numberOrError(f(w)) }
	default:
		return nil
	}
	return func(c *Caller, first value.Value, _ []value.Value) (results, bool, error) {
		w, okA := asA(first)
		if !okA {
			return nil, false, nil
		}
		return run(c, w)
	}
}

func match2[A, B any](fn any, class *class, asA func(value.Value) (A, bool), asB func(value.Value) (B, bool)) direct {
	var run func(*Caller, A, B) (results, bool, error)
	switch f := fn.(type) {
	case func(A, B):
		run = func(_ *Caller, w A, x B) (results, bool, error) { f(w, x); return nil, true, nil }
	case func(A, B) error:
		run = func(_ *Caller, w A, x B) (results, bool, error) { return nil, true, f(w, x) }
	case func(A, B) bool:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.one(value.Bool(f(w, x))) }
	case func(A, B) float64:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.one(value.Number(f(w, x))) }
	case func(A, B) float32:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.one(value.Number(float64(f(w, x)))) }
	case func(A, B) int:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.oneOrError(wholeValue(int64(f(w, x)))) }
	case func(A, B) string:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.text(f(w, x)) }
	case func(A, B) value.Vec:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.one(value.Vector(f(w, x))) }
	case func(A, B) engine.Status:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.oneOrError(statusValue(f(w, x))) }
	case func(A, B) A:
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.one(c.recent.object(f(w, x), class)) }
	case func(A, B) (float64, float64):
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.twoNumbers(f(w, x)) }
	case func(A, B) (value.Vec, bool):
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.vecAndBool(f(w, x)) }
	case func(A, B) (float64, error):
		run = func(c *Caller, w A, x B) (results, bool, error) { return c.numberOrError(f(w, x)) }
	default:
		return nil
	}
	return func(c *Caller, first value.Value, rest []value.Value) (results, bool, error) {
		w, okA := asA(first)
		x, okB := asB(rest[0])
		if !okA || !okB {
			return nil, false, nil
		}
		return run(c, w, x)
	}
}

func match3[A, B, C any](fn any, asA func(value.Value) (A, bool), asB func(value.Value) (B, bool), asC func(value.Value) (C, bool)) direct {
	var run func(*Caller, A, B, C) (results, bool, error)
	switch f := fn.(type) {
	case func(A, B, C):
		run = func(_ *Caller, w A, x B, y C) (results, bool, error) { f(w, x, y); return nil, true, nil }
	case func(A, B, C) error:
		run = func(_ *Caller, w A, x B, y C) (results, bool, error) { return nil, true, f(w, x, y) }
	case func(A, B, C) bool:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) { return c.one(value.Bool(f(w, x, y))) }
	case func(A, B, C) float64:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) { return c.one(value.Number(f(w, x, y))) }
	case func(A, B, C) float32:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) { return c.one(value.Number(float64(f(w, x, y)))) }
	case func(A, B, C) int:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) {
			return c.oneOrError(wholeValue(int64(f(w, x, y))))
		}
	case func(A, B, C) value.Vec:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) { return c.one(value.Vector(f(w, x, y))) }
	case func(A, B, C) engine.Status:
		run = func(c *Caller, w A, x B, y C) (results, bool, error) { return c.oneOrError(statusValue(f(w, x, y))) }
	default:
		return nil
	}
	return func(c *Caller, first value.Value, rest []value.Value) (results, bool, error) {
		w, okA := asA(first)
		x, okB := asB(rest[0])
		y, okC := asC(rest[1])
		if !okA || !okB || !okC {
			return nil, false, nil
		}
		return run(c, w, x, y)
	}
}

func match4[A, B, C, D any](fn any, asA func(value.Value) (A, bool), asB func(value.Value) (B, bool), asC func(value.Value) (C, bool), asD func(value.Value) (D, bool)) direct {
	var run func(*Caller, A, B, C, D) (results, bool, error)
	switch f := fn.(type) {
	case func(A, B, C, D):
		run = func(_ *Caller, w A, x B, y C, z D) (results, bool, error) { f(w, x, y, z); return nil, true, nil }
	case func(A, B, C, D) error:
		run = func(_ *Caller, w A, x B, y C, z D) (results, bool, error) { return nil, true, f(w, x, y, z) }
	case func(A, B, C, D) bool:
		run = func(c *Caller, w A, x B, y C, z D) (results, bool, error) { return c.one(value.Bool(f(w, x, y, z))) }
	case func(A, B, C, D) float64:
		run = func(c *Caller, w A, x B, y C, z D) (results, bool, error) { return c.one(value.Number(f(w, x, y, z))) }
	case func(A, B, C, D) int:
		run = func(c *Caller, w A, x B, y C, z D) (results, bool, error) {
			return c.oneOrError(wholeValue(int64(f(w, x, y, z))))
		}
	default:
		return nil
	}
	return func(c *Caller, first value.Value, rest []value.Value) (results, bool, error) {
		w, okA := asA(first)
		x, okB := asB(rest[0])
		y, okC := asC(rest[1])
		z, okD := asD(rest[2])
		if !okA || !okB || !okC || !okD {
			return nil, false, nil
		}
		return run(c, w, x, y, z)
	}
}
