package mermaid

import (
	"slices"
	"strings"
	"unicode"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

const many = -1

// kind is a constructor as a chart sees it: a label never holds a leaf's own function.
type kind struct {
	tree.Constructor
	children int
}

// aliases returns the other spellings that charts use for a kind, with spaces between.
func aliases(k tree.Kind) string {
	return map[tree.Kind]string{
		tree.KindSequence: "seq →", tree.KindSelector: "fallback sel ?", tree.KindParallel: "⇉", tree.KindInvert: "inverter not",
		tree.KindLoop: "repeat repeater", tree.KindLimit: "limiter", tree.KindTimeLimit: "timeout",
	}[k]
}

// isData reports whether a blackboard can hold l.
func isData(l outline.Literal) bool {
	return l.Type != outline.TypeFunction &&
		!slices.ContainsFunc(l.List, func(item outline.Literal) bool { return !isData(item) }) &&
		!slices.ContainsFunc(l.Fields, func(f outline.Field) bool { return !isData(f.Value) })
}

// catalog finds a kind by any of its spellings.
type catalog struct {
	names      []string
	bySpelling map[string]*kind
}

func newCatalog() catalog {
	c := catalog{bySpelling: map[string]*kind{}}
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
		c.names = append(c.names, string(k.Kind))
		for _, spelling := range strings.Fields(string(k.Kind) + " " + aliases(k.Kind)) {
			c.bySpelling[fold(spelling)] = k
		}
	}
	return c
}

func (c catalog) find(spelling string) *kind { return c.bySpelling[fold(spelling)] }

func (c catalog) of(k tree.Kind) *kind { return c.find(string(k)) }

// fold makes time_limit, time-limit and TimeLimit the same.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}
