package luabind

import "github.com/btlua/btlua/luabind/internal/host"

// Class lists what mods see of one Go type. Its methods return changed copies.
type Class struct{ class host.Class }

// Expose lists fields and methods of *T, read-only. Lua sees each under the spelling given here,
// which must match the Go name but for case and underscores: "move_to" is MoveTo. Load refuses a
// member that does not exist or whose signature cannot be made safe.
func Expose[T any](members ...string) Class { return Class{host.Expose[T](members...)} }

// Writable lets mods assign the given fields, and lists those that were not listed yet.
func (c Class) Writable(fields ...string) Class { return Class{c.class.Writable(fields...)} }

// Named sets the name that errors and editor definitions use. The default is T's name.
func (c Class) Named(name string) Class { return Class{c.class.Named(name)} }

// Module is a table of Go functions and constants that mods can require.
type Module map[string]any
