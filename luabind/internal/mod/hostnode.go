package mod

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/survey"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// NodeKind describes a node written in Go, which a tree uses through bt.node.
type NodeKind struct {
	Name  string
	Shape tree.Shape // NoChild, OneChild or Children
	// Reads and Writes are its keys. An option of the same name points one at another key.
	Reads, Writes []string
	Options       []NodeOption
}

// Port is one of a kind's Reads or Writes, and the key that it stands for at a site.
type Port struct {
	Name string
	Slot *Slot
}

// connectPorts settles which keys a bt.node reads and writes.
func (p *planner) connectPorts(s *Site) {
	kind := p.mod.config.Kinds[s.Subject()]
	if kind == nil {
		return
	}
	connect := func(names []string) (uses []survey.Use) {
		for _, name := range names {
			key := cmp.Or(tree.Text(s.Source.Option(name)), name)
			s.Ports = append(s.Ports, Port{name, p.mod.slotFor(key)})
			uses = append(uses, s.useName(key)...)
		}
		return uses
	}
	s.Uses.Reads, s.Uses.Writes = connect(kind.Reads), connect(kind.Writes)
}

// hostNode builds a bt.node. One that is refused becomes a stand-in, so that checking goes on.
func (b *builder[B]) hostNode(s *Site, children []engine.Node[B]) engine.Node[B] {
	n, code, err := b.makeHostNode(s, children)
	if err == nil {
		return n
	}
	if s.Subject() != "" && len(b.problems) < problem.MaxReported {
		b.problems = append(b.problems, s.Problem(code, "bt.node %q: %v", s.Subject(), err))
	}
	if len(children) == 0 {
		return engine.Condition(string(tree.Broken), func(B) bool { return false })
	}
	return engine.Parallel(engine.Policy{}, children...)
}

func (b *builder[B]) makeHostNode(s *Site, children []engine.Node[B]) (n engine.Node[B], code string, err error) {
	kind := b.mod.config.Kinds[s.Subject()]
	switch {
	case kind == nil:
		return n, codeUnknownKind, fmt.Errorf("the game has no such kind of node%s", suggest.Hint(s.Subject(), slices.Collect(maps.Keys(b.mod.config.Kinds))))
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
		name, isKey := kind.optionNamed(option.Name), slices.Contains(keys, option.Name)
		_, isRepeated := given[name]
		switch {
		case name == "" && !isKey:
			return n, tree.CodeUnknownOption, fmt.Errorf("there is no option %q%s", option.Name, suggest.Hint(option.Name, append(names, "name")))
		case !isKey && isRepeated:
			return n, tree.CodeUnknownOption, fmt.Errorf("the option %q is given in two spellings; keep one", name)
		case !isKey:
			given[name] = option.Value
		case tree.Text(option.Value) == "":
			return n, tree.CodeWrongType, fmt.Errorf("%s must be the name of a blackboard key, but is %s", option.Name, value.Describe(option.Value))
		}
	}
	n, err = b.runtime.HostNode(kind.Name, given, children)
	return n, tree.CodeWrongType, err
}
