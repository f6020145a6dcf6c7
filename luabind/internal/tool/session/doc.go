// Package session plays the game's part for btlua run and btlua bench.
//
// [Open] loads a tree with its stand-in world and spawns the agents. Then the caller alternates
// [Session.Prepare], which does what the game would do before an update, with the program's TickAll.
package session
