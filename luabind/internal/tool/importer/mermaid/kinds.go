package mermaid

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

const many = -1

// kind is a constructor as a chart sees it: a label never holds a leaf's own function.
type kind struct {
	tree.Constructor
	children int
}

// isData reports whether a blackboard can hold l.
func isData(l outline.Literal) bool {
	return l.Type != outline.TypeFunction &&
		!slices.ContainsFunc(l.List, func(item outline.Literal) bool { return !isData(item) }) &&
		!slices.ContainsFunc(l.Fields, func(f outline.Field) bool { return !isData(f.Value) })
}

// catalog finds a kind by any of its spellings.
type catalog struct {
	names  []string
	byKind map[tree.Kind]*kind
	// drawn says that btlua graph drew the chart, so that a class such as :::go is sure to be a kind.
	drawn bool
}

func newCatalog() catalog {
	c := catalog{byKind: map[tree.Kind]*kind{}}
	for _, constructor := range tree.Constructors() {
		if constructor.Kind == tree.KindTree {
			continue
		}
		k := &kind{constructor, many}
		if count, fixed := k.Shape.Count(); fixed {
			k.children = count
		}
		if k.Kind.Is(tree.OwnFunction) {
			k.Values = nil
		}
		if !plan.IsEverydayWord(k.Kind) {
			c.names = append(c.names, string(k.Kind))
		}
		c.byKind[k.Kind] = k
	}
	return c
}

func (c catalog) find(spelling string) *kind { return c.byKind[plan.KindNamed(spelling)] }

func (c catalog) findClass(class string) *kind {
	if k := c.byKind[tree.Kind(class)]; k != nil && c.drawn {
		return k
	}
	return c.find(class)
}

func (c catalog) of(k tree.Kind) *kind { return c.byKind[k] }
