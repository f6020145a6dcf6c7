package tree

import (
	"fmt"
	"slices"
)

// maxChanges is how many calls of bt.patch one mod can make. Conflicts are sought among all pairs.
const maxChanges = 10_000

// Op is what a Change does. Most are the names of functions in "bt.patch".
type Op string

// The operations that a Ledger records.
const (
	OpBefore  Op = "before"
	OpAfter   Op = "after"
	OpReplace Op = "replace"
	OpWrap    Op = "wrap"
	OpRemove  Op = "remove"
	OpSet     Op = "set"
	OpFind    Op = "find"
	OpHas     Op = "has"
)

// Ledger records what mods do to a tree, as they are applied one after the other. The Modules of a
// base and its mods share one.
type Ledger struct {
	Changes []*Change

	mod     string         // the one being applied, or ""
	first   int            // its first change
	given   *Node          // the tree that it got
	derived map[*Node]bool // that tree, and what patches have made of it
}

// Change is one call of bt.patch by a mod, or something that the mod did to the tree as a whole.
type Change struct {
	Mod  string
	Op   Op
	Name string // as the mod wrote it; "" for the whole tree
	File string
	Line int
	// Options are what OpSet sets, and Kind is the kind that it was given, or "".
	Options []Option
	Kind    Kind

	steps      []string // of Name
	places     int      // how many it found
	target     *route   // to the named node
	node       *Node    // the origin of the node that is set or found, or whose children change
	above      []*Node  // the origins of the nodes whose subtrees change
	lost       []*Node  // the origins of the subtrees that leave the tree
	gone, came []named  // the named nodes that leave and enter the tree
	split      []named  // those in a subtree that stood in several places, and now differs among them

	anchor    *mark    // the branch beside which one is added
	kinds     []Kind   // of the nodes that OpWrap adds, or of the two that OpReplace exchanges
	climbed   []*route // the named nodes that OpSet passed on its way up to Kind
	wrapperOf string   // the mod that put the node which OpSet reached around the tree
	fragile   bool     // the node's options depend on how many children it has
	propped   []string // the mods whose branches are all that OpRemove leaves
}

// onlyAsked turns a patch that had no effect into a question for its node.
func (c *Change) onlyAsked() {
	*c = Change{Mod: c.Mod, Op: OpHas, Name: c.Name, File: c.File, Line: c.Line, steps: c.steps}
}

// route is a named node, with the named nodes above it.
type route struct {
	name  string
	above *route
}

// matches reports whether a name of these steps can mean the node.
func (r *route) matches(steps []string) bool {
	if r == nil || len(steps) == 0 || r.name != steps[len(steps)-1] {
		return false
	}
	left := len(steps) - 1
	for r = r.above; r != nil && left > 0; r = r.above {
		if r.name == steps[left-1] {
			left--
		}
	}
	return left == 0
}

// named is a node that a change brings or takes.
type named struct {
	*route
	keeps keeping
}

// keeping says how much of its meaning the name of a replaced node keeps.
type keeping uint8

const (
	keepsNothing keeping = iota
	keepsBranch          // it is on a node of the same branch
	keepsPlace           // it is on the new node itself
)

// mark is what mods know about one child of a node. It stays with that branch through later patches.
type mark struct {
	addedBy   string // the mod that added the branch
	wrappedBy string // the mod that put the parent around the branch
}

// identity is the same for a node and the copies that patches make of it.
func (n *Node) identity() *Node {
	if n.origin != nil {
		return n.origin
	}
	return n
}

// markList returns a new list of the marks of n's children.
func (n *Node) markList() []*mark {
	if n.marks != nil {
		return slices.Clone(n.marks)
	}
	marks := make([]*mark, len(n.Children))
	for k := range marks {
		marks[k] = &mark{}
	}
	return marks
}

// current returns the mod that is being applied, or "". l may be nil.
func (l *Ledger) current() string {
	if l == nil {
		return ""
	}
	return l.mod
}

// Begin starts to record for a mod, which gets root.
func (l *Ledger) Begin(mod string, root *Node) {
	l.mod, l.first, l.given, l.derived = mod, len(l.Changes), root, map[*Node]bool{root: true}
}

func (l *Ledger) add(c *Change) error {
	if len(l.Changes)-l.first >= maxChanges {
		return fmt.Errorf("the mod has made more than %d patches, which is the limit; replace a whole subtree at once", maxChanges)
	}
	c.Mod = l.mod
	l.Changes = append(l.Changes, c)
	return nil
}

// End records what the mod did without bt.patch, at the line of its bt.mod, and returns its tree for
// the next mod. It may have declared keys in a bt.tree, built around its tree, or made another.
func (l *Ledger) End(root *Node, functionName FunctionNamer, file string, line int) *Node {
	defer func() { l.mod, l.given, l.derived = "", nil, nil }()
	if root == l.given { // it has dropped what its patches returned
		for _, c := range l.Changes[l.first:] {
			c.onlyAsked()
		}
	}
	note := func(c *Change) {
		c.Mod, c.File, c.Line = l.mod, file, line
		l.Changes = append(l.Changes, c)
	}
	for _, defaults := range l.ownDefaults(root, map[*Node]bool{}, nil) {
		note(&Change{Op: OpSet, Kind: KindTree, Options: defaults})
	}
	top := root
	for top.Kind == KindTree && !l.derived[top] {
		top = top.Children[0]
	}
	if l.derived[top] {
		return root
	}
	p := newPatch(root, functionName, nil)
	p.mod, p.change = l.mod, &Change{Op: OpWrap}
	if !p.markWrapper(func(n *Node) bool { return l.derived[n] }, nil) {
		p.change.Op = OpReplace
	}
	note(p.change)
	return p.result()
}

// ownDefaults appends the defaults of each bt.tree in what the mod has built around its tree.
func (l *Ledger) ownDefaults(n *Node, seen map[*Node]bool, found [][]Option) [][]Option {
	if l.derived[n] || seen[n] {
		return found
	}
	seen[n] = true
	defaults := Fields(n.Option("blackboard"))
	for _, field := range Fields(n.Option("shared")) {
		defaults = append(defaults, Option{"shared." + field.Name, field.Value})
	}
	if defaults != nil && n.Kind == KindTree {
		found = append(found, defaults)
	}
	for _, child := range n.Children {
		found = l.ownDefaults(child, seen, found)
	}
	return found
}

// LastEdit returns the latest change to the options or the children of n, or nil.
func (l *Ledger) LastEdit(n *Node) *Change {
	for _, c := range slices.Backward(l.Changes) {
		if c.node == n.identity() && (c.Op == OpSet || c.Op == OpRemove || c.adds()) {
			return c
		}
	}
	return nil
}

// taker says which mod took the node that steps mean out of the tree, or returns "".
func (p *patch) taker(steps []string) string {
	if p.ledger == nil {
		return ""
	}
	for _, c := range slices.Backward(p.ledger.Changes) {
		p.spend(1 + len(c.gone))
		if c.takesAll() || slices.ContainsFunc(c.gone, func(n named) bool { return n.matches(steps) }) {
			return fmt.Sprintf("the mod %s removed it at %s:%d, where it %s", c.Mod, c.File, c.Line, c.Action())
		}
	}
	return ""
}

func (c *Change) takesAll() bool { return c.Op == OpReplace && c.Name == "" }

// Settle ends the work of all mods. A priority that they have left one branch becomes a selector. That
// waits until now, as a later mod might have added another.
func Settle(root *Node) *Node {
	settled := map[*Node]*Node{}
	var settle func(n *Node) *Node
	settle = func(n *Node) *Node {
		if settled[n] != nil {
			return settled[n]
		}
		children := make([]*Node, len(n.Children))
		for k, child := range n.Children {
			children[k] = settle(child)
		}
		settled[n] = n
		if lone := n.shrunk && len(children) == 1; lone || !slices.Equal(children, n.Children) {
			settled[n] = n.WithChildren(children)
			if lone {
				settled[n].dropAborts()
			}
		}
		return settled[n]
	}
	return settle(root)
}
