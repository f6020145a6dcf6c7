package view

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// session is the viewer's side on the program's goroutine. It is attached while a browser is connected.
type session struct {
	program  *agent.Program
	feed     *feed
	readOnly bool
	pace     pace
	stop     func() // ends Program.Listen; nil while detached

	sites     []*mod.Site // of the tree that was published
	tree      int         // its version
	observers []int       // and the gates that go on reading their facts

	agent *agent.Agent // the picked one, if it is watched
	id    int          // its ID, also while it is not
	draft frame        // what has happened since the last frame

	breakpoints map[int]moments
	hit         *hit
	problems    problems
	population  int
	stale       bool // the published state is out of date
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
}

func newSession(program *agent.Program, f *feed, readOnly bool) *session {
	return &session{program: program, feed: f, readOnly: readOnly, pace: pace{speed: 1}, draft: newDraft()}
}

func (s *session) attach() {
	if s.stop == nil {
		s.stop, s.stale = s.program.Listen(s.hear), true
		s.syncTree()
	}
	if s.agent == nil || s.agent.Closed() {
		s.followNearest()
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
	s.syncTree()
}

// hear gets what the program says about all its agents.
func (s *session) hear(e agent.Event) {
	switch e.Kind {
	case agent.Failed:
		s.problems.add(e.Err, s.pace.update)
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
	if population := s.program.Population(); s.stale || population != s.population {
		s.population, s.stale = population, false
		s.feed.set(stateTopic, encode("state", state{
			Paused: s.pace.isPaused(), Hold: s.pace.hold, Speed: s.pace.speed, ReadOnly: s.readOnly,
			Agent: s.id, Agents: population, Breakpoints: s.listBreakpoints(), Hit: s.hit,
		}))
	}
}

func (s *session) find(id int) (*agent.Agent, error) {
	for a := range s.program.EachAgent() {
		if a.ID() == id {
			return a, nil
		}
	}
	return nil, fmt.Errorf("there is no agent %d", id)
}

func (s *session) pick(id int) error {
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
	if old := s.agent; old != nil {
		if old.Watch(nil); old.Closed() {
			s.note(step{Type: "closed"})
		}
		if len(s.draft.Steps) > 0 {
			s.finishFrame(true)
		}
	}
	if s.agent = a; a != nil {
		a.Watch(s.record)
		s.id, s.hit, s.stale = a.ID(), nil, true
		s.note(step{Type: "picked"})
		s.finishFrame(true)
	}
}
