// Package luahost lets Lua code stand in for the game. Tests and stand-in worlds both build on it.
//
// A [Host] says how its Lua is called and how values cross to an agent and back. It gives that Lua
// an [Agent] for each agent.Agent, and turns its tables into services and modules. A [Mover] stands
// in for the game's movement service.
package luahost
