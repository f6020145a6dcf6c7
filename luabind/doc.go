// Package luabind runs behavior trees that are written, and modded, in Lua.
//
// [Load] runs a mod's file once and returns a [Program]. Each [Agent] of it has its own blackboard,
// clock and random generator; [Agent.Tick] is one update, and [Program.TickAll] one of every agent.
// The game feeds agents through keys ([Agent.SetBool] and its kin) and events ([Agent.Send]), and
// offers them objects ([Expose]), modules, [Service] calls and nodes written in Go ([Leaf]).
//
// A mod sees only what the game lists, and runs within [Limits]. Its faults come back as an
// [*Error] and stay with the agent that had them.
//
// A program and its agents belong to one goroutine at a time. [Agent.Send] and [Request.Finish]
// are safe from any goroutine. docs/embedding.md is the guide.
package luabind
