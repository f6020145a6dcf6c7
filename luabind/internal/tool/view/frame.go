package view

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// maxSteps bounds a frame's steps. Interruptions, errors and the like get as many again.
const maxSteps = 2000

// frame is the picked agent after an update, or after something that happened between two.
type frame struct {
	Seq      int64   `json:"seq"`
	Agent    int     `json:"agent"`
	Update   int64   `json:"update"`
	Between  bool    `json:"between,omitempty"`
	Now      float64 `json:"now"`
	Running  []int   `json:"running"`
	Readings []int   `json:"readings"` // the observers and running when gates that last read true
	Steps    []step  `json:"steps"`
	Cut      bool    `json:"cut,omitempty"`
	Board    []entry `json:"board"`
	Unshown  int     `json:"unshown,omitempty"` // keys left off Board
}

// step is one thing that happened. docs/live.md says which fields each type has.
type step struct {
	Type   string `json:"type"`
	Node   *int   `json:"node,omitempty"`
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
	Cause  *int   `json:"cause,omitempty"`
	Name   string `json:"name,omitempty"`
	Text   string `json:"text,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// record gets the events of the picked agent.
func (s *session) record(e agent.Event) {
	switch e.Kind {
	case agent.Updated:
		s.finishFrame(false)
	case agent.Step:
		s.checkBreakpoint(e.Event)
		if len(s.draft.Steps) < maxSteps || e.Type == engine.Aborted {
			s.note(describe(e))
		} else {
			s.draft.Cut = true
		}
	default:
		s.note(describe(e))
	}
}

func (s *session) note(what step) {
	if len(s.draft.Steps) == 2*maxSteps {
		s.draft.Cut = true
	} else if what.Type != "" {
		s.draft.Steps = append(s.draft.Steps, what)
	}
}

// describe gives no Type to an event that the page does not know.
func describe(e agent.Event) step {
	node, cause := e.Node, e.Cause
	d := step{Node: &node}
	if e.Status != 0 {
		d.Status = e.Status.String()
	}
	if e.Reason != 0 {
		d.Reason = e.Reason.String()
	}
	switch e.Kind {
	case agent.Step:
		if d.Type = e.Type.String(); e.Type == engine.Aborted && cause >= 0 {
			d.Cause = &cause
		}
	case agent.Delivered:
		d = step{Type: "delivered", Name: label(e.Text), Text: show(e.Value).text}
	case agent.Requested:
		d.Type, d.Name, d.Text = "requested", label(e.Text), show(e.Value).text
	case agent.Answered:
		d.Type, d.Name, d.Text = "answered", label(e.Text), show(e.Value).text
	case agent.Cancelled:
		d.Type, d.Name = "cancelled", label(e.Text)
	case agent.Printed:
		d.Type, d.Text = "printed", clip(e.Text, maxValueBytes)
	case agent.Failed, agent.Ignored:
		d.Type, d.Text, d.File, d.Line = "error", clip(e.Err.Message, maxValueBytes), e.Err.File, e.Err.Line
		if e.Kind == agent.Ignored {
			d.Type = "ignored"
		}
	case agent.Restored:
		d = step{Type: "restored"}
	}
	return d
}

// finishFrame publishes the draft with the agent as it is now. A closed agent keeps its last
// clock and blackboard.
func (s *session) finishFrame(between bool) {
	f, a := &s.draft, s.agent
	f.Seq++
	f.Agent, f.Update, f.Between = a.ID(), s.pace.update, between
	f.Running, f.Readings = f.Running[:0], f.Readings[:0]
	if !a.Closed() {
		f.Now = a.Now().Seconds()
		f.Running = appendRunning(f.Running, a, s.sites[0])
		for _, node := range s.observers {
			if _, reading := a.Inspect(node); reading {
				f.Readings = append(f.Readings, node)
			}
		}
		f.Board, f.Unshown = appendBoard(f.Board[:0], a)
	}
	s.feed.add(encode("frame", f))
	f.Steps, f.Cut = f.Steps[:0], false
}

// appendRunning appends the running nodes from site down, in pre-order.
func appendRunning(nodes []int, a *agent.Agent, site *mod.Site) []int {
	if running, _ := a.Inspect(site.Index); !running {
		return nodes
	}
	nodes = append(nodes, site.Index)
	for _, child := range site.Children {
		nodes = appendRunning(nodes, a, child)
	}
	return nodes
}

// newDraft has empty lists, which JSON would otherwise give as null.
func newDraft() frame {
	return frame{Running: []int{}, Readings: []int{}, Steps: []step{}, Board: []entry{}}
}
