// Package host shows the game's objects and functions to Lua, and nothing else of the game.
//
// A [Binding] is built once from the classes and modules that the game lists, and refuses what
// cannot be made safe. A host object in Lua is a value.Class with a pointer or the bits of a handle, so
// one object is one value on every worker. Each worker crosses to the game through its own [Caller].
//
// Every Go type has a shape (shape.go). Numbers, booleans, strings, statuses, vectors, pointers and
// handles are flat: they cross one by one (flat.go). Slices, maps and structs cross as copies
// (import.go, argument.go). A call takes the first of three routes that fits its signature:
//
//   - direct.go: flat parameters, and results that are flat or slices, need no reflection or allocation;
//   - reflected.go: a flat signature that package abi cannot call takes one reflect.Call;
//   - luar.go: gopher-luar converts the tables and makes the call, in a Lua state that no
//     script can reach, after the arguments were validated.
//
// The first two only decline a bad argument; the third says what is wrong with it. All three charge
// the meter alike. [Binding.Members] spares compiled code the search for a member by its name, and link.go
// makes a direct call one of its statements.
package host
