// Package explain says what an agent did and why. The terminal, the JSON and the live view all show
// its sentences, and word none of their own.
//
// A story takes the events of one agent, and words them as lines (word.go), leaving out those that
// only repeat (fold.go). Every line that gives a cause takes it from reason.go or choice.go.
//
// A [Narrator] keeps a story for each agent of a run, and writes the lines as text or JSON.
// docs/running.md lists them.
//
// A [Witness] keeps the story of the agent that the live view shows. It also remembers each node's
// last result with its reasons (memory.go). From those it makes a [Card] for each node (card.go),
// which says why the node does not run (why.go), and a [Summary] of the whole agent.
package explain
