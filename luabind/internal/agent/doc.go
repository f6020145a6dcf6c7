// Package agent runs the agents of a mod. Package luabind is its public face.
//
// A [Program] is a mod.Mod, the game's options and the agents. The mod and its layout may be shared;
// all that changes belongs to the program.
//
// An update goes from [Agent.Tick] or [Program.TickAll] to a [Worker], which is the engine's
// blackboard. The engine calls the closure that layout.go made for a leaf's site, and the worker
// runs that leaf's function on its vm.Thread.
//
// All that an agent owns is Go data, in the struct of state.go. A [Snapshot] copies it in memory,
// and an [Image] describes it by name for package save. A [Journal] is told what the game did, for
// package record.
package agent
