package luatest

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// module makes "bt.test".
func (s *suite) module() lua.LValue {
	t := sandbox.NewTable(0, 8)
	add := func(name string, fn lua.LGFunction) { sandbox.Set(t, lua.LString(name), tree.GoFunction(fn)) }
	add("case", s.declare)
	add("agent", s.newAgent)
	add("stub", s.stub)
	add("equal", equal)
	add("contains", contains)
	add("raises", raises)
	sandbox.Set(t, lua.LString("mover"), moverMark{})
	tree.Strict(t, "bt.test")
	return t
}

// moverMark is t.mover, which asks for the stand-in of the movement service.
type moverMark struct{}

func (moverMark) String() string       { return "t.mover" }
func (moverMark) Type() lua.LValueType { return lua.LTUserData }

func (s *suite) declare(L *lua.LState) int {
	name, body := tree.Text(L.Get(1)), L.Get(2)
	switch {
	case s.started:
		sandbox.Raisef(L, "a case cannot declare another; call t.case at the top of the file")
	case name == "" || body.Type() != lua.LTFunction:
		sandbox.Raisef(L, `t.case takes a name and a function, as in t.case("it walks", function() ... end)`)
	}
	luahost.Charge(L, 0, nodeBytes)
	s.cases = append(s.cases, testCase{name, body})
	return 0
}

// stub makes a leaf that answers from a list. Each agent has its own place in that.
func (s *suite) stub(L *lua.LState) int {
	given, _ := L.Get(1).(*lua.LTable)
	answers := tree.List(L.Get(1))
	isStatus := func(v lua.LValue) bool { return value.KindOf(v) == value.KindStatus }
	isBool := func(v lua.LValue) bool { return v.Type() == lua.LTBool }
	if len(answers) == 0 || slices.ContainsFunc(answers, isBool) && slices.ContainsFunc(answers, isStatus) ||
		slices.ContainsFunc(answers, func(v lua.LValue) bool { return !isBool(v) && !isStatus(v) }) {
		sandbox.Raisef(L, "t.stub takes a list of statuses, as in t.stub { bt.RUNNING, bt.SUCCESS }, or one of true and false")
	}
	luahost.Charge(L, len(answers), nodeBytes+itemBytes*len(answers))
	node := &tree.Node{Kind: "action", Name: tree.Text(luahost.Field(given, "name"))}
	for _, field := range tree.Fields(given) {
		if field.Name != "name" || node.Name == "" {
			sandbox.Raisef(L, "the only option of t.stub is name, in quotes, but it has %s = %s", field.Name, value.Describe(field.Value))
		}
	}
	if isBool(answers[0]) {
		node.Kind = "condition"
	}
	node.File, node.Line = tree.Caller(L)
	node.Values = []lua.LValue{tree.GoFunction(func(L *lua.LState) int {
		L.Push(answers[min(s.active[len(s.active)-1].countCall(node), len(answers))-1])
		return 1
	})}
	L.Push(node.WithChildren(nil))
	return 1
}

// stubCalls is how often a stub was called, and in which update last.
type stubCalls struct{ count, update int }

// countCall counts the readings of a condition in one update as one, since the engine may take several.
func (s *testAgent) countCall(stub *tree.Node) int {
	calls := s.stubs[stub]
	if stub.Kind == "action" || calls.update != s.updates {
		calls = stubCalls{calls.count + 1, s.updates}
		s.stubs[stub] = calls
	}
	return calls.count
}

func pushStatus(L *lua.LState, status engine.Status) { L.Push(value.Status(status).Lua()) }
