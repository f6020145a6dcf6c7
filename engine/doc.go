// Package engine runs behavior trees. It knows no Lua, reads no clock and starts no goroutine.
//
// Describe a tree as a [Node], then [Compile] it into a [Layout]: one immutable, flat description
// that any number of agents and goroutines share. An agent is a [State], two buffers without
// pointers that the caller owns. Copying them is a snapshot, clock and random generator included.
// [Layout.Tick] is one update of one agent, and allocates nothing.
//
// The type parameter B is the blackboard, usually a pointer to your own struct. It is passed to
// every tick and on to the leaves. If it has a method Visited(nodes int), that is called for every
// 64 nodes that an update visits, so that the work of large trees can be counted.
//
// A leaf is a function ([Action], [Condition]) or a pointer-free struct that is ticked in place in
// the agent's buffer ([Leaf]; likewise [Decorator] and [Composite]).
//
// The rules of an update, of aborts and of halting are in docs/ticking.md.
package engine
