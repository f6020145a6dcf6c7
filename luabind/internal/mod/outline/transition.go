package outline

import "github.com/btlua/btlua/luabind/internal/mod/tree"

// transition is an arrow to a state: from a go, or from the state before it.
type transition struct {
	from, to int    // ids of occurrences
	label    string // the option that names the state
}

// TransitionOption returns the option in which a kind of node names the state that it leads to, or "".
func TransitionOption(k tree.Kind) string {
	switch k {
	case tree.KindGo:
		return "to"
	case tree.KindState:
		return "next"
	}
	return ""
}

// transitions returns those of all state machines in t.
func (t Tree) transitions() (found []transition) {
	type state struct {
		machine int
		name    string
	}
	ids, machines := map[state]int{}, []int{0} // machines has the nearest one for each id
	var sources []occurrence
	t.walk(func(p occurrence) {
		machine := machines[p.parent]
		if p.Kind == tree.KindStates {
			machine = p.id
		}
		machines = append(machines, machine)
		if p.Kind == tree.KindState {
			ids[state{machine, p.Name}] = p.id
		}
		if TransitionOption(p.Kind) != "" {
			sources = append(sources, p)
		}
	})
	for _, p := range sources {
		for _, option := range p.Options {
			if to := ids[state{machines[p.id], option.Value.Text}]; to != 0 && option.Name == TransitionOption(p.Kind) {
				found = append(found, transition{p.id, to, option.Name})
			}
		}
	}
	return found
}
