package behavior3

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// reader holds what the trees of one file share.
type reader struct {
	*plan.Project
	isProject bool
	byID      map[string]*plan.Tree
	customs   map[string]*value // the declarations of custom nodes, by name
	loops     []loop
	// timesInSeconds is set if a time without a unit is in seconds, and not in milliseconds.
	timesInSeconds bool
}

// Read converts a file. main is the title or id of the main tree, or "" for the selected one.
// The project has yet to be checked.
func Read(data []byte, main string) (*plan.Project, error) {
	file, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	if inner := file.get("data"); inner.isObject() && file.get("trees") == nil && file.get("nodes") == nil {
		file = inner
	}
	if file.get("root").isObject() && file.get("nodes") == nil {
		return readNested(file, main)
	}
	trees, err := treesOf(file)
	if err != nil {
		return nil, err
	}
	selected := file.get("selectedTree").text()
	first, err := choose(trees, main, selected)
	if err != nil {
		return nil, err
	}
	trees = slices.Concat(trees[first:first+1], trees[:first], trees[first+1:])

	customs := map[string]*value{}
	for _, holder := range append([]*value{file}, trees...) {
		for _, custom := range holder.get("custom_nodes").all() {
			customs[custom.get("name").text()] = custom
		}
	}
	read := func(trees []*value) (*plan.Project, error) {
		r := reader{Project: &plan.Project{}, isProject: file.get("trees") != nil, byID: map[string]*plan.Tree{}, customs: customs}
		if len(trees) > 1 && main == "" {
			r.Note(plan.Place{}, "main.lua is the tree %s, and the other trees are beside it; --tree picks another", title(trees[0]))
		}
		return r.Project, r.readTrees(trees)
	}
	if main != "" || selected != "" && selected == trees[0].get("id").text() {
		return withoutBroken(trees, read)
	}
	return read(trees)
}

// readTrees leaves what is wrong inside a tree in its Fault.
func (r *reader) readTrees(trees []*value) error {
	for _, source := range trees {
		tree := &plan.Tree{Title: source.get("title").text()}
		id := source.get("id").text()
		if r.byID[id] != nil && id != "" {
			return plan.Errorf(source.line, "two trees have the id %s; give each its own", plan.Short(id))
		}
		r.byID[id] = tree
		r.Trees = append(r.Trees, tree)
	}
	for i, source := range trees {
		r.Trees[i].Fault = r.readTree(source, r.Trees[i])
	}
	if r.Check() == nil {
		r.preventStarvation()
	}
	return nil
}

func treesOf(file *value) ([]*value, error) {
	list := file.get("trees")
	switch {
	case list.isArray():
	case file.isArray() && len(file.items) > 0 && file.items[0].get("nodes") != nil:
		list = file
	case file.get("nodes").isObject() || file.get("nodes").isArray() && file.get("root") != nil:
		return []*value{file}, nil
	case file.isArray() && len(file.items) > 0 && file.items[0].get("name") != nil && file.items[0].get("type") != nil:
		return nil, errors.New("unknown format: this lists the kinds of node for behavior3lua's editor; import one of its trees")
	default:
		return nil, errors.New(`unknown format: this JSON has neither a behavior3 tree's "root" and "nodes" nor a ` +
			`project's "trees"; export the tree or the project from the behavior3 editor`)
	}
	if len(list.items) == 0 {
		return nil, plan.Errorf(list.line, "the project has no trees; add one in the editor")
	}
	for _, tree := range list.items {
		if nodes := tree.get("nodes"); !nodes.isObject() && !nodes.isArray() {
			return nil, plan.Errorf(tree.line, `this tree has no "nodes"; export the project from the behavior3 editor again`)
		}
	}
	return list.items, nil
}

// choose returns the index of the main tree.
func choose(trees []*value, wanted, selected string) (int, error) {
	var titles, shown, matchingIDs []string
	match := 0
	for i, tree := range trees {
		id, name := tree.get("id").text(), tree.get("title").text()
		if id != "" && id == cmp.Or(wanted, selected) {
			return i, nil
		}
		titles, shown = append(titles, name), append(shown, title(tree))
		if name == wanted {
			match, matchingIDs = i, append(matchingIDs, plan.Short(id))
		}
	}
	switch {
	case wanted == "":
		return 0, nil
	case len(matchingIDs) == 0:
		return 0, fmt.Errorf("no tree is called %s; the file has %s%s", plan.Short(wanted), plan.List(shown), suggest.Hint(wanted, titles))
	case len(matchingIDs) > 1:
		return 0, fmt.Errorf("several trees are called %s; give --tree one of their ids: %s", plan.Short(wanted), plan.List(matchingIDs))
	}
	return match, nil
}

func title(tree *value) string {
	return plan.Short(cmp.Or(tree.get("title").text(), tree.get("id").text()))
}
