// Package value holds Lua values in Go without boxing the common ones.
//
// A [Value] is four words and travels in registers: numbers, booleans, statuses and vectors
// allocate nothing. [Slots] is an agent's storage for them. [FromLua] and [Value.Lua] cross to
// and from the interpreter, which sees vectors and statuses as sandbox objects. A [Copier] makes
// deep copies.
package value
