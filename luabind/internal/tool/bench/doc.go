// Package bench measures what a tree costs for each agent and update.
//
// A round spawns fresh agents and plays the session's updates, of which only TickAll is timed,
// less what the stand-in world takes inside it. Rounds repeat for about a second, and the median
// counts. Further rounds, with a clock around each leaf, give the cost by leaf.
package bench
