package explain

import (
	"math"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// This file adds to the cards what is special about a switch, a utility and a state machine.

// move is a machine's transition.
type move struct {
	cause
	to, by *node // by is as the Cause of an engine.Chosen
}

func (m *memory) moved(to, by *node, why reason) {
	if m != nil {
		m.moves[to.parent] = move{cause{reason: why, update: m.update}, to, by}
	}
}

// stateOf names the state of a running machine, and its last transition.
func (m *moment) stateOf(machine *node) Phrase {
	last, hasMoved := m.memory.moves[machine]
	state := m.of(machine).active
	switch {
	case state == nil && !hasMoved:
		return plain("between two states")
	case state == nil:
		state = last.to // it starts in the next update
	case !hasMoved:
		return say("in %s", state.label)
	}
	return say("in %s; last from %s", state.label, m.tell(last.cause))
}

// addScores puts them on the cards of the options of each running utility.
func (m *moment) addScores(cards []Card) {
	size := func(option *node) float64 {
		s := m.scores[option]
		return min(max(s.Score+s.Inertia, 0), math.MaxFloat64)
	}
	for _, i := range m.last.Running {
		utility := &m.tree.nodes[i]
		if utility.kind != tree.KindUtility {
			continue
		}
		full := 1.0
		for _, option := range utility.children {
			full = max(full, size(option))
		}
		for _, option := range utility.children {
			if s, ok := m.scores[option]; ok {
				cards[option.Index].Score, cards[option.Index].Share = s.amount(usualDigits).String(), math.Round(100*(size(option)/full))/100
			}
		}
	}
}

// tellScored words what the last scoring of an option found. Unless its utility has a beat, a scan
// is left out only when it would find the same, so that still holds.
func (m *moment) tellScored(option *node, why reason) Phrase {
	hasBeat := false
	for _, given := range option.parent.Source.Options {
		hasBeat = hasBeat || given.Name == "every"
	}
	if hasBeat {
		return m.tell(cause{reason: why, update: m.scores[option].update})
	}
	return m.tell(cause{reason: why, update: m.memory.update})
}

// isTried reports whether n is a transition that the latest update has tried, or would have if
// anything had changed.
func (m *moment) isTried(n *node) bool {
	if n.kind != tree.KindGo || !m.of(n.parent).running {
		return false
	}
	machine := n.parent
	if machine.kind == tree.KindState {
		machine = machine.parent
	}
	state := m.of(machine).active
	if state == nil || m.memory.moves[machine].update == m.memory.update {
		return false
	}
	return n.parent == state || state != machine.stateNamed(tree.Text(n.Source.Option("to")))
}

// whyNotChosen says why a child of a running switch, utility or machine is not the one that runs.
func (m *moment) whyNotChosen(n, active *node) (Phrase, Tone) {
	switch n.parent.kind {
	case tree.KindSwitch:
		return picking(active).now(), Aside
	case tree.KindUtility:
		return m.whyOutscored(n, active)
	}
	if n.kind == tree.KindState {
		return say("%s is %s", subjectOf(n.parent), active.link(words.Quote(active.Name))), Aside
	}
	return m.awaiting(n), Aside
}

// awaiting says what a transition waits for, unless it is the one that led to the present state.
func (m *moment) awaiting(n *node) Phrase {
	if last := m.memory.moves[n.parent]; last.by == n && last.to == m.of(n.parent).active {
		return plain("it was taken" + inUpdate(last.update))
	}
	if len(n.children) == 0 {
		return say("it waits for the event %s", plain(words.Quote(n.Subject())))
	}
	return say("it waits until %s is true", n.test().label)
}

func (m *moment) whyOutscored(option, active *node) (Phrase, Tone) {
	s, isScored := m.scores[option]
	rival, isRivalScored := m.scores[active]
	digits := digitsApart(s, rival)
	switch {
	case !isScored || !isRivalScored:
		return say("%s was chosen", active.namesake().title()), Aside
	case s.Status == engine.Blocked:
		why, _ := m.facts.refusal(&m.tree.nodes[s.Cause])
		return m.tellScored(option, why), Plain
	case s.Status == engine.Failure:
		why := because("it scores %s, but has failed, and must fall behind %s first",
			"it had failed, and its %s had yet to fall behind %s", s.amount(digits), m.scored(active, digits))
		return m.tellScored(option, why), Warning
	}
	why := because("%s does not beat %s", "%s did not beat %s", s.amount(digits), m.scored(active, digits))
	return m.tellScored(option, why), Plain
}
