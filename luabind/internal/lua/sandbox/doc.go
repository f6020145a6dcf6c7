// Package sandbox runs a stranger's Lua on gopher-lua: correctly, deterministically and within limits.
//
// A Chunk is a compiled file. An Env holds one mod's globals; once frozen, nothing that it reaches can
// change, so any number of goroutines may run its functions at once, each on a VM of its own. A VM holds
// the stacks and the meter. Go functions keep no state: they find the VM with From.
//
// Compiled code calls a guard (guards.go) for every store, concatenation and allocation. The libraries
// are written here, because the stock ones differ from Lua 5.1 and cannot be metered. What gopher-lua
// does not export is read, never written, in peek.go. docs/sandbox.md lists the promises.
package sandbox
