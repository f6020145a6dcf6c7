package view

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// The bounds on one frame's waits, and on the items of the tables among their locals.
const maxWaits, maxLocalItemBytes = 32, 4 << 10

// wait is a function in which the task of a node waits, or which has called one that does.
type wait struct {
	Node   int     `json:"node"`
	File   string  `json:"file"`
	Line   int     `json:"line"`
	Locals []entry `json:"locals,omitempty"`
}

// waitsOf lists those of each running task, the innermost first.
func waitsOf(a *agent.Agent, running []int) (waits []wait) {
	items := itemizer{room: maxLocalItemBytes}
	for _, node := range running {
		for _, f := range slices.Backward(a.Waiting(node)) {
			if len(waits) == maxWaits {
				return waits
			}
			w := wait{Node: node, File: f.File, Line: f.Line}
			for _, local := range f.Locals {
				e := entry{Name: label(local.Name), Value: showWithin(local.Value, maxLabelBytes).text, Items: items.of(local.Value)}
				e.Table = e.Items != nil
				w.Locals = append(w.Locals, e)
			}
			waits = append(waits, w)
		}
	}
	return waits
}
