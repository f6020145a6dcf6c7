package view

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/mod"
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
	case tree != s.tree:
		return errors.New("that is not the version of the tree that runs now")
	case node < 0 || node >= len(s.sites):
		return fmt.Errorf("there is no node %d", node)
	}
	if s.breakpoints[node] = on; len(on) == 0 {
		delete(s.breakpoints, node)
	}
	s.stale = true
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
		if reached && s.hit == nil {
			s.pace.pause()
			s.hit, s.stale = &hit{e.Node, on}, true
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

// moveBreakpoints carries them from an old tree to the nodes that have the same paths now.
func (s *session) moveBreakpoints(old []*mod.Site) {
	byPath := map[string]moments{}
	for node, on := range s.breakpoints {
		byPath[old[node].Path()] = on
	}
	s.breakpoints = map[int]moments{}
	if len(byPath) == 0 {
		return
	}
	for _, site := range s.sites {
		if on, ok := byPath[site.Path()]; ok {
			s.breakpoints[site.Index] = on
		}
	}
}
