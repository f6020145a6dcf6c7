package behavior3

import (
	"cmp"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// treeReader follows the links of one tree from its root.
type treeReader struct {
	*reader
	title   string // quoted
	sources map[string]*value
	built   map[string]*plan.Node
}

func (r *reader) readTree(source *value, made *plan.Tree) error {
	t := treeReader{r, title(source), map[string]*value{}, map[string]*plan.Node{}}
	place := plan.Place{Line: source.line, What: "tree " + t.title}
	nodes := source.get("nodes").all()
	for _, node := range nodes {
		if t.sources[idOf(node)] != nil {
			return plan.Errorf(node.line, "two nodes have the id %s; give each its own", plan.Short(idOf(node)))
		}
		t.sources[idOf(node)] = node
	}
	made.Comments = comments(source.get("description").text(), r.options(propertiesOf(source), place))

	var err error
	switch root := source.get("root"); {
	case !isUnlinked(root):
		made.Root, err = t.follow(root, place, "root", 1)
		if err != nil {
			return err
		}
	case made == r.Trees[0]:
		return place.Errorf("nothing is connected to its root; connect a node in the editor, or pick another tree with --tree")
	default:
		made.Root = &plan.Node{Kind: tree.KindFail, Place: place}
		r.Note(place, "a tree with nothing connected to its root became bt.fail")
	}
	var unattached []string
	for _, node := range nodes {
		if t.built[idOf(node)] == nil {
			unattached = append(unattached, plan.Short(t.displayName(node)))
		}
	}
	if unattached != nil {
		r.Note(plan.Place{}, "left out the unattached nodes of tree %s: %s", t.title, plan.List(unattached))
	}
	return nil
}

func idOf(node *value) string { return cmp.Or(node.key, node.get("id").text()) }

func isUnlinked(link *value) bool { return link.isNull() || link.token == "" }

// follow builds the node that link names. A cycle is left in the result for plan.Check to report.
func (t *treeReader) follow(link *value, from plan.Place, relation string, depth int) (*plan.Node, error) {
	id := link.text()
	if n := t.built[id]; n != nil {
		return n, nil
	}
	source := t.sources[id]
	from.Line = link.line
	switch {
	case id == "":
		return nil, from.Errorf("its %s is not a node's id; export the file from the behavior3 editor again", relation)
	case source == nil:
		return nil, from.Errorf("its %s %s is dangling: no node has that id; restore the node or remove the link",
			relation, plan.Short(id))
	case depth > plan.MaxDepth:
		return nil, from.TooDeep()
	}
	n := &plan.Node{Place: plan.Place{Line: source.line, What: "node " + plan.Short(t.displayName(source))}}
	if len(t.Trees) > 1 {
		n.What += " of tree " + t.title
	}
	t.built[id] = n
	links, err := linksOf(source, n.Place)
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		child, err := t.follow(link, n.Place, "child", depth+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, child)
	}
	return n, t.describe(source, n)
}

func linksOf(node *value, place plan.Place) ([]*value, error) {
	child, children := node.get("child"), node.get("children")
	switch {
	case !children.isNull() && !children.isArray():
		return nil, place.Errorf(`its "children" is not a list of ids; export the file from the behavior3 editor again`)
	case isUnlinked(child):
		return children.all(), nil
	case len(children.all()) > 1 || len(children.all()) == 1 && children.items[0].text() != child.text():
		return nil, place.Errorf(`its "child" and its "children" disagree; keep one of them`)
	}
	return []*value{child}, nil
}
