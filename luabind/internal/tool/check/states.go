package check

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// keySetters says how the keys of state machines get their values, apart from the machines' own moves.
type keySetters struct {
	anyKey  bool                // a leaf may write keys that its source does not show
	unknown map[string]bool     // the keys that may get any value
	given   map[string][]string // the names that a default or a bt.set gives each key
}

func (c *checker) findKeySetters() keySetters {
	k := keySetters{unknown: map[string]bool{}, given: map[string][]string{}}
	for _, name := range c.program.Contract().Inputs {
		k.unknown[name] = true
	}
	for _, field := range c.program.Defaults() {
		k.given[field.Name] = append(k.given[field.Name], tree.Text(field.Value))
	}
	for _, s := range c.program.Sites() {
		k.anyKey = k.anyKey || s.Uses.WritesAny
		for _, use := range s.Uses.Writes {
			switch {
			case s.Kind == tree.KindSet && s.From == nil:
				k.given[use.Name] = append(k.given[use.Name], tree.Text(s.Source.Value(1)))
			case s.Kind != tree.KindStates:
				k.unknown[use.Name] = true
			}
		}
	}
	return k
}

// checkStates reports the states that nothing leads to. Machines that share a key lead to each
// other's states.
func (c *checker) checkStates() {
	setters := c.findKeySetters()
	machines := map[string][]*mod.Site{}
	for _, s := range c.program.Sites() {
		if s.Kind == tree.KindStates && !setters.anyKey && !setters.unknown[s.Subject()] {
			machines[s.Subject()] = append(machines[s.Subject()], s)
		}
	}
	for key, sharing := range machines {
		reached := reachedStates(sharing, setters.given[key])
		for _, machine := range sharing {
			for _, state := range machine.Children {
				if state.Kind == tree.KindState && state.Name != "" && !reached[state.Name] {
					c.report(state, positionOf(state), codeUnusedState, state.Name, func() (string, string) {
						return fmt.Sprintf("nothing leads to the state %q", state.Name), "name it in a bt.go or a next, unless the game sets bb." + key + " to it"
					})
				}
			}
		}
	}
}

// reachedStates follows the transitions from each machine's first state and from the given names.
func reachedStates(machines []*mod.Site, given []string) map[string]bool {
	pending, leadsTo := slices.Clone(given), map[string][]string{}
	for _, machine := range machines {
		pending = append(pending, targetsOf(machine)...)
		isFirst := true
		for _, state := range machine.Children {
			if state.Kind != tree.KindState {
				continue
			}
			if isFirst {
				pending, isFirst = append(pending, state.Name), false
			}
			leadsTo[state.Name] = append(leadsTo[state.Name], targetsOf(state)...)
		}
	}
	reached := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		if name := pending[i]; !reached[name] {
			reached[name] = true
			pending = append(pending, leadsTo[name]...)
		}
	}
	return reached
}

// targetsOf returns the states that the next and the transitions of a state or a machine name.
func targetsOf(s *mod.Site) []string {
	targets := []string{tree.Text(s.Source.Option("next"))}
	for _, child := range s.Children {
		if child.Kind == tree.KindGo {
			targets = append(targets, tree.Text(child.Source.Option("to")))
		}
	}
	return targets
}
