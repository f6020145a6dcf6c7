// Package mod turns a mod's files into a [Mod], which never changes and knows no agents.
//
// [Load] takes four steps:
//
//  1. A [Script] runs the files. They return a tree.Node, which the mods of a stack change in turn.
//     Then all that they made is frozen.
//  2. The planner gives each use of a node a [Site], has package survey find the keys that each leaf
//     uses, and gives those keys and the fields of c.mem their slots.
//  3. Package compile turns each Lua function into Go closures.
//  4. The builder makes an engine node of each site, and the engine lays them out. Nodes that need
//     an agent come from a [Runtime], which package agent provides.
package mod
