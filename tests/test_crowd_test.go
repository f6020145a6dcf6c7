package tests

import (
	"strings"
	"testing"
)

// runCase tests one case that has the given body, beside other files.
func runCase(t *testing.T, body string, files map[string]string, flags ...string) (output string, code int) {
	t.Helper()
	all := map[string]string{"a_test.lua": testPrelude + `t.case("it", function() ` + body + ` end)`}
	for name, text := range files {
		all[name] = runPrelude + text
	}
	stdout, stderr, code := btlua(t, folderWith(t, all), append([]string{"test"}, flags...)...)
	return stdout + stderr, code
}

func TestALeafsErrorIsNeverHidden(t *testing.T) {
	files := map[string]string{"tree.lua": "return bt.force_success {\nfunction() error('boom') end }"}
	const agent, crowd = `local a = t.agent("tree.lua") `, `local c = t.crowd("tree.lua") c:agent() `
	for _, c := range []struct {
		body, flag, verdict string
		code                int
	}{
		{agent + `a:run(1)`, "", "FAIL it", 1},
		{crowd + `c:tick(1)`, "", "FAIL it", 1},
		{crowd + `c:run(1, 0.5)`, "", "FAIL it", 1},
		{agent + `a:tick(1)`, "", "note it", 0},
		{agent + `a:tick(1)`, "--strict", "FAIL it", 1},
		{agent + `local _, err = a:tick(1) t.contains(err, "boom")`, "--strict", "", 0},
		{crowd + `t.raises(function() c:tick(1) end, "boom")`, "--strict", "", 0},
	} {
		output, code := runCase(t, c.body, files, strings.Fields(c.flag)...)
		if told := strings.Contains(output, "tree.lua:2: boom"); code != c.code || told != (c.verdict != "") || !strings.Contains(output, c.verdict) {
			t.Errorf("%s %s exits with %d:\n%s", c.body, c.flag, code, output)
		}
	}
}

func TestCrowdsTakeOptionsAndWorlds(t *testing.T) {
	files := map[string]string{
		"tree.lua": `local game = require "game"
			return bt.kinds {
				bt.tree { name = "ant", shared = {}, function(bb, c) bb.name, bb.price = c.agent.name, game.price() end },
				bt.tree { name = "queen", bt.idle {} } }`,
		"tree.world.lua": `return { dt = 2, modules = { game = { price = function() return 3 end } },
			host = function(id) return { name = "ant " .. id } end,
			kind = function(id) return id == 2 and "queen" or nil end, group = function(id) return "nest " .. id % 2 end,
			frame = function(agents, tick) agents[1].shared.frame = tick .. " of " .. #agents end,
			update = function(agent, tick) if tick == 3 then agent:become("queen") agent:join("hive") end end }`,
	}
	for _, body := range []string{
		`local a = t.agent(bt.idle {}) t.equal(a:run(1.1), bt.RUNNING) t.equal(a.now, 1.1) a:run(1, 1 / 3) t.equal(a.now < 2.2, true)`,
		`local c = t.crowd(function(bb) bb.roll = math.random() end, { seed = 5, group = "g", blackboard = { a = 1, b = {} } })
		local one, two, twin = c:agent(), c:agent { blackboard = { a = 2 }, group = "h" }, c:agent { seed = 6 }
		c:tick() t.equal({ one.bb.a, two.bb.a, one.group, two.group, one.bb.b == two.bb.b }, { 1, 2, "g", "h", false })
		t.equal({ one.bb.roll == two.bb.roll, twin.bb.roll }, { false, two.bb.roll })`,
		`local c = t.crowd(t.stub { bt.RUNNING, bt.FAILURE, name = "s" }) local one = c:agent() c:tick()
		local two = c:agent() c:tick() t.equal({ one:trace(), two:trace() }, { { "failure s" }, { "start s" } })`,
		`local c = t.crowd("tree.lua", { world = "tree.world.lua" }) local one, two = c:agent(), c:agent() c:tick() c:tick()
		t.equal({ one.kind, two.kind, one.group, one.bb.name, one.bb.price, one.now }, { "ant", "queen", "nest 1", "ant 1", 3, 4 })
		t.equal(c:shared("nest 1").frame, "2 of 2") c:run(2) t.equal({ one.kind, one.group }, { "queen", "hive" })`,
	} {
		if output, code := runCase(t, body, files); code != 0 {
			t.Errorf("%s:\n%s", body, output)
		}
	}
	for body, want := range map[string]string{
		`t.crowd(bt.idle {}):agent { gruop = "a" }`:                         `did you mean "group"?`,
		`t.crowd(bt.idle {}):agent { group = 1 }`:                           "the group must be a string",
		`t.crowd(bt.idle {}).tick(1)`:                                       "call it with a colon",
		`t.crowd(bt.idle {}):tock(1)`:                                       `did you mean "tick"?`,
		`t.crowd(bt.idle {}):run(1, 0)`:                                     "above 0",
		`t.crowd(bt.idle {}):run(math.huge)`:                                "more than 1000000 updates",
		`t.crowd(bt.idle {}):restore("x")`:                                  "this is not",
		`t.crowd(bt.idle {}, { world = "../w.lua" })`:                       "in the test's folder",
		`t.agent("tree.lua", { world = "tree.world.lua", kind = "quean" })`: `did you mean "queen"?`,
	} {
		if output, code := runCase(t, body, files); code != 1 || !strings.Contains(output, "a_test.lua:2: ") || !strings.Contains(output, want) {
			t.Errorf("%s exits with %d, want %q:\n%s", body, code, want, output)
		}
	}
}

func TestAWriteThatAGameWouldLoseIsWarnedOf(t *testing.T) {
	files := map[string]string{"tree.lua": `return function(bb, c)
		c.agent.stats.hp = 1
		local bag = c.agent.bag if bag then table.insert(bag, "gem") end
		c.agent.pet.hp, c.agent.stats = 1, {}
	end`}
	output, code := runCase(t, `for _ = 1, 2 do t.agent("tree.lua", { host = { stats = {}, bag = {}, pet = { bark = print } } }):run(0.1) end`, files)
	inOrder(t, output, "warn tree.lua:2: this changes the table c.agent.stats", "warn tree.lua:3: this changes the table c.agent.bag")
	if code != 0 || strings.Count(output, "warn") != 2 {
		t.Errorf("it exits with %d:\n%s", code, output)
	}
}
