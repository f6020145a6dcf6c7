// Package interp runs Lua on gopher-lua. It is the tier that loads every file, and that runs
// isolated agents, tests, worlds and programs with the option Interpret.
//
// gopher-lua supplies the instructions, the registers and the calls between Lua functions. All data
// is package value's: gopher-lua sees a table, a vector or a function of Go as userdata, whose
// metatable leads to the operators of package vm. So both tiers share their values, their libraries
// and their messages, and each may call the other's functions.
//
// Each call from Go runs on a fiber, a pooled state of gopher-lua. A task keeps its fibers while it waits.
package interp
