// Package leaf compiles the Lua function of a leaf into Go closures over an agent's slots.
//
// The compiler evaluates as much of the source as it can at load. Upvalues, globals, frozen tables
// and c.args are constants; bb, c and c.mem are symbols that never exist at run time; calls to
// known functions are inlined. Each expression becomes an [operand], and each statement a [link]
// in a chain of closures that call one another and end in the function's result.
//
// A closure handles the usual types itself. For anything else it hands that one operation to a
// [fallback], a tiny Lua function that stands at the same file and line, so results, metamethods
// and errors are the interpreter's own. Errors unwind by panic to [Func.Run], and a leaf that
// needs something outside the subset unwinds to [Compiler.Compile] with a [Refusal].
//
// Small functions that make closures are marked go:noinline, because Go inlines nothing within a
// closure whose maker was itself inlined.
package leaf
