package luabind

import "github.com/btlua/btlua/luabind/internal/host"

// Class lists what mods see of one Go type. Its methods return changed copies.
type Class struct{ class host.Class }

// Expose lists fields and methods of *T, read-only. Lua sees each under the spelling given here,
// which must match the Go name but for case and underscores: "move_to" is MoveTo. Load refuses a
// member that does not exist or whose signature cannot be made safe.
func Expose[T any](members ...string) Class { return Class{host.Expose[T](members...)} }

// ExposeHandle lists a type of small values that stand for things in the game, such as the entities of
// an ECS. T is a named integer, or a struct or an array of integers, of at most 8 bytes. Each method is
// a function that takes a T first. Equal handles are equal in Lua, and a save needs no Codec for them.
func ExposeHandle[T comparable](methods Module) Class {
	return Class{host.ExposeHandle[T](host.Module(methods))}
}

// ZeroIsNil makes the zero value of a handle nil in Lua, and nil that value in the game.
func (c Class) ZeroIsNil() Class { return Class{c.class.ZeroIsNil()} }

// TakesNil lets mods pass nil for the pointers and interfaces among the parameters of these methods.
func (c Class) TakesNil(methods ...string) Class { return Class{c.class.TakesNil(methods...)} }

// Writable lets mods assign the given fields, and lists those that were not listed yet.
func (c Class) Writable(fields ...string) Class { return Class{c.class.Writable(fields...)} }

// Named sets the name that errors and editor definitions use. The default is T's name.
func (c Class) Named(name string) Class { return Class{c.class.Named(name)} }

// Module is a table of Go functions and constants that mods can require.
type Module map[string]any

// TakesNil is Class.TakesNil for a function. Put its result in a Module.
func TakesNil(function any) any { return host.TakesNil(function) }
