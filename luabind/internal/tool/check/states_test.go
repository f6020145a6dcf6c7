package check_test

import "testing"

func TestAStateThatNothingLeadsToIsFound(t *testing.T) {
	machine := func(first string) string {
		return `bt.states { "at", bt.state { name = "a", ` + first + ` }, bt.state { name = "b", bt.idle {}, next = "b" } }`
	}
	expect(t, nil, []finding{
		{"return " + machine(`bt.idle {}`), "BT318", `nothing leads to the state "b"`},
		{"return " + machine(`bt.set { "at", "a" }`), "BT318", ""},
		{"return " + machine(`bt.idle {}, next = "b"`), "", ""},
		{"return " + machine(`bt.idle {}, bt.go { on = "hit", to = "b" }`), "", "events:   hit"},
		{"return " + machine(`bt.set { "at", "b" }`), "", ""},
		{"return " + machine(`function(bb) bb.at = "b" end`), "", ""},
		{`return bt.tree { blackboard = { at = "b" }, ` + machine(`bt.idle {}`) + " }", "", ""},
	})
}

func TestAValueFromTheAgentIsCheckedLikeACondition(t *testing.T) {
	expect(t, nil, []finding{
		{`return bt.wait { "rest" }`, "BT301", `"rest"`},
		{`return bt.set { "a", bt.key "b" }`, "BT301", `"b"`},
		{`return bt.utility { bt.option { function(bb) bb.x = 1 end, bt.idle {} } }`, "BT302", "a score cannot write bb.x"},
		{`return bt.wait { function() return math.random() end }`, "BT303", ""},
		{`return bt.during { bt.idle {}, every = function() return 1 end, update = function(bb) bb.x = math.random() end }`, "", ""},
		{`return bt.during { bt.idle {}, start = function(_, c) c:wait(1) end }`, "BT309", ""},
	})
}
