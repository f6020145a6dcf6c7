package view

import (
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

// maxSteps bounds a frame's steps. Interruptions, errors and the like get as many again.
const maxSteps = 2000

// A frame's cards, summary and items are only those that differ from the frame before, unless it is
// whole. One is whole at least every so many frames and bytes, so that the history has a place to
// start from after its oldest frames are dropped.
const wholeEveryFrames, wholeEveryBytes = 100, maxHistoryBytes / 8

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

	Whole    bool     `json:"whole,omitempty"`
	Gap      bool     `json:"gap,omitempty"` // the agent's updates before this one were not sent
	Branch   *int     `json:"branch,omitempty"`
	Cards    []card   `json:"cards,omitempty"`
	Why      *summary `json:"why,omitempty"`
	Headline []part   `json:"headline,omitempty"`
	Log      []line   `json:"log,omitempty"`

	Kind   string  `json:"kind,omitempty"`
	Group  string  `json:"group,omitempty"`
	Common *common `json:"common,omitempty"`
	Waits  []wait  `json:"waits,omitempty"`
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
	Hint   string `json:"hint,omitempty"`
}

// record gets the events of the picked agent.
func (s *session) record(e agent.Event) {
	s.story.Observe(e)
	switch e.Kind {
	case agent.Updated:
		s.finishFrame(false)
	case agent.Sensed:
	case agent.Restored:
		s.hit, s.stale = nil, true
		s.note(describe(e))
		s.remark("restore", "the agent was restored from a save")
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

// remark logs something that was done to the agent, after what the agent did before.
func (s *session) remark(event, text string) {
	s.draft.log(s.story.Between(int(s.pace.update), s.now()))
	s.draft.log([]explain.Line{{Event: event, Text: text}})
}

func (s *session) now() time.Duration {
	if !s.agent.Closed() {
		s.clock = s.agent.Now()
	}
	return s.clock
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
		d.Type = e.Type.String()
		if e.Type == engine.Aborted && cause >= 0 {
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
	case agent.Became:
		d = step{Type: "became", Name: label(e.Text)}
	case agent.Joined:
		d = step{Type: "joined", Name: label(e.Text)}
	}
	return d
}

// beginStory starts on an agent or a tree of which nothing has been seen.
func (s *session) beginStory() {
	s.story = explainer{Witness: explain.NewWitness(s.sentences)}
	s.draft.Steps, s.draft.Log, s.draft.Whole, s.draft.Gap = s.draft.Steps[:0], nil, true, true
}

// finishFrame publishes the draft with the agent as it is now.
func (s *session) finishFrame(between bool) {
	f := &s.draft
	if between {
		f.log(s.story.Between(int(s.pace.update), s.now()))
	} else {
		f.log(s.story.Updated(int(s.pace.update), s.now()))
	}
	isMuted := s.isMuted()
	if !isMuted {
		f.Between = between
		s.send(f)
	}
	f.Steps, f.Log, f.Cut, f.Whole, f.Gap = f.Steps[:0], f.Log[:0], false, isMuted, isMuted
}

func (s *session) send(f *frame) {
	f.Seq++
	f.Whole = f.Whole || s.sinceWhole.frames >= wholeEveryFrames || s.sinceWhole.bytes >= wholeEveryBytes
	s.inspect(f, s.agent, &s.boards)
	s.story.fill(f)
	m := encode("frame", f)
	s.feed.add(m)
	if f.Whole {
		s.sinceWhole = amount{}
	} else {
		s.sinceWhole = amount{s.sinceWhole.frames + 1, s.sinceWhole.bytes + len(m)}
	}
}

type amount struct{ frames, bytes int }

// inspect fills in where an agent stands. A closed one leaves the frame's clock, blackboard and group as they were.
func (s *session) inspect(f *frame, a *agent.Agent, boards *listers) {
	state := s.sentences.StateOf(a, explain.State{Running: f.Running, Readings: f.Readings})
	f.Agent, f.Update, f.Running, f.Readings = a.ID(), s.pace.update, state.Running, state.Readings
	f.Branch, f.Waits = nodeRef(s.sentences.Branch(state)), waitsOf(a, state.Running)
	if !a.Closed() {
		f.Now = a.Now().Seconds()
		f.Board, f.Unshown = boards.own.list(a.Blackboard(), f.Whole)
		f.Kind, f.Group, f.Common = kindOf(a), label(a.Group()), commonOf(a, &boards.shared, f.Whole)
	}
}

// newDraft has empty lists, which JSON would otherwise give as null.
func newDraft() frame {
	return frame{Running: []int{}, Readings: []int{}, Steps: []step{}, Board: []entry{}}
}
