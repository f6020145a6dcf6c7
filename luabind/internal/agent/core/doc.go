// Package core runs Lua trees on the engine. Package luabind is its public face.
//
// Source flows one way. A [Script] runs the mod's files, which give a tree.Node. A plan flattens
// that and surveys its leaves, which settles the blackboard's slots. A builder turns it into the
// engine's nodes and compiles the leaves. The result is a mod: frozen, and shared by all workers.
//
// An update goes from [Agent.Tick] to a [Worker], which is the engine's blackboard. The engine
// calls a [Site], one node in its place, and the worker calls that node's function, compiled or
// in the interpreter. All that an agent owns lies in Go: the engine's two buffers, a row of slots
// for bb and c.mem, and extras that most agents never need.
package core
