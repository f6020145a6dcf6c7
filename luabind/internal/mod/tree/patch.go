package tree

import (
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// patchCall is one call of a function of "bt.patch", whose tree and name were found good.
type patchCall struct {
	*patch
	found []*occurrence
	args  vm.Args
}

// patchFunction is a function of "bt.patch".
type patchFunction struct {
	op    Op
	takes string
	most  int // arguments
	run   func(patchCall) (*Node, error)
}

// patchModule makes "bt.patch". Its functions change a tree by the names of its nodes, and
// return a new tree that shares all that they left alone.
func (m *Module) patchModule() value.Value {
	const lookUp, withNode = "a tree and a name", "a tree, a name and a node"
	module := value.NewTable(0, 8)
	for _, f := range []patchFunction{
		{OpBefore, withNode, 3, func(c patchCall) (*Node, error) { return c.insert(0) }},
		{OpAfter, withNode, 3, func(c patchCall) (*Node, error) { return c.insert(1) }},
		{OpReplace, withNode, 3, patchCall.substitute},
		{OpWrap, "a tree, a name and a function", 3, patchCall.wrap},
		{OpRemove, lookUp, 2, patchCall.remove},
		{OpFind, lookUp, 2, func(c patchCall) (*Node, error) { return c.found[0].node, nil }},
		{OpSet, "a tree, a name, perhaps a kind, and a table of options", 4, patchCall.set},
		{OpHas, lookUp, 2, nil},
	} {
		module.SetString(string(f.op), vm.NewNative("patch."+string(f.op), func(t *vm.Thread, args vm.Args) value.Value {
			result, err := m.callPatch(t, args, f)
			if err != nil {
				t.Raisef("patch.%s: %v", f.op, err)
			}
			return result
		}))
	}
	Strict(module, "bt.patch")
	return module.Value()
}

func (m *Module) callPatch(t *vm.Thread, args vm.Args, f patchFunction) (value.Value, error) {
	root, isTree := From(args.Get(1))
	name := Text(args.Get(2))
	switch {
	case !isTree:
		return value.Value{}, fmt.Errorf("it takes %s, but the tree is %s", f.takes, value.Describe(args.Get(1)))
	case name == "":
		return value.Value{}, fmt.Errorf("it takes %s, but the name is %s", f.takes, value.Describe(args.Get(2)))
	case args.Len() > f.most:
		return value.Value{}, fmt.Errorf("it takes %s, but got %d arguments", f.takes, args.Len())
	}
	p := newPatch(root, m.FunctionName, t)
	if mod := m.Ledger.current(); mod != "" {
		p.ledger, p.mod, p.change = m.Ledger, mod, &Change{Op: f.op, Name: name}
		p.change.File, p.change.Line = Caller(t)
		if err := p.ledger.add(p.change); err != nil {
			return value.Value{}, err
		}
	}
	if f.op == OpHas {
		found, _ := p.lookUp(name)
		return value.Bool(len(found) > 0), nil
	}
	result, err := p.apply(name, f, args)
	if err != nil {
		if p.change != nil { // the mod may catch the error
			p.change.onlyAsked()
		}
		return value.Value{}, err
	}
	return value.FromObject(bounded(t, result)), nil
}

func (p *patch) apply(name string, f patchFunction, args vm.Args) (*Node, error) {
	found, err := p.find(name)
	if err != nil {
		return nil, err
	}
	if p.change == nil {
		return f.run(patchCall{p, found, args})
	}
	p.change.target, p.change.node = routeTo(found[0]), found[0].node.identity()
	result, err := f.run(patchCall{p, found, args})
	if err == nil && f.op != OpFind {
		p.noteEdits()
		if p.ledger.derived[p.root.node] {
			p.ledger.derived[result] = true
		}
	}
	return result, err
}

func (c patchCall) given() (*Node, error) {
	n, ok := From(c.args.Get(3))
	if !ok {
		return nil, fmt.Errorf("the third argument must be a node or a function, but is %s", value.Describe(c.args.Get(3)))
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
	grown := b.composite.withChild(b.index+offset, child)
	if c.change != nil {
		marks := b.composite.markList()
		c.change.node, c.change.anchor = b.composite.identity(), marks[b.index]
		grown.marks = slices.Insert(marks, b.index+offset, &mark{addedBy: c.mod})
	}
	for _, place := range b.places {
		c.noteExchange(place, nil, child)
	}
	put(b.places, grown)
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
	if c.change != nil {
		shrunk.marks, shrunk.shrunk = slices.Delete(b.composite.markList(), b.index, b.index+1), true
		c.change.node, c.change.fragile, c.change.propped = b.composite.identity(), b.composite.dependsOnCount(), c.proppedBy(shrunk)
	} else if len(shrunk.Children) == 1 {
		shrunk.dropAborts()
	}
	for _, place := range b.places {
		c.noteExchange(place, b.composite.Children[b.index], nil)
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
	if !c.args.Get(3).IsFunction() {
		return nil, fmt.Errorf("the third argument must be a function(old) that returns the new node, but is %s", value.Describe(c.args.Get(3)))
	}
	result := c.t.CallOne(c.args.Get(3), value.FromObject(c.found[0].node))
	wrapped, ok := From(result)
	if !ok {
		return nil, fmt.Errorf("the function must return a node, but returned %s", value.Describe(result))
	}
	if c.change != nil {
		wrapped = c.noteWrapper(wrapped)
	}
	put(c.found, wrapped.inCaseOf(c.found[0]))
	return c.result(), nil
}

// noteWrapper returns the wrapper with its marks. One that drops or repeats the old node replaces it.
func (c patchCall) noteWrapper(wrapper *Node) *Node {
	old, marked := c.found[0].node, wrapper
	for _, s := range c.found {
		inner := newPatch(wrapper, c.functionName, c.t)
		inner.mod, inner.change = c.mod, c.change
		if inner.markWrapper(func(n *Node) bool { return n == old }, routeTo(s.parent)) {
			marked = inner.result()
		} else {
			c.change.Op = OpReplace
			c.noteReplacement(s, wrapper)
		}
	}
	return marked
}
