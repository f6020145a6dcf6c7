// Heist is a small stealth game for the terminal, and an example of a game that embeds btlua.
//
// The Go side has the rules: walls, sight, noise and walking. All that a guard decides is in the
// Lua mod in mod/. To see how they meet, read game.go (loading and the frame), guard.go (what a mod
// sees), walk.go (a service), history.go (rollback) and savefile.go. docs/heist.md is the manual.
package main
