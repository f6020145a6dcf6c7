// Package value is the one model of Lua's values. The compiler, the interpreter, the libraries,
// the host binding and saves all use it.
//
// A [Value] is two words and needs no allocation for a number, a boolean, a status, a string that
// Go already has, or an object of the game. A [Table] is a list and a row of fields, whose keys
// tables of one [Shape] share. [Slots] hold an agent's keys, and a [Frame] the registers of a call.
//
// Nothing here runs Lua or charges a meter: package vm does that. This is the one package of the
// Lua side that uses unsafe.
package value
