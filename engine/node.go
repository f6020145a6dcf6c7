package engine

import (
	"slices"
	"time"
)

// Forever is the count of a Loop or Retry that never runs out.
const Forever = -1

// op is what a node does. The values are stored in layouts: add to the end only.
type op uint8

const (
	opMissing op = iota
	opSequence
	opSelector
	opReactiveSequence
	opReactiveSelector
	opPriority
	opRandomSequence
	opRandomSelector
	opParallel
	opConditional
	opWhen
	opOn
	opInvert
	opForceSuccess
	opForceFailure
	opLoop
	opRetry
	opLimit
	opTimeLimit
	opCooldown
	opWait
	opChance
	opSucceed
	opFail
	opIdle
	opCondition
	opLeaf
	opDecorator
	opComposite
	opResumingSequence // the first that version 1 of the layout format lacks
	opDuring
	opGate
	opSwitch
	opUtility
	opOption
	opMachine
	opState
	opTransition
	opTransitionOn
	opKinds
	opNumber // the kind of a Dynamic; no node has it
	opCount
)

// many is the child count of a composite: one or more.
const many = -1

// traits are the facts about an op that compiling and loading need.
type traits struct {
	name     string
	children int
	words    int32    // of data that a run keeps
	cursor   bool     // the first word says which child runs
	passes   bool     // it has nothing to do while its child stays Running, so an update can skip it
	custom   bool     // its behaviour comes from a kind
	beats    bool     // Every gives it a period
	operands []string // the options that With can replace
}

var opTraits = [opCount]traits{
	opMissing:          {name: "missing"},
	opSequence:         {name: "sequence", children: many, words: 1, cursor: true, passes: true},
	opSelector:         {name: "selector", children: many, words: 1, cursor: true, passes: true},
	opReactiveSequence: {name: "sequence", children: many, words: 1, cursor: true, beats: true, operands: []string{"every"}},
	opReactiveSelector: {name: "selector", children: many, words: 1, cursor: true, beats: true, operands: []string{"every"}},
	opPriority:         {name: "priority", children: many, words: 1, cursor: true, passes: true},
	opRandomSequence:   {name: "random_sequence", children: many, words: 1, cursor: true, passes: true, operands: []string{"weights"}},
	opRandomSelector:   {name: "random_selector", children: many, words: 1, cursor: true, passes: true, operands: []string{"weights"}},
	opParallel:         {name: "parallel", children: many},
	opConditional:      {name: "conditional", children: 2, passes: true},
	opWhen:             {name: "when", children: 2, passes: true, operands: []string{"grace"}},
	opOn:               {name: "on", children: 1, custom: true},
	opInvert:           {name: "invert", children: 1, passes: true},
	opForceSuccess:     {name: "force_success", children: 1, passes: true},
	opForceFailure:     {name: "force_failure", children: 1, passes: true},
	opLoop:             {name: "loop", children: 1, words: 1, passes: true, beats: true, operands: []string{"times", "every"}},
	opRetry:            {name: "retry", children: 1, words: 1, passes: true, operands: []string{"times"}},
	opLimit:            {name: "limit", children: 1, passes: true},
	opTimeLimit:        {name: "time_limit", children: 1, words: 1, operands: []string{"seconds"}},
	opCooldown:         {name: "cooldown", children: 1, passes: true, operands: []string{"seconds"}},
	opWait:             {name: "wait", words: 1, operands: []string{"seconds", "most"}},
	opChance:           {name: "chance", operands: []string{"probability"}},
	opSucceed:          {name: "succeed"},
	opFail:             {name: "fail"},
	opIdle:             {name: "idle"},
	opCondition:        {name: "condition", custom: true},
	opLeaf:             {name: "leaf", custom: true},
	opDecorator:        {name: "decorator", children: 1, custom: true},
	opComposite:        {name: "composite", children: many, custom: true},
	opResumingSequence: {name: "sequence", children: many, words: 1, cursor: true, passes: true},
	opDuring:           {name: "during", children: 1, passes: true, custom: true, beats: true, operands: []string{"every"}},
	opGate:             {name: "gate", children: 1, passes: true, custom: true},
	opSwitch:           {name: "switch", children: many, words: 1, cursor: true, passes: true, custom: true},
	opUtility:          {name: "utility", children: many, words: 1, cursor: true, passes: true, beats: true, operands: []string{"every", "inertia"}},
	opOption:           {name: "option", children: 1, passes: true, operands: []string{"score"}},
	opMachine:          {name: "states", children: many, words: 1, cursor: true, passes: true, custom: true},
	opState:            {name: "state", children: many, passes: true},
	opTransition:       {name: "go", children: 1, passes: true},
	opTransitionOn:     {name: "go", custom: true},
	opKinds:            {name: "kinds", children: many, words: 1, cursor: true, passes: true},
}

func (o op) isGate() bool {
	return o == opConditional || o == opWhen || o == opOn || o == opCooldown || o == opLimit || o == opGate
}

func (o op) isSequence() bool {
	return o == opSequence || o == opReactiveSequence || o == opResumingSequence
}

func (o op) isSelector() bool { return o == opSelector || o == opReactiveSelector || o == opPriority }

func (o op) isRandom() bool { return o == opRandomSequence || o == opRandomSelector }

func (o op) isTransition() bool { return o == opTransition || o == opTransitionOn }

// isConcurrent reports whether several children can be Running between updates.
func (o op) isConcurrent() bool { return o == opParallel || o == opComposite }

// isScanned reports whether the abort scan has something to read at such a node.
func (o op) isScanned() bool {
	return o == opWhen || o == opPriority || o == opSwitch || o == opUtility || o == opMachine
}

// catchesWhen reports whether such a node takes control when a When below it lets go.
func (o op) catchesWhen() bool {
	return o.isSelector() || o == opRandomSelector || o == opParallel || o == opSwitch || o == opUtility || o == opMachine
}

// settings are a node's authored options. Each op uses a few.
type settings struct {
	name    string
	key     string // a cooldown's, or the state that a transition or a state leads to
	times   int
	span    time.Duration // a wait's least, a limit, a cooldown, a grace, a period, or how long a reading is kept
	most    time.Duration
	stopOn  Status
	amount  float64 // a probability, an inertia or a score
	policy  Policy
	weights []float64
}

// Node describes a tree. It is an immutable value, so one Node can stand in several places.
// The zero Node is refused by Compile.
type Node[B any] struct{ spec *spec[B] }

type spec[B any] struct {
	op op
	settings
	kind     *kind[B]
	operands []operand[B]
	data     []uint64 // a custom node's authored struct
	children []Node[B]
	size     int // nodes in the expanded subtree, counted up to just over MaxNodes
	depth    int
	fact     bool
}

func build[B any](o op, s settings, children ...Node[B]) Node[B] {
	n := &spec[B]{op: o, settings: s, children: slices.Clone(children), size: 1, depth: 1}
	n.fact = o == opCondition || len(children) > 0 && (o == opInvert || o.isSequence() || o.isSelector())
	for i := range n.children {
		child := n.children[i].orMissing()
		n.children[i].spec = child
		n.size = min(n.size+child.size, MaxNodes+1)
		n.depth = max(n.depth, child.depth+1)
		n.fact = n.fact && child.fact
	}
	return Node[B]{n}
}

func (n Node[B]) orMissing() *spec[B] {
	if n.spec == nil {
		return &spec[B]{size: 1, depth: 1}
	}
	return n.spec
}

// Named returns n with a name, which shows in paths and traces, and matches cooldowns and limits
// when a save is migrated.
func (n Node[B]) Named(name string) Node[B] {
	named := *n.orMissing()
	named.name = name
	return Node[B]{&named}
}

func (s *spec[B]) kindName() string {
	if s.kind != nil {
		return s.kind.name
	}
	return opTraits[s.op].name
}
