// Package compile turns every function that a leaf can reach into Go closures over the registers of
// a vm.Thread. It covers all of Lua, so nothing that a modder writes drops into the interpreter.
//
// An expression becomes an [operand]: a constant, a register, or a closure that computes it. A
// statement becomes a [link]: a closure that does its work and then calls the next one, so the
// function's result comes back through the whole chain. Each closure handles the usual types
// itself, and leaves the rest to the operators of package vm, which the interpreter uses too.
//
// A call is always a statement of its own, and the operands that wait for its result lie in
// registers (pending.go). That is what lets a task stop at any call and go on later (point.go).
//
// All that is frozen is constant, and so are bb, c and c.mem where the source shows them. A
// function is compiled once more for each way in which it is given those (compiler.go). What
// the meter charges, and what a waiting task keeps, depends on the source alone (plan.go).
//
// Functions that make closures are marked go:noinline, because Go inlines nothing within a closure
// whose maker was itself inlined.
package compile
