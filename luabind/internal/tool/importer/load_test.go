package importer

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// evaluate runs main.lua with the real constructors, and returns the tree that it builds.
func evaluate(mod *Mod) (outline.Tree, error) {
	files := fstest.MapFS{}
	for _, file := range mod.Files {
		files[file.Path] = &fstest.MapFile{Data: file.Data}
	}
	limits := vm.Limits{LoadWallClock: -1}.WithDefaults()
	env := lib.NewEnv()
	loader := source.NewLoader(source.NewFolder(files, ".", "", limits), env)
	loader.Provide("bt", func() value.Value { return tree.NewModule().Table.Value() })
	result, err := loader.Run(vm.NewThread(limits, env, nil), "main.lua")
	if err != nil {
		return outline.Tree{}, err
	}
	root := result.Object().(*tree.Node)
	if root.Kind != "tree" {
		return outline.Tree{Root: outlineOf(root)}, nil
	}
	declared := outline.Tree{Root: outlineOf(root.Children[0]), Blackboard: optionsOf(tree.Fields(root.Option("blackboard")))}
	for _, key := range tree.List(root.Option("inputs")) {
		declared.Inputs = append(declared.Inputs, tree.Text(key))
	}
	return declared, nil
}

func outlineOf(node *tree.Node) *outline.Node {
	n := &outline.Node{Kind: node.Kind, Name: node.Name, Options: optionsOf(node.Options)}
	for _, v := range node.Values {
		if !v.IsNil() && (!v.IsFunction() || node.Kind == "request") {
			n.Args = append(n.Args, literalOf(v))
		}
	}
	for _, child := range node.Children {
		n.Children = append(n.Children, outlineOf(child))
	}
	return n
}

func optionsOf(given []tree.Option) (options []outline.Option) {
	for _, o := range given {
		options = append(options, option(o.Name, literalOf(o.Value))...)
	}
	return options
}

func literalOf(v value.Value) (l outline.Literal) {
	switch v.Kind() {
	case value.KindBool:
		return outline.Bool(v.Truthy())
	case value.KindNumber:
		return outline.Number(v.Float())
	case value.KindString:
		return outline.String(v.String())
	case value.KindFunction:
		return outline.Function()
	case value.KindTable:
		l.Type = outline.TypeTable
		for key, item := range v.AsTable().All() {
			if key == value.Int(len(l.List)+1) {
				l.List = append(l.List, literalOf(item))
			} else {
				l.Fields = append(l.Fields, outline.Field{Key: literalOf(key), Value: literalOf(item)})
			}
		}
		return l
	}
	if vec, ok := v.Vec(); ok {
		return outline.Vec(vec.X, vec.Y, vec.Z)
	}
	return outline.Status(v.String())
}

// imported converts source and runs the result.
func imported(t *testing.T, source string) (*Mod, outline.Tree) {
	t.Helper()
	mod, err := Import("input", []byte(source), Options{})
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, source)
	}
	tree, err := evaluate(mod)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, mod.Files[0].Data)
	}
	return mod, tree
}

// sketch writes a tree on one line, as kind:name(settings)[children].
func sketch(n *outline.Node) string {
	text := strings.TrimSuffix(string(n.Kind)+":"+n.Name, ":")
	if summary := n.Summary(); summary != "" {
		text += "(" + summary + ")"
	}
	var children []string
	for _, child := range n.Children {
		children = append(children, sketch(child))
	}
	if children != nil {
		text += fmt.Sprint(children)
	}
	return text
}

// conversion is a source, the tree that it gives, and part of a note that comes with it.
type conversion struct{ name, source, want, note string }

func checkConversions(t *testing.T, cases []conversion) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			mod, tree := imported(t, c.source)
			if got := sketch(tree.Root); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := strings.Join(mod.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("no note has %q:\n%s", c.note, notes)
			}
		})
	}
}

// checkRefusals maps part of each error to the source that causes it.
func checkRefusals(t *testing.T, cases map[string]string) {
	for want, source := range cases {
		if _, err := Import("input", []byte(source), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s, from\n%.300s", err, want, source)
		}
	}
}
