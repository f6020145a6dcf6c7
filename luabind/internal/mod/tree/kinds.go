package tree

// Kind names a sort of node. It is the name of its constructor in the module "bt".
type Kind string

// The kinds of node. The table below says what each takes and how it behaves.
const (
	KindTree           Kind = "tree"
	KindKinds          Kind = "kinds"
	KindClaim          Kind = "claim"
	KindSequence       Kind = "sequence"
	KindSelector       Kind = "selector"
	KindPriority       Kind = "priority"
	KindRandomSelector Kind = "random_selector"
	KindRandomSequence Kind = "random_sequence"
	KindParallel       Kind = "parallel"
	KindSwitch         Kind = "switch"
	KindUtility        Kind = "utility"
	KindOption         Kind = "option"
	KindStates         Kind = "states"
	KindState          Kind = "state"
	KindGo             Kind = "go"
	KindDuring         Kind = "during"
	KindConditional    Kind = "conditional"
	KindWhen           Kind = "when"
	KindOn             Kind = "on"
	KindInvert         Kind = "invert"
	KindForceSuccess   Kind = "force_success"
	KindForceFailure   Kind = "force_failure"
	KindLoop           Kind = "loop"
	KindRetry          Kind = "retry"
	KindLimit          Kind = "limit"
	KindTimeLimit      Kind = "time_limit"
	KindCooldown       Kind = "cooldown"
	KindCondition      Kind = "condition"
	KindCompare        Kind = "compare"
	KindMember         Kind = "member"
	KindAction         Kind = "action"
	KindTask           Kind = "task"
	KindWait           Kind = "wait"
	KindWaitFor        Kind = "wait_for"
	KindRequest        Kind = "request"
	KindSet            Kind = "set"
	KindChance         Kind = "chance"
	KindSucceed        Kind = "succeed"
	KindFail           Kind = "fail"
	KindIdle           Kind = "idle"
	KindNode           Kind = "node"
)

// Trait is a set of properties that several kinds share.
type Trait uint16

// The traits of a kind.
const (
	// Test marks a leaf that is a fact.
	Test Trait = 1 << iota
	// JoinsFacts marks a node that is a fact if all of its children are.
	JoinsFacts
	// Gate marks a node that may refuse to start its child, and that a priority watches.
	Gate
	// CatchesWhen marks a node that takes control when a `when` below it lets go.
	CatchesWhen
	// Concurrent marks a node whose children can run at the same time.
	Concurrent
	// OwnFunction marks a leaf whose one positional value is its function.
	OwnFunction
	// Compares marks a leaf that takes a subject, an operator and a value.
	Compares
	// Suspends marks a leaf that keeps a coroutine or a request between updates.
	Suspends
	// Chooses marks a node that picks one child to run. A priority watches nothing inside that child.
	Chooses
	// NamesChildren marks a node that finds its children by their names.
	NamesChildren
)

// Shape says which children follow a constructor's positional values.
type Shape uint8

// The shapes of a constructor.
const (
	NoChild Shape = iota
	OneChild
	FactAndChild
	Children
	AnyChildren // none or more: the host's kind decides
	MaybeFact   // a fact, or no child
)

// Param is a positional value or an option.
type Param struct {
	Name     string
	Type     Type
	Optional bool
}

// Constructor is one row of the table of kinds. Every constructor also takes the option name.
type Constructor struct {
	Kind    Kind
	Values  []Param
	Shape   Shape
	Options []Param
	Traits  Trait
	Open    bool // it takes options that only the host knows
}

// constructors is the table of kinds, in the order of the node reference. It is never written.
var constructors = func() []Constructor {
	need := func(name string, t Type) Param { return Param{name, t, false} }
	may := func(name string, t Type) Param { return Param{name, t, true} }
	type ps = []Param
	hooks := ps{may("start", function), may("stop", function), may("args", anything)}
	into := ps{may("into", text)}
	weights := ps{may("weights", weightList)}
	every := may("every", fromAgent(seconds))
	body := ps{need("function", function)}
	event := ps{need("event", text)}
	test := func(subject string) ps {
		return ps{need(subject, text), need("operator", oneOf("==", "~=", "<", "<=", ">", ">=")), may("value", orKey(scalar))}
	}
	return []Constructor{
		{Kind: KindTree, Shape: OneChild, Options: ps{may("blackboard", record), may("inputs", texts), may("shared", record)}},
		{Kind: KindKinds, Shape: Children, Traits: NamesChildren},
		{Kind: KindSequence, Shape: Children, Traits: JoinsFacts, Options: ps{may("reactive", boolean), every, may("resume", boolean)}},
		{Kind: KindSelector, Shape: Children, Traits: JoinsFacts | CatchesWhen, Options: ps{may("reactive", boolean), every, may("abort", oneOf("none", "lower_priority"))}},
		{Kind: KindPriority, Shape: Children, Traits: JoinsFacts | CatchesWhen},
		{Kind: KindRandomSelector, Shape: Children, Traits: CatchesWhen, Options: weights},
		{Kind: KindRandomSequence, Shape: Children, Options: weights},
		{Kind: KindParallel, Shape: Children, Traits: CatchesWhen | Concurrent, Options: ps{may("success", policy), may("failure", policy), may("master", place), may("retick", boolean)}},
		{Kind: KindSwitch, Values: ps{need("key", selection)}, Shape: Children, Traits: CatchesWhen | Chooses | NamesChildren},
		{Kind: KindUtility, Shape: Children, Traits: CatchesWhen | Chooses, Options: ps{every, may("inertia", fromAgent(amount))}},
		{Kind: KindOption, Values: ps{need("score", fromAgent(score))}, Shape: OneChild},
		{Kind: KindStates, Values: ps{need("key", text)}, Shape: Children, Traits: CatchesWhen | Chooses},
		{Kind: KindState, Shape: Children, Options: ps{may("next", text)}},
		{Kind: KindGo, Shape: MaybeFact, Options: ps{need("to", text), may("on", text), may("into", text)}},
		{Kind: KindConditional, Shape: FactAndChild, Traits: Gate, Options: ps{may("abort", oneOf("none", "self"))}},
		{Kind: KindWhen, Shape: FactAndChild, Traits: Gate, Options: ps{may("grace", fromAgent(seconds))}},
		{Kind: KindOn, Values: event, Shape: OneChild, Traits: Gate, Options: into},
		{Kind: KindClaim, Values: ps{need("claim", claim)}, Shape: OneChild, Traits: Gate, Options: ps{may("slots", fromAgent(count))}},
		{Kind: KindDuring, Shape: OneChild, Options: ps{may("start", function), may("update", function), every, may("stop", function), may("args", anything)}},
		{Kind: KindInvert, Shape: OneChild, Traits: JoinsFacts},
		{Kind: KindForceSuccess, Shape: OneChild},
		{Kind: KindForceFailure, Shape: OneChild},
		{Kind: KindLoop, Shape: OneChild, Options: ps{may("times", fromAgent(count)), may("stop_on", result), every}},
		{Kind: KindRetry, Shape: OneChild, Options: ps{may("times", fromAgent(count))}},
		{Kind: KindLimit, Shape: OneChild, Traits: Gate, Options: ps{need("times", count)}},
		{Kind: KindTimeLimit, Shape: OneChild, Options: ps{need("seconds", fromAgent(seconds))}},
		{Kind: KindCooldown, Shape: OneChild, Traits: Gate, Options: ps{need("seconds", fromAgent(seconds)), may("key", text)}},
		{Kind: KindCondition, Values: body, Traits: Test | OwnFunction, Options: ps{may("args", anything), may("every", seconds)}},
		{Kind: KindCompare, Values: test("key"), Traits: Test | Compares},
		{Kind: KindMember, Values: test("member"), Traits: Test | Compares},
		{Kind: KindAction, Values: body, Traits: OwnFunction, Options: hooks},
		{Kind: KindTask, Values: body, Traits: OwnFunction | Suspends, Options: hooks},
		{Kind: KindWait, Values: ps{need("seconds", fromAgent(seconds)), may("most", fromAgent(seconds))}},
		{Kind: KindWaitFor, Values: event, Options: into},
		{Kind: KindRequest, Values: ps{need("service", text), may("argument", anything)}, Traits: Suspends, Options: into},
		{Kind: KindSet, Values: ps{need("key", text), may("value", orKey(data))}},
		{Kind: KindChance, Values: ps{need("probability", fromAgent(probability))}},
		{Kind: KindSucceed},
		{Kind: KindFail},
		{Kind: KindIdle},
		{Kind: KindNode, Values: ps{need("kind", text)}, Shape: AnyChildren, Traits: Concurrent, Open: true},
	}
}()

var constructorOf = func() map[Kind]Constructor {
	byKind := map[Kind]Constructor{}
	for _, c := range constructors {
		byKind[c.Kind] = c
	}
	return byKind
}()

// Constructors returns the table of kinds. The caller must not change it.
func Constructors() []Constructor { return constructors }

// Constructor returns the row of k. A kind without a constructor has the zero row.
func (k Kind) Constructor() Constructor { return constructorOf[k] }

// Is reports whether k has any of the given traits.
func (k Kind) Is(traits Trait) bool { return constructorOf[k].Traits&traits != 0 }

// HasFact reports whether the first child of such a node is its fact.
func (k Kind) HasFact() bool {
	shape := constructorOf[k].Shape
	return shape == FactAndChild || shape == MaybeFact
}

// IsComposite reports whether such a node takes a list of children.
func (k Kind) IsComposite() bool { return constructorOf[k].Shape == Children }
