// Package game describes what a game offers its mods, so that they can be edited and checked
// without it.
//
// [Describe] makes a [Description] of a loaded program. That is stored as JSON, turned into
// definitions for the Lua language server, and turned back into options whose modules and node
// kinds are stand-ins: enough to load a mod, not to run it. docs/checking.md gives the format.
package game
