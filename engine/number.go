package engine

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Number is a number that a node takes from the agent, or a constant in a list of such numbers.
// The zero Number is the constant 0.
type Number[B any] struct {
	constant float64
	source   *kind[B]
}

// Constant returns a Number that never changes.
func Constant[B any](value float64) Number[B] { return Number[B]{constant: value} }

// Dynamic returns a Number that read gives. Like a Sensor, read must change nothing, and its
// Reading may be Broken or Stable. If refuse is not nil, it is told why a node could not use the
// value.
func Dynamic[B any](kindName string, read func(c Context[B], bb B) (float64, Reading), refuse func(c Context[B], bb B, why string)) Number[B] {
	return Number[B]{source: &kind[B]{name: kindName, op: opNumber, number: read, refuse: refuse}}
}

// With returns n with an option that is read from the agent each time n starts. The option has its
// Lua name: "seconds", "most", "times", "probability", "grace", "every", "inertia" or "weights".
// Times are in seconds. Weights take a number for each child, and the others one. If a value is
// Broken or out of range, the node fails and enters no child.
func (n Node[B]) With(option string, numbers ...Number[B]) Node[B] {
	changed := *n.orMissing()
	changed.operands = slices.DeleteFunc(slices.Clone(changed.operands), func(o operand[B]) bool { return o.option == option })
	for _, number := range numbers {
		changed.operands = append(changed.operands, operand[B]{option, fieldFor(option), number})
	}
	return Node[B]{&changed}
}

// operand is a Number that stands in for one of a node's settings. A run keeps the values of its
// operands in its last words.
type operand[B any] struct {
	option string
	field  setting
	Number[B]
}

// setting says which field of a node's settings an operand replaces.
type setting uint8

const (
	settingAmount setting = iota
	settingSpan
	settingMost
	settingTimes
	settingWeight
)

func fieldFor(option string) setting {
	switch option {
	case "seconds", "grace", "every":
		return settingSpan
	case "most":
		return settingMost
	case "times":
		return settingTimes
	case "weights":
		return settingWeight
	}
	return settingAmount
}

// check says what is wrong with v as the value of o, or "".
func (o *operand[B]) check(v float64) string {
	switch {
	case !(v >= 0):
		return o.option + " must be a number, 0 or more"
	case o.option == "probability" && v > 1:
		return "a chance is a probability from 0 to 1"
	case o.field == settingTimes && (v > math.MaxInt32 || v != math.Floor(v)):
		return fmt.Sprintf("times must be a whole number up to %d", math.MaxInt32)
	case (o.field == settingWeight || o.field == settingAmount) && math.IsInf(v, 0):
		return o.option + " must be finite"
	}
	return ""
}

// checkOperands says what is wrong with the options that With gave to n, or "".
func (n *node[B]) checkOperands() string {
	counts := map[string]int{}
	for _, o := range n.operands {
		counts[o.option]++
	}
	for _, o := range n.operands {
		want := 1
		if o.field == settingWeight {
			want = len(n.children)
		}
		switch {
		case !slices.Contains(opTraits[n.op].operands, o.option):
			return fmt.Sprintf("%s has no option %q that can come from the agent", n.kindName(), o.option)
		case counts[o.option] != want:
			return fmt.Sprintf("%s takes %d numbers here, but has %d", o.option, want, counts[o.option])
		case o.source != nil && o.source.number == nil:
			return o.option + " was made from a nil function"
		case o.source == nil && o.check(o.constant) != "":
			return o.check(o.constant)
		}
	}
	return ""
}

// operandWord returns where a run of n keeps the value of operand k.
func (n *node[B]) operandWord(k int) int32 { return n.data + n.words - int32(len(n.operands)-k) }

func (u *update[B]) operandValue(n *node[B], k int) float64 {
	return math.Float64frombits(*u.word(n.operandWord(k)))
}

// readOperands takes the numbers of a node that starts, and reports whether it can use them.
func (u *update[B]) readOperands(n *node[B]) bool {
	var last *kind[B]
	for k := range n.operands {
		o := &n.operands[k]
		v := o.constant
		if o.source != nil {
			var reading Reading
			v, reading = o.source.number(u.context(n), u.bb)
			if reading&Broken != 0 || !u.usable(n, o.source, o.check(v)) {
				return false
			}
			last = o.source
		}
		*u.word(n.operandWord(k)) = math.Float64bits(math.Abs(v)) // -0 is 0
	}
	return u.usable(n, last, u.checkTogether(n))
}

// usable reports whether there is no problem. If there is one, it tells the number's source.
func (u *update[B]) usable(n *node[B], source *kind[B], problem string) bool {
	if problem != "" && source != nil && source.refuse != nil {
		source.refuse(u.context(n), u.bb, problem)
	}
	return problem == ""
}

// checkTogether finds the faults that no single number of a run shows.
func (u *update[B]) checkTogether(n *node[B]) string {
	if n.op == opWait && u.most(n) < u.span(n) {
		return problemWaitOrder
	}
	if !n.op.isRandom() {
		return ""
	}
	for k := range n.operands {
		if u.operandValue(n, k) > 0 {
			return ""
		}
	}
	return problemNoWeight
}

// operand returns the value that the run of n has read for a setting, if it has one.
func (u *update[B]) operand(n *node[B], field setting) (float64, bool) {
	for k := range n.operands {
		if n.operands[k].field == field {
			return u.operandValue(n, k), true
		}
	}
	return 0, false
}

// The methods below give the settings of a running node, whether authored or read from the agent.

func (u *update[B]) span(n *node[B]) time.Duration {
	if v, ok := u.operand(n, settingSpan); ok {
		return seconds(v)
	}
	return n.span
}

func (u *update[B]) most(n *node[B]) time.Duration {
	if v, ok := u.operand(n, settingMost); ok {
		return seconds(v)
	}
	if n.most == n.span {
		return u.span(n)
	}
	return n.most
}

func (u *update[B]) times(n *node[B]) int {
	if v, ok := u.operand(n, settingTimes); ok {
		return int(v)
	}
	return n.times
}

func (u *update[B]) amount(n *node[B]) float64 {
	if v, ok := u.operand(n, settingAmount); ok {
		return v
	}
	return n.amount
}

func (u *update[B]) weight(n *node[B], child int) float64 {
	switch {
	case n.operands != nil:
		return u.operandValue(n, child)
	case n.weights != nil:
		return n.weights[child]
	}
	return 1
}

// seconds rounds to whole nanoseconds. The inner conversion keeps a platform from fusing the two
// operations, which would round differently.
func seconds(v float64) time.Duration {
	if nanoseconds := float64(v*1e9) + 0.5; nanoseconds < float64(Never) {
		return time.Duration(nanoseconds)
	}
	return Never
}
