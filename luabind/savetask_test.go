package luabind_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// randomTask writes the body of a task that waits in helpers, loops, iterators, recursion and pcall.
type randomTask struct{ *rand.Rand }

const taskPrelude = `
local EASE = { twice = function(x) return 2 * x end, less = function(x) return x - 1 end }
local Walker = {}
Walker.__index = Walker
function Walker:step(c, n) c:yield(); self.far = self.far + n; return self.far, n end
local function nap(c, x) c:wait(0.75); return x + 1 end
local function down(c, n) if n == 0 then c:yield(); return 0 end return n + down(c, n - 1) end
local function tail(c, n) if n == 0 then return nap(c, 1) end return tail(c, n - 1) end
local function all(c, ...) c:yield(); return select("#", ...) + (select(-1, ...) or 0) end
local function counter()
  local n = 0
  return function() n = n + 1; return n end, function() return n end
end
local function fails(c, x) c:yield(); error({ code = x }) end
`

func (g randomTask) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g randomTask) number(depth int) string {
	if depth == 0 {
		return g.pick("x", "bump()", "peek()", "#list", "math.random(9)", "down(c, 3)", "tail(c, 2)", "at.x", `c:wait_for("bell")[1]`,
			`(select(2, c:request("errand", x)))`, "(walker:step(c, 2))", "ease(x)", "c.mem.n", "c.agent:hurt(nap(c, 1))")
	}
	a, b := g.number(depth-1), g.number(g.IntN(depth))
	return g.pick(a+" + "+b, "nap(c, "+a+")", "all(c, "+a+", nil, "+b+")", "math.max("+a+", "+b+")", "#("+a+" .. '-' .. "+b+")",
		"#{ "+a+", walker:step(c, "+b+") }", "("+a+" > 5 and "+b+" or 1)", "select(2, pcall(fails, c, "+a+")).code")
}

func (g randomTask) block(depth int) string {
	if depth == 0 {
		n := g.number(g.IntN(3))
		return g.pick("x = ("+n+") % 97", "list[#list % 5 + 1] = "+n, "print("+n+", x, peek())", "at = at + bt.vec("+n+", 1)", "bb.kept = { bump, ease, list }",
			"ease = x % 2 == 0 and EASE.twice or EASE.less", "c.mem.n = "+n, "do local y = x; ease = function(z) y = y + 1; return y + z end end") + "; "
	}
	body := g.block(depth-1) + g.block(g.IntN(depth))
	return g.pick(body, "for i = 3, 1, -1 do "+body+"x = x + i end ", "for k, v in pairs({ 5, a = 6, b = 7 }) do "+body+"print(k, v) end ",
		"for i, v in ipairs({ x, 2 }) do "+body+"print(i, v) end ", `for word in ("a b"):gmatch("%a") do `+body+"print(word) end ",
		"do local n = 0; repeat "+body+"n = n + 1 until n == 2 end ", "if x % 2 == 0 then "+body+"else c:yield() end ",
		"print(pcall(function() "+body+"if x % 3 == 0 then error('odd') end return x end)); ",
		"print(xpcall(function() "+body+"error(list) end, function(e) return #e end)); ")
}

func (g randomTask) task() string {
	return `bt.task { function(bb, c)
  local x, list, at, ease, walker = 1, {}, bt.vec(), EASE.less, setmetatable({ far = 0 }, Walker)
  local bump, peek = counter()
  c.mem.n = 0
  ` + g.block(3) + `
  print("done", x, at, walker.far, bb.kept and bb.kept[1](), bb.kept and bb.kept[3] == list)
end }`
}

func (u *troll) Hurt(n int) int { return n + 1 }

// taskStory plays a mod, and lets move replace the program and the agent before each update.
func taskStory(t *testing.T, text string, move func(load func() *luabind.Agent, a *luabind.Agent) *luabind.Agent) (log []string) {
	var open []*luabind.Request
	load := func() *luabind.Agent {
		open = nil
		p := modProgram(t, text, luabind.Options{
			Classes:  []luabind.Class{luabind.Expose[troll]("hurt")},
			Print:    func(_ *luabind.Agent, line string) { log = append(log, line) },
			Trace:    func(_ *luabind.Agent, e engine.Event) { log = append(log, fmt.Sprint(e)) },
			Services: map[string]luabind.Service{"errand": {Start: func(r *luabind.Request) { open = append(open, r) }}},
		})
		return must(p.NewAgent(luabind.AgentOptions{Seed: 1, Host: &troll{}}))(t)
	}
	a := load()
	for update := range 30 {
		if update%3 == 0 {
			_ = a.Send("bell", []int{update})
		}
		if move != nil {
			a = move(load, a)
		}
		for ; update%2 == 0 && len(open) > 0; open = open[1:] {
			_ = open[0].Finish(engine.Success, open[0].Arg())
		}
		log = append(log, fmt.Sprint(must(a.Tick(time.Second/2))(t)))
	}
	return log
}

func sameTaskStory(t *testing.T, seeds uint64, move func(load func() *luabind.Agent, a *luabind.Agent) *luabind.Agent) {
	for seed := range seeds {
		g := randomTask{rand.New(rand.NewPCG(seed, 5))}
		text := taskPrelude + "return bt.parallel { " + g.task() + ", " + g.task() + " }"
		if got, want := taskStory(t, text, move), taskStory(t, text, nil); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n%s\n got %q\nwant %q", seed, text, got, want)
		}
	}
}

func TestAgentsWithRandomTasksMovedIntoANewProgramBeforeEveryUpdateGiveTheSameTrace(t *testing.T) {
	sameTaskStory(t, 30, func(load func() *luabind.Agent, a *luabind.Agent) *luabind.Agent {
		saved, fresh := must(a.Save())(t), load()
		if report := must(fresh.Restore(saved, luabind.RestoreOptions{}))(t); report.Tasks != nil || report.Dropped != nil {
			t.Fatalf("got %+v", report)
		}
		if !bytes.Equal(saved, must(fresh.Save())(t)) {
			t.Fatal("the same state gave other bytes")
		}
		return fresh
	})
}

func TestAgentsWithRandomTasksRolledBackBeforeEveryUpdateGiveTheSameTrace(t *testing.T) {
	var snapshot luabind.Snapshot
	sameTaskStory(t, 60, func(_ func() *luabind.Agent, a *luabind.Agent) *luabind.Agent {
		if err := errors.Join(a.Snapshot(&snapshot), a.Rollback(&snapshot, luabind.RestoreOptions{KeepRequests: true})); err != nil {
			t.Fatal(err)
		}
		return a
	})
}

const haulingMod = `
local function carry(c, load) for _ = 1, 3 do c:yield() end return load end
return bt.tree { blackboard = { pile = 1e9, store = 0 }, bt.task { name = "haul", function(bb, c)
  while true do
    bb.pile = bb.pile - 1
    local carried = carry(c, 1)
    bb.store = bb.store + carried
  end
end } }`

func TestATaskKeepsItsLoadUnlessItIsInterpreted(t *testing.T) {
	for _, c := range []struct {
		from, to luabind.Options
		lost     float64
	}{
		{lost: 0}, {from: luabind.Options{Interpret: true}, lost: 1}, {to: luabind.Options{Interpret: true}, lost: 1}, {to: luabind.Options{Isolate: true}, lost: 1},
	} {
		a, p := modAgent(t, modProgram(t, haulingMod, c.from)), modProgram(t, haulingMod, c.to)
		play(t, a, 2)
		other := modAgent(t, p)
		report := must(other.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
		play(t, other, 10)
		pile, _ := other.Number(p.Key("pile"))
		store, _ := other.Number(p.Key("store"))
		if lost := 1e9 - 1 - pile - store; lost != c.lost || len(report.Tasks) != int(c.lost) {
			t.Errorf("%+v: it lost %v, and reported %+v", c, lost, report)
		}
	}
}

func TestASnapshotAndARollbackOfAWaitingTaskAllocateNothing(t *testing.T) {
	a := modAgent(t, modProgram(t, haulingMod, luabind.Options{}))
	var snapshot luabind.Snapshot
	round := func() {
		_ = a.Snapshot(&snapshot)
		_, _ = a.Tick(frame)
		_ = a.Rollback(&snapshot, luabind.RestoreOptions{})
		_, _ = a.Tick(frame)
	}
	round()
	round()
	if allocations := testing.AllocsPerRun(100, round); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkWaitingTask(b *testing.B) {
	a := modAgent(b, modProgram(b, haulingMod, luabind.Options{}))
	play(b, a, 2)
	b.Run("update", func(b *testing.B) {
		for range b.N {
			_, _ = a.Tick(frame)
		}
	})
	b.Run("snapshot and rollback", func(b *testing.B) {
		var snapshot luabind.Snapshot
		b.ReportAllocs()
		for range b.N {
			_ = a.Snapshot(&snapshot)
			_ = a.Rollback(&snapshot, luabind.RestoreOptions{})
		}
	})
}

const functionsMod = `
local EASE = { linear = function(t) return t end }
local calls
calls = 10
local function counter()
  local n = 0
  return function() n = n + 1; return n end, function() return n + calls end
end
return function(bb)
  if not bb.anim then
    local bump, peek = counter()
    bb.anim = { parts = { { ease = EASE.linear, round = math.floor } } }
    bb.closures = { bump = bump, peek = peek, words = ("a b c"):gmatch("%a") }
  end
  local part, f = bb.anim.parts[1], bb.closures
  bb.said = tostring(part.ease == EASE.linear and part.round == math.floor) .. (f and f.bump() .. f.peek() .. f.words() or "")
end`

func wantSaid(t *testing.T, p *luabind.Program, a *luabind.Agent, want string) {
	t.Helper()
	play(t, a, 1)
	if got, _ := a.String(p.Key("said")); got != want {
		t.Errorf("it said %q, want %q", got, want)
	}
}

func TestFunctionsAndClosuresOutlastASaveARollbackAndAReload(t *testing.T) {
	inBothTiers(t, func(t *testing.T, options luabind.Options) {
		files := modFiles("main.lua", functionsMod)
		p, other := modFrom(t, files, options), modFrom(t, files, options)
		a, restored := modAgent(t, p), modAgent(t, other)
		wantSaid(t, p, a, "true111a")
		var snapshot luabind.Snapshot
		_ = a.Snapshot(&snapshot)
		must(restored.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
		wantSaid(t, other, restored, "true212b")
		for range 2 {
			wantSaid(t, p, a, "true212b")
			_ = a.Rollback(&snapshot, luabind.RestoreOptions{})
		}
		must(p.Reload())(t)
		wantSaid(t, p, a, "true212b")

		files["main.lua"] = modFiles("main.lua", "\n"+functionsMod)["main.lua"]
		if report := must(p.Reload())(t); !slices.Equal(report.Dropped, []string{"bb.closures, which holds a function in bb.closures.bump"}) {
			t.Errorf("got %+v", report)
		}
		wantSaid(t, p, a, "true")
	})
}

func TestAReferenceToAFrozenTableFollowsItThroughAnEditOrIsReported(t *testing.T) {
	const bow, sword, axe = `{ name = "bow", damage = 1 }`, `{ name = "sword", damage = 2 }`, `{ name = "axe", damage = 3 }`
	for name, c := range map[string]struct{ before, held, after, want string }{
		"an alias is added":       {`W = { sword = { 1 } }`, `W.sword`, `W = { sword = { 2 } }; local X = W.sword`, `W.sword`},
		"an alias is removed":     {`W = { sword = { 1 } }; local X = W.sword`, `X`, `W = { sword = { 2 } }`, `W.sword`},
		"an alias is moved":       {`W = { a = { { 1 } }, b = { { 2 } } }; local X = W.a`, `X[1]`, `W = { a = { { 1 } }, b = { { 2 } } }; local X = W.b`, `W.a[1]`},
		"an item is inserted":     {`W = { ` + bow + `,` + axe + ` }`, `W[1]`, `W = { ` + sword + `,` + bow + `,` + axe + ` }`, `W[2]`},
		"and the item is edited":  {`W = { ` + bow + ` }`, `W[1]`, `W = { ` + sword + `, { name = "bow", damage = 9 } }`, `W[2]`},
		"items change places":     {`W = { { 1 }, { 2 } }`, `W[1]`, `W = { { 2 }, { 1 } }`, `W[2]`},
		"an item is edited":       {`W = { { 1 }, { 2 } }`, `W[2]`, `W = { { 1 }, { 3 } }`, `W[2]`},
		"below an item":           {`W = { { name = "bow", ammo = {} } }`, `W[1].ammo`, `W = { { name = "gun", ammo = {} }, { name = "bow", ammo = {} } }`, `W[2].ammo`},
		"a function is inserted":  {"W = {\nfunction() return 1 end\n}", `W[1]`, "W = {\nfunction() return 2 end,\nfunction() return 1 end,\n}", `W[2]`},
		"the item is replaced":    {`W = { ` + bow + `,` + axe + ` }`, `W[1]`, `W = { ` + sword + `,` + axe + ` }`, `nil`},
		"no item can be told for": {`W = { { 1 }, { 2 } }`, `W[1]`, `W = { { 3 }, { 4 }, { 2 } }`, `nil`},
	} {
		t.Run(name, func(t *testing.T) {
			old := modAgent(t, modProgram(t, `local X; local `+c.before+`; return function(bb) bb.held = W and (X or true) and `+c.held+` end`, luabind.Options{}))
			play(t, old, 1)
			p := modProgram(t, `local X; local `+c.after+`; return function(bb) bb.said = tostring(W and (X or true) and bb.held == `+c.want+`) end`, luabind.Options{})
			a := modAgent(t, p)
			report := must(a.Restore(must(old.Save())(t), luabind.RestoreOptions{Migrate: true}))(t)
			wantSaid(t, p, a, "true")
			if (c.want == "nil") != slices.Equal(report.Dropped, []string{`a reference to the frozen table "W[1]"`}) {
				t.Errorf("got %+v", report)
			}
		})
	}
}
