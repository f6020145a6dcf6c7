// Package world loads a stand-in world: a Lua file that gives a mod the host objects, modules,
// services and changes that its game would.
//
// A world has an Env of its own, which is never frozen. The mod sees its objects as host.Dynamic
// and its functions as host.DynamicFunc; all other tables cross as copies. docs/running.md
// describes the file.
package world
