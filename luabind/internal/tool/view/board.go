package view

import "github.com/btlua/btlua/luabind/internal/agent"

// maxBoardBytes bounds the names and values of one frame's blackboard.
const maxBoardBytes = 64 << 10

// entry is a blackboard key and its value as Lua source.
type entry struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Inexact says that the text is not the whole truth, so setting it would change the value.
	Inexact bool `json:"inexact,omitempty"`
}

// appendBoard also returns how many keys did not fit.
func appendBoard(entries []entry, a *agent.Agent) (_ []entry, unshown int) {
	const overhead = 24 // of an entry in JSON
	board, size := a.Blackboard(), 0
	for i, e := range board {
		name, v := label(e.Name), show(e.Value)
		if size += len(name) + len(v.text) + overhead; size > maxBoardBytes {
			return entries, len(board) - i
		}
		entries = append(entries, entry{name, v.text, v.inexact || name != e.Name})
	}
	return entries, 0
}
