package mermaid

import (
	"fmt"
	"slices"
	"testing"

	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

func TestTheKindsAreTheRuntimesConstructors(t *testing.T) {
	children := map[tree.Shape]int{tree.OneChild: 1, tree.FactAndChild: 2, tree.Children: many, tree.AnyChildren: many}
	var got, want []string
	for _, k := range allKinds() {
		got = append(got, fmt.Sprintln(k.name, "has children:", k.children))
		for i, p := range k.args {
			got = append(got, fmt.Sprintln(k.name, i, p.required))
		}
		for _, p := range k.options {
			got = append(got, fmt.Sprintln(k.name, p.name, p.required))
		}
	}
	for _, c := range tree.Constructors() {
		if c.Name == "tree" {
			continue
		}
		want = append(want, fmt.Sprintln(c.Name, "has children:", children[c.Shape]))
		for i, p := range c.Values {
			if p.Name != "function" {
				want = append(want, fmt.Sprintln(c.Name, i, !p.Optional))
			}
		}
		for _, p := range c.Options {
			want = append(want, fmt.Sprintln(c.Name, p.Name, !p.Optional))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the importer has\n%s\nand the runtime\n%s", got, want)
	}
}
