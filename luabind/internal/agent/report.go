package agent

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// maxMessages is how many different messages a program tells apart at one line. All further ones
// count as one, so that a mod cannot flood a log or the program's memory.
const maxMessages = 16

// sightings counts the errors that a program has reported, by their line and then by their message.
type sightings map[problem.Position]map[uint64]int

// sight sets the Seen of errors that are about to be returned to the game, and returns them.
func (p *Program) sight(errs problem.List) problem.List {
	for _, e := range errs {
		at := problem.Position{File: e.File, Line: e.Line}
		if p.sightings[at] == nil {
			if p.sightings == nil {
				p.sightings = sightings{}
			}
			p.sightings[at] = map[uint64]int{}
		}
		seen, message := p.sightings[at], gist(e)
		if seen[message] == 0 && len(seen) >= maxMessages {
			message = 0
		}
		e.Seen = seen[message]
		seen[message] = min(e.Seen+1, 1<<30)
	}
	return errs
}

// gist is equal for errors that differ only in their numbers, and for all that one limit causes.
func gist(e *problem.Error) uint64 {
	sum := fnv.New64a()
	sum.Write(slices.DeleteFunc([]byte(cmp.Or(e.Limit, e.Message)), func(c byte) bool { return c >= '0' && c <= '9' || c == '.' || c == '-' }))
	return sum.Sum64()
}

func byAgent(a, b *problem.Error) int { return cmp.Compare(agentID(a), agentID(b)) }

// agentID is 0 for an error of the whole program.
func agentID(e *problem.Error) int {
	if e.Agent == nil {
		return 0
	}
	return e.Agent.ID()
}

// summarize returns the errors of one frame in the order of their agents. Of too many it keeps those
// that the program has not had yet, then those that their agent has not, and counts the rest.
func (p *Program) summarize(errs problem.List) problem.List {
	slices.SortStableFunc(errs, byAgent)
	if len(p.sight(errs)) <= problem.MaxReported {
		return errs
	}
	age := func(e *problem.Error) int { return 2*min(e.Seen, 1) + min(e.Repeats, 1) }
	slices.SortStableFunc(errs, func(a, b *problem.Error) int { return age(a) - age(b) })
	kept, rest := errs[:problem.MaxReported], errs[problem.MaxReported:]
	slices.SortStableFunc(kept, byAgent)
	more := &problem.Error{Seen: rest[0].Seen, Repeats: rest[0].Repeats, Message: fmt.Sprintf("and %d more errors in this update", len(rest))}
	for _, e := range rest {
		more.Repeats = min(more.Repeats, e.Repeats)
	}
	return append(kept, more)
}
