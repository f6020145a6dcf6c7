package luabind

import (
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// Vec is bt.vec in Lua: struct{ X, Y, Z float64 }.
type Vec = value.Vec

// Key is a blackboard key that was looked up once, so that using it is fast. It stays valid across
// Reload. The zero Key reads as nil and ignores writes.
type Key struct{ key *core.Key }

// Key looks up a name. Any name is valid: a game sets its inputs whether or not this mod reads them.
func (p *Program) Key(name string) Key { return Key{p.core().Key(name)} }

// SetBool sets a key.
func (a *Agent) SetBool(key Key, b bool) { a.core().SetBool(key.key, b) }

// SetNumber sets a key.
func (a *Agent) SetNumber(key Key, n float64) { a.core().SetNumber(key.key, n) }

// SetVec sets a key.
func (a *Agent) SetVec(key Key, v Vec) { a.core().SetVec(key.key, v) }

// SetString sets a key.
func (a *Agent) SetString(key Key, s string) {
	if old, ok := a.String(key); !ok || old != s {
		a.core().Set(key.key, value.String(s))
	}
}

// Set sets a key to any value; nil clears it. A pointer becomes a host object. Slices, maps and
// structs are copied into tables. docs/host-binding.md lists the types.
func (a *Agent) Set(key Key, v any) error {
	if a.core().Closed() {
		return ErrClosed
	}
	imported, err := a.core().Program().Binding().Import(v)
	if err == nil {
		a.core().Set(key.key, imported)
	}
	return err
}

// Bool returns a key's value, and whether it is a boolean.
func (a *Agent) Bool(key Key) (b, ok bool) { return a.core().Peek(key.key).Bool() }

// Number returns a key's value, and whether it is a number.
func (a *Agent) Number(key Key) (float64, bool) { return orZero(a.core().Peek(key.key).Number()) }

// Vec returns a key's value, and whether it is a vector.
func (a *Agent) Vec(key Key) (Vec, bool) { return orZero(a.core().Peek(key.key).Vec()) }

// String returns a key's value, and whether it is a string.
func (a *Agent) String(key Key) (string, bool) { return a.core().Peek(key.key).Text() }

// Get returns a key's value as a bool, float64, string, Vec, engine.Status or the game's pointer,
// or a table's copy as []any, map[string]any or map[any]any. It is not ok for nil, and for a value
// that holds a function or a cycle.
func (a *Agent) Get(key Key) (v any, ok bool) {
	v, err := host.Export(a.core().Get(key.key))
	return v, v != nil && err == nil
}

func orZero[T any](v T, ok bool) (T, bool) {
	if !ok {
		var zero T
		return zero, false
	}
	return v, true
}
