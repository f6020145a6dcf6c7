// Package sim simulates a war of two armies whose units think in Lua. It uses only btlua's public
// API, and docs/war.md describes it.
//
// A [World] keeps its units in component arrays, and names each by a [Unit] handle. A frame has three
// phases. [World.Survey] sorts the units into a grid. In [World.Think] the brains look at a world that
// stands still, and give their own units orders. [World.Act] carries those out.
//
// There are two sets of brains that decide alike: the Lua in mod/, and its twin in gobrains.go.
// Both end with the same [Summary].
//
// The field can be cut into zones from west to east, each a World of its own. [World.Emigrants] and
// [World.Admit] move the squads that cross a border.
package sim
