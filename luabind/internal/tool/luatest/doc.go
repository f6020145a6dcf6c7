// Package luatest runs test files that are written in Lua, and is their module "bt.test".
//
// [Find] lists the files and [Run] runs one: first the file, which declares cases, then each case
// with a budget of its own. The file's Env is never frozen, and its Lua is the agents' host.
// A [Coverage] collects the nodes that ran. docs/testing.md describes the Lua side.
package luatest
