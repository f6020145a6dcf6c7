package mod

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// stack is one run of a base's files and those of its mods.
//
// The base's main file runs first, and gives the tree. Then each mod's main.lua runs and declares the
// mod, in an order that does not depend on how the mods were listed. Last their functions are called,
// in the order given as far as needs and after allow, each with the tree that the one before returned.
//
// Each mod has a Script of its own, so it has its own globals, its own "bt" and its own budgets for
// loading. What another mod's function does when it calls that is charged to the caller.
type stack struct {
	base    *Script
	layers  []*layer
	leftOut []string // for messages
	ledger  tree.Ledger
	roots   []vm.Root // what the main files returned
	// misled says that a mod failed on a tree that an earlier script had built wrongly, and which may lack nodes.
	misled bool

	// What the mods' main files have cost.
	steps int64
	bytes int
}

// layer is one mod of a stack.
type layer struct {
	*tree.Declaration // nil until its main.lua has run
	name              string
	script            *Script
	writtenNeeds      []string
}

func (l *layer) problem(code, format string, args ...any) *problem.Error {
	return &problem.Error{Code: code, File: l.File, Line: l.Line, Mod: l.name, Message: fmt.Sprintf(format, args...)}
}

// openMods returns the folder of each mod.
func openMods(mods []source.Mod, limits vm.Limits) ([]*source.Folder, *problem.Error) {
	var folders []*source.Folder
	for i, m := range mods {
		folder, err := m.Open(limits)
		if slices.ContainsFunc(mods[:i], func(other source.Mod) bool { return other.Name == m.Name }) {
			err = fmt.Errorf("two mods are called %q; remove one", m.Name)
		}
		if err != nil {
			return nil, &problem.Error{Code: codeBadMod, File: strings.TrimRight(m.Title(""), ":/"), Mod: m.Name, Message: err.Error(), Cause: err}
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// newStack gives each of the base's mods a Script.
func newStack(base *Script, config Config) *stack {
	s := &stack{base: base}
	base.BT.Ledger = &s.ledger
	for _, folder := range base.Folder.Mods() {
		l := &layer{name: folder.Name(), script: newScript(folder, config, base.print)}
		l.script.Loader.Other = s.otherFor(l)
		l.script.BT.FunctionName, l.script.BT.Ledger = base.BT.FunctionName, &s.ledger
		s.layers = append(s.layers, l)
	}
	return s
}

func (s *stack) scripts() []*Script {
	scripts := []*Script{s.base}
	for _, l := range s.layers {
		scripts = append(scripts, l.script)
	}
	return scripts
}

// tap shows tap all that the files ask of the game.
func (s *stack) tap(tap host.Tap) {
	for _, script := range s.scripts() {
		script.caller.SetTap(tap)
	}
}

// run returns the tree of a base's file, as its mods leave it. After that, the layers are in order.
func (s *stack) run(file string) (*tree.Node, *problem.Error) {
	root, failure := runTree(s.base, file)
	if failure != nil || s.layers == nil {
		return root, failure
	}
	s.base.Loader.Remember(file, value.FromObject(root))
	s.roots = append(s.roots, vm.Root{Name: "base", Value: value.FromObject(root)})
	if failure := s.declareAll(); failure != nil {
		return nil, failure
	}
	sorted, failure := s.order()
	if failure != nil {
		return nil, failure
	}
	s.layers = sorted
	for i, l := range s.layers {
		root, failure = s.apply(l, root)
		if failure != nil {
			failure.Mod = l.name
			s.misled = slices.ContainsFunc(s.scripts()[:i+1], func(earlier *Script) bool { return len(earlier.BT.Complaints) > 0 })
			return nil, failure
		}
	}
	return tree.Settle(root), nil
}

func (s *stack) declareAll() *problem.Error {
	for _, l := range s.layers {
		if chunk, err := l.script.Folder.Chunk(source.Main); err == nil {
			l.writtenNeeds = writtenNeeds(chunk.Body)
		}
	}
	byName := slices.SortedFunc(slices.Values(s.layers), func(a, b *layer) int { return strings.Compare(a.name, b.name) })
	sorted, _ := sortLayers(byName, func(l *layer) []string { return l.writtenNeeds }) // order reports a cycle
	for _, l := range sorted {
		if failure := s.declare(l); failure != nil {
			failure.Mod = l.name
			return failure
		}
	}
	return nil
}

func (s *stack) declare(l *layer) *problem.Error {
	result, failure := l.script.Run(source.Main)
	if failure != nil {
		hasHint := strings.HasSuffix(failure.Message, "?")
		if failure.Code == source.CodeFile && errors.Is(failure.Cause, fs.ErrNotExist) && !hasHint {
			failure.Message += "; a mod has main.lua at its top, or in its one folder"
		}
		return failure
	}
	declaration, ok := result.Object().(*tree.Declaration)
	if !ok {
		return l.script.wrongResult(source.Main, codeNoMod,
			"the file returns %s, not a mod; end it with: return bt.mod { function(tree) ... return tree end }", value.Describe(result))
	}
	l.Declaration = declaration
	l.script.Loader.Remember(source.Main, result)
	s.roots = append(s.roots, vm.Root{Name: "mod " + l.name, Value: result})
	return nil
}

// apply calls a mod's function. Its budgets start afresh, as the clock has run for other mods since its main.lua.
func (s *stack) apply(l *layer, root *tree.Node) (*tree.Node, *problem.Error) {
	s.ledger.Begin(l.name, root)
	s.steps += l.script.Thread.Spent()
	s.bytes += l.script.Thread.Allocated()
	l.script.Thread.BeginLoad()
	l.script.Thread.BeginCall()
	results, raised := l.script.Thread.Protect(l.Change, value.FromObject(root))
	if raised != nil {
		return nil, loadError(raised)
	}
	returned := "nothing"
	if len(results) > 0 {
		if changed, ok := tree.From(results[0]); ok {
			return s.ledger.End(changed, s.base.BT.FunctionName, l.File, l.Line), nil
		}
		returned = value.Describe(results[0])
	}
	return nil, l.problem(codeNoMod, "the mod's function returns %s, not a tree; end it with a line such as: return patch.before(tree, ...)", returned)
}

// collect says whether constructors note their problems and go on.
func (s *stack) collect(on bool) {
	for _, script := range s.scripts() {
		script.BT.Collect = on
	}
}

func (s *stack) complaints() (all []tree.Complaint) {
	for _, script := range s.scripts() {
		all = append(all, script.BT.Complaints...)
	}
	return all
}

// sealMods ends loading for the mods, and returns all that they keep.
func (s *stack) sealMods() []vm.Root {
	var roots []vm.Root
	for _, l := range s.layers {
		roots = append(roots, l.script.Loader.Seal()...)
		roots = append(roots,
			vm.Root{Name: l.name + ":_G", Value: l.script.Env.Globals.Value()},
			vm.Root{Name: "module " + l.name + ":bt", Value: l.script.BT.Table.Value()},
			vm.Root{Name: l.name + ":string", Value: l.script.Env.Strings.Value()})
	}
	return append(roots, s.roots...)
}

// describe tells m of its mods, and of what loading them has cost.
func (s *stack) describe(m *Mod) {
	var folders []*source.Folder
	for _, l := range s.layers {
		folders = append(folders, l.script.Folder)
	}
	m.Folder.Stack(folders)
	m.Ledger, m.follows = &s.ledger, precedence(s.layers)
	steps := s.steps
	m.LoadBytes = s.bytes
	for _, script := range s.scripts() {
		steps += script.Thread.Spent()
		m.LoadBytes += script.Thread.Allocated()
		for _, chunk := range script.Env.Chunks {
			m.noteFile(chunk, script.Loader.Qualify(strings.TrimPrefix(chunk.Name, script.Folder.Prefix())))
		}
	}
	m.LoadInstructions = Instructions(steps)
}

// Instructions converts steps to the unit of the limits, rounding up.
func Instructions(steps int64) int {
	return int((steps + vm.StepsPerInstruction - 1) / vm.StepsPerInstruction)
}

// freeze makes all that the files have made read-only.
func (s *stack) freeze(m *Mod) {
	own := []vm.Root{{Name: "tree", Value: value.FromObject(m.Root)}, {Name: "module bt", Value: s.base.BT.Table.Value()}}
	roots := slices.Concat(s.base.Loader.Seal(), own, s.sealMods())
	m.Env.Freeze(roots...)
	m.frozen = sync.OnceValue(func() *frozenIndex { return m.indexFrozen(roots) })
	m.firstFrozen = sync.OnceValue(m.indexFirstFrozen)
}

func (s *stack) envs() (envs []*vm.Env) {
	for _, script := range s.scripts() {
		envs = append(envs, script.Env)
	}
	return envs
}

// dropSyntax lets go of the parser's output.
func (s *stack) dropSyntax() {
	for _, script := range s.scripts() {
		for _, chunk := range script.Env.Chunks {
			s.base.names.inChunk(chunk)
		}
		script.Env.DropSyntax()
		script.Folder.DropSyntax()
	}
}

// Mods returns the names of the mods in the order in which they were applied.
func (m *Mod) Mods() []string {
	var names []string
	for _, folder := range m.Folder.Mods() {
		names = append(names, folder.Name())
	}
	return names
}

// ModAtFault names the mod for an error of a site in a file. A mod answers for what its nodes call in the base.
func (m *Mod) ModAtFault(s *Site, file string) string {
	if owner := m.Folder.ModOf(file); owner != "" && owner != source.Base {
		return owner
	}
	return m.Folder.ModOf(s.Source.File)
}

// Review is that of the Ledger, for the order that the mods declare.
func (m *Mod) Review() ([]tree.Conflict, [][]*tree.Change) {
	return m.Ledger.Review(func(later, earlier string) bool { return m.follows[later][earlier] })
}

// blame names the mod of each problem. For a node of the base, that is the last mod which changed it.
func (s *stack) blame(problems problem.List, m *Mod) problem.List {
	for _, e := range problems {
		if e.Mod == "" {
			e.Mod = s.base.Folder.ModOf(e.File)
		}
		if e.Mod != source.Base || e.Path == "" || m == nil {
			continue
		}
		if c := s.ledger.LastEdit(m.Sites[e.Node].Source); c != nil {
			e.Mod = c.Mod
			e.Message = fmt.Sprintf("the mod %s %s at %s:%d, and then: %s", c.Mod, c.Action(), c.File, c.Line, e.Message)
		}
	}
	return problems
}
