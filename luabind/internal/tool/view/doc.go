// Package view is the server of the live view, with the page in assets. luabind/live is its public face.
//
// Requests never touch the program. They queue a job, which Next runs between updates, and they
// read a feed of finished messages, which the game's goroutine fills. The feed is bounded and waits
// for no reader. While no browser is connected, nothing is traced or copied.
//
// The page only draws. Package explain words each reason, and frames carry those that have changed.
//
// docs/live.md describes the page, the routes, the limits and the access rules.
package view
