package explain

import "github.com/btlua/btlua/luabind/internal/agent"

// story is what is remembered of one agent.
type story struct {
	agent  *agent.Agent
	events []agent.Event // not worded yet
	lines  []Line        // not written yet
	board  []entry

	facts  readings
	scores map[*node]score  // of options
	told   map[topic]string // what was last said of a fact or a gate
	memory *memory          // nil, but for a Witness

	streaks   []*streak
	bySubject map[subject]*streak
}

// topic is something about a node that is told only when it changes.
type topic struct {
	node   int
	aspect aspect
}

type aspect uint8

const (
	itsReading aspect = iota
	itsRefusal
	itsSpending
	itsChoice
)

// isNews notes what is true of a topic, and reports whether that differs from before.
func (s *story) isNews(t topic, state string) bool {
	if s.told[t] == state {
		return false
	}
	if s.told == nil {
		s.told = map[topic]string{}
	}
	s.told[t] = state
	return true
}

// forget drops what is known of the nodes, as after a reload or a restore.
func (s *story) forget() {
	s.facts, s.scores, s.told = nil, nil, nil
	s.memory.forget()
}
