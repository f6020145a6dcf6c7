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
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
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
)

// LoadHooks let the caller follow a load. The mod does not keep them.
type LoadHooks struct {
	// Begin gets the Caller through which the files will reach the game, before they run.
	Begin func(*host.Caller)
	// Print gets each line that they print.
	Print func(line string)
}

// Load runs a file of fsys and builds the tree that it returns. If there are problems but the file
// ran to its end, it also returns the Mod, which is then good for checking only.
func Load[B any](fsys fs.FS, file string, config Config, hooks LoadHooks, runtime Runtime[B]) (*Mod, *engine.Layout[B], problem.List) {
	dir, prefix := path.Dir(file), config.Prefix
	if prefix == "" && dir != "." {
		prefix = dir + "/"
	}
	script := NewScript(source.NewFolder(fsys, dir, prefix, config.Limits), config.Binding, config.Limits, hooks.Print)
	defer script.VM.Retire()
	hooks.Begin(script.caller)
	script.BT.Collect = true
	root, failure := runTree(script, path.Base(file))
	script.BT.Collect = false
	if failure != nil {
		return nil, nil, append(constructorErrors(script.BT.Complaints, nil), failure)
	}
	m := newMod(script, root, config)
	m.Frozen, m.main = !config.Isolate, path.Base(file)
	if m.Frozen {
		script.Env.Freeze(append(script.Loader.Seal(), vm.Root{Name: "tree", Value: root}, vm.Root{Name: "module bt", Value: script.BT.Table})...)
	}
	layout, problems := assemble(m, script, runtime)
	if layout != nil {
		m.Fingerprint = layout.Fingerprint() ^ m.Folder.Hash()
	}
	m.LoadInstructions, m.LoadBytes = script.VM.Spent(), script.VM.Allocated()
	problems = append(constructorErrors(script.BT.Complaints, m), problems...)
	slices.SortStableFunc(problems, func(a, b *problem.Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return m, layout, problems
}

// FromScript builds a tree that a running script has made. Nothing is frozen, so its leaves may use
// the script's variables.
func FromScript[B any](script *Script, root *tree.Node, config Config, runtime Runtime[B]) (*Mod, *engine.Layout[B], problem.List) {
	m := newMod(script, root, config)
	layout, problems := assemble(m, script, runtime)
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
			if fn, ok := v.(*value.Function); ok && !fn.IsG {
				fmt.Fprintln(sum, fn.Proto.SourceName, fn.Proto.LineDefined)
			} else if value.KindOf(v) < value.KindTable {
				fmt.Fprintln(sum, value.Describe(v))
			}
		}
	}
	return sum.Sum64()
}

func runTree(script *Script, file string) (*tree.Node, *problem.Error) {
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
		return nil, &problem.Error{Code: codeNoTree, File: prefix + file, Line: line, Message: fmt.Sprintf(
			"the file returns %s, not a tree; end it with a line such as: return bt.sequence { ... }", value.Describe(result))}
	}
	return root, nil
}

func newMod(script *Script, root *tree.Node, config Config) *Mod {
	m := &Mod{Env: script.Env, Folder: script.Folder, Slots: map[string]*Slot{}, config: config}
	m.Flat = flatten(root)
	m.frozenTables = sync.OnceValue(m.indexFrozenTables)
	return m
}

// assemble plans the mod, compiles its leaves and lays it out. The layout is nil if the tree is too
// large or the engine refuses it.
func assemble[B any](m *Mod, script *Script, runtime Runtime[B]) (*engine.Layout[B], problem.List) {
	planner := newPlanner(m)
	problems := planner.plan()
	if excess := planner.excess(); excess != nil {
		return nil, problem.List{excess}
	}
	b := builder[B]{mod: m, runtime: runtime, compiler: newCompiler(m, script.BT.NewVec)}
	layout, err := engine.Compile(b.build(m.Sites[0]))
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
	e := Raised(raised)
	e.Code = cmp.Or(raised.Code, codeRaised)
	if e.Limit != "" {
		e.Code = codeLimit
	}
	return e
}

// Raised converts an error of running Lua.
func Raised(e *vm.Error) *problem.Error {
	return &problem.Error{File: e.File, Line: e.Line, Message: e.Message, Limit: e.Limit, Traceback: e.Traceback, Cause: e.Cause}
}
