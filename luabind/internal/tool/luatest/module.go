package luatest

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// module makes "bt.test".
func (s *suite) module() value.Value {
	module := value.NewTable(0, 8)
	add := func(name string, fn vm.Native) { module.SetString(name, vm.NewNative("t."+name, fn)) }
	add("case", s.declare)
	add("agent", s.newAgent)
	add("crowd", s.newCrowd)
	add("stub", s.stub)
	add("equal", s.checking(equal))
	add("contains", s.checking(contains))
	add("raises", raises)
	module.SetString("mover", value.FromObject(moverMark{}))
	tree.Strict(module, "bt.test")
	return module.Value()
}

// moverMark is t.mover, which asks for the stand-in of the movement service.
type moverMark struct{}

func (moverMark) String() string   { return "t.mover" }
func (moverMark) TypeName() string { return "userdata" }

func (s *suite) declare(t *vm.Thread, args vm.Args) value.Value {
	name, body := tree.Text(args.Get(1)), args.Get(2)
	switch {
	case s.started:
		t.Raisef("a case cannot declare another; call t.case at the top of the file")
	case name == "" || !body.IsFunction():
		t.Raisef(`t.case takes a name and a function, as in t.case("it walks", function() ... end)`)
	}
	luahost.Charge(t, 0, nodeBytes)
	s.cases = append(s.cases, testCase{name, body})
	return value.None()
}

// stub makes a leaf that answers from a list. Each agent has its own place in that.
func (s *suite) stub(t *vm.Thread, args vm.Args) value.Value {
	given := args.Get(1)
	answers := tree.List(args.Get(1))
	isStatus := func(v value.Value) bool { return v.Kind() == value.KindStatus }
	isBool := func(v value.Value) bool { return v.Kind() == value.KindBool }
	if len(answers) == 0 || slices.ContainsFunc(answers, isBool) && slices.ContainsFunc(answers, isStatus) ||
		slices.ContainsFunc(answers, func(v value.Value) bool { return !isBool(v) && !isStatus(v) }) {
		t.Raisef("t.stub takes a list of statuses, as in t.stub { bt.RUNNING, bt.SUCCESS }, or one of true and false")
	}
	luahost.Charge(t, len(answers), nodeBytes+itemBytes*len(answers))
	node := &tree.Node{Kind: tree.KindAction, Name: tree.Text(given.AsTable().GetString("name"))}
	for _, field := range tree.Fields(given) {
		if field.Name != "name" || node.Name == "" {
			t.Raisef("the only option of t.stub is name, in quotes, but it has %s = %s", field.Name, value.Describe(field.Value))
		}
	}
	if isBool(answers[0]) {
		node.Kind = tree.KindCondition
	}
	node.File, node.Line = tree.Caller(t)
	node.Values = []value.Value{vm.NewNative("stub", func(t *vm.Thread, _ vm.Args) value.Value {
		c := s.active[len(s.active)-1]
		return answers[min(c.member(c.program.Agent(t.Self.ID)).countCall(node), len(answers))-1]
	})}
	return value.FromObject(node.WithChildren(nil))
}

// stubCalls is how often a stub was called, and in which update last.
type stubCalls struct{ count, update int }

// countCall counts the readings of a condition in one update as one, since the engine may take several.
func (s *testAgent) countCall(stub *tree.Node) int {
	calls := s.stubs[stub]
	if stub.Kind == tree.KindAction || calls.update != s.updates {
		calls = stubCalls{calls.count + 1, s.updates}
		s.stubs[stub] = calls
	}
	return calls.count
}
