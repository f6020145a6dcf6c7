// Package lib has Lua's libraries, written once for both tiers: the base functions, math, string,
// table and bit. docs/sandbox.md lists what they leave out.
//
// A caller has paid for the call itself, so a function here charges only for work that grows with its
// arguments. A charge depends on the values alone, never on a cache or on spare room.
package lib
