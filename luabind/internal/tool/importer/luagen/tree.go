package luagen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// maxItems stays below the largest constructor that gopher-lua compiles correctly.
const maxItems = 25_000

// treeWriter turns one tree into the source of its file.
type treeWriter struct {
	*modWriter
	exprs              map[*plan.Node]*expr
	usesBT, usesLeaves bool
	err                error
}

func (m *modWriter) treeSource(tree *plan.Tree) (string, error) {
	w := treeWriter{modWriter: m, exprs: map[*plan.Node]*expr{}}
	result := w.declared(tree, w.node(tree.Root))
	p := printer{names: namer{}}
	var b, last strings.Builder
	writeComments(&last, "", result.comments)
	last.WriteString("return ")
	p.print(&last, result, 0, 0)

	if w.usesBT {
		b.WriteString("local bt = require \"bt\"\n")
	}
	if w.usesLeaves {
		b.WriteString("local leaves = require \"leaves\"\n")
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	if p.parts.Len() > 0 {
		b.WriteString("-- Branches that are used twice, or that would make one expression too deep or too long.\nlocal parts = {}\n\n")
	}
	return b.String() + p.parts.String() + last.String() + "\n", w.err
}

// declared wraps root in a bt.tree if there is anything to declare.
func (w *treeWriter) declared(tree *plan.Tree, root *expr) *expr {
	var items []item
	if len(tree.Blackboard) > 0 {
		items = append(items, item{"blackboard = ", w.value(outline.Record(nil, tree.Blackboard), tree.Root, "")})
	}
	if tree.Shared != nil {
		items = append(items, item{"shared = ", w.value(*tree.Shared, tree.Root, "")})
	}
	if len(tree.Inputs) > 0 {
		var keys []outline.Literal
		for _, key := range tree.Inputs {
			keys = append(keys, outline.String(key))
		}
		items = append(items, item{"inputs = ", w.value(outline.Table(keys, nil), tree.Root, "")})
	}
	if items == nil {
		return root
	}
	e := table(w.bt("tree "), append(items, item{"", root}))
	e.flat = ""
	return e
}

func (w *treeWriter) bt(name string) string {
	w.usesBT = true
	return "bt." + name
}

func (w *treeWriter) leaf(role role, preferred string, n *plan.Node) string {
	w.usesLeaves = true
	return field("leaves", w.placeholders.get(role, preferred, n).name)
}

func (w *treeWriter) node(n *plan.Node) *expr {
	if e := w.exprs[n]; e != nil {
		e.isShared = true
		return e
	}
	var e *expr
	if n.Uses != nil {
		e = atom("require " + words.LuaQuote(w.modules[n.Uses]))
	} else {
		e = w.call(n)
	}
	e.comments = slices.Concat(n.Comments, e.comments)
	e.partName = cmp.Or(slug(n.Name), string(n.Kind))
	w.exprs[n] = e
	return e
}

func (w *treeWriter) call(n *plan.Node) *expr {
	var settings []item
	var comments []string
	if n.Name != "" {
		settings = append(settings, item{"name = ", atom(words.LuaQuote(n.Name))})
	}
	owner := cmp.Or(n.Custom, functionName(n.Name))
	if n.NeedsFunction() {
		function := w.leafFunction(n, owner)
		comments, function.comments = function.comments, nil
		settings = append(settings, item{"", function})
	}
	owner = cmp.Or(owner, string(n.Kind))
	for _, arg := range n.Args {
		settings = append(settings, item{"", w.value(arg, n, owner+"_argument")})
	}
	for _, option := range n.Options {
		key := outline.String(option.Name).AsKey()
		settings = append(settings, item{key + " = ", w.value(option.Value, n, owner+"_"+option.Name)})
	}
	var head string
	if n.Custom != "" && !n.NeedsFunction() {
		head = w.leaf(role("bt."+n.Kind), n.Custom, n) + " "
	} else {
		head = w.bt(string(n.Kind)) + " "
	}
	e := table(head, settings)
	e.comments = comments
	if len(n.Children) == 0 {
		return w.checked(e, n)
	}
	if e.flat != "" {
		e.leading, e.flat = len(settings), ""
	}
	for _, child := range n.Children {
		e.items = append(e.items, item{"", w.node(child)})
	}
	return w.checked(e, n)
}

// leafFunction returns a leaf's placeholder. One that has no name to go by is written in place.
func (w *treeWriter) leafFunction(n *plan.Node, preferred string) *expr {
	if preferred != "" || n.Name != "" {
		return atom(w.leaf(role(n.Kind), cmp.Or(preferred, n.Name), n))
	}
	w.placeholders.inline++
	e := atom("function() return true end")
	if n.Kind != tree.KindCondition {
		e = atom("function() return bt.SUCCESS end")
		if writes := w.placeholders.takeWrites("", "; "); writes != "" {
			e = atom("function(bb) " + writes + "return bt.SUCCESS end")
		}
	}
	e.comments = []string{marker + " for an unnamed " + string(n.Kind) + "."}
	return e
}

// value writes a literal of node n. A function in it becomes a placeholder named preferred.
func (w *treeWriter) value(l outline.Literal, n *plan.Node, preferred string) *expr {
	switch l.Type {
	case outline.TypeFunction:
		return atom(w.leaf(helper, preferred, n))
	case outline.TypeOpaque:
		w.project.Note(n.Place, "a value that the source could not spell is now a string that describes it; replace it")
		return atom(words.LuaQuote(l.Text))
	case outline.TypeStatus, outline.TypeVec, outline.TypeKey:
		w.usesBT = true
	case outline.TypeTable:
		var items []item
		for _, element := range l.List {
			items = append(items, item{"", w.value(element, n, preferred)})
		}
		for _, entry := range l.Fields {
			items = append(items, item{w.key(entry.Key, n) + " = ", w.value(entry.Value, n, preferred)})
		}
		return w.checked(table("", items), n)
	}
	return atom(l.String())
}

func (w *treeWriter) key(key outline.Literal, n *plan.Node) string {
	switch key.Type {
	case outline.TypeTable, outline.TypeFunction, outline.TypeOpaque:
		return "[" + w.value(outline.Opaque(key.String()), n, "").text + "]"
	case outline.TypeStatus, outline.TypeVec, outline.TypeKey:
		w.usesBT = true
	}
	return key.AsKey()
}

func (w *treeWriter) checked(e *expr, n *plan.Node) *expr {
	if len(e.items) > maxItems && w.err == nil {
		w.err = n.Errorf("it has more than %d children or values in one list; split it", maxItems)
	}
	return e
}
