package view

import (
	"cmp"
	"fmt"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
)

// session is the viewer's side on the program's goroutine. It is attached while a browser is connected.
type session struct {
	program  *agent.Program
	feed     *feed
	readOnly bool
	pace     pace
	stop     func() // ends Program.Listen; nil while detached

	root      *mod.Site // of the tree that was published
	tree      treeMessage
	sentences *explain.Tree

	agent      *agent.Agent  // the picked one, if it is watched
	id         int           // its ID, also while it is not
	clock      time.Duration // its last known time
	story      explainer
	boards     listers
	draft      frame // what has happened since the last frame
	sinceWhole amount

	breakpoints map[int]moments
	lost        []string // the nodes whose breakpoints a reload has dropped
	hit         *hit
	hitBy       engine.Event

	recording *Recording // nil, but in a replay
	ended     bool       // it cannot go on

	problems   problems
	population int
	stale      bool // the published state is out of date
}

// state is the message about the controls.
type state struct {
	Paused      bool         `json:"paused"`
	Hold        string       `json:"hold,omitempty"`
	Speed       float64      `json:"speed"`
	ReadOnly    bool         `json:"read_only"`
	Agent       int          `json:"agent"`
	Agents      int          `json:"agents"`
	Breakpoints []breakpoint `json:"breakpoints"`
	Hit         *hit         `json:"hit,omitempty"`
	Reached     []part       `json:"reached,omitempty"` // tells Hit
	Lost        []string     `json:"lost,omitempty"`
	Updates     int64        `json:"updates,omitempty"` // of a recording
	Seeking     bool         `json:"seeking,omitempty"`
}

func newSession(program *agent.Program, f *feed, readOnly bool) *session {
	return &session{program: program, feed: f, readOnly: readOnly, pace: pace{speed: 1}, draft: newDraft()}
}

func (s *session) attach() {
	if s.stop == nil {
		s.stop, s.stale = s.program.Listen(s.hear), true
		s.syncTree()
	}
	switch {
	case s.agent != nil && !s.agent.Closed():
	case s.recording == nil || s.id == 0 || !s.pace.isPaused() && s.pace.goal == 0:
		s.followNearest()
	default: // a replay stays with the agent that it was asked for
		a, _ := s.find(s.id)
		s.follow(a)
	}
}

// detach leaves the game as if there were no viewer. The history and the breakpoints wait for the
// next browser.
func (s *session) detach() {
	if s.stop != nil {
		s.leaveProgram()
	}
}

func (s *session) leaveProgram() {
	s.stop()
	s.follow(nil)
	s.pace.release()
	s.stop, s.hit, s.stale = nil, nil, true
	s.publish()
}

// switchTo goes on with another program, from its update 0.
func (s *session) switchTo(program *agent.Program) {
	if s.stop != nil {
		s.stop()
		s.follow(nil)
		s.stop = program.Listen(s.hear)
	}
	s.program, s.pace.update, s.pace.hold, s.stale = program, 0, "", true
	s.pace.goal, s.ended = 0, false
	s.syncTree()
}

// hear gets what the program says about all its agents.
func (s *session) hear(e agent.Event) {
	switch e.Kind {
	case agent.Failed:
		s.problems.add(e, s.pace.update)
	case agent.Reloaded:
		s.syncTree()
	}
}

// publish sends what has changed since the last call, outside of updates.
func (s *session) publish() {
	if len(s.draft.Steps) > 0 {
		s.finishFrame(true)
	}
	if list, due := s.problems.due(); due {
		s.feed.set(problemsTopic, encode("problems", list))
	}
	if s.pace.goal > 0 && s.pace.update >= s.pace.goal {
		s.pace.goal, s.stale = 0, true
	}
	if population := s.program.Population(); s.stale || population != s.population {
		s.population, s.stale = population, false
		s.feed.set(stateTopic, encode("state", s.state()))
	}
}

func (s *session) state() state {
	m := state{
		Paused: s.pace.isPaused(), Hold: s.pace.hold, Speed: s.pace.speed, ReadOnly: s.readOnly, Agent: s.id, Agents: s.population,
		Breakpoints: s.listBreakpoints(), Hit: s.hit, Lost: s.lost, Seeking: s.pace.goal > 0,
	}
	if s.hit != nil {
		m.Reached = phraseOf(s.story.Reached(s.hitBy))
	}
	if s.recording != nil {
		m.Updates, m.Agents = s.recording.Updates, len(s.recording.Lives)
	}
	return m
}

func (s *session) find(id int) (*agent.Agent, error) {
	for a := range s.program.EachAgent() {
		if a.ID() == id {
			return a, nil
		}
	}
	return nil, fmt.Errorf("there is no agent %d", id)
}

// pick watches another agent. In a replay it does so at the given update, or else the present one.
func (s *session) pick(id int, update *int64) error {
	if s.recording != nil {
		return s.seekAgent(id, *cmp.Or(update, &s.pace.update))
	}
	a, err := s.find(id)
	if err == nil && a != s.agent {
		s.follow(a)
	}
	return err
}

// followNearest picks the agent that was picked before, else the one after it, else the last.
func (s *session) followNearest() {
	var nearest *agent.Agent
	for nearest = range s.program.EachAgent() {
		if nearest.ID() >= s.id {
			break
		}
	}
	s.follow(nearest)
}

// follow moves the watch to a, which may be nil.
func (s *session) follow(a *agent.Agent) {
	old, news := s.agent, ""
	if old != nil {
		old.Watch(nil)
		if old.Closed() {
			news = fmt.Sprintf("agent %d was closed", old.ID())
			s.note(step{Type: "closed"})
			s.remark("note", news)
			s.hit, s.stale = nil, true
		}
		if len(s.draft.Steps) > 0 {
			s.finishFrame(true)
		}
	}
	s.agent = a
	if a == nil {
		return
	}
	a.Watch(s.record)
	s.id, s.hit, s.stale = a.ID(), nil, true
	s.beginStory()
	s.note(step{Type: "picked"})
	if news != "" {
		s.remark("note", news)
	}
	s.remark("note", fmt.Sprint("watching agent ", a.ID()))
	s.finishFrame(true)
}
