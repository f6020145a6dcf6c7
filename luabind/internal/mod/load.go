package mod

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// The codes of the load problems that are found here. docs/checking.md lists all codes.
const (
	codeRaised        = "BT203"
	codeNoTree        = "BT204"
	codeUnknownKind   = "BT209"
	codeInputWrite    = "BT210"
	codeLimit         = "BT211"
	codeTaskRefused   = "BT212"
	codeUnknownMember = "BT213"
	codeBadMod        = "BT220"
	codeNoMod         = "BT221"
	codeMissingNeed   = "BT222"
	codeModCycle      = "BT223"
)

// LoadHooks let the caller follow a load. The mod does not keep them.
type LoadHooks struct {
	// Begin is called before the files run. It returns what is to see them reach the game, or nil.
	Begin func() host.Tap
	// Print gets each line that they print.
	Print func(line string)
}

// Load runs a file of fsys, applies the mods, and builds the tree. If there are problems but the files
// ran to their end, it also returns the Mod, which is then good for checking only.
func Load[B any](fsys fs.FS, file string, config Config, hooks LoadHooks, runtime Runtime[B]) (*Mod, *engine.Layout[B], problem.List) {
	if !config.LeaveOut {
		return loadAll(fsys, file, config, nil, hooks, runtime)
	}
	var layout *engine.Layout[B]
	var printed []string
	quiet := LoadHooks{Begin: hooks.Begin, Print: func(line string) { printed = append(printed, line) }}
	m, problems := leaveOutBroken(config.Mods, func(mods []source.Mod, leftOut []string) (m *Mod, problems problem.List) {
		config.Mods, printed = mods, nil
		m, layout, problems = loadAll(fsys, file, config, leftOut, quiet, runtime)
		return m, problems
	})
	for _, line := range printed {
		hooks.Print(line)
	}
	return m, layout, problems
}

func loadAll[B any](fsys fs.FS, file string, config Config, leftOut []string, hooks LoadHooks, runtime Runtime[B]) (*Mod, *engine.Layout[B], problem.List) {
	dir, prefix := path.Dir(file), config.Prefix
	if prefix == "" && dir != "." {
		prefix = dir + "/"
	}
	mods, failure := openMods(config.Mods, config.Limits)
	if failure != nil {
		return nil, nil, problem.List{failure}
	}
	script := newScript(source.NewFolder(fsys, dir, prefix, config.Limits), config, hooks.Print)
	script.Folder.Stack(mods)
	stack := newStack(script, config)
	stack.leftOut = leftOut
	stack.tap(hooks.Begin())
	stack.collect(true)
	root, failure := stack.run(path.Base(file))
	stack.collect(false)
	script.BT.Complaints = stack.complaints()
	if failure != nil {
		problems := constructorErrors(script.BT.Complaints, nil)
		if !stack.misled {
			problems = append(problems, failure)
		}
		return nil, nil, stack.blame(problems, nil)
	}
	m := newMod(script, root, config)
	m.Frozen, m.main = !config.Isolate, path.Base(file)
	stack.describe(m)
	if m.Frozen {
		stack.freeze(m)
	}
	m.Compiled = m.Frozen && !config.Interpret
	layout, problems := assemble(m, script, stack.envs(), runtime)
	if m.Compiled && config.DropSyntax {
		stack.dropSyntax()
	}
	if layout != nil {
		m.Fingerprint = layout.Fingerprint() ^ m.Folder.Hash()
	}
	problems = append(constructorErrors(script.BT.Complaints, m), problems...)
	slices.SortStableFunc(problems, func(a, b *problem.Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return m, layout, stack.blame(problems, m)
}

// FromScript builds a tree that a running script has made. Nothing is frozen, so its leaves may use
// the script's variables.
func FromScript[B any](script *Script, root *tree.Node, config Config, runtime Runtime[B]) (*Mod, *engine.Layout[B], problem.List) {
	m := newMod(script, root, config)
	layout, problems := assemble(m, script, nil, runtime)
	if problems != nil {
		return nil, nil, problems
	}
	m.Fingerprint = layout.Fingerprint() ^ hashValues(m.Nodes)
	return m, layout, nil
}

// hashValues tells apart trees of one shape that a script built. Its files cannot: they are the
// same for all its trees, and grow with each require.
func hashValues(nodes []*tree.Node) uint64 {
	sum := fnv.New64a()
	for _, n := range nodes {
		for _, v := range n.Values {
			if fn := v.Function(); fn != nil {
				file, line := fn.Code.Position()
				fmt.Fprintln(sum, file, line)
			} else if !v.Mutable() {
				fmt.Fprintln(sum, value.Describe(v))
			}
		}
	}
	return sum.Sum64()
}

func runTree(script *Script, file string) (*tree.Node, *problem.Error) {
	result, failure := script.Run(file)
	if failure != nil {
		return nil, failure
	}
	if _, isMod := result.Object().(*tree.Declaration); isMod {
		return nil, script.wrongResult(file, codeNoTree, "the file returns a bt.mod, which changes another tree; load that tree, and give this folder as a mod, as in btlua run BASE --with FOLDER")
	}
	root, ok := tree.From(result)
	if !ok {
		return nil, script.wrongResult(file, codeNoTree,
			"the file returns %s, not a tree; end it with a line such as: return bt.sequence { ... }", value.Describe(result))
	}
	return root, nil
}

// wrongResult makes an error at the last statement of a file that has run.
func (s *Script) wrongResult(file, code, format string, args ...any) *problem.Error {
	file = s.Folder.Prefix() + file
	return &problem.Error{Code: code, File: file, Line: s.Folder.Compiled(file).LastLine, Message: fmt.Sprintf(format, args...)}
}

func newMod(script *Script, root *tree.Node, config Config) *Mod {
	m := &Mod{Env: script.Env, Folder: script.Folder, Slots: map[string]*Slot{}, config: config}
	m.Flat = flatten(root)
	if len(m.Folder.Mods()) > 0 { // whose order must not show
		slices.SortFunc(m.Defaults, func(a, b tree.Option) int { return strings.Compare(a.Name, b.Name) })
		slices.Sort(m.inputs)
	}
	m.functionNames = cmp.Or(script.names, &functionNames{})
	return m
}

// assemble plans the mod, compiles its leaves and lays it out. The layout is nil if the tree is too
// large or the engine refuses it.
func assemble[B any](m *Mod, script *Script, envs []*vm.Env, runtime Runtime[B]) (*engine.Layout[B], problem.List) {
	planner := newPlanner(m)
	problems := planner.plan()
	if excess := planner.excess(); excess != nil {
		return nil, problem.List{excess}
	}
	m.Objects = runtime.Objects(m.Compiled)
	b := builder[B]{mod: m, runtime: runtime, compiler: newCompiler(m, envs)}
	layout, err := engine.Compile(b.build(m.Sites[0]))
	b.compiler.finish()
	problems = append(problems, b.problems...)
	var refusal *engine.CompileError
	if errors.As(err, &refusal) {
		for _, found := range refusal.Problems {
			site := m.Sites[found.Node]
			if !slices.ContainsFunc(script.BT.Complaints, func(c tree.Complaint) bool { return c.Node == site.Source }) {
				problems = append(problems, site.Problem(found.Code, "%s", found.Message))
			}
		}
	}
	return layout, distinct(problems)
}

// constructorErrors converts the constructors' problems, with a path for each node that is in m. m may be nil.
func constructorErrors(complaints []tree.Complaint, m *Mod) problem.List {
	var list problem.List
	for _, c := range complaints {
		e := &c.Problem
		if m != nil {
			if i := slices.Index(m.Nodes, c.Node); i >= 0 {
				e.Path, e.Node = m.Sites[i].Path(), i
			}
		}
		list = append(list, e)
	}
	return list
}

// distinct drops the repeats that come from using one node many times, and keeps at most
// problem.MaxReported.
func distinct(problems problem.List) problem.List {
	type identity struct {
		file, message string
		line          int
	}
	var kept problem.List
	seen := map[identity]bool{}
	for _, e := range problems {
		if id := (identity{e.File, e.Message, e.Line}); !seen[id] && len(kept) < problem.MaxReported {
			seen[id], kept = true, append(kept, e)
		}
	}
	return kept
}

// loadError gives a code to what stopped a file from running.
func loadError(raised *vm.Error) *problem.Error {
	e := *raised
	e.Code = cmp.Or(e.Code, codeRaised)
	if e.Limit != "" {
		e.Code = codeLimit
	}
	return &e
}
