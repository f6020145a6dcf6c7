package mermaid

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// complete gives a sketched node the settings that its constructor cannot do without.
func (b *builder) complete(v *vertex, k *kind, n *plan.Node) {
	before := summary(n)
	if len(n.Args) == 0 && len(k.Values) > 0 {
		switch k.Values[0].Name {
		case "seconds":
			n.Args = []outline.Literal{outline.Number(1)}
		case "probability":
			n.Args = []outline.Literal{outline.Number(0.5)}
		default:
			n.Args = []outline.Literal{outline.String(cmp.Or(n.Name, v.id))}
		}
	}
	for _, p := range k.Options {
		if !p.Optional && !slices.ContainsFunc(n.Options, func(o outline.Option) bool { return o.Name == p.Name }) {
			n.Options = append(n.Options, outline.Option{Name: p.Name, Value: outline.Number(1)})
		}
	}
	if after := summary(n); after != before {
		n.Comments = append(n.Comments, "TODO: the chart did not give these settings.")
		b.Note(n.Place, "a label lacked a setting, so its node is %s %s", k.Kind, after)
	}
}

// checkSettings refuses what the constructor would refuse.
func checkSettings(k *kind, n *plan.Node) error {
	if len(n.Args) > len(k.Values) {
		return n.Errorf("%s takes %d unnamed values, but the label gives %d; write an option as name = value",
			k.Kind, len(k.Values), len(n.Args))
	}
	for i, p := range k.Values {
		if i >= len(n.Args) && !p.Optional {
			return n.Errorf("the %s of %s is missing; add %s", p.Name, k.Kind, p.Type.Wanted)
		}
		if i < len(n.Args) && !n.Args[i].Suits(p.Type) {
			return wrongValue(n, p, n.Args[i])
		}
	}
	var names []string
	for _, p := range k.Options {
		names = append(names, p.Name)
	}
	for _, option := range n.Options {
		switch i := slices.Index(names, option.Name); {
		case i < 0 && !k.Open:
			return n.Errorf("%s has no option %s%s", k.Kind, plan.Short(option.Name),
				cmp.Or(suggest.Hint(option.Name, names), "; it takes "+plan.List(append(names, "name"))))
		case i >= 0 && !option.Value.Suits(k.Options[i].Type):
			return wrongValue(n, k.Options[i], option.Value)
		}
	}
	return checkAgreement(n)
}

func wrongValue(n *plan.Node, p tree.Param, got outline.Literal) error {
	return n.Errorf("%s must be %s, not %.60s", p.Name, p.Type.Wanted, got)
}

// checkAgreement refuses settings that contradict each other or the number of children.
func checkAgreement(n *plan.Node) error {
	has := func(name string) bool { return n.Option(name).Type != outline.TypeNil }
	switch {
	case n.Kind == tree.KindWait && len(n.Args) == 2 && n.Args[1].Type == outline.TypeNumber && n.Args[1].Number < n.Args[0].Number:
		return n.Errorf("the longest time is below the shortest; swap them")
	case n.Kind.Is(tree.Compares) && strings.ContainsAny(n.Args[1].Text, "<>") &&
		(len(n.Args) < 3 || n.Args[2].Type != outline.TypeNumber && n.Args[2].Type != outline.TypeString && n.Args[2].Type != outline.TypeKey):
		return n.Errorf("%s needs a number or a string to compare with; give one as the third value", n.Args[1].Text)
	case n.Kind == tree.KindSet && len(n.Args) == 2 && !isData(n.Args[1]):
		return n.Errorf("value must be a value without functions, not %.60s", n.Args[1])
	case n.Kind == tree.KindNode:
		return nil
	case n.Option("reactive").Bool && n.Option("abort").Text == "lower_priority":
		return n.Errorf("a selector is either reactive or aborts; keep one of the two options")
	case n.Kind.Is(tree.JoinsFacts) && has("every") && !n.Option("reactive").Bool:
		return n.Errorf("every is for a reactive %s; add reactive = true", n.Kind)
	case n.Option("reactive").Bool && n.Option("resume").Bool:
		return n.Errorf("a sequence is either reactive or resumes; keep one of the two options")
	case has("master") && (has("success") || has("failure")):
		return n.Errorf("master replaces success and failure; keep either")
	case has("weights") && !areWeights(n.Option("weights"), len(n.Children)):
		return n.Errorf("weights must list a number for each of the %d children, none negative and not all 0", len(n.Children))
	}
	for _, name := range []string{"success", "failure", "master"} {
		if l := n.Option(name); l.Type == outline.TypeNumber && (l.Number < 1 || l.Number > float64(len(n.Children))) {
			return n.Errorf("%s must be from 1 to %d, the number of children", name, len(n.Children))
		}
	}
	return nil
}

func areWeights(l outline.Literal, children int) bool {
	sum := 0.0
	for _, weight := range l.List {
		if weight.Number < 0 {
			return false
		}
		if weight.Type != outline.TypeNumber {
			sum++ // it comes from the agent
		}
		sum += weight.Number
	}
	return len(l.List) == children && len(l.Fields) == 0 && sum > 0 && !math.IsInf(sum, 1)
}
