package mod

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// planner gives each node its Site, finds out what it uses, and lays out an agent's slots.
type planner struct {
	mod      *Mod
	surveyor *survey.Surveyor
	reports  map[surveyed]survey.Report
	members  []string
	problems problem.List
	weight   int // of the sites so far
}

type surveyed struct {
	fn   *value.Function
	args value.Value
}

func newPlanner(m *Mod) *planner {
	return &planner{
		mod: m, surveyor: survey.New(m.Frozen, tree.Sample), reports: map[surveyed]survey.Report{},
		members: m.config.Binding.MemberNames(),
	}
}

func (p *planner) plan() problem.List {
	m := p.mod
	for _, field := range m.Defaults {
		m.slotFor(field.Name)
	}
	for _, name := range slices.Concat(m.inputs, p.mod.config.Inputs) {
		m.slotFor(name).Input = true
	}
	m.SharedSlots = map[string]*Slot{}
	for _, field := range m.SharedDefaults {
		m.sharedSlotFor(field.Name)
	}
	p.weight = m.fields
	root := p.addSites(m.Root, nil, 0, false)
	m.findKinds()
	m.slotIndices = value.NewTable(0, len(m.Board))
	for _, s := range m.Board {
		m.slotIndices.SetString(s.Name, value.Int(s.Index))
	}
	m.SlotCount, m.RunCount = p.overlay(root, len(m.Board), 0)
	return p.problems
}

func (m *Mod) slotFor(name string) *Slot { return slotIn(m.Slots, &m.Board, name) }

func (m *Mod) sharedSlotFor(name string) *Slot { return slotIn(m.SharedSlots, &m.SharedBoard, name) }

// slotIn returns a key's slot on a board, which it adds if there is none.
func slotIn(byName map[string]*Slot, board *[]*Slot, name string) *Slot {
	s, ok := byName[name]
	if !ok {
		s = &Slot{Name: name, Index: len(*board)}
		byName[name], *board = s, append(*board, s)
	}
	return s
}

// addSites makes the sites of a subtree, in the order of mod.Nodes.
func (p *planner) addSites(n *tree.Node, parent *Site, ordinal int, inFact bool) *Site {
	if n.Kind == tree.KindTree {
		s := p.addSites(n.Children[0], parent, ordinal, inFact)
		if s.Name == "" || n.Name != "" && parent != nil && parent.Kind.Is(tree.NamesChildren) {
			s.rename(n.Name)
		}
		return s
	}
	s := &Site{Index: len(p.mod.Sites), Source: n, Kind: n.Kind, Name: n.Name, Parent: parent, ordinal: ordinal}
	s.Mod = p.mod.Folder.ModOf(n.File)
	p.mod.Sites = append(p.mod.Sites, s)
	if n.Kind == tree.Bare {
		s.Kind = tree.KindAction
		if inFact {
			s.Kind = tree.KindCondition
		}
	}
	s.IsCondition = s.Kind == tree.KindCondition || s.Kind == tree.KindCompare || s.Kind == tree.KindMember
	if p.weight <= maxWeight {
		p.findUses(s)
		p.declare(s)
		p.declareShared(s, s.IsCondition)
		p.findOperands(s)
		p.weight += s.weight()
	}
	for k, child := range n.Children {
		site := p.addSites(child, s, k+1, inFact || k == 0 && n.Kind.HasFact())
		if child.Case != "" && n.Kind.Is(tree.NamesChildren) {
			site.rename(child.Case)
		}
		s.Children = append(s.Children, site)
	}
	return s
}

func (p *planner) findUses(s *Site) {
	n, uses := s.Source, &s.Uses
	switch s.Kind {
	case tree.KindCompare:
		uses.Reads = s.use(n.Value(0))
	case tree.KindSet:
		uses.Writes = s.use(n.Value(0))
	case tree.KindMember:
		uses.Members = s.use(n.Value(0))
		if name := tree.Text(n.Value(0)); len(p.members) > 0 && name != "" && !slices.Contains(p.members, name) {
			p.refuse(s, codeUnknownMember, "bt.member: the game shows no member %q%s", name, suggest.Hint(name, p.members))
		}
	case tree.KindStates:
		uses.Reads, uses.Writes = s.use(n.Value(0)), s.use(n.Value(0))
	case tree.KindDuring:
		s.placeFunctions()
		p.surveyFunctions(s)
	case tree.KindOn, tree.KindWaitFor, tree.KindGo:
		uses.Events, uses.Writes = s.useName(s.Subject()), s.use(n.Option("into"))
	case tree.KindRequest:
		uses.Services, uses.Writes = s.use(n.Value(0)), s.use(n.Option("into"))
		s.placeFunctions()
		p.surveyFunctions(s)
	case tree.KindNode:
		p.connectPorts(s)
	case tree.KindTask:
		if p.mod.config.RefuseTasks {
			p.refuse(s, codeTaskRefused, "this game refuses bt.task; use a bt.sequence of actions, waits and requests")
		}
		fallthrough
	case tree.KindAction, tree.KindCondition:
		s.placeFunctions()
		p.surveyFunctions(s)
		if s.Name == "" && s.Tick.Lua != nil {
			s.Name = p.mod.functionNames.of(s.Tick.Lua)
		}
	}
	if key := tree.Key(n.Value(len(n.Values) - 1)); key != "" && len(paramsFromAgent(n)) == 0 {
		s.From, uses.Reads = p.mod.slotFor(key), joined(uses.Reads, s.useName(key))
	}
}

func (p *planner) surveyFunctions(s *Site) {
	for _, f := range s.functions() {
		key := surveyed{f.Lua, s.Source.Option("args")}
		r, ok := p.reports[key]
		if !ok {
			r = p.surveyor.Leaf(key.fn.Value(), key.args)
			p.reports[key] = r
		}
		f.lints = r.Lints
		s.Uses = merged(s.Uses, r)
		if f == &s.Tick {
			s.Uses.LooksLikeTest = r.LooksLikeTest
		}
	}
}

// merged adds the uses in r to all.
func merged(all, r survey.Report) survey.Report {
	return survey.Report{
		Reads: joined(all.Reads, r.Reads), Writes: joined(all.Writes, r.Writes),
		ReadsAny: all.ReadsAny || r.ReadsAny, WritesAny: all.WritesAny || r.WritesAny,
		Mem: joined(all.Mem, r.Mem), MemEscapes: all.MemEscapes || r.MemEscapes,
		Events: joined(all.Events, r.Events), Services: joined(all.Services, r.Services), Members: joined(all.Members, r.Members),
		Randoms: joined(all.Randoms, r.Randoms), FrozenWrites: joined(all.FrozenWrites, r.FrozenWrites),
		UndefinedGlobals: joined(all.UndefinedGlobals, r.UndefinedGlobals),
		MemberChanges:    joined(all.MemberChanges, r.MemberChanges),
		MemberWrites:     joined(all.MemberWrites, r.MemberWrites), Context: joined(all.Context, r.Context), Missing: joined(all.Missing, r.Missing),
		SharedReads: joined(all.SharedReads, r.SharedReads), SharedWrites: joined(all.SharedWrites, r.SharedWrites),
		WritesAnyShared: all.WritesAnyShared || r.WritesAnyShared, Sends: joined(all.Sends, r.Sends), Kinds: joined(all.Kinds, r.Kinds),
		LooksLikeTest: all.LooksLikeTest,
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
		p.mod.slotFor(read.Name)
	}
	if s.IsCondition || s.Kind == tree.KindStates {
		p.watch(s.Uses.Reads)
	}
	for _, write := range s.Uses.Writes {
		if p.mod.slotFor(write.Name).Input && len(p.problems) < problem.MaxReported {
			e := s.Problem(codeInputWrite, "%v", InputWriteError(write.Name))
			e.File, e.Line = write.File, write.Line
			p.problems = append(p.problems, e)
		}
	}
	key := s.Source.Option("into")
	if s.Kind == tree.KindCompare || s.Kind == tree.KindSet || s.Kind == tree.KindStates {
		s.Into = p.mod.slotFor(tree.Text(s.Source.Value(0)))
	} else if !key.IsNil() && s.Kind != tree.KindNode {
		s.Into = p.mod.slotFor(tree.Text(key))
	}
}

// watch makes a change of any of the keys wake the agent.
func (p *planner) watch(keys []survey.Use) {
	for _, key := range keys {
		p.mod.slotFor(key.Name).Watched = true
	}
}

func (p *planner) refuse(s *Site, code, format string, args ...any) {
	if len(p.problems) < problem.MaxReported {
		p.problems = append(p.problems, s.Problem(code, format, args...))
	}
}

// overlay gives the sites of a subtree their slots for c.mem and their run indices, starting at slots
// and runs, and returns where those end. Children that never run at the same time get the same ones. So
// an agent's size depends on how much can run at once, and not on the number of nodes.
func (p *planner) overlay(s *Site, slots, runs int) (slotsEnd, runsEnd int) {
	s.MemFrom, s.MemTo, s.Run = slots, slots, runs
	switch {
	case s.IsCondition || !s.RunsLua():
	case s.Uses.MemEscapes || !p.mod.Frozen:
		s.MemTo++
	default:
		s.Mem = map[string]int{}
		for _, field := range slices.Compact(slices.Sorted(slices.Values(s.Uses.Mem))) {
			s.Mem[field] = s.MemTo
			s.MemTo++
		}
	}
	slotsEnd, runsEnd = s.MemTo, runs
	if s.Kind == tree.KindTask || s.Kind == tree.KindRequest {
		runsEnd++
	}
	together := s.Kind == tree.KindParallel || s.Kind == tree.KindDuring || s.Kind == tree.KindNode || s.Source.Option("reactive") == value.Bool(true)
	for _, child := range s.Children {
		if together {
			slots, runs = slotsEnd, runsEnd
		}
		childSlots, childRuns := p.overlay(child, slots, runs)
		slotsEnd, runsEnd = max(slotsEnd, childSlots), max(runsEnd, childRuns)
	}
	return slotsEnd, runsEnd
}

// Using one node many times costs a script little, but each use is planned and built by itself. So the
// total weight of the sites, which counts their names and keys, is bounded, as docs/sandbox.md states.
const maxWeight, useWeight = 16_000_000, 8

// cellBytes is what an agent pays for a slot.
const cellBytes = 16

// RetainedLimit names the limit on what an agent keeps.
const RetainedLimit = "RetainedBytes"

func (s *Site) weight() int {
	uses := len(s.Operands) + len(s.Uses.Reads) + len(s.Uses.Writes) + len(s.Uses.SharedReads) + len(s.Uses.SharedWrites) + len(s.Uses.Mem)
	return len(s.Name) + len(tree.Text(s.Source.Option("key"))) + useWeight*uses
}

// excess refuses a planned tree that would be too costly to build, or to give to each agent.
func (p *planner) excess() *problem.Error {
	m, limit := p.mod, p.mod.config.Limits.RetainedBytes
	e := &problem.Error{Code: codeLimit, File: m.Root.File, Line: m.Root.Line}
	if p.weight > maxWeight {
		e.Message = fmt.Sprintf("the tree's names and keys weigh more than %d, counting a node once for each place it stands in; use shorter names, or fewer places", maxWeight)
		return e
	}
	m.SharedBytes = copiedBytes(m.SharedDefaults) + cellBytes*len(m.SharedBoard)
	largest, total := m.SharedBytes, 0
	for _, kind := range m.Kinds {
		if total <= m.config.Limits.LoadBytes { // so that one large table in many kinds is refused quickly
			kind.DefaultBytes = copiedBytes(m.DefaultsOf(kind.Index))
			largest, total = max(largest, kind.DefaultBytes+cellBytes*m.SlotCount), total+kind.DefaultBytes
		}
	}
	if total > m.config.Limits.LoadBytes && largest <= limit {
		e.Limit, e.Message = "LoadBytes", "the defaults of all kinds together are larger than the limit LoadBytes; keep large constant tables in a local"
		return e
	}
	if largest <= limit {
		return nil
	}
	e.Limit, e.Message = RetainedLimit, fmt.Sprintf(
		"each agent or group would start with more memory than the limit %s (%d); keep large constant tables in a local, not in the blackboard", RetainedLimit, limit)
	return e
}
