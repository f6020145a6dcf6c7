package luabind_test

import (
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// repeated gives a script a large table, and a way to put one node in 10,000 places.
const repeated = `local function many(n, x) local t = {} for i = 1, n do t[i] = x or {} end return t end
local function everywhere(node) return bt.sequence(many(100, bt.sequence(many(100, node)))) end
`

func TestATreeThatIsTooCostlyToBuildOrToSpawnDoesNotLoad(t *testing.T) {
	for text, want := range map[string]string{
		"return everywhere(bt.idle { name = ('x'):rep(500000) })":                             "shorter names",
		"return everywhere(bt.cooldown { seconds = 1, key = ('x'):rep(500000), bt.idle {} })": "shorter names",
		"return bt.tree { blackboard = { map = many(20000) }, bt.idle {} }":                   "RetainedBytes",
	} {
		limits := luabind.Limits{RetainedBytes: 1 << 20, LoadWallClock: -1}
		_, err := luabind.Load(modFiles("main.lua", repeated+text), "main.lua", luabind.Options{Limits: limits})
		wantText(t, err, "BT211", want)
	}
}

func TestCopiesOfALargeConstantUseUpTheUpdate(t *testing.T) {
	for _, leaf := range []string{"bt.set { 'x', many(1000) }", "bt.request { 'move', many(1000) }"} {
		p := modProgram(t, repeated+"return everywhere(bt.force_success { "+leaf+" })", luabind.Options{
			Limits:   luabind.Limits{UpdateBytes: 1000, CallInstructions: 10_000},
			Services: map[string]luabind.Service{"move": {Start: func(*luabind.Request) {}}},
		})
		_, err := modAgent(t, p).Tick(time.Second)
		wantText(t, err, "UpdateBytes", "UpdateInstructions")
	}
}

func TestAnInterpretedTaskThatSleptInASnapshotStartsAgainInTheNextUpdate(t *testing.T) {
	p := modProgram(t, "return bt.task { function(bb, c) bb.tops = (bb.tops or 0) + 1 c:wait_for('go') end }", luabind.Options{Interpret: true})
	a := modAgent(t, p)
	must(a.Tick(time.Second))(t)
	var s luabind.Snapshot
	if err := a.Snapshot(&s); err != nil {
		t.Fatal(err)
	}
	if err := a.Rollback(&s, luabind.RestoreOptions{}); err != nil {
		t.Fatal(err)
	}
	must(a.Tick(time.Second))(t)
	if tops, _ := a.Number(p.Key("tops")); tops != 2 {
		t.Errorf("the task ran from its top %v times, want 2", tops)
	}
}
