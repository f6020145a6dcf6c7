package behavior3

import (
	"math"
	"regexp"
	"slices"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// These match a folded property name.
var (
	inMilliseconds = regexp.MustCompile(`(?:ms|millis|milliseconds?|msecs?)$`)
	inSeconds      = regexp.MustCompile(`(?:seconds?|secs?)$`)
	isTime         = regexp.MustCompile(`(?:time|timeout|cooldown|cd|duration|delay|interval|limit)$`)
	isCount        = regexp.MustCompile(`(?:loops?|count|times|attempts|retries|tries|repeats?|limit)$`)
)

// applyUsual turns a custom node with a well-known name, such as Cooldown, into btlua's own. It returns the
// properties that it had no use for. ok is false if the node does not fit, and must become a placeholder.
func (r *reader) applyUsual(name string, n *plan.Node, properties []outline.Option) (unused []outline.Option, ok bool) {
	kind, children := plan.KindNamed(name), len(n.Children)
	if children == 0 {
		kind = plan.WithoutChild(kind)
	}
	if count, fixed := kind.Constructor().Shape.Count(); fixed && count != children {
		return nil, false
	}
	unused = properties
	var options []outline.Option
	switch kind {
	case tree.KindSucceed, tree.KindFail, tree.KindInvert, tree.KindForceSuccess, tree.KindForceFailure:
	case tree.KindSequence, tree.KindSelector, tree.KindRandomSequence, tree.KindRandomSelector:
		if len(properties) > 0 { // such as weights, which would be lost
			return nil, false
		}
	case tree.KindCooldown, tree.KindTimeLimit:
		property, amount, rest := onlyNumber(properties, inMilliseconds, inSeconds, isTime)
		unit, hasUnit := "milliseconds", inMilliseconds.MatchString(property) || inSeconds.MatchString(property)
		if !inMilliseconds.MatchString(property) && (hasUnit || r.timesInSeconds) {
			unit = "seconds"
		} else {
			amount /= 1000
		}
		if property == "" || amount < 0 || amount > maxMilliseconds/1000 {
			return nil, false
		}
		if !hasUnit {
			r.Note(n.Place, "a time whose name gives no unit was read as %s, as a Wait's is", unit)
		}
		options, unused = []outline.Option{{Name: "seconds", Value: outline.Number(amount)}}, rest
	case tree.KindLoop, tree.KindRetry, tree.KindLimit:
		property, amount, rest := onlyNumber(properties, isCount)
		isEndless := amount <= 0 && kind != tree.KindLimit
		if property == "" && (len(properties) > 0 || !isEndless) || amount > math.MaxInt32 {
			return nil, false
		}
		unused = rest
		if !isEndless {
			options = timesOption(amount)
		}
		if kind != tree.KindLimit {
			r.loops = append(r.loops, loop{n, loopCaveat})
		}
	default:
		return nil, false
	}
	n.Kind, n.Options = kind, options
	r.Note(n.Place, "the custom node %s became bt.%s, going by its name; check that yours does the same", plan.Short(name), kind)
	if len(unused) > 0 {
		r.Note(n.Place, unusedProperties)
	}
	return unused, true
}

// onlyNumber finds the one property that holds a number and whose folded name matches a pattern. It returns that
// name, or "" if there is not exactly one, and the other properties.
func onlyNumber(properties []outline.Option, patterns ...*regexp.Regexp) (name string, amount float64, rest []outline.Option) {
	for _, p := range properties {
		folded := plan.Fold(p.Name)
		f, isNumber := number(p.Value)
		switch {
		case !isNumber || !slices.ContainsFunc(patterns, func(r *regexp.Regexp) bool { return r.MatchString(folded) }):
			rest = append(rest, p)
		case name != "":
			return "", 0, properties
		default:
			name, amount = folded, f
		}
	}
	return name, amount, rest
}

func timesOption(count float64) []outline.Option {
	return []outline.Option{{Name: "times", Value: outline.Number(max(math.Ceil(count), 0))}}
}
