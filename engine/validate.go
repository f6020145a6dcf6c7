package engine

import (
	"fmt"
	"math"
	"slices"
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
	codeNoHost     = "BT107"
	codePointer    = "BT108"
	codeKind       = "BT109"
	codeTooDeep    = "BT110"
	codeTooLarge   = "BT111"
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
	kinds := map[string]*node[B]{}
	for i := 0; i < l.Len() && len(problems) < maxProblems; i++ {
		n := &l.nodes[i]
		code, message := n.checkShape()
		if code == "" && n.kind != nil {
			code, message = n.checkKind(kinds)
		}
		if code == "" {
			code, message = codeOption, n.checkSettings()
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

func (n *node[B]) checkShape() (code, message string) {
	want, have := opTraits[n.op].children, len(n.children)
	switch {
	case n.op == opMissing:
		return codeMissing, "a node is missing: this is the zero Node, or was made from a nil function"
	case want == many && have == 0:
		return codeChildCount, n.kindName() + " has no children; give it at least one"
	case want != many && have != want:
		return codeChildCount, fmt.Sprintf("%s takes %d children, but has %d", n.kindName(), want, have)
	case (n.op == opConditional || n.op == opWhen) && !n.test.fact:
		return codeNotFact, n.kindName() + " needs a fact first: a condition, or an invert, sequence or selector made only of conditions"
	case n.op == opWhen && n.host == nil:
		return codeNoHost, "this gate aborts itself, but has no selector, priority or parallel above it to hand control to; put it in one, or use a plain conditional"
	case n.op == opPriority && have < 2:
		return codeOneBranch, "a priority needs at least two branches; add the one to fall back on, or use a plain selector"
	case n.op == opPriority && !n.fact && n.children[have-1].observer == n.children[0].observer:
		return codeNoObserver, "this priority has nothing to watch above its last branch; give a higher branch a condition or a gate, or use a plain selector"
	}
	return "", ""
}

func (n *node[B]) checkKind(seen map[string]*node[B]) (code, message string) {
	k := n.kind
	first, ok := seen[k.name]
	switch {
	case k.name == "":
		return codeKind, "a custom node needs the name of its kind"
	case k.refusal != nil:
		return codePointer, k.refusal.Error()
	case ok && (first.op != n.op || first.kind.structType != k.structType):
		return codeKind, fmt.Sprintf("the kind %q names two different sorts of node; rename one", k.name)
	case k.check != nil:
		if err := k.check(slices.Clone(n.spec.data)); err != nil {
			return codeOption, fmt.Sprintf("%s: %v", k.name, err)
		}
	}
	seen[k.name] = n
	return "", ""
}

func (n *node[B]) checkSettings() string {
	switch {
	case n.span < 0:
		return "a time cannot be negative"
	case n.span > 0 && !n.op.isTimed():
		return "only a condition can keep its reading"
	case n.op == opWait && n.most < n.span:
		return "a wait's longest time is below its shortest; swap them"
	case n.times < Forever || n.op == opLimit && n.times < 0:
		return "times cannot be negative"
	case n.times > math.MaxInt32:
		return fmt.Sprintf("times is at most %d", math.MaxInt32)
	case n.stopOn == Running || n.stopOn > Blocked:
		return "a loop can stop on success, failure or blocked only"
	case !(n.chance >= 0 && n.chance <= 1):
		return "a chance is a probability from 0 to 1"
	case n.op == opParallel:
		return n.policy.check(len(n.children))
	case n.weights != nil:
		return checkWeights(n.weights, len(n.children))
	}
	return ""
}

func (o op) isTimed() bool {
	return o == opWait || o == opTimeLimit || o == opCooldown || o == opWhen || o == opCondition
}
