package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// set is patch.set.
func (c patchCall) set() (*Node, error) {
	kind, given := "", c.args.Get(3)
	if isText(given) {
		kind, given = Text(given), c.args.Get(4)
	} else if c.args.Len() > 3 {
		return nil, fmt.Errorf("the kind must be a name in quotes, but is %s", value.Describe(given))
	}
	options, ok := given.Table()
	if !ok {
		return nil, fmt.Errorf("the options must be a table such as { seconds = 2 }, but are %s", value.Describe(given))
	}
	places, err := c.around(kind)
	if err != nil {
		return nil, err
	}
	old := places[0].node
	changed, settings, err := withOptions(c.t, old, options)
	if err != nil {
		return nil, err
	}
	if name := places[0].name; changed.Name == "" && c.nameOf(changed) != name {
		changed.Name = name // which it had from its old function
	}
	if c.change != nil {
		c.change.node, c.change.Kind, c.change.Options = old.identity(), Kind(kind), settings
	}
	for _, s := range places {
		if c.nameOf(changed) != s.name {
			c.noteExchange(s.parent, old, changed)
		}
	}
	put(places, changed)
	return c.result(), nil
}

// around returns the places of the nearest node of a kind at or above the found one. Any node is of the kind "".
func (c patchCall) around(kind string) ([]*occurrence, error) {
	var places []*occurrence
	for _, s := range c.found {
		var passed []string
		var below *occurrence
		for ; s != nil && kind != "" && s.node.Kind != Kind(kind); below, s = s, s.parent {
			c.spend(1)
			if !slices.Contains(passed, string(s.node.Kind)) {
				passed = append(passed, string(s.node.Kind))
			}
			if c.change != nil && s.name != "" {
				c.payFor(0)
				c.change.climbed = append(c.change.climbed, routeTo(s))
			}
		}
		name := quoted(c.found[0].name)
		switch {
		case s == nil:
			hint := suggest.Hint(kind, passed)
			if hint == "" {
				hint = "; from it up to the root there are only " + listed(passed, ", ", func(k string) string { return k })
			}
			return nil, fmt.Errorf("there is no %s around %s%s", quoted(kind), name, hint)
		case len(places) > 0 && !same(places[0].node, s.node):
			return nil, fmt.Errorf("%s stands in %d places; %s", name, len(c.found), choices(c.found))
		case c.change != nil && below != nil && c.isWrapped(below):
			c.change.wrapperOf = s.node.marks[below.index].wrappedBy
		}
		places = append(places, s)
	}
	return places, nil
}

// withOptions returns a copy of n with the given options and positional values, which it checks as n's
// constructor does. It also returns them as a list, in which a positional value is named "[1]".
func withOptions(t *vm.Thread, n *Node, given *value.Table) (*Node, []Option, error) {
	constructor := n.Kind.Constructor()
	if constructor.Kind == "" {
		return nil, nil, errors.New("a plain function has no options; use patch.replace with a bt.action or a bt.condition")
	}
	merged := value.NewTable(len(n.Values), len(n.Options)+1)
	for _, option := range n.Options {
		merged.Set(value.String(option.Name), option.Value)
	}
	values := slices.Clone(n.Values)
	var settings []Option
	for key, v := range given.All() {
		charge(t, 1)
		if !key.IsNumber() {
			merged.Set(key, v)
			settings = append(settings, Option{Text(key), v})
			continue
		}
		place := int(Number(key))
		if !wholeFrom(1)(key) || place > len(values) {
			return nil, nil, fmt.Errorf("a bt.%s has no positional value %s; to change a child, use patch.replace", n.Kind, value.Describe(key))
		}
		values[place-1] = v
		settings = append(settings, Option{fmt.Sprintf("[%d]", place), v})
	}
	if settings == nil {
		return nil, nil, errors.New("the table of options is empty; nil cannot unset an option, so give it its default")
	}
	// A mistake is raised at once and at this line, whereas the node keeps the line that made it.
	checking := call{&constructor, &Module{}, t, vm.Args{}, &Node{Kind: n.Kind, Name: n.Name}}
	checking.readOptions(merged, 0)
	for i, param := range constructor.Values {
		checking.node.Values = append(checking.node.Values, checking.checked(param, values[i], "its "+param.Name))
	}
	checking.checkCombination()
	changed := n.WithChildren(n.Children)
	changed.Name, changed.Values, changed.Options, changed.meanWeight = checking.node.Name, checking.node.Values, checking.node.Options, 0
	slices.SortFunc(changed.Options, func(a, b Option) int { return strings.Compare(a.Name, b.Name) }) // the same for any order of mods
	return changed, settings, nil
}
