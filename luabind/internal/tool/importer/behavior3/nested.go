package behavior3

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// longestName is the length up to which a node's description serves as its name.
const longestName = 60

// nestedReader reads a tree of behavior3lua.
type nestedReader struct {
	reader
	compared []string        // the keys that became those of a compare
	written  map[string]bool // the keys in the output of a placeholder action
}

func readNested(file *value, main string) (*plan.Project, error) {
	name := file.get("name").text()
	if main != "" && main != name {
		return nil, fmt.Errorf("no tree is called %s; the file has %s", plan.Short(main), plan.Short(name))
	}
	r := nestedReader{reader: reader{Project: &plan.Project{}, timesInSeconds: true}, written: map[string]bool{}}
	root, err := r.node(file.get("root"), 1)
	t := &plan.Tree{Title: name, Comments: comments(file.get("desc").text(), nil), Root: root}
	slices.Sort(r.compared)
	for _, key := range slices.Compact(r.compared) {
		if r.written[key] {
			t.Written = append(t.Written, key)
		} else {
			t.Inputs = append(t.Inputs, key)
		}
	}
	r.Trees = []*plan.Tree{t}
	return r.Project, err
}

func (r *nestedReader) node(source *value, depth int) (*plan.Node, error) {
	name, children := source.get("name").text(), source.get("children")
	n := &plan.Node{Place: plan.Place{Line: source.line, What: "node " + plan.Short(cmp.Or(name, source.get("id").text()))}}
	switch {
	case name == "":
		return nil, n.Errorf(`it has no "name" that says what kind of node it is; save the tree in the editor again`)
	case !children.isNull() && !children.isArray() && (!children.isObject() || len(children.items) > 0): // Lua writes an empty list as {}
		return nil, n.Errorf(`its "children" is not a list of nodes; save the tree in the editor again`)
	case source.get("args").isArray() && len(source.get("args").items) > 0:
		return nil, n.Errorf(`its "args" is a list, and not values by name; save the tree in the editor again`)
	case depth > plan.MaxDepth:
		return nil, n.TooDeep()
	}
	for _, child := range children.all() {
		if disabled := child.get("disabled"); disabled != nil && disabled.token == true {
			r.Note(plan.Place{Line: child.line, What: "node " + plan.Short(child.get("name").text())}, "left out a disabled node")
			continue
		}
		built, err := r.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, built)
	}
	description := source.get("desc").text()
	if utf8.RuneCountInString(description) <= longestName && !strings.Contains(description, "\n") {
		n.Name, description = description, ""
	}
	args := &arguments{left: r.options(source.get("args").all(), n.Place), inputs: keysIn(source.get("input"))}
	all := slices.Clone(args.left)
	if path := source.get("path").text(); path != "" && len(children.all()) == 0 {
		r.Note(n.Place, "the subtree %s is not in this file, and became a placeholder; import it too, and require it here", plan.Short(path))
		name = strings.TrimSuffix(path, ".json")
	} else if r.applyBuiltIn(name, n, args) {
		n.Comments = comments(description, args.left)
		if len(args.left) > 0 {
			r.Note(n.Place, unusedProperties)
		}
		return n, nil
	} else if len(args.inputs) == 0 {
		if unused, ok := r.applyUsual(name, n, all); ok {
			n.Comments = comments(description, unused)
			return n, nil
		}
	}
	n.Comments = comments(description, nil)
	r.makePlaceholder(name, n, source, all)
	return n, nil
}

// makePlaceholder passes the names of the node's input and output keys along with its arguments.
func (r *nestedReader) makePlaceholder(name string, n *plan.Node, source *value, args []outline.Option) {
	n.Custom, n.Kind = name, plan.PlaceholderKind(name, len(n.Children))
	if n.Kind == tree.KindAction && slices.Contains([]string{"Check", "Cmp", "Includes"}, name) {
		n.Kind = tree.KindCondition
	}
	for _, side := range []string{"input", "output"} {
		isTaken := func(o outline.Option) bool { return o.Name == side+"_keys" }
		if len(keysIn(source.get(side))) > 0 && !slices.ContainsFunc(args, isTaken) {
			args = append(args, outline.Option{Name: side + "_keys", Value: source.get(side).literal(func() {})})
		}
	}
	for _, key := range keysIn(source.get("output")) {
		r.written[key] = r.written[key] || n.Kind == tree.KindAction
	}
	if args != nil {
		n.Options = []outline.Option{{Name: "args", Value: outline.Record(nil, args)}}
	}
}

// keysIn returns the blackboard keys in a node's input or output. The editor writes "" for one that is not used.
func keysIn(list *value) (keys []string) {
	for _, item := range list.all() {
		if item.text() != "" {
			keys = append(keys, item.text())
		}
	}
	return keys
}

// arguments are those of a node that have not been used yet, and the keys that it reads.
type arguments struct {
	left   []outline.Option
	inputs []string
}

// take removes an argument if it is a number.
func (a *arguments) take(name string) (float64, bool) {
	for i, option := range a.left {
		if f, ok := number(option.Value); ok && option.Name == name {
			a.left = slices.Delete(a.left, i, i+1)
			return f, true
		}
	}
	return 0, false
}

// applyBuiltIn makes n the equivalent of one of behavior3lua's own nodes, and reports whether there is one.
func (r *nestedReader) applyBuiltIn(name string, n *plan.Node, args *arguments) bool {
	if len(n.Children) == 0 {
		return r.applyLeaf(name, n, args)
	}
	if len(args.inputs) > 0 { // such as a count that comes from the blackboard
		return false
	}
	over := func(kind tree.Kind, children ...*plan.Node) *plan.Node {
		return &plan.Node{Kind: kind, Children: children, Place: n.Place}
	}
	eachSucceeding := func() (children []*plan.Node) {
		for _, child := range n.Children {
			children = append(children, over(tree.KindForceSuccess, child))
		}
		return children
	}
	first := n.Children[0]
	var made *plan.Node
	switch name {
	case "Sequence", "Selector":
		n.Kind = plan.KindNamed(name)
		return true
	case "Parallel": // It waits for all its children, and succeeds whatever they give.
		n.Kind, n.Children = tree.KindParallel, eachSucceeding()
		return true
	case "IfElse":
		return r.applyIfElse(n)
	case "Not", "Invert", "Inverter", "AlwaysSuccess", "AlwaysFail", "AlwaysFailure":
		made = over(plan.KindNamed(name), first)
	case "Once":
		made = over(tree.KindLimit, over(tree.KindForceSuccess, first))
		made.Options = timesOption(1)
	case "RepeatUntilSuccess", "RepeatUntilFailure":
		if name == "RepeatUntilFailure" { // It succeeds when its child fails, and fails when the attempts run out.
			first = over(tree.KindInvert, first)
		}
		made = over(tree.KindRetry, first)
		if count, ok := args.take("maxLoop"); ok && count <= math.MaxInt32 {
			made.Options = timesOption(max(count, 1))
		}
	case "Loop", "Repeat":
		count, ok := args.take("count")
		if !ok || count > math.MaxInt32 {
			return false
		}
		if name == "Loop" && len(n.Children) > 1 {
			first = over(tree.KindSequence, eachSucceeding()...)
			n.Children = []*plan.Node{first}
		}
		made = over(tree.KindLoop, first)
		made.Options = timesOption(math.Floor(count))
		if name == "Repeat" {
			made.Options = append(made.Options, outline.Option{Name: "stop_on", Value: outline.Status("failure")})
		}
		r.Note(n.Place, "behavior3lua runs all passes of a %s within one tick, and btlua one in each update", name)
	default:
		return false
	}
	if len(n.Children) > 1 {
		r.Note(n.Place, "a decorator runs only its first child, so the others are left out")
	}
	n.Kind, n.Options, n.Children = made.Kind, made.Options, made.Children
	return true
}

func (r *nestedReader) applyIfElse(n *plan.Node) bool {
	sequence := func(children ...*plan.Node) *plan.Node {
		return &plan.Node{Kind: tree.KindSequence, Children: children, Place: n.Place}
	}
	switch c := n.Children; len(c) {
	case 2:
		n.Kind = tree.KindSequence
	case 3:
		otherwise := &plan.Node{Kind: tree.KindInvert, Children: c[:1], Place: n.Place}
		n.Kind, n.Children = tree.KindSelector, []*plan.Node{sequence(c[0], c[1]), sequence(otherwise, c[2])}
		r.Note(n.Place, "an IfElse became a selector that runs the test a second time before the else branch")
	default:
		return false
	}
	return true
}

func (r *nestedReader) applyLeaf(name string, n *plan.Node, args *arguments) bool {
	compare := func(operator string, against ...outline.Literal) bool {
		n.Kind, n.Args = tree.KindCompare, append([]outline.Literal{outline.String(args.inputs[0]), outline.String(operator)}, against...)
		r.compared = append(r.compared, args.inputs[0])
		return true
	}
	hasInput := len(args.inputs) > 0
	switch {
	case name == "Sequence" || name == "Parallel":
		n.Kind = tree.KindSucceed
	case name == "Selector":
		n.Kind = tree.KindFail
	case name == "IsNull" && hasInput:
		return compare("==")
	case name == "NotNull" && hasInput:
		return compare("~=")
	case name == "Cmp" && hasInput:
		for _, test := range [][2]string{{"gt", ">"}, {"ge", ">="}, {"eq", "=="}, {"lt", "<"}, {"le", "<="}} {
			if against, ok := args.take(test[0]); ok {
				return compare(test[1], outline.Number(against))
			}
		}
	case name == "Wait" && !hasInput:
		if time, ok := args.take("time"); ok && time <= maxMilliseconds/1000 {
			n.Kind, n.Args = tree.KindWait, []outline.Literal{outline.Number(max(time, 0))}
			r.Note(n.Place, "a Wait's time was read as seconds; change it if your game's clock counts something else")
		}
	}
	return n.Kind != ""
}
