// Package scope resolves a Lua file once, for the interpreter, the compiler and the survey. It ties
// each name to its variable, lists what each function uses of the functions around it, and finds
// the places where the source only probes for a global.
//
// Saves name functions and variables by the numbers given here, so those must never change.
package scope
