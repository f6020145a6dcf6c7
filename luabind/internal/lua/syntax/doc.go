// Package syntax turns Lua 5.1 source into functions that gopher-lua runs correctly.
//
// Parse gives the tree as written. Compile builds a repaired copy of it, made only of
// forms that gopher-lua's compiler gets right, in which every store, constructor and closure
// is a call to one of its Guards. It compiles the copy, then links the result.
//
// A syntax tree cannot hold a Go function, so the copy reads a marker global in its place.
// The marker's line number is an index into a list of marks; linking turns the read into
// a constant and puts the real line back. Scripts can neither see nor replace a guard.
package syntax
