// Package narrate tells a person what happened in a run and why, in few lines.
//
// A [Narrator] collects the events of an update. For each agent it words them as lines (word.go,
// board.go), leaves out those that only repeat (fold.go), and writes the rest as text or as JSON
// (write.go). docs/running.md lists the lines.
package explain
