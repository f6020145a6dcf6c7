package tree

// Shape says which children follow a constructor's positional values.
type Shape uint8

// The shapes of a constructor.
const (
	NoChild Shape = iota
	OneChild
	FactAndChild
	Children
	AnyChildren // none or more: the host's kind decides
)

// Param is a positional value or an option.
type Param struct {
	Name     string
	Type     Type
	Optional bool
}

// Constructor declares one function of the module "bt". Every one also takes the option name.
type Constructor struct {
	Name    string
	Values  []Param
	Shape   Shape
	Options []Param
	open    bool // it takes options that only the host knows
}

// Constructors returns every constructor, in the order of the node reference.
func Constructors() []Constructor {
	need := func(name string, t Type) Param { return Param{name, t, false} }
	may := func(name string, t Type) Param { return Param{name, t, true} }
	type ps = []Param
	hooks := ps{may("start", function), may("stop", function), may("args", anything)}
	into := ps{may("into", text)}
	weights := ps{may("weights", numbers)}
	body := ps{need("function", function)}
	event := ps{need("event", text)}
	test := func(subject string) ps {
		return ps{need(subject, text), need("operator", oneOf("==", "~=", "<", "<=", ">", ">=")), may("value", scalar)}
	}
	return []Constructor{
		{Name: "tree", Shape: OneChild, Options: ps{may("blackboard", record), may("inputs", texts)}},
		{Name: "sequence", Shape: Children, Options: ps{may("reactive", boolean)}},
		{Name: "selector", Shape: Children, Options: ps{may("reactive", boolean), may("abort", oneOf("none", "lower_priority"))}},
		{Name: "priority", Shape: Children},
		{Name: "random_selector", Shape: Children, Options: weights},
		{Name: "random_sequence", Shape: Children, Options: weights},
		{Name: "parallel", Shape: Children, Options: ps{may("success", policy), may("failure", policy), may("master", place), may("retick", boolean)}},
		{Name: "conditional", Shape: FactAndChild, Options: ps{may("abort", oneOf("none", "self"))}},
		{Name: "when", Shape: FactAndChild, Options: ps{may("grace", seconds)}},
		{Name: "on", Values: event, Shape: OneChild, Options: into},
		{Name: "invert", Shape: OneChild},
		{Name: "force_success", Shape: OneChild},
		{Name: "force_failure", Shape: OneChild},
		{Name: "loop", Shape: OneChild, Options: ps{may("times", count), may("stop_on", result)}},
		{Name: "retry", Shape: OneChild, Options: ps{may("times", count)}},
		{Name: "limit", Shape: OneChild, Options: ps{need("times", count)}},
		{Name: "time_limit", Shape: OneChild, Options: ps{need("seconds", seconds)}},
		{Name: "cooldown", Shape: OneChild, Options: ps{need("seconds", seconds), may("key", text)}},
		{Name: "condition", Values: body, Options: ps{may("args", anything), may("every", seconds)}},
		{Name: "compare", Values: test("key")},
		{Name: "member", Values: test("member")},
		{Name: "action", Values: body, Options: hooks},
		{Name: "task", Values: body, Options: hooks},
		{Name: "wait", Values: ps{need("seconds", seconds), may("most", seconds)}},
		{Name: "wait_for", Values: event, Options: into},
		{Name: "request", Values: ps{need("service", text), may("argument", anything)}, Options: into},
		{Name: "set", Values: ps{need("key", text), may("value", data)}},
		{Name: "chance", Values: ps{need("probability", probability)}},
		{Name: "succeed"},
		{Name: "fail"},
		{Name: "idle"},
		{Name: "node", Values: ps{need("kind", text)}, Shape: AnyChildren, open: true},
	}
}
