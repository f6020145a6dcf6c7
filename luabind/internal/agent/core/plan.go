package core

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// planner gives each node its Site, finds out what it uses, and lays out an agent's slots.
type planner struct {
	program  *Program
	mod      *mod
	surveyor *survey.Surveyor
	reports  map[surveyed]survey.Report
	names    functionNames
	members  []string
	problems Errors
	weight   int // of the sites so far
}

type surveyed struct {
	fn   *lua.LFunction
	args lua.LValue
}

func newPlanner(p *Program, m *mod) *planner {
	return &planner{
		program: p, mod: m, surveyor: survey.New(m.env, tree.Sample), reports: map[surveyed]survey.Report{},
		names: functionNames{folder: m.folder}, members: p.binding.MemberNames(),
	}
}

func (p *planner) plan() Errors {
	m := p.mod
	for _, field := range m.defaults {
		m.slotFor(field.Name)
	}
	for _, name := range slices.Concat(m.inputs, p.program.options.Inputs) {
		m.slotFor(name).input = true
	}
	root := p.place(m.root, nil, 0, false)
	for _, s := range m.sites {
		for _, port := range s.ports {
			port.key.slot = m.resolve(port.key.name) // now that it is known which are watched
		}
	}
	m.slotCount, m.runCount = p.overlay(root, len(m.board), 0)
	return p.problems
}

func (m *mod) slotFor(name string) *slot {
	s, ok := m.slots[name]
	if !ok {
		s = &slot{name: name, index: len(m.board)}
		m.slots[name], m.board = s, append(m.board, s)
	}
	return s
}

// place makes the sites of a subtree, in the order of mod.nodes.
func (p *planner) place(n *tree.Node, parent *Site, place int, inFact bool) *Site {
	if n.Kind == "tree" {
		s := p.place(n.Children[0], parent, place, inFact)
		if s.Name == "" {
			s.Name = n.Name
		}
		return s
	}
	s := &Site{Index: len(p.mod.sites), Source: n, Kind: n.Kind, Name: n.Name, Parent: parent, place: place}
	p.mod.sites = append(p.mod.sites, s)
	if n.Kind == tree.Bare {
		if s.Kind = "action"; inFact {
			s.Kind = "condition"
		}
	}
	s.condition = s.Kind == "condition" || s.Kind == "compare" || s.Kind == "member"
	if p.weight <= maxWeight {
		p.findUses(s)
		p.declare(s)
		p.weight += s.weight()
	}
	for k, child := range n.Children {
		site := p.place(child, s, k+1, inFact || k == 0 && (n.Kind == "when" || n.Kind == "conditional"))
		s.Children = append(s.Children, site)
	}
	return s
}

func (p *planner) findUses(s *Site) {
	n, uses := s.Source, &s.Uses
	switch s.Kind {
	case "compare":
		uses.Reads = s.use(n.Value(0))
	case "set":
		uses.Writes = s.use(n.Value(0))
	case "member":
		uses.Members = s.use(n.Value(0))
		if name := tree.Text(n.Value(0)); len(p.members) > 0 && name != "" && !slices.Contains(p.members, name) {
			p.refuse(s, codeUnknownMember, "bt.member: the game shows no member %q%s", name, suggest.Hint(name, p.members))
		}
	case "on", "wait_for":
		uses.Events, uses.Writes = s.use(n.Value(0)), s.use(n.Option("into"))
	case "request":
		uses.Services, uses.Writes = s.use(n.Value(0)), s.use(n.Option("into"))
		p.surveyFunctions(s)
	case "node":
		p.connectPorts(s)
	case "task":
		if p.program.options.RefuseTasks {
			p.refuse(s, codeTaskRefused, "this game refuses bt.task, because a waiting task cannot be saved exactly; use a bt.sequence of actions, waits and requests")
		}
		fallthrough
	case "action", "condition":
		p.surveyFunctions(s)
		if s.Name == "" && s.tick.lua != nil {
			s.Name = p.names.of(p.mod.env, s.tick.lua)
		}
	}
}

func (p *planner) surveyFunctions(s *Site) {
	s.tick = function{lua: functionOf(s.Source, "")}
	s.start = function{lua: functionOf(s.Source, "start"), option: "start"}
	s.stop = function{lua: functionOf(s.Source, "stop"), option: "stop"}
	all := &s.Uses
	for _, f := range s.functions() {
		key := surveyed{f.lua, s.Source.Option("args")}
		r, ok := p.reports[key]
		if !ok {
			r = p.surveyor.Leaf(key.fn, key.args)
			p.reports[key] = r
		}
		f.slips = r.Slips
		*all = survey.Report{
			Reads: joined(all.Reads, r.Reads), Writes: joined(all.Writes, r.Writes),
			ReadsAny: all.ReadsAny || r.ReadsAny, WritesAny: all.WritesAny || r.WritesAny,
			Mem: joined(all.Mem, r.Mem), MemEscapes: all.MemEscapes || r.MemEscapes,
			Events: joined(all.Events, r.Events), Services: joined(all.Services, r.Services), Members: joined(all.Members, r.Members),
			Randoms: joined(all.Randoms, r.Randoms), FrozenWrites: joined(all.FrozenWrites, r.FrozenWrites),
			UndefinedGlobals: joined(all.UndefinedGlobals, r.UndefinedGlobals),
			MemberWrites:     joined(all.MemberWrites, r.MemberWrites), Context: joined(all.Context, r.Context), Missing: joined(all.Missing, r.Missing),
			LooksLikeTest: all.LooksLikeTest || f == &s.tick && r.LooksLikeTest,
		}
	}
}

// joined is slices.Concat, but shares b where it can: most sites have one function.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return slices.Concat(a, b)
}

// declare gives a slot to each key that the site uses, and refuses a write to an input.
func (p *planner) declare(s *Site) {
	for _, read := range s.Uses.Reads {
		slot := p.mod.slotFor(read.Name)
		slot.watched = slot.watched || s.condition
	}
	for _, write := range s.Uses.Writes {
		if p.mod.slotFor(write.Name).input && len(p.problems) < maxErrors {
			e := s.problem(codeInputWrite, "%v", inputWriteError(write.Name))
			e.File, e.Line = write.File, write.Line
			p.problems = append(p.problems, e)
		}
	}
	if key := s.Source.Option("into"); s.Kind == "compare" || s.Kind == "set" {
		s.into = p.mod.slotFor(tree.Text(s.Source.Value(0)))
	} else if key != lua.LNil && s.Kind != "node" {
		s.into = p.mod.slotFor(tree.Text(key))
	}
}

func (p *planner) refuse(s *Site, code, format string, args ...any) {
	if len(p.problems) < maxErrors {
		p.problems = append(p.problems, s.problem(code, format, args...))
	}
}

// overlay places the c.mem and runs of a subtree from the given indices on, and returns where they
// end. Children that never run at the same time share their places, so an agent's size follows the
// tree's widest moment, not its node count.
func (p *planner) overlay(s *Site, slots, runs int) (slotsEnd, runsEnd int) {
	s.memFrom, s.memTo, s.run = slots, slots, runs
	switch {
	case s.condition || !s.RunsLua():
	case s.Uses.MemEscapes || !p.mod.frozen:
		s.memTo++
	default:
		s.mem = map[string]int{}
		for _, field := range slices.Compact(slices.Sorted(slices.Values(s.Uses.Mem))) {
			s.mem[field] = s.memTo
			s.memTo++
		}
	}
	if slotsEnd, runsEnd = s.memTo, runs; s.Kind == "task" || s.Kind == "request" {
		runsEnd++
	}
	together := s.Kind == "parallel" || s.Kind == "node" || s.Source.Option("reactive") == lua.LTrue
	for _, child := range s.Children {
		if together {
			slots, runs = slotsEnd, runsEnd
		}
		childSlots, childRuns := p.overlay(child, slots, runs)
		slotsEnd, runsEnd = max(slotsEnd, childSlots), max(runsEnd, childRuns)
	}
	return slotsEnd, runsEnd
}
