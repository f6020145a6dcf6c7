// Package host shows the game's objects and functions to Lua, and nothing else of the game.
//
// A [Binding] is built once from the classes and modules that the game lists, and refuses what
// cannot be made safe. A host object in Lua is a comparable pair of pointer and class, so one
// pointer is one value on every worker. Each worker crosses to the game through its own [Caller].
//
// Every Go type has a shape (shape.go). Numbers, booleans, strings, statuses, vectors and
// pointers are flat: they cross one by one (flat.go). Slices, maps and structs cross as copies
// (import.go, argument.go). A call takes the first of three routes that fits its signature:
//
//   - direct.go: a common signature is called as ordinary Go, with no reflection or allocation;
//   - reflected.go: any other signature of flat types takes one reflect.Call;
//   - luar.go: gopher-luar converts the tables and makes the call, in a Lua state that no
//     script can reach, after the arguments were validated.
//
// The first two only decline a bad argument; the third says what is wrong with it. Compiled leaves
// reach the first two through [Site] and [Func], and the interpreter reaches all three.
package host
