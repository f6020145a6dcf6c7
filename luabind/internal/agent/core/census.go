package core

import "iter"

// Population counts the open agents.
func (p *Program) Population() int { return len(p.agents) - p.gaps }

// EachAgent is Agents without the copy. No agent may be made or closed meanwhile.
func (p *Program) EachAgent() iter.Seq[*Agent] {
	return func(yield func(*Agent) bool) {
		for _, a := range p.agents {
			if a != nil && !yield(a) {
				return
			}
		}
	}
}
