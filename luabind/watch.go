package luabind

import (
	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
)

// Running describes the nodes that are Running, each before its children.
func (a *Agent) Running() []NodeInfo {
	var nodes []NodeInfo
	for _, index := range a.core().Running() {
		nodes = append(nodes, (*Program)(a.core().Program()).Node(index))
	}
	return nodes
}

// Keys returns the names of the keys that are not nil, sorted.
func (a *Agent) Keys() []string {
	var names []string
	for _, entry := range a.core().Blackboard() {
		names = append(names, entry.Name)
	}
	return names
}

// Trace is Options.Trace for this agent alone, so the others can still sleep. Nil ends it.
func (a *Agent) Trace(receive func(event engine.Event)) { a.core().Trace(receive) }

// Fingerprint identifies the tree, its source and its mods. A save needs no migration between programs
// that have the same.
func (p *Program) Fingerprint() uint64 { return p.core().Fingerprint() }

// Count says how many agents there are and what they have cost.
type Count struct {
	// Agents are those that are open. Awake are those that neither sleep nor wait for their interval.
	// Both are 0 for a mod.
	Agents, Awake int
	// Instructions and Bytes are what leaves have spent and allocated since the program was made, and
	// Errors counts their errors. For the cost of one frame, subtract an earlier Count.
	Instructions, Bytes, Errors int64
}

// Counts are a program's Count, and its parts.
type Counts struct {
	Total Count
	// Kinds is by the name of the kind. Mods is by the mod that made the node, with "base" for the game's
	// own tree; it is empty if the program has no mods.
	Kinds, Mods map[string]Count
}

// Counts needs no tracer. It looks at each agent, so call it between frames.
func (p *Program) Counts() Counts {
	var total core.Count
	counts := Counts{Kinds: map[string]Count{}, Mods: map[string]Count{}}
	for account, count := range p.core().Counts() {
		total = total.Add(count)
		counts.Kinds[account.Kind] = Count(count.Add(core.Count(counts.Kinds[account.Kind])))
		if account.Mod != "" {
			counts.Mods[account.Mod] = Count(count.Add(core.Count(counts.Mods[account.Mod])))
		}
	}
	counts.Total = Count(total)
	return counts
}
