package check_test

import "testing"

func TestAMistakeWithKindsOrGroupsIsFound(t *testing.T) {
	shared := func(leaf string) string { return `return bt.tree { shared = { alarm = false }, ` + leaf + " }" }
	expect(t, nil, []finding{
		{`return function(_, c) c.shared.x = 1 end`, "BT319", "add shared = {}"},
		{`return bt.kinds { bt.tree { name = "a", shared = {}, bt.idle {} }, bt.action { name = "b", function(_, c) c.shared.x = 1 end } }`, "BT319", ""},
		{shared(`function(bb, c) bb.x = c.shared.alram end`), "BT301", `did you mean "alarm"?`},
		{shared(`bt.condition { function(_, c) c.shared.alarm = true end }`), "BT302", "cannot write c.shared.alarm"},
		{shared(`function(_, c) c.shared.seen = c.shared.alarm c:broadcast("contact", c.group) end`), "", "sends:    contact"},
		{`return bt.kinds { bt.action { name = "cub", function(_, c) c:become "wlof" end }, bt.idle { name = "wolf" } }`, "BT320", `did you mean "wolf"?`},
		{`return bt.condition { function(_, c) c:join "red" end }`, "BT302", "cannot call c:join"},
		{`return bt.condition { function(_, c) return #c:events "hit" > #c:members() end }`, "", "events:   hit"},
		{`return function(_, c) c.broadcast "hit" end`, "BT309", "colon"},
		{`return function(_, c) c:broadcast("hit", 1, 2) end`, "BT321", "2 arguments at most"},
		{`return bt.task { function(_, c) c:wait(1, 2) c:wait_for("hit", 1) c:yield(1) end }`, "BT321", "c:yield"},
		{`return bt.sequence { bt.kinds { bt.idle { name = "a" } } }`, "BT112", "root"},
	})
}
