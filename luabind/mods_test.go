package luabind_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

const requireBT = `local bt = require "bt" `

// modFiles makes a mod of pairs of name and text. Each file can use bt.
func modFiles(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(requireBT + pairs[i+1])}
	}
	return files
}

// must returns a call's result, or ends the test.
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// modProgram loads one file. No test depends on how busy the machine is.
func modProgram(t testing.TB, text string, options luabind.Options) *luabind.Program {
	t.Helper()
	return modFrom(t, modFiles("main.lua", text), options)
}

func modFrom(t testing.TB, files fstest.MapFS, options luabind.Options) *luabind.Program {
	t.Helper()
	options.Limits.WallClock, options.Limits.LoadWallClock = -1, -1
	return must(luabind.Load(files, "main.lua", options))(t)
}

func modAgent(t testing.TB, p *luabind.Program) *luabind.Agent {
	t.Helper()
	return must(p.NewAgent(luabind.AgentOptions{}))(t)
}

func wantText(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// randomMod writes random trees whose leaves use numbers, vectors, tables, memory and errors.
type randomMod struct {
	*rand.Rand
	tasks bool
}

const randomPrelude = `
local ROUTE = { { 1, 2 }, { 3, 4 }, { 5, 6 } }
local function fact(key) return bt.condition { name = key, function(bb) return bb[key] end } end
local function counted(c, most)
  c.mem.n = (c.mem.n or math.random(most)) - 1
  return c.mem.n <= 0 or bt.RUNNING
end
local function logged(body)
  return bt.action { body,
    start = function(bb) bb.open = bb.open + 1 end,
    stop = function(bb, _, why) bb.open, bb.why = bb.open - 1, why end }
end
local function few(bb) return bb.x % 3 end
local function case(name, node) return bt.tree { name = name, node } end
local function sensing(every, child)
  return bt.during { child, every = every,
    start = function(bb, c) bb.open, c.mem.n = bb.open + 1, 0 end,
    update = function(bb, c) c.mem.n = c.mem.n + 1; bb.b = c.mem.n % 3 == 0 end,
    stop = function(bb, c, why) bb.open, bb.why = bb.open - 1, why .. c.mem.n end }
end
local leaves = {
  logged(function(bb, c) bb.x = bb.x + 1; return counted(c, 4) end),
  logged(function(bb, c) bb.at = bb.at + bt.vec(c.dt, math.random(), 0); return counted(c, 3) end),
  logged(function(bb) bb.b = not bb.b; return bb.x % 3 == 0 end),
  logged(function(bb) if bb.x % 4 == 0 then return bb.nothing.here end return bt.BLOCKED end),
  logged(function(bb, c)
    local key = "k" .. math.random(6)
    bb.seen[key] = not bb.seen[key] and { bb.seen, c.now } or nil
    bb.seen[math.random(300)], bb.stop, bb["made " .. key] = bb.x % 2 == 0 or nil, ROUTE[math.random(3)], bb.x
    local order = ""
    for k in pairs(bb.seen) do order = order .. k .. " " end
    bb.order = order .. #bb.seen
  end),
  logged(function(bb, c)
    table.insert(c.mem, bb.seen)
    bb.why = tostring(c.mem[1] == bb.seen) .. tostring(bb.stop == ROUTE[1])
    return #c.mem > 2 or bt.RUNNING
  end),
}
`

func (g randomMod) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g randomMod) fact() string {
	return g.pick(`fact "a"`, `fact "b"`, `fact "c"`, `bt.invert { fact "a" }`, `bt.compare { "x", ">", 5 }`, `bt.compare { "x", ">", bt.key "open" }`,
		`bt.condition { every = 2, function(bb) return bb.x % 2 == 0 end }`, `bt.condition { function(_, c) return c.now % 5 < 2 end }`,
		`bt.condition { function(bb) return bb.seen.k1 end }`, `bt.selector { fact "c", bt.condition { function(bb) return bb.stop[1] > 2 end } }`)
}

func (g randomMod) leaf() string {
	switch g.IntN(8) {
	case 0:
		return g.pick(`bt.wait { 1, 3 }`, `bt.wait { 6 }`, `bt.idle {}`, `bt.chance { 0.5 }`, `bt.set { "b", true }`, `bt.set { "seen", { 1 } }`,
			`bt.wait { "open", few }`, `bt.chance { few }`, `bt.set { "phase", bt.key "job" }`, `bt.set { "job", "two" }`)
	case 1:
		return g.pick(`bt.wait_for { "bell", into = "heard" }`, `bt.request { "errand", function(bb) return bb.x end, into = "heard" }`, g.fact())
	case 2:
		if g.tasks {
			return `bt.task { function(bb, c) c:wait(1); bb.heard = c:wait_for("bell"); c:yield(); return c:request("errand", 1) end }`
		}
	}
	return fmt.Sprintf("leaves[%d]", 1+g.IntN(6))
}

func (g randomMod) node(depth int) string {
	if depth == 0 {
		return g.leaf()
	}
	one := g.node(depth - 1)
	several := g.node(g.IntN(depth)) + ", " + one
	switch g.IntN(10) {
	case 7, 8:
		return g.chooser(one, g.node(g.IntN(depth)))
	case 9:
		return "sensing(" + g.pick("0, ", "1.5, ", "few, ") + one + ")"
	case 0, 1:
		return g.pick("bt.sequence { resume = true,", "bt.selector { reactive = true, every = few,", `bt.random_selector { weights = { few, "x" },`,
			"bt.sequence {", "bt.selector {", "bt.sequence { reactive = true,", "bt.selector { reactive = true,", "bt.random_selector {", "bt.random_sequence {") + several + "}"
	case 2:
		return g.pick("bt.parallel {", `bt.parallel { success = "one",`, "bt.parallel { retick = true,", "bt.parallel { master = 2,") + several + "}"
	case 3, 4:
		return "bt.priority { bt.when { grace = " + g.pick("0, ", "1, ", "few, ") + g.fact() + ", " + g.node(g.IntN(depth)) + " }, " + several + "}"
	}
	return g.pick("bt.invert {", "bt.loop { times = 3,", "bt.retry { times = 2,", "bt.time_limit { seconds = 2,", "bt.cooldown { seconds = 3,",
		"bt.loop { times = few, every = 1.5,", `bt.cooldown { seconds = "x",`, "bt.time_limit { seconds = few,",
		`bt.claim { "door",`, `bt.claim { few, slots = few,`, "bt.limit { times = 4,", `bt.on { "bell", into = "heard",`, "bt.conditional { "+g.fact()+",") + one + "}"
}

// chooser puts two nodes under a switch, a utility or a state machine.
func (g randomMod) chooser(one, two string) string {
	switch g.IntN(3) {
	case 0:
		return fmt.Sprintf(`bt.switch { %s, case("default", %s), case("two", %s) }`, g.pick(`"job"`, `function(bb) return bb.a and "two" end`), one, two)
	case 1:
		return fmt.Sprintf(`bt.utility { every = %s, inertia = %s, bt.option { %s, %s }, bt.option { %s, %s } }`, g.pick("0", "1.5", "few"), g.pick("0", "1", `"open"`),
			g.pick("few", `"x"`, `function(bb) return bb.a and 9 end`), one, g.pick("1", `"c"`, `function(_, c) return c.now % 4 end`), two)
	}
	return fmt.Sprintf(`bt.states { "phase", bt.go { on = "bell", into = "heard", to = "two" },
		bt.state { name = "one", %s, bt.go { %s, to = "two" } }, bt.state { name = "two", %s, next = %s } }`, one, g.fact(), two, g.pick(`"one"`, "nil"))
}

func randomTree(seed uint64, tasks bool) string {
	g := randomMod{rand.New(rand.NewPCG(seed, 3)), tasks}
	return randomPrelude + `return bt.tree { blackboard = { x = 0, open = 0, at = bt.vec(), seen = {} }, bt.selector { ` + g.node(4) + ", " + g.leaf() + " } }"
}

// story feeds one agent inputs, events and answers that the seed decides, and logs what it does.
type story struct {
	options luabind.Options
	// move may replace the agent before each update.
	move     func(*luabind.Program, *luabind.Agent) *luabind.Agent
	untraced bool
	batch    bool
}

func (s story) play(t testing.TB, text string, seed uint64) (log []string) {
	t.Helper()
	moving := false
	note := func(values ...any) {
		if !moving {
			log = append(log, fmt.Sprintln(values...))
		}
	}
	s.options.Services = map[string]luabind.Service{"errand": {Start: func(*luabind.Request) {}}}
	if !s.untraced {
		s.options.Trace = func(_ *luabind.Agent, e engine.Event) {
			if e.Type != engine.Scored { // a restored agent takes its readings once more
				note(e)
			}
		}
	}
	p, dice := modProgram(t, text, s.options), rand.New(rand.NewPCG(seed, 4))
	a := must(p.NewAgent(luabind.AgentOptions{Seed: seed}))(t)
	for update := range 60 {
		if dice.IntN(4) == 0 {
			a.SetBool(p.Key([]string{"a", "c"}[dice.IntN(2)]), dice.IntN(2) == 0)
		}
		if dice.IntN(6) == 0 {
			_ = a.Send("bell", []int{update})
		}
		if answer := dice.IntN(3) == 0; answer {
			for _, r := range a.Requests() {
				_ = r.Finish(engine.Success, r.Arg())
			}
		}
		if s.move != nil {
			moving = true
			a, moving = s.move(p, a), false
		}
		var err error
		if s.batch {
			err = p.TickAll(time.Second / 2)
		} else {
			_, err = a.Tick(time.Second / 2)
		}
		note(a.Status(), a.Now(), strings.ReplaceAll(fmt.Sprint(err), fmt.Sprint("agent ", a.ID()), "agent"))
		for _, key := range []string{"x", "at", "b", "why", "order", "heard", "made k1", "phase"} {
			note(a.Get(p.Key(key)))
		}
	}
	_ = a.Halt()
	if open, _ := a.Number(p.Key("open")); open != 0 {
		t.Errorf("seed %d: %v starts have no stop", seed, open)
	}
	return log
}

func sameStory(t *testing.T, trees uint64, tasks bool, one, other story) {
	t.Helper()
	for seed := range trees {
		text := randomTree(seed, tasks)
		want, got := one.play(t, text, seed), other.play(t, text, seed)
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Fatalf("seed %d differs at entry %d:\n got %q\nwant %q", seed, i, got[max(0, i-9):min(i+1, len(got))], want[max(0, i-9):min(i+1, len(want))])
			}
		}
	}
}
