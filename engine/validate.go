package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The codes of problems. They never change meaning.
const (
	codeMissing    = "BT101"
	codeChildCount = "BT102"
	codeOption     = "BT103"
	codeNotFact    = "BT104"
	codeOneBranch  = "BT105"
	codeNoObserver = "BT106"
	codeNoCatcher  = "BT107"
	codePointer    = "BT108"
	codeKind       = "BT109"
	codeTooDeep    = "BT110"
	codeTooLarge   = "BT111"
	codeMisplaced  = "BT112"
	codeName       = "BT113"
	codeNoState    = "BT114"
)

// Problems that a number from the agent can have too.
const (
	problemWaitOrder = "a wait's longest time is below its shortest; swap them"
	problemNoWeight  = "every weight is 0, so no child could be drawn"
)

const maxProblems = 100

// Problem is one reason why a tree does not compile.
type Problem struct {
	// Code is stable; docs/checking.md lists them all.
	Code string
	// Node is the index that the node would have had, and Path its Layout.Path.
	Node    int
	Path    string
	Message string
}

// CompileError lists the problems of a tree in node order, up to a hundred.
type CompileError struct{ Problems []Problem }

func (e *CompileError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.Code + " " + p.Message
		if p.Path != "" {
			lines[i] = p.Path + ": " + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

func refuseTree(code, message string) error {
	return &CompileError{[]Problem{{Code: code, Message: message}}}
}

func (l *Layout[B]) validate() error {
	var problems []Problem
	kinds := map[string]*kind[B]{}
	for i := 0; i < l.Len() && len(problems) < maxProblems; i++ {
		n := &l.nodes[i]
		code, message := l.checkShape(n)
		if code == "" {
			code, message = n.checkPlace()
		}
		for _, k := range n.kinds() {
			if code == "" {
				code, message = k.validate(n.spec.data, kinds)
			}
		}
		if code == "" {
			code, message = codeOption, cmp.Or(n.checkSettings(), n.checkOperands())
		}
		if message != "" {
			problems = append(problems, Problem{code, i, l.Path(i), message})
		}
	}
	if problems != nil {
		return &CompileError{problems}
	}
	return nil
}

func (l *Layout[B]) checkShape(n *node[B]) (code, message string) {
	want, have := opTraits[n.op].children, len(n.children)
	switch {
	case n.op == opMissing:
		return codeMissing, "a node is missing: this is the zero Node, or was made from a nil function"
	case want == many && have == 0:
		return codeChildCount, n.kindName() + " has no children; give it at least one"
	case want != many && have != want:
		return codeChildCount, fmt.Sprintf("%s takes %d children, but has %d", n.kindName(), want, have)
	case n.test != nil && !n.test.fact:
		return codeNotFact, n.kindName() + " needs a fact first: a condition, or an invert, sequence or selector made only of conditions"
	case n.op == opWhen && n.catcher == nil:
		return codeNoCatcher, "this gate aborts itself, but has no selector, priority or parallel above it to hand control to; put it in one, or use a plain conditional"
	case n.op == opPriority && have < 2:
		return codeOneBranch, "a priority needs at least two branches; add the one to fall back on, or use a plain selector"
	case n.op == opPriority && !n.fact && !l.watchesAny(n):
		return codeNoObserver, "this priority has nothing to watch above its last branch; give a higher branch a condition or a gate, or use a plain selector"
	}
	return "", ""
}

// checkPlace checks the nodes that belong in one sort of parent, and those that go by name.
func (n *node[B]) checkPlace() (code, message string) {
	above := opMissing
	if n.parent != nil {
		above = n.parent.op
	}
	switch {
	case n.op == opKinds && n.parent != nil:
		return codeMisplaced, "kinds can only be the root; move it there"
	case n.op == opOption && above != opUtility:
		return codeMisplaced, "an option can only be a child of a utility; put it in one"
	case n.op != opOption && above == opUtility:
		return codeMisplaced, "each child of a utility is an option; wrap this one in an option with its score"
	case n.op == opState && above != opMachine:
		return codeMisplaced, "a state can only be a child of states; put it there"
	case n.op.isTransition() && above != opMachine && above != opState:
		return codeMisplaced, "a go can only be a child of states or of a state; put it there"
	case above == opMachine && n.op != opState && !n.op.isTransition():
		return codeMisplaced, "each child of states is a state or a go; wrap this one in a state"
	case n.op == opMachine && n.target == nil:
		return codeChildCount, "states has no state; give it at least one"
	case n.op == opState && len(n.children)-len(n.transitions) != 1:
		return codeChildCount, fmt.Sprintf("a state runs one child besides its transitions, but this has %d; give it one, or put several in a sequence",
			len(n.children)-len(n.transitions))
	case above != opMissing && n.parent.byName != nil && !n.op.isTransition() && n.parent.byName[n.name] != n:
		if n.name == "" {
			return codeName, fmt.Sprintf("%s finds its children by name, and this one has none; give it a name", opTraits[above].name)
		}
		return codeName, fmt.Sprintf("%s has two children named %q; rename one", opTraits[above].name, n.name)
	case n.target == nil && (n.op.isTransition() || n.op == opState && n.key != ""):
		return codeNoState, fmt.Sprintf("there is no state %q; %s", n.key, n.stateNames())
	}
	return "", ""
}

// stateNames lists the first states of the machine around n, as a fix.
func (n *node[B]) stateNames() string {
	const most = 12
	for n.op != opMachine && n.parent != nil {
		n = n.parent
	}
	var names []string
	for _, child := range n.children {
		if child.op == opState && len(names) < most {
			names = append(names, strconv.Quote(child.name))
		}
	}
	return "add it, or name one of " + strings.Join(names, ", ")
}

// validate checks a kind as one node uses it. seen has the kinds of the nodes before.
func (k *kind[B]) validate(authored []uint64, seen map[string]*kind[B]) (code, message string) {
	first, ok := seen[k.name]
	switch {
	case k.name == "":
		return codeKind, "a custom node needs the name of its kind"
	case k.refusal != nil:
		return codePointer, k.refusal.Error()
	case ok && (first.op != k.op || first.structType != k.structType):
		return codeKind, fmt.Sprintf("the kind %q names two different sorts of node; rename one", k.name)
	case k.check != nil:
		if err := k.check(slices.Clone(authored)); err != nil {
			return codeOption, fmt.Sprintf("%s: %v", k.name, err)
		}
	}
	seen[k.name] = k
	return "", ""
}

func (n *node[B]) checkSettings() string {
	switch {
	case n.span < 0:
		return "a time cannot be negative"
	case n.span > 0 && !n.op.isTimed():
		return "only a condition, a loop, a reactive composite, a during or a utility takes a period"
	case n.op == opWait && n.most < n.span:
		return problemWaitOrder
	case n.times < Forever || n.op == opLimit && n.times < 0:
		return "times cannot be negative"
	case n.times > math.MaxInt32:
		return fmt.Sprintf("times is at most %d", math.MaxInt32)
	case n.stopOn == Running || n.stopOn > Blocked:
		return "a loop can stop on success, failure or blocked only"
	case n.op == opOption && math.IsNaN(n.amount):
		return "a score must be a number"
	case n.op == opUtility && (!(n.amount >= 0) || math.IsInf(n.amount, 0)):
		return "inertia is a finite number, 0 or more"
	case n.op != opOption && n.op != opUtility && !(n.amount >= 0 && n.amount <= 1):
		return "a chance is a probability from 0 to 1"
	case n.op == opParallel:
		return n.policy.check(len(n.children))
	case n.weights != nil:
		return checkWeights(n.weights, len(n.children))
	}
	return ""
}

func (o op) isTimed() bool {
	return o == opWait || o == opTimeLimit || o == opCooldown || o == opWhen || o == opCondition || opTraits[o].beats
}
