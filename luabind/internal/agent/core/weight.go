package core

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// A node is cheap to put in many places, but each place is planned and built by itself. So the
// weight of all sites is bounded, as docs/sandbox.md states.
const maxWeight, useWeight = 16_000_000, 8

// cellBytes is what an agent pays for a slot.
const cellBytes = 16

func (s *Site) weight() int {
	uses := len(s.Uses.Reads) + len(s.Uses.Writes) + len(s.Uses.Mem)
	return len(s.Name) + len(tree.Text(s.Source.Option("key"))) + useWeight*uses
}

// excess refuses a planned tree that would be too costly to build, or to give to each agent.
func (p *planner) excess() *Error {
	m, limit := p.mod, p.program.options.Limits.RetainedBytes
	e := &Error{Code: codeLimit, File: m.root.File, Line: m.root.Line}
	if p.weight > maxWeight {
		e.Message = fmt.Sprintf("the tree's names and keys weigh more than %d, counting a node once for each place it stands in; use shorter names, or fewer places", maxWeight)
		return e
	}
	defaults := value.LiteralCopier()
	for _, field := range m.defaults {
		defaults.Copy(value.FromLua(field.Value))
	}
	if defaults.Finish()+cellBytes*m.slotCount <= limit {
		return nil
	}
	e.Limit, e.Message = retainedLimit, fmt.Sprintf(
		"each agent would start with more memory than the limit %s (%d); keep large constant tables in a local, not in the blackboard", retainedLimit, limit)
	return e
}
