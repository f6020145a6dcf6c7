package core

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// mod is one loaded version of a tree. It does not change once built.
type mod struct {
	layout, traced *engine.Layout[*Worker]
	env            *sandbox.Env
	folder         *source.Folder
	frozen         bool
	fingerprint    uint64

	flatTree
	sites []*Site // by layout index

	slots     map[string]*slot
	board     []*slot // by index; the slots of c.mem follow
	slotCount int
	runCount  int // tasks and requests that can be running at once

	loadWork, loadBytes int // what running its files cost

	frozenTables *frozenIndex
	storage      storagePool
}

// slot is where a blackboard key that is known at load lives.
type slot struct {
	name    string
	index   int
	input   bool // only the host writes it
	watched bool // a fact reads it, so a change wakes the agent
}

// flatTree is what running a mod's files gave.
type flatTree struct {
	root     *tree.Node
	nodes    []*tree.Node // in layout order, without the bt.tree wrappers
	defaults []tree.Option
	inputs   []string
}

// flatten lists the nodes below root. Of two defaults for one key, the outer or earlier tree's wins.
func flatten(root *tree.Node) flatTree {
	o := flatTree{root: root}
	seen, declared := map[*tree.Node]bool{}, map[string]bool{}
	var walk func(n *tree.Node)
	walk = func(n *tree.Node) {
		if n.Kind != "tree" {
			o.nodes = append(o.nodes, n)
		} else if !seen[n] {
			seen[n] = true
			for _, field := range tree.Fields(n.Option("blackboard")) {
				if !declared[field.Name] {
					declared[field.Name], o.defaults = true, append(o.defaults, field)
				}
			}
			for _, input := range tree.List(n.Option("inputs")) {
				o.inputs = append(o.inputs, tree.Text(input))
			}
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(root)
	return o
}

// loadMod runs the file and builds its tree. If there are problems but the file ran to its end,
// it also returns what it made of it, for checking only.
func (p *Program) loadMod(fsys fs.FS, file string) (*mod, *tape, Errors) {
	dir, prefix := path.Dir(file), p.options.Prefix
	if prefix == "" && dir != "." {
		prefix = dir + "/"
	}
	folder := source.NewFolder(fsys, dir, prefix, p.options.Limits)
	script := NewScript(folder, p.binding, p.options.Limits, func(line string) { p.announce(Event{Kind: Printed, Text: line}) })
	defer script.VM.Retire()
	script.BT.Collect = true
	crossings := p.newTape(script.caller)
	root, failure := runTree(script, path.Base(file))
	script.BT.Collect = false
	if failure != nil {
		return nil, nil, append(constructorErrors(script.BT.Problems, nil), failure)
	}
	frozen := !p.options.Isolate
	if frozen {
		script.Env.Freeze(append(script.Loader.Seal(), sandbox.Root{Name: "tree", Value: root}, sandbox.Root{Name: "module bt", Value: script.BT.Table})...)
	}
	m, problems := p.buildMod(script, root, frozen)
	m.loadWork, m.loadBytes = script.VM.Spent(), script.VM.Allocated()
	problems = append(constructorErrors(script.BT.Problems, m), problems...)
	slices.SortStableFunc(problems, func(a, b *Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return m, crossings, problems
}

func runTree(script *Script, file string) (*tree.Node, *Error) {
	prefix := script.Folder.Prefix()
	result, failure := script.Run(file)
	if failure != nil {
		return nil, failure
	}
	root, ok := tree.From(result)
	if !ok {
		line := 1
		if body := script.Folder.Compiled(prefix + file).Body; len(body) > 0 {
			line = body[len(body)-1].Line()
		}
		return nil, &Error{Code: codeNoTree, File: prefix + file, Line: line, Message: fmt.Sprintf(
			"the file returns %s, not a tree; end it with a line such as: return bt.sequence { ... }", value.Describe(result))}
	}
	return root, nil
}

// constructorErrors adds the paths of the nodes that found a place in m, which may be nil.
func constructorErrors(problems []*tree.Problem, m *mod) Errors {
	var list Errors
	for _, problem := range problems {
		e := &Error{Code: problem.Code, File: problem.Node.File, Line: problem.Node.Line, Message: problem.Message}
		if m != nil {
			if i := slices.Index(m.nodes, problem.Node); i >= 0 {
				e.Path, e.Node = m.sites[i].Path(), i
			}
		}
		list = append(list, e)
	}
	return list
}

// buildMod plans, builds and compiles a tree whose functions belong to script.
func (p *Program) buildMod(script *Script, root *tree.Node, frozen bool) (*mod, Errors) {
	m := &mod{env: script.Env, folder: script.Folder, frozen: frozen, flatTree: flatten(root), slots: map[string]*slot{}}
	planner := newPlanner(p, m)
	problems := planner.plan()
	if excess := planner.excess(); excess != nil {
		return m, Errors{excess}
	}
	b := newBuilder(p, m, script.BT.NewVec)
	layout, err := engine.Compile(b.build(m.sites[0]))
	problems = append(problems, b.problems...)
	if refusal := (*engine.CompileError)(nil); errors.As(err, &refusal) {
		for _, problem := range refusal.Problems {
			site := m.sites[problem.Node]
			if !slices.ContainsFunc(script.BT.Problems, func(p *tree.Problem) bool { return p.Node == site.Source }) {
				problems = append(problems, site.problem(problem.Code, "%s", problem.Message))
			}
		}
		return m, distinct(problems)
	}
	m.layout, m.traced = layout, layout.Traced((*Worker).traceStep)
	m.fingerprint = layout.Fingerprint() ^ script.Folder.Hash()
	m.frozenTables = &frozenIndex{env: m.env, prefix: m.folder.Prefix(), main: path.Base(p.file)}
	return m, distinct(problems)
}

// distinct keeps one of the problems that a node has in each of its places, and at most maxErrors.
func distinct(problems Errors) Errors {
	type identity struct {
		file, message string
		line          int
	}
	var kept Errors
	seen := map[identity]bool{}
	for _, e := range problems {
		if id := (identity{e.File, e.Message, e.Line}); !seen[id] && len(kept) < maxErrors {
			seen[id], kept = true, append(kept, e)
		}
	}
	return kept
}

func (m *mod) isFrozen(t *lua.LTable) bool { return m.frozen && m.env.IsFrozen(t) }
