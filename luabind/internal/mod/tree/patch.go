package tree

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// patchCall is one call of a function of "bt.patch", whose tree and name were found good.
type patchCall struct {
	*patch
	found []*occurrence
}

// patchModule makes "bt.patch". Its functions change a tree by the names of its nodes, and
// return a new tree that shares all that they left alone.
func (m *Module) patchModule() lua.LValue {
	module := sandbox.NewTable(0, 6)
	define := func(name, third string, run func(patchCall) (*Node, error)) {
		module.RawSetString(name, GoFunction(func(L *lua.LState) int {
			result, err := m.callPatch(L, third, run)
			if err != nil {
				sandbox.Raisef(L, "patch.%s: %v", name, err)
			}
			L.Push(bounded(L, result))
			return 1
		}))
	}
	define("before", "a node", func(c patchCall) (*Node, error) { return c.insert(0) })
	define("after", "a node", func(c patchCall) (*Node, error) { return c.insert(1) })
	define("replace", "a node", patchCall.substitute)
	define("wrap", "a function", patchCall.wrap)
	define("remove", "", patchCall.remove)
	define("find", "", func(c patchCall) (*Node, error) { return c.found[0].node, nil })
	Strict(module, "bt.patch")
	return module
}

func (m *Module) callPatch(L *lua.LState, third string, run func(patchCall) (*Node, error)) (*Node, error) {
	takes, count := "a tree and a name", 2
	if third != "" {
		takes, count = "a tree, a name and "+third, 3
	}
	root, isTree := From(L.Get(1))
	switch {
	case !isTree:
		return nil, fmt.Errorf("it takes %s, but the tree is %s", takes, value.Describe(L.Get(1)))
	case !isText(L.Get(2)):
		return nil, fmt.Errorf("it takes %s, but the name is %s", takes, value.Describe(L.Get(2)))
	case L.GetTop() > count:
		return nil, fmt.Errorf("it takes %s, but got %d arguments", takes, L.GetTop())
	}
	p := newPatch(root, m.FunctionName, L)
	found, err := p.find(Text(L.Get(2)))
	if err != nil {
		return nil, err
	}
	return run(patchCall{p, found})
}

func (c patchCall) given() (*Node, error) {
	n, ok := From(c.L.Get(3))
	if !ok {
		return nil, fmt.Errorf("the third argument must be a node or a function, but is %s", value.Describe(c.L.Get(3)))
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
	if !is[*lua.LFunction](c.L.Get(3)) {
		return nil, fmt.Errorf("the third argument must be a function(old) that returns the new node, but is %s", value.Describe(c.L.Get(3)))
	}
	c.L.Push(c.L.Get(3))
	c.L.Push(c.found[0].node)
	c.L.Call(1, 1)
	wrapped, ok := From(c.L.Get(-1))
	if !ok {
		return nil, fmt.Errorf("the function must return a node, but returned %s", value.Describe(c.L.Get(-1)))
	}
	put(c.found, wrapped)
	return c.result(), nil
}
