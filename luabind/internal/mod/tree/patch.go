package tree

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// patchCall is one call of a function of "bt.patch", whose tree and name were found good.
type patchCall struct {
	*patch
	found []*occurrence
	third value.Value
}

// patchModule makes "bt.patch". Its functions change a tree by the names of its nodes, and
// return a new tree that shares all that they left alone.
func (m *Module) patchModule() value.Value {
	module := value.NewTable(0, 6)
	define := func(name, third string, run func(patchCall) (*Node, error)) {
		module.SetString(name, vm.NewNative("patch."+name, func(t *vm.Thread, args vm.Args) value.Value {
			result, err := m.callPatch(t, args, third, run)
			if err != nil {
				t.Raisef("patch.%s: %v", name, err)
			}
			return value.FromObject(bounded(t, result))
		}))
	}
	define("before", "a node", func(c patchCall) (*Node, error) { return c.insert(0) })
	define("after", "a node", func(c patchCall) (*Node, error) { return c.insert(1) })
	define("replace", "a node", patchCall.substitute)
	define("wrap", "a function", patchCall.wrap)
	define("remove", "", patchCall.remove)
	define("find", "", func(c patchCall) (*Node, error) { return c.found[0].node, nil })
	Strict(module, "bt.patch")
	return module.Value()
}

func (m *Module) callPatch(t *vm.Thread, args vm.Args, third string, run func(patchCall) (*Node, error)) (*Node, error) {
	takes, count := "a tree and a name", 2
	if third != "" {
		takes, count = "a tree, a name and "+third, 3
	}
	root, isTree := From(args.Get(1))
	switch {
	case !isTree:
		return nil, fmt.Errorf("it takes %s, but the tree is %s", takes, value.Describe(args.Get(1)))
	case !isText(args.Get(2)):
		return nil, fmt.Errorf("it takes %s, but the name is %s", takes, value.Describe(args.Get(2)))
	case args.Len() > count:
		return nil, fmt.Errorf("it takes %s, but got %d arguments", takes, args.Len())
	}
	p := newPatch(root, m.FunctionName, t)
	found, err := p.find(Text(args.Get(2)))
	if err != nil {
		return nil, err
	}
	return run(patchCall{p, found, args.Get(3)})
}

func (c patchCall) given() (*Node, error) {
	n, ok := From(c.third)
	if !ok {
		return nil, fmt.Errorf("the third argument must be a node or a function, but is %s", value.Describe(c.third))
	}
	return n, nil
}

func (c patchCall) insert(offset int) (*Node, error) {
	child, err := c.given()
	if err != nil {
		return nil, err
	}
	b, err := c.branchOf(c.found)
	if err != nil {
		return nil, err
	}
	put(b.places, b.composite.withChild(b.index+offset, child))
	return c.result(), nil
}

func (c patchCall) remove() (*Node, error) {
	b, err := c.branchOf(c.found)
	if err != nil {
		return nil, err
	}
	shrunk, err := b.composite.withoutChild(b.index)
	if err != nil {
		return nil, fmt.Errorf("%s cannot go: %w", quoted(c.found[0].name), err)
	}
	put(b.places, shrunk)
	return c.result(), nil
}

func (c patchCall) substitute() (*Node, error) {
	with, err := c.given()
	if err != nil {
		return nil, err
	}
	c.replace(c.found, with)
	return c.result(), nil
}

func (c patchCall) wrap() (*Node, error) {
	if !c.third.IsFunction() {
		return nil, fmt.Errorf("the third argument must be a function(old) that returns the new node, but is %s", value.Describe(c.third))
	}
	result := c.t.CallOne(c.third, value.FromObject(c.found[0].node))
	wrapped, ok := From(result)
	if !ok {
		return nil, fmt.Errorf("the function must return a node, but returned %s", value.Describe(result))
	}
	put(c.found, wrapped)
	return c.result(), nil
}
