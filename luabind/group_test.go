package luabind_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

func (c *crew) squad(group string, size int) (agents []*luabind.Agent) {
	for range size {
		agents = append(agents, c.spawn(luabind.AgentOptions{Group: group}))
	}
	return agents
}

func wantShared(t *testing.T, g luabind.Group, key string, want any) {
	t.Helper()
	if got, _ := g.Get(key); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s of the group %q is %v, want %v", key, g.Name(), got, want)
	}
}

func TestTheGameReadsAndWritesABoardWhichGoesWithItsLastMember(t *testing.T) {
	const source = `return bt.tree { shared = { order = "hold" }, bt.priority {
		bt.when { function(_, c) return c.shared.order == "go" end, bt.sequence { function(_, c) c.shared.gone = c.id end, bt.idle {} } },
		bt.idle {} } }`
	crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		red, blue := c.Group("red"), c.Group("blue")
		c.must(blue.Set("order", "go"))
		reds, _ := c.squad("red", 2), c.squad("blue", 1)
		c.must(errors.Join(update(), update(), update()))
		wantShared(t, red, "gone", nil)
		wantShared(t, blue, "gone", 3)
		c.must(errors.Join(red.Set("order", "go"), update()))
		wantShared(t, red, "gone", 2)
		saved := must(red.Save())(t)
		c.must(errors.Join(reds[0].Close(), reds[1].Join("blue")))
		if groups := c.Groups(); !slices.Equal(groups, []string{"blue"}) || len(blue.Members()) != 2 || !slices.Equal(red.Keys(), []string{"order"}) {
			t.Errorf("the groups are %q, and red has the keys %q", groups, red.Keys())
		}
		must(c.Group("green").Restore(saved, luabind.RestoreOptions{}))(t)
		c.squad("green", 1)
		wantShared(t, c.Group("green"), "gone", 2)
	})
}

func TestAnAgentMayBringItsOwnID(t *testing.T) {
	c := crewLoad(t, `return function(_, c) print(table.concat(c:members(), " ")) end`, luabind.Options{})
	for _, id := range []int{17, 3, 0, 9} {
		c.spawn(luabind.AgentOptions{ID: id})
	}
	for _, id := range []int{3, -1} {
		if _, err := c.NewAgent(luabind.AgentOptions{ID: id}); err == nil {
			t.Errorf("the ID %d was accepted", id)
		}
	}
	c.must(errors.Join(c.Agent(17).Close(), c.TickAll(crewStep)))
	c.expect("3: 3 9 18", "9: 3 9 18", "18: 3 9 18")
	if c.Agent(17) != nil || c.spawn(luabind.AgentOptions{ID: 17}) != c.Agents()[2] {
		t.Error("the ID of a closed agent is not free")
	}
}

func TestAnUnknownKindIsAnErrorWithAHint(t *testing.T) {
	c := crewLoad(t, `return bt.kinds { bt.tree { name = "soldier", function(_, c) c:become "captian" end }, bt.idle { name = "captain" } }`, luabind.Options{})
	_, err := c.NewAgent(luabind.AgentOptions{Kind: "cook"})
	wantText(t, err, `there is no kind "cook"; the tree has "soldier" and "captain"`)
	a := c.idler()
	wantText(t, a.Become("solder"), `did you mean "soldier"?`)
	wantText(t, c.TickAll(crewStep), "main.lua:1:", `did you mean "captain"?`)
}

func TestAClaimNeverLeaks(t *testing.T) {
	const source = `local function hold(bb, c) assert(not bb.broken) bb.holds = true return bt.RUNNING end
	return bt.kinds {
		bt.priority { name = "worker", bt.conditional { function(bb) return not bb.off end, bt.claim { "saw", hold } }, bt.idle {} },
		bt.idle { name = "retired" } }`
	var before luabind.Snapshot
	for name, letGo := range map[string]func(c *crew, holder *luabind.Agent, saved []byte) error{
		"an error":   func(c *crew, a *luabind.Agent, _ []byte) error { a.SetBool(c.Key("broken"), true); return nil },
		"a halt":     func(_ *crew, a *luabind.Agent, _ []byte) error { return a.Halt() },
		"a close":    func(_ *crew, a *luabind.Agent, _ []byte) error { return a.Close() },
		"a become":   func(_ *crew, a *luabind.Agent, _ []byte) error { return a.Become("retired") },
		"a join":     func(_ *crew, a *luabind.Agent, _ []byte) error { return a.Join("other") },
		"a reload":   func(c *crew, _ *luabind.Agent, _ []byte) error { _, err := c.Reload(); return err },
		"a rollback": func(_ *crew, a *luabind.Agent, _ []byte) error { return a.Rollback(&before, luabind.RestoreOptions{}) },
		"a restore": func(_ *crew, a *luabind.Agent, saved []byte) error {
			_, err := a.Restore(saved, luabind.RestoreOptions{})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
				squad := c.squad("red", 2)
				saved := must(squad[0].Save())(t)
				c.must(errors.Join(squad[0].Snapshot(&before), update(), update(), update()))
				if _, holds := squad[1].Bool(c.Key("holds")); holds {
					t.Fatal("both hold the claim")
				}
				c.must(letGo(c, squad[0], saved))
				squad[0].SetBool(c.Key("off"), true)
				_ = update()
				if _, holds := squad[1].Bool(c.Key("holds")); !holds {
					t.Error("the claim was not passed on")
				}
			})
		})
	}
}

func TestAClaimMovesWithItsHolderAndComesBackWithItsSave(t *testing.T) {
	c := crewLoad(t, `return bt.selector { bt.claim { bt.key "tree", bt.claim { 7, function() print "chop" return bt.RUNNING end } }, bt.succeed {} }`, luabind.Options{})
	holder, rival := c.squad("red", 1)[0], c.squad("blue", 1)[0]
	holder.SetNumber(c.Key("tree"), 7)
	rival.SetNumber(c.Key("tree"), 7)
	c.tick(holder, engine.Running)
	c.must(holder.Join("blue"))
	c.tick(rival, engine.Success)
	saved := must(holder.Save())(t)
	c.must(holder.Close())
	heir := c.idler()
	must(heir.Restore(saved, luabind.RestoreOptions{}))(t)
	c.tick(rival, engine.Success)
	c.must(heir.Halt())
	c.tick(rival, engine.Running)
	c.expect("1: chop", "2: chop")
}

func TestJoiningPartsAnAgentFromTheTablesOfItsOldGroup(t *testing.T) {
	const source = `return bt.tree { shared = { seen = {} }, bt.sequence {
		function(bb, c) bb.seen = c.shared.seen; bb.again = bb.seen; if c.id == 1 then c:join "blue" end end,
		bt.wait { 0.1 },
		function(bb, c) table.insert(bb.seen, c.id) print(#bb.again, #c.shared.seen) end,
		bt.idle {} } }`
	crewModes(t, source, luabind.Options{}, func(_ *testing.T, c *crew, update func() error) {
		c.squad("red", 2)
		c.must(errors.Join(update(), update()))
		c.expect("1: 1\t0", "2: 1\t1")
	})
}

func TestAReloadKeepsKindsBoardsAndTheTablesHeldInCommon(t *testing.T) {
	c := crewLoad(t, `return bt.kinds { bt.idle { name = "idler" }, bt.tree { name = "scout", shared = { seen = {} },
		function(bb, c) bb.seen = bb.seen or c.shared.seen; table.insert(bb.seen, c.id); print(#c.shared.seen) end } }`, luabind.Options{})
	for range 2 {
		c.spawn(luabind.AgentOptions{Kind: "scout", Group: "red"})
	}
	c.must(c.TickAll(crewStep))
	must(c.Reload())(t)
	c.must(c.TickAll(crewStep))
	c.expect("1: 1", "2: 2", "1: 3", "2: 4")
}

func TestGroupsAndMessagesAreNoWayRoundALimit(t *testing.T) {
	const big = `string.rep("x", 3000) .. c.now`
	for name, test := range map[string]struct{ tree, want string }{
		"the board": {`function(_, c) c.shared[tostring(c.now)] = ` + big + ` end`, "the group keeps more memory than the limit RetainedBytes"},
		"keeping what another made": {
			`function(bb, c) if c.id == 1 then c.shared.x = ` + big + ` else bb.n = bb.n % 50 + 1; bb.kept[bb.n] = c.shared.x end end`, "the agent keeps more memory"},
		"keeping messages": {
			`function(bb, c) if c.id == 1 then c:send(2, "gift", ` + big + `) return end bb.n = bb.n % 50 + 1; bb.kept[bb.n] = c:events("gift")[1] or 0 end`, "the agent keeps more memory"},
		"a full mailbox": {`function(_, c) for _ = 1, 50 do c:send(2, "gift", ` + big + `) end end`, "whose mailbox has no room"},
		"many names":     {`function(_, c) for i = 1, 300 do c:send(2, "gift" .. i) end end`, "whose mailbox has no room"},
		"many messages":  {`function(_, c) for _ = 1, 1e5 do c:send(9, "gift") end end`, "at most 10000 times"},
		"a function":     {`function(_, c) c:send(2, "gift", { function() return c end }) end`, "send only data"},
		"a long name":    {`function(_, c) c:join(string.rep("x", 300)) end`, "at most 256 bytes"},
		"a fact":         {`bt.condition { function(_, c) c:broadcast "hello" end }`, "a condition cannot call c:broadcast"},
		"a fact's write": {`bt.condition { function(_, c) c.shared.x = 1 end }`, "a condition cannot write c.shared.x"},
	} {
		t.Run(name, func(t *testing.T) {
			source := `local kept = {} for i = 1, 50 do kept[i] = 0 end
				return bt.tree { shared = {}, blackboard = { n = 0, kept = kept }, ` + test.tree + " }"
			c := crewLoad(t, source, luabind.Options{Limits: luabind.Limits{RetainedBytes: 50_000}})
			squad := c.squad("red", 2)
			var err error
			for update := 0; update < 60 && err == nil; update++ {
				err = c.TickAll(crewStep)
			}
			wantText(t, err, test.want)
			c.must(squad[1].Send("from the game", nil))
		})
	}
}

func TestSharedWithoutItsDeclarationSaysSo(t *testing.T) {
	for _, source := range []string{
		`return function(_, c) c.shared.x = 1 end`,
		`return bt.kinds { bt.action { name = "a", function(_, c) return c.shared.x end }, bt.tree { name = "b", shared = { x = 1 }, bt.idle {} } }`,
	} {
		crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
			c.idler()
			wantText(t, update(), "add shared = {} to its bt.tree")
		})
	}
}

// warband uses all that groups offer, and folds what each agent learns into bb.sum.
const warband = `
local function learn(bb, n) bb.sum = (bb.sum * 31 + n) % 1000003 end
local function listen(bb, c)
  for _, call in ipairs(c:events "call") do learn(bb, call.from) end
  learn(bb, #c:events "ping" + #c:members())
end
local function roam(bb, c)
  local dice = math.random(30)
  if dice == 1 then c:join("g" .. (c.id + math.random(40)) % GROUPS)
  elseif dice == 2 then c:become(c.kind == "scout" and "soldier" or "scout")
  elseif dice == 3 then c:broadcast("call", { from = c.id })
  elseif dice == 4 then c:send(c.id + 37, "ping") end
  if bb.log then bb.log.n = bb.log.n + 1; learn(bb, bb.log.n) end
end
local function attack(bb, c)
  bb.log = c.shared.log
  c.shared.alarm, c.shared["k" .. c.id % 3] = bb.sum % 2 == 0, bb.sum
  learn(bb, c.shared.k1 or 0)
end
local function body(branches)
  return bt.during { update = listen, every = 0.3, stop = function(_, c) c:broadcast "ping" end,
    bt.parallel { bt.loop { roam, every = 0.2 }, branches } }
end
return bt.tree { blackboard = { sum = 0 }, bt.kinds {
  bt.tree { name = "soldier", shared = { log = { n = 0 } }, body(bt.priority {
    bt.on { "call", bt.wait { 0.2 } },
    bt.claim { function(bb) return bb.sum % 2 end, slots = 2, bt.cooldown { seconds = 0.5, bt.sequence { attack, bt.wait { 0.1, 0.6 } } } },
    bt.when { function(_, c) return c.shared.alarm end, bt.sequence { function(bb) learn(bb, 5) end, bt.idle {} } },
    bt.idle {} }) },
  bt.tree { name = "scout", blackboard = { range = 5 }, body(bt.idle {}) },
} }`

func newWarband(t *testing.T, agents, groups int, options luabind.Options) *crew {
	c := crewLoad(t, strings.Replace(warband, "GROUPS", fmt.Sprint(groups), 1), options)
	for i := range agents {
		c.spawn(luabind.AgentOptions{Seed: uint64(i), Group: fmt.Sprint("g", i%groups), Kind: c.Kinds()[i/groups%4/3]})
	}
	return c
}

// campaign runs frames in which the game meddles, and returns where each agent ends up.
func (c *crew) campaign(frames int, between func()) (outcome []string) {
	dice := rand.New(rand.NewPCG(1, 2))
	for frame := range frames {
		agents := c.Agents()
		switch a := agents[dice.IntN(len(agents))]; frame % 6 {
		case 1:
			c.must(c.Group(a.Group()).Set("alarm", true))
		case 2:
			c.must(a.Close())
		case 3:
			c.must(errors.Join(a.Become("scout"), a.Join("g0")))
		case 4:
			c.spawn(luabind.AgentOptions{Group: a.Group()})
		}
		if between != nil {
			between()
		}
		c.must(c.TickAll(crewStep))
	}
	for _, a := range c.Agents() {
		sum, _ := a.Number(c.Key("sum"))
		outcome = append(outcome, fmt.Sprint(a.ID(), a.Kind(), a.Group(), sum, a.Now()))
	}
	return outcome
}

func (c *crew) saved() []byte {
	var out bytes.Buffer
	c.must(c.Save(&out))
	return out.Bytes()
}

func sameOutcome(t *testing.T, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			t.Fatalf("agent %d of %d differs: got %q, want %q", i, len(want), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
		}
	}
}

func TestFourWorkersGiveGroupsTheResultOfOne(t *testing.T) {
	one, four := newWarband(t, 10_000, 1000, luabind.Options{}), newWarband(t, 10_000, 1000, luabind.Options{Workers: 4})
	sameOutcome(t, four.campaign(8, nil), one.campaign(8, nil))
	if !bytes.Equal(four.saved(), one.saved()) {
		t.Error("the saves differ")
	}
}

// An isolated agent reads every fact in every update, so it misses no change that a sleeper could.
func TestGroupsGiveTheSameResultInEveryTier(t *testing.T) {
	interpreted := newWarband(t, 300, 20, luabind.Options{Interpret: true}).campaign(40, nil)
	sameOutcome(t, newWarband(t, 300, 20, luabind.Options{Isolate: true, Workers: 3}).campaign(40, nil), interpreted)
}

func TestAProgramWithGroupsThatIsSavedBeforeEveryFrameGoesOnTheSame(t *testing.T) {
	want, c := newWarband(t, 60, 6, luabind.Options{}).campaign(60, nil), newWarband(t, 60, 6, luabind.Options{})
	sameOutcome(t, c.campaign(60, func() {
		saved := c.saved()
		c.Program = newWarband(t, 3, 6, luabind.Options{}).Program
		must(c.Restore(bytes.NewReader(saved), luabind.RestoreOptions{}))(t)
		if !bytes.Equal(saved, c.saved()) {
			t.Fatal("the same state gave other bytes")
		}
	}), want)
}

func TestAProgramWithGroupsThatIsRolledBackBeforeEveryFrameGoesOnTheSame(t *testing.T) {
	want, c := newWarband(t, 60, 6, luabind.Options{}).campaign(60, nil), newWarband(t, 60, 6, luabind.Options{})
	var snapshot luabind.Snapshot
	sameOutcome(t, c.campaign(60, func() {
		c.must(c.Snapshot(&snapshot))
		for range 2 { // what follows a rollback must not reach the snapshot
			c.campaign(5, nil)
			c.must(errors.Join(c.Group("new").Set("x", 1), c.Rollback(&snapshot, luabind.RestoreOptions{})))
		}
	}), want)
	if slices.Contains(c.Groups(), "new") || c.Agents()[0].Rollback(&snapshot, luabind.RestoreOptions{}) == nil {
		t.Error("a rollback has kept a later group, or an agent took the snapshot of a program")
	}
}

func TestAProgramsSnapshotAllocatesNothingWithoutTables(t *testing.T) {
	c := crewLoad(t, `return bt.tree { shared = { n = 0 }, bt.priority {
		bt.claim { "turn", bt.sequence { function(_, c) c.shared.n = c.shared.n + 1 end, bt.wait { 0.1 } } }, bt.wait { 0.3 } } }`, luabind.Options{})
	c.squad("red", 5)
	c.squad("blue", 5)
	var snapshot luabind.Snapshot
	frame := func() {
		c.must(errors.Join(c.Snapshot(&snapshot), c.TickAll(crewStep), c.Rollback(&snapshot, luabind.RestoreOptions{}), c.TickAll(crewStep)))
	}
	for range 10 {
		frame()
	}
	if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
		t.Errorf("%v allocations in a frame", allocations)
	}
}

func BenchmarkClaim(b *testing.B) {
	const agents = 4000
	for _, size := range []int{4, agents} {
		b.Run(fmt.Sprint("group of ", size), func(b *testing.B) {
			c := crewLoad(b, `return bt.claim { function(_, c) return c.id end, bt.wait { 0.1 } }`, luabind.Options{})
			for i := range agents / size {
				c.squad(fmt.Sprint(i), size)
			}
			benchmarkFrames(b, c, agents)
		})
	}
}

func BenchmarkShared(b *testing.B) {
	for _, board := range []string{"bb", "c.shared"} {
		b.Run(board, func(b *testing.B) {
			c := crewLoad(b, `return bt.tree { shared = { x = 0 }, blackboard = { x = 0 },
				function(bb, c) for _ = 1, 20 do `+board+`.x = `+board+`.x * 0.5 + 1 end return bt.RUNNING end }`, luabind.Options{})
			c.squad("red", 100)
			benchmarkFrames(b, c, 100)
		})
	}
}

// benchmarkFrames counts one operation for each agent's update.
func benchmarkFrames(b *testing.B, c *crew, agents int) {
	c.must(c.TickAll(crewStep))
	b.ResetTimer()
	for range b.N/agents + 1 {
		c.must(c.TickAll(crewStep))
	}
}

func TestARecordingOfGroupsReplays(t *testing.T) {
	for _, workers := range []int{1, 3} {
		var recording bytes.Buffer
		c := newWarband(t, 150, 10, luabind.Options{Record: &recording, Workers: workers})
		var snapshot luabind.Snapshot
		c.campaign(6, nil)
		saved := c.saved()
		c.must(c.Snapshot(&snapshot))
		c.campaign(5, nil)
		c.must(errors.Join(c.Rollback(&snapshot, luabind.RestoreOptions{}), c.tickEach()))
		c.campaign(5, nil)
		must(c.Restore(bytes.NewReader(saved), luabind.RestoreOptions{}))(t)
		c.campaign(5, nil)
		must(c.Reload())(t)
		c.campaign(3, nil)
		player, _, err := replay(recording.Bytes(), record.Options{})
		c.must(err)
		replayed := &crew{Program: (*luabind.Program)(player.Program), t: t}
		sameOutcome(t, replayed.campaign(0, nil), c.campaign(0, nil))
	}
}

func TestStoredSavesOfGroupsStillOpenWhole(t *testing.T) {
	const source = `return bt.kinds { bt.idle { name = "idler" }, bt.tree { name = "scout", shared = { seen = {} }, bt.selector {
		bt.claim { "post", function(bb, c)
			bb.seen = bb.seen or c.shared.seen
			table.insert(bb.seen, c.id)
			c:broadcast("news", #c.shared.seen)
			return bt.RUNNING
		end },
		function(_, c) print(c.group, table.concat(c:events "news", ","), #c.shared.seen) end } } }`
	from, c := crewLoad(t, source, luabind.Options{}), crewLoad(t, source, luabind.Options{})
	from.must(from.idler().Close())
	for range 2 {
		from.spawn(luabind.AgentOptions{Kind: "scout", Group: "red"})
	}
	from.must(from.TickAll(crewStep))
	must(c.Restore(bytes.NewReader(goldenSave(t, "groups-v2.bin", from.saved())), luabind.RestoreOptions{}))(t)
	c.must(c.TickAll(crewStep))
	c.expect("3: red\t1\t2")
	must(c.Group("blue").Restore(goldenSave(t, "group-v1.bin", must(from.Group("red").Save())(t)), luabind.RestoreOptions{}))(t)
	wantShared(t, c.Group("blue"), "seen", []int{2})
}

func TestALargeGroupIsSavedInSeveralFramesAndKeepsWhatItHoldsInCommon(t *testing.T) {
	const source = `return bt.tree { shared = { log = {} }, function(bb, c)
		if c.id == 2 and not bb.list then c.shared.gift = {} end
		bb.list = bb.list or c.id == 1 and c.shared.log or c.shared.gift or {}
		if c.id == 3 then c.shared.gift = nil end
		table.insert(bb.list, c.id)
		bb.padding = bb.padding or string.rep("x", 70000) .. c.id
		if c.id <= 4 then print(#bb.list, #c.shared.log) end
	end }`
	from, c := crewLoad(t, source, luabind.Options{}), crewLoad(t, source, luabind.Options{})
	from.squad("red", 1024)
	from.must(from.TickAll(crewStep))
	must(c.Restore(bytes.NewReader(from.saved()), luabind.RestoreOptions{}))(t)
	c.must(c.TickAll(crewStep))
	c.expect("1: 2\t2", "2: 3\t2", "3: 4\t2", "4: 2\t2")
}

func TestWhatAGroupCannotSaveIsNamedWithItsMember(t *testing.T) {
	for place, want := range map[string]string{
		"bb":       `the group "": agent 2: bb.anim.ease holds a function`,
		"c.shared": `the group "": c.shared.anim.ease holds a function`,
	} {
		p := modProgram(t, `return bt.tree { shared = {}, function(bb, c)
			bb.id = c.id
			if c.id == 2 then `+place+`.anim = { ease = function() end } end
		end }`, luabind.Options{Isolate: true})
		spawnMany(t, p, 3)
		check(t, p.TickAll(0))
		for _, err := range []error{p.Save(io.Discard), p.Snapshot(&luabind.Snapshot{})} {
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}
