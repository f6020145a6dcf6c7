package mermaid

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// declaredKind returns the kind that v's classes or, failing those, its label names.
func (b *builder) declaredKind(v *vertex) (*kind, error) {
	var found *kind
	for _, class := range v.classes {
		if k := b.kinds.findClass(class); k != nil && found != nil && k != found {
			return nil, v.place().Errorf("it is both a %s and a %s; keep one of these classes", found.Kind, k.Kind)
		} else if k != nil {
			found = k
		}
	}
	if found != nil {
		return found, nil
	}
	found = b.kinds.fromLabel(v)
	if found != nil {
		b.Note(v.place(), "a node without a kind became a bt.%s, going by its label", found.Kind)
	}
	return found, nil
}

// emphasis matches the markup that may stand around a kind in a label.
var emphasis = regexp.MustCompile(`(?i)</?(?:b|i|u|em|strong|small|code)>|\*+|<<|>>|[«»]`)

// fromLabel returns the kind that v's label names, or nil. The kind may stand before a colon or on a line of its
// own. For a parent it may also be the first word, but a leaf's "Wait for me" is only a name.
func (c catalog) fromLabel(v *vertex) *kind {
	var lines []string
	for _, line := range v.lines() {
		for _, part := range strings.Split(line, `\n`) {
			lines = append(lines, strings.TrimSpace(emphasis.ReplaceAllString(outline.UnescapeMermaid(part), "")))
		}
	}
	if lines == nil {
		lines = []string{v.id}
	}
	first, last := lines[0], lines[len(lines)-1]
	upTo := func(line, stops string) string {
		if end := strings.IndexAny(line, stops); end >= 0 {
			return line[:end]
		}
		return line
	}
	const colons, wordEnds = ":：", ":： ("
	spellings := []string{last, upTo(first, colons), upTo(last, colons)}
	isParent := len(v.edges) > 0
	if isParent && assignment.MatchString(last) {
		spellings = slices.Insert(spellings, 0, upTo(last, wordEnds))
	}
	if isParent {
		spellings = append(spellings, upTo(last, wordEnds), upTo(first, wordEnds))
	} else if len(lines) == 1 && !strings.ContainsAny(first, colons) {
		return nil
	}
	for _, spelling := range spellings {
		k := c.find(spelling)
		switch {
		case k == nil || isParent == (k.children == 0):
		case isParent || k.Kind.Is(tree.OwnFunction):
			return k
		case (k.Kind == tree.KindWait || k.Kind == tree.KindChance) && amount.MatchString(strings.Join(lines, " ")):
			return k
		}
	}
	return nil
}

// classify returns v's kind. One that btlua lacks gives a placeholder, and the custom node's name.
func (b *builder) classify(v *vertex, inFact bool) (k *kind, custom string, err error) {
	k, err = b.declaredKind(v)
	if k != nil || err != nil {
		return k, "", err
	}
	hint := ""
	if len(v.classes) > 0 {
		custom = v.classes[0]
		hint = suggest.Hint(custom, b.kinds.names)
	}
	switch {
	case len(v.edges) > 0 && custom == "":
		return nil, "", v.place().Errorf("it has children but no kind; add a class such as :::sequence or :::selector")
	case len(v.edges) > 0 && hint != "":
		return nil, "", v.place().Errorf("there is no kind %s%s", plan.Short(custom), hint)
	case len(v.edges) > 0:
		return b.kinds.of(plan.PlaceholderKind(custom, len(v.edges))), custom, nil
	}
	k = b.kinds.of(tree.KindAction)
	if inFact || strings.HasSuffix(strings.TrimSpace(cmp.Or(v.label, v.id)), "?") {
		k = b.kinds.of(tree.KindCondition)
	}
	if custom == "" {
		b.Note(v.place(), "a leaf without a kind became a placeholder %s", k.Kind)
	} else {
		b.Note(v.place(), "a leaf of the unknown kind %s became a placeholder %s%s", plan.Short(custom), k.Kind, hint)
	}
	return k, "", nil
}

// substitute returns the placeholder kind for a node that cannot be built as k, or else k.
func (b *builder) substitute(k *kind, n *plan.Node, children int, inFact bool) *kind {
	var reason string
	var name tree.Kind
	switch isBare := len(n.Args) == 0; {
	case isBare && k.Kind.Is(tree.Compares):
		reason, name = "without a comparison such as hp < 30", tree.KindCondition
	case isBare && (k.Kind == tree.KindSet || k.Kind == tree.KindNode):
		reason, name = "without its values", plan.PlaceholderKind("", children)
	case children == 0 && plan.WithoutChild(k.Kind) != "":
		n.Kind = plan.WithoutChild(k.Kind)
		return b.kinds.of(n.Kind)
	case children == 0 && k.children != 0 && k.Kind != tree.KindNode && k.Kind != tree.KindGo:
		reason, name = "without children", tree.KindAction
	case inFact && k.Kind == tree.KindAction:
		reason, name = "in a gate's fact", tree.KindCondition
	default:
		return k
	}
	if inFact && name == tree.KindAction {
		name = tree.KindCondition
	}
	b.Note(n.Place, "a node of the kind %s %s became a placeholder %s", k.Kind, reason, name)
	if settings := summary(n); settings != "" {
		n.Comments = append(n.Comments, "In the chart: "+string(k.Kind)+" "+settings)
	}
	n.Kind, n.Args, n.Options = name, nil, nil
	return b.kinds.of(name)
}
