package luabind_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

const frame = 16 * time.Millisecond

// play runs so many updates, and ends the test at the first error.
func play(t testing.TB, a *luabind.Agent, updates int) {
	t.Helper()
	for range updates {
		must(a.Tick(frame))(t)
	}
}

// failures counts the updates that have an error. before runs ahead of each.
func failures(a *luabind.Agent, updates int, before func(update int)) (count int) {
	for i := range updates {
		before(i)
		if _, err := a.Tick(frame); err != nil {
			count++
		}
	}
	return count
}

// firstFailure returns the number and the error of the first update that has one.
func firstFailure(t *testing.T, a *luabind.Agent) (int, error) {
	t.Helper()
	for update := range 10_000 {
		if _, err := a.Tick(frame); err != nil {
			return update, err
		}
	}
	t.Fatal("no update failed")
	return 0, nil
}

func TestTheAuditComesInTheSameUpdateAfterARollbackOrARestore(t *testing.T) {
	p := modProgram(t, `return function(bb) bb.list = bb.list or {}; bb.list[#bb.list + 1] = { 1, 2, 3 } end`,
		luabind.Options{Limits: luabind.Limits{RetainedBytes: 20000}})
	a := modAgent(t, p)
	play(t, a, 20)
	var start luabind.Snapshot
	_ = a.Snapshot(&start)
	saved := must(a.Save())(t)
	want, _ := firstFailure(t, a)
	for discarded := range 12 {
		play(t, a, discarded)
		_ = a.Rollback(&start, luabind.RestoreOptions{})
		other := modAgent(t, p)
		must(other.Restore(saved, luabind.RestoreOptions{}))(t)
		rolledBack, _ := firstFailure(t, a)
		if restored, _ := firstFailure(t, other); rolledBack != want || restored != want {
			t.Fatalf("the limit was hit in the updates %d and %d, want %d", rolledBack, restored, want)
		}
	}
}

func TestProbationGoesOnAlikeAfterARestore(t *testing.T) {
	const mod = `return function(bb) bb.n = 0; while true do bb.n = bb.n + 1 end end`
	options := luabind.Options{Limits: luabind.Limits{CallInstructions: 20_000}}
	stays, moves := modProgram(t, mod, options), modProgram(t, mod, options)
	a, b := modAgent(t, stays), modAgent(t, moves)
	for update := range 40 {
		must(b.Restore(must(b.Save())(t), luabind.RestoreOptions{}))(t)
		_, want := a.Tick(frame)
		if _, got := b.Tick(frame); got.Error() != want.Error() || countOf(moves, b) != countOf(stays, a) {
			t.Fatalf("update %d: got %v, want %v", update, got, want)
		}
		if says := strings.Contains(want.Error(), "probation"); says != (update > 0) {
			t.Fatalf("update %d: %v", update, want)
		}
	}
}

type troll struct{ HP int }

func TestRecordingAndTracingChangeNoOutcome(t *testing.T) {
	var turns []float64
	for _, options := range []luabind.Options{{}, {Record: io.Discard}, {Trace: func(*luabind.Agent, engine.Event) {}}} {
		options.Classes, options.Limits.CallInstructions = []luabind.Class{luabind.Expose[troll]("hp")}, 5000
		p := modProgram(t, `return function(bb, c) bb.n = 0; while true do bb.n = bb.n + 1 + c.agent.hp end end`, options)
		a := must(p.NewAgent(luabind.AgentOptions{Host: &troll{}}))(t)
		_, err := a.Tick(frame)
		wantText(t, err, "CallInstructions")
		turns = append(turns, countOf(p, a))
	}
	if turns[1] != turns[0] || turns[2] != turns[0] {
		t.Errorf("the loop got to %v", turns)
	}
}

func TestSlowCallsIntoTheGameCostOnlyTheirUpdates(t *testing.T) {
	slow, rays := false, 0
	ray := func() {
		if rays++; slow && rays > 32 { // the clock is not read before that
			time.Sleep(15 * time.Millisecond)
		}
	}
	files := modFiles("main.lua", `local game = require "game"
		return function() local s = 0; for i = 1, 20000 do s = s + i * 2; if i % 100 == 0 then game.ray() end end end`)
	a := modAgent(t, must(luabind.Load(files, "main.lua", luabind.Options{
		Limits: luabind.Limits{WallClock: 100 * time.Millisecond}, Modules: map[string]luabind.Module{"game": {"ray": ray}},
	}))(t))
	if n := failures(a, 40, func(i int) { slow, rays = i == 5 || i == 6, 0 }); n < 1 || n > 3 {
		t.Errorf("two slow updates made %d fail", n)
	}
}

func TestALoopingTaskLeavesProbation(t *testing.T) {
	p := modProgram(t, `return bt.task { function(bb, c)
		while true do c:yield(); local s = 0; for i = 1, bb.turns do s = s + i * 2 end end
	end }`, luabind.Options{Limits: luabind.Limits{CallInstructions: 50_000}})
	a := modAgent(t, p)
	n := failures(a, 300, func(i int) {
		if a.SetNumber(p.Key("turns"), 20_000); i%50 == 10 {
			a.SetNumber(p.Key("turns"), 1e9)
		}
	})
	if n != 6 {
		t.Errorf("six bad updates made %d fail", n)
	}
}

func TestTheAuditNeitherCountsNorTakesWhatTheGamePutIn(t *testing.T) {
	grid := make([]struct{ Cost int }, 60*60)
	const churn = `local t = {}; for i = 1, 20 do t[i] = grid[i].cost end`
	for name, mod := range map[string]string{
		"an input":  `return bt.tree { inputs = { "grid" }, function(bb) local grid = bb.grid; ` + churn + ` end }`,
		"an alias":  `return function(bb) local grid = bb.grid; bb.a = grid; ` + churn + ` end`,
		"a payload": `return bt.sequence { bt.wait_for { "map", into = "map" }, function(bb) local grid = bb.map; ` + churn + ` return bt.RUNNING end }`,
		"a task's":  `return bt.task { function(_, c) local grid = c:wait_for("map"); while true do ` + churn + ` c:yield() end end }`,
	} {
		t.Run(name, func(t *testing.T) {
			p := modProgram(t, mod, luabind.Options{Limits: luabind.Limits{RetainedBytes: 20_000}})
			a, other := modAgent(t, p), modAgent(t, p)
			_, _ = a.Set(p.Key("grid"), grid), a.Send("map", grid)
			play(t, a, 100)
			must(other.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
			play(t, other, 100)
		})
	}
}

func TestAScriptThatHoardsLosesItsOwnMemoryAndNotTheGames(t *testing.T) {
	for hoard, lost := range map[string]string{"bb.mine": "lost bb.mine;", "bb.grid": "lost bb.grid;"} {
		p := modProgram(t, `return bt.tree { blackboard = { mine = {} }, function(bb) table.insert(`+hoard+`, { 1, 2, 3 }) end }`,
			luabind.Options{Limits: luabind.Limits{RetainedBytes: 20_000}, Inputs: []string{"grid"}})
		a := modAgent(t, p)
		_ = a.Set(p.Key("grid"), make([]struct{ Cost int }, 2000))
		_, err := firstFailure(t, a)
		wantText(t, err, lost)
	}
}

func TestWorkOutsideLuaIsMetered(t *testing.T) {
	const long = `local A, B = ("x"):rep(1e6) .. "a", ("x"):rep(1e6) .. "b" `
	for node, composite := range map[string]string{
		`bt.compare { "a", "<", B }`: "sequence",
		`bt.sequence { bt.set { "a", B }, bt.set { "a", A }, bt.compare { "a", "~=", 1 } }`: "sequence",
		`bt.switch { "a", bt.fail { name = "x" } }`:                                         "selector",
		`bt.action { function(bb) return bb.x.y end }`:                                      "selector",
	} {
		a := modAgent(t, modProgram(t, long+`local node, list = `+node+`, {}
			for i = 1, 3000 do list[i] = node end
			return bt.tree { blackboard = { a = A }, bt.`+composite+`(list) }`, luabind.Options{Limits: luabind.Limits{UpdateInstructions: 100_000}}))
		_, err := a.Tick(frame)
		wantText(t, err, "UpdateInstructions")
	}
}

func TestTheEnginesWalkIsMeteredAlikeWithATracer(t *testing.T) {
	var turns []float64
	for _, options := range []luabind.Options{{}, {Trace: func(*luabind.Agent, engine.Event) {}}} {
		for _, nodes := range []int{1, 2000} {
			options.Limits = luabind.Limits{CallInstructions: 5000, UpdateInstructions: 5000}
			p := modProgram(t, fmt.Sprintf(`local list = {}
				for i = 1, %d do list[i] = bt.sequence { bt.invert { bt.fail {} }, bt.force_failure { bt.chance { 1 } } } end
				return bt.selector { bt.selector(list), function(bb) bb.n = 0; while true do bb.n = bb.n + 1 end end }`, nodes), options)
			a := modAgent(t, p)
			_, _ = a.Tick(frame)
			turns = append(turns, countOf(p, a))
		}
	}
	if turns[1] > turns[0]*0.75 || turns[2] != turns[0] || turns[3] != turns[1] {
		t.Errorf("the loop got to %v", turns)
	}
}

func TestALeafIsNotPunishedForAnUpdateThatAnotherUsedUp(t *testing.T) {
	for _, waste := range []string{"", "local t = {}"} {
		p := modProgram(t, `return bt.selector {
			function(bb) while bb.spin do `+waste+` end return false end,
			function(bb) bb.kept = {}; for i = 1, 20000 do bb.n = i end end,
		}`, luabind.Options{Limits: luabind.Limits{CallInstructions: 12_000 * 16, UpdateInstructions: 12_000, UpdateBytes: 1024}})
		a := modAgent(t, p)
		if n := failures(a, 30, func(i int) { a.SetBool(p.Key("spin"), i < 15) }); n != 15 {
			t.Errorf("15 bad updates made %d fail", n)
		}
	}
}

func TestAPathSearchOverALargeGridFitsTheDefaults(t *testing.T) {
	p := modProgram(t, `local N = 100
	local function push(heap, item)
		local i = #heap + 1
		while i > 1 and heap[math.floor(i / 2)].f > item.f do heap[i] = heap[math.floor(i / 2)]; i = math.floor(i / 2) end
		heap[i] = item
	end
	local function pop(heap)
		local top, last, i = heap[1], table.remove(heap), 1
		if top == last then return top end
		while 2 * i <= #heap do
			local child = 2 * i
			if child < #heap and heap[child + 1].f < heap[child].f then child = child + 1 end
			if heap[child].f >= last.f then break end
			heap[i], i = heap[child], child
		end
		heap[i] = last
		return top
	end
	local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
	local function wall(x, y) return x == N - 2 and y > 1 end -- so that nearly every cell is visited
	return function(bb)
		local open, cost, from = { { x = 1, y = N, f = 0 } }, { ["1," .. N] = 0 }, {}
		while #open > 0 do
			local at = pop(open)
			local here = at.x .. "," .. at.y
			if at.x == N and at.y == N then bb.n = cost[here] return true end
			for _, step in ipairs(STEPS) do
				local x, y = at.x + step[1], at.y + step[2]
				local there = x .. "," .. y
				if x >= 1 and x <= N and y >= 1 and y <= N and not wall(x, y) and cost[here] + 1 < (cost[there] or math.huge) then
					cost[there], from[there] = cost[here] + 1, here
					push(open, { x = x, y = y, f = cost[there] + 2 * N - x - y })
				end
			end
		end
	end`, luabind.Options{})
	a := modAgent(t, p)
	if play(t, a, 2); countOf(p, a) != 297 {
		t.Errorf("the path has %v steps", countOf(p, a))
	}
}
