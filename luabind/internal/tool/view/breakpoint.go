package view

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
)

// The moments in a node's run at which a breakpoint can pause.
const onStart, onEnd, onInterrupt = "start", "end", "interrupt"

// moments is a sorted set of those.
type moments []string

type breakpoint struct {
	Node int     `json:"node"`
	On   moments `json:"on"`
}

// hit is the breakpoint that paused the game.
type hit struct {
	Node int    `json:"node"`
	On   string `json:"on"`
}

func parseMoments(names []string) (moments, error) {
	for _, name := range names {
		if name != onStart && name != onEnd && name != onInterrupt {
			return nil, fmt.Errorf("%.40q is not one of start, end and interrupt", name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

func (s *session) setBreakpoint(tree, node int, on moments) error {
	switch {
	case tree != s.tree.Version:
		return errors.New("that is not the version of the tree that runs now")
	case node < 0 || node >= len(s.tree.Nodes):
		return fmt.Errorf("there is no node %d", node)
	}
	s.breakpoints[node] = on
	if len(on) == 0 {
		delete(s.breakpoints, node)
	}
	s.lost, s.stale = nil, true
	return nil
}

// checkBreakpoint pauses after the update in progress. A fact has no runs, so each reading is both
// its start and its end.
func (s *session) checkBreakpoint(e engine.Event) {
	for _, on := range s.breakpoints[e.Node] {
		var reached bool
		switch e.Type {
		case engine.Started:
			reached = on == onStart
		case engine.Finished, engine.Refused:
			reached = on == onEnd
		case engine.Halted:
			reached = on == onInterrupt && e.Reason != engine.HaltReload
		case engine.Read, engine.Observed:
			reached = on != onInterrupt && s.program.Node(e.Node).Fact
		}
		if reached && s.hit == nil && s.pace.goal == 0 {
			s.pace.pause()
			s.hit, s.hitBy, s.stale = &hit{e.Node, on}, e, true
		}
	}
}

func (s *session) listBreakpoints() []breakpoint {
	list := []breakpoint{}
	for _, node := range slices.Sorted(maps.Keys(s.breakpoints)) {
		list = append(list, breakpoint{node, s.breakpoints[node]})
	}
	return list
}

// moveBreakpoints carries them from the old nodes to the same ones of the present tree, and notes
// those that have none.
func (s *session) moveBreakpoints(old []node) {
	left := s.breakpoints
	s.breakpoints = map[int]moments{}
	for i, n := range s.tree.Nodes {
		if n.Was != nil && left[*n.Was] != nil {
			s.breakpoints[i] = left[*n.Was]
			delete(left, *n.Was)
		}
	}
	if len(left) > 0 {
		s.lost = nil
	}
	for _, i := range slices.Sorted(maps.Keys(left)) {
		s.lost = append(s.lost, old[i].Title)
	}
}
