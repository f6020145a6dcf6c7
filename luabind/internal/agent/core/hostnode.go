package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// port is one of a kind's keys, and the key that it stands for at a site.
type port struct {
	name string
	key  *Key
}

// connectPorts settles which keys a bt.node reads and writes.
func (p *planner) connectPorts(s *Site) {
	kind := p.program.kinds[s.subject()]
	if kind == nil {
		return
	}
	connect := func(names []string) (uses []survey.Use) {
		for _, name := range names {
			key := cmp.Or(tree.Text(s.Source.Option(name)), name)
			s.ports, uses = append(s.ports, port{name, &Key{p.program, *p.mod.slotFor(key)}}), append(uses, s.use(lua.LString(key))...)
		}
		return uses
	}
	s.Uses.Reads, s.Uses.Writes = connect(kind.Reads), connect(kind.Writes)
}

// hostNode builds a bt.node. One that is refused becomes a stand-in, so that checking goes on.
func (b *builder) hostNode(s *Site, children []node) node {
	n, code, err := b.makeHostNode(s, children)
	if err == nil {
		return n
	}
	if s.subject() != "" && len(b.problems) < maxErrors {
		b.problems = append(b.problems, s.problem(code, "bt.node %q: %v", s.subject(), err))
	}
	if len(children) == 0 {
		return engine.Condition(tree.Broken, func(*Worker) bool { return false })
	}
	return engine.Parallel(engine.Policy{}, children...)
}

func (b *builder) makeHostNode(s *Site, children []node) (n node, code string, err error) {
	kind := b.program.kinds[s.subject()]
	switch {
	case kind == nil:
		return n, codeUnknownKind, fmt.Errorf("the game has no such kind of node%s", suggest.Hint(s.subject(), slices.Collect(maps.Keys(b.program.kinds))))
	case kind.Shape == tree.NoChild && len(children) != 0, kind.Shape == tree.OneChild && len(children) != 1, kind.Shape == tree.Children && len(children) == 0:
		return n, tree.CodeChildCount, fmt.Errorf("it takes %s, but has %d", kind.Shape.Wanted(), len(children))
	}
	keys := slices.Concat(kind.Reads, kind.Writes)
	names := slices.Clone(keys)
	for _, option := range kind.Options {
		names = append(names, option.Name)
	}
	given := map[string]value.Value{}
	for _, option := range s.Source.Options {
		switch {
		case !slices.Contains(names, option.Name):
			return n, tree.CodeUnknownOption, fmt.Errorf("there is no option %q%s", option.Name, suggest.Hint(option.Name, append(names, "name")))
		case !slices.Contains(keys, option.Name):
			given[option.Name] = value.FromLua(option.Value)
		case tree.Text(option.Value) == "":
			return n, tree.CodeWrongType, fmt.Errorf("%s must be the name of a blackboard key, but is %s", option.Name, value.Describe(option.Value))
		}
	}
	n, err = kind.make(given, children)
	return n, tree.CodeWrongType, err
}
