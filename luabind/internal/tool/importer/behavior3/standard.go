package behavior3

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

const (
	many = -1
	// maxMilliseconds is about 30 years, well inside what the engine's clock counts.
	maxMilliseconds  = 1e12
	unusedProperties = "properties that btlua's node does not take are kept only as a comment"
	loopCaveat       = "behavior3 repeats a child within one tick and btlua once an update, so a reactive parent " +
		"sees the loop as Running in between"
)

// rule says what a standard node becomes.
type rule struct {
	kind     tree.Kind
	title    string // the editor's default, which is not worth keeping as a name
	children int
	options  []outline.Option
	property string  // the one number that it takes
	fallback float64 // the editor's default for it
	caveat   string
}

func standardNode(name string) (r rule, ok bool) {
	reactive := []outline.Option{{Name: "reactive", Value: outline.Bool(true)}}
	switch name {
	case "Sequence":
		r = rule{kind: tree.KindSequence, children: many, options: reactive}
	case "Priority":
		r = rule{kind: tree.KindSelector, children: many, options: reactive}
	case "MemSequence":
		r = rule{kind: tree.KindSequence, children: many}
	case "MemPriority":
		r = rule{kind: tree.KindSelector, children: many}
	case "Inverter":
		r = rule{kind: tree.KindInvert, children: 1}
	case "Repeater":
		r = rule{kind: tree.KindLoop, title: "Repeat <maxLoop>x", children: 1, property: "maxLoop", fallback: -1,
			caveat: loopCaveat + "; a Repeater also ends with its child's last result, where bt.loop succeeds"}
	case "RepeatUntilFailure":
		r = rule{kind: tree.KindLoop, title: "Repeat Until Failure", children: 1, property: "maxLoop", fallback: -1,
			options: []outline.Option{{Name: "stop_on", Value: outline.Status("failure")}}, caveat: loopCaveat}
	case "RepeatUntilSuccess":
		r = rule{kind: tree.KindRetry, title: "Repeat Until Success", children: 1, property: "maxLoop", fallback: -1, caveat: loopCaveat}
	case "Limiter":
		r = rule{kind: tree.KindLimit, title: "Limit <maxLoop> Activations", children: 1, property: "maxLoop", fallback: 1,
			caveat: "bt.limit counts its child's starts over the agent's life, where a Limiter counts finishes " +
				"and, in behavior3js, forgets them when it is entered again"}
	case "MaxTime":
		r = rule{kind: tree.KindTimeLimit, title: "Max <maxTime>ms", children: 1, property: "maxTime"}
	case "Wait":
		r = rule{kind: tree.KindWait, title: "Wait <milliseconds>ms", property: "milliseconds"}
	case "Succeeder":
		r = rule{kind: tree.KindSucceed}
	case "Failer":
		r = rule{kind: tree.KindFail}
	case "Runner":
		r = rule{kind: tree.KindIdle}
	case "Error":
		r = rule{kind: tree.KindFail, caveat: "btlua has no ERROR status, so an Error became bt.fail, which a selector moves on from"}
	}
	return r, r.kind != ""
}

// applyStandard makes n what rule says, and returns the properties that it had no use for.
// ok is false if the node is only named like a standard one, and must become a placeholder.
func (r *reader) applyStandard(name string, rule rule, n *plan.Node, properties []outline.Option) (
	unused []outline.Option, ok bool, err error) {
	switch have := len(n.Children); {
	case have > rule.children && rule.children != many:
		return nil, false, n.Errorf("a %s takes %s, but this one has %d; put them in a Sequence",
			name, []string{"no child", "one child"}[rule.children], have)
	case have == 0 && rule.children != 0:
		n.Kind = tree.KindFail
		if rule.kind == tree.KindSequence {
			n.Kind = tree.KindSucceed
		}
		r.Note(n.Place, "a %s with no child became bt.%s", name, n.Kind)
		return properties, true, nil
	}
	unused = properties
	if rule.property != "" {
		amount := rule.fallback
		i := slices.IndexFunc(properties, func(p outline.Option) bool { return p.Name == rule.property })
		ok = len(properties) == 0
		if i >= 0 {
			amount, ok = number(properties[i].Value)
			unused = slices.Delete(slices.Clone(properties), i, i+1)
		}
		if !ok || !rule.setAmount(n, amount) {
			r.Note(n.Place, "a %s whose %s is not a usable number became a placeholder", name, rule.property)
			return nil, false, nil
		}
	}
	n.Kind, n.Options = rule.kind, append(n.Options, rule.options...)
	if n.Kind == tree.KindLoop || n.Kind == tree.KindRetry {
		r.loops = append(r.loops, loop{n, rule.caveat})
	} else if rule.caveat != "" {
		r.Note(n.Place, "%s", rule.caveat)
	}
	if len(unused) > 0 {
		r.Note(n.Place, unusedProperties)
	}
	return unused, true, nil
}

// setAmount gives n its count or its time, and reports whether that is in range.
func (r rule) setAmount(n *plan.Node, amount float64) bool {
	isCount := r.property == "maxLoop"
	switch {
	case isCount && amount <= 0 && r.kind != tree.KindLimit: // behavior3js reads 0 as "no end" too.
	case isCount && amount <= math.MaxInt32:
		n.Options = timesOption(amount)
	case isCount || amount > maxMilliseconds:
		return false
	case r.kind == tree.KindWait:
		n.Args = []outline.Literal{outline.Number(max(amount, 0) / 1000)}
	default:
		n.Options = []outline.Option{{Name: "seconds", Value: outline.Number(max(amount, 0) / 1000)}}
	}
	return true
}

// number also reads a number in quotes, which the editor writes for some.
func number(l outline.Literal) (float64, bool) {
	if l.Type != outline.TypeString {
		return l.Number, l.Type == outline.TypeNumber
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(l.Text), 64)
	return f, err == nil && !math.IsNaN(f)
}
