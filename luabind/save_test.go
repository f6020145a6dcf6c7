package luabind_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

var updateGolden = flag.Bool("update", false, "write the golden files of a new format version")

// pawn is a host object that a pawnCodec finds again by its name.
type pawn struct{ Name string }

type pawnCodec map[string]*pawn

func (pawnCodec) Encode(object any) ([]byte, error) { return []byte(object.(*pawn).Name), nil }

func (c pawnCodec) Decode(data []byte) (any, error) {
	if p, ok := c[string(data)]; ok {
		return p, nil
	}
	return nil, fmt.Errorf("no pawn %q", data)
}

// sampleMod holds every sort of thing that a save stores. Golden files depend on its exact text.
const sampleMod = `
local Point = { __index = { kind = "point" } }
local ROUTE = { "gate", "well" }
local function fill(bb, c)
  local shared = setmetatable({ 1, nil, 3.5, z = -0.25, a = "é", gone = 1, [bt.vec(1)] = bt.RUNNING, [900] = true }, Point)
  shared.gone, shared.self, shared[bb.foe] = nil, shared, c.agent
  bb.one, bb.two, bb.route, bb["made" .. c.id * 0] = shared, { shared }, ROUTE, math.random(1000)
end
local function report(bb)
  local t, keys = bb.one, {}
  t.gone = 2
  for k in pairs(t) do keys[#keys + 1] = type(k) == "userdata" and "object" or k end
  print(table.concat(keys, " "), t.kind, t == bb.two[1], t == t.self, bb.route == ROUTE, t[bb.foe].name, bb.made0, bb.got, bb.rings, math.random(1000))
end
return bt.sequence {
  bt.cooldown { key = "fill", seconds = 100, fill },
  bt.parallel {
    bt.request { "errand", { to = "mill" }, into = "got" },
    bt.request { "errand", "second" },
    bt.wait_for { "bell", into = "rings" },
    function(_, c) c.mem.n = (c.mem.n or 0) + 1; return c.mem.n > 2 or bt.RUNNING end,
    bt.task { name = "nap", function(_, c) c:wait(1) end },
  },
  report,
}`

// sampleGame runs sampleMod. Its errands are finished at once unless hold is set.
type sampleGame struct {
	*luabind.Program
	pawns    pawnCodec
	hold     bool
	requests []*luabind.Request
	log      []string
}

func newSampleGame(t testing.TB, text string) *sampleGame {
	g := &sampleGame{pawns: pawnCodec{"ann": {"ann"}, "foe": {"foe"}}}
	g.Program = modProgram(t, text, luabind.Options{
		Classes: []luabind.Class{luabind.Expose[pawn]("name")}, Codec: g.pawns,
		Print: func(_ *luabind.Agent, line string) { g.log = append(g.log, line) },
		Services: map[string]luabind.Service{"errand": {
			Start: func(r *luabind.Request) {
				if g.requests, g.log = append(g.requests, r), append(g.log, fmt.Sprint("start ", r.Arg())); !g.hold {
					_ = r.Finish(engine.Success, "done")
				}
			},
			Cancel: func(_ *luabind.Request, why engine.Reason) { g.log = append(g.log, "cancel "+why.String()) },
		}},
	})
	return g
}

func (g *sampleGame) spawn(t testing.TB) *luabind.Agent {
	return must(g.NewAgent(luabind.AgentOptions{Seed: 7, Host: g.pawns["ann"]}))(t)
}

// midRun returns an agent with one request pending, one answered and an event on its way.
func (g *sampleGame) midRun(t testing.TB) *luabind.Agent {
	a := g.spawn(t)
	g.hold = true
	_ = a.Set(g.Key("foe"), g.pawns["foe"])
	must(a.Tick(time.Second))(t)
	_ = a.Requests()[1].Finish(engine.Success, []string{"x"})
	_ = a.Send("bell", 3)
	g.hold, g.log = false, nil
	return a
}

const sampleEnding = "start map[to:mill]|1 3 z a gone object 900 object self\tpoint\ttrue\ttrue\ttrue\tann\t525\tdone\t3\t303"

func (g *sampleGame) wantEnding(t *testing.T, a *luabind.Agent) {
	t.Helper()
	g.log = slices.DeleteFunc(g.log, func(line string) bool { return line == "cancel host" })
	statuses := []engine.Status{must(a.Tick(time.Second))(t), must(a.Tick(time.Second))(t), must(a.Tick(time.Second))(t)}
	if got := strings.Join(g.log, "|"); got != sampleEnding || !slices.Equal(statuses, []engine.Status{engine.Running, engine.Success, engine.Failure}) {
		t.Errorf("it went on with %v and %q", statuses, got)
	}
}

// goldenFile returns a stored file; made replaces it under -update.
func goldenFile(t *testing.T, name string, made []byte) []byte {
	t.Helper()
	if *updateGolden {
		if err := os.WriteFile("testdata/"+name, made, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return must(os.ReadFile("testdata/" + name))(t)
}

// goldenSave also checks that the same state gives the same bytes on this platform.
func goldenSave(t *testing.T, name string, made []byte) []byte {
	t.Helper()
	stored := goldenFile(t, name, made)
	if !bytes.Equal(stored, made) {
		t.Errorf("%s is not what this release writes; a changed format needs a new version", name)
	}
	return stored
}

func TestTheSampleEndsAsExpectedWithoutASave(t *testing.T) {
	g := newSampleGame(t, sampleMod)
	a := g.midRun(t)
	_ = g.requests[0].Finish(engine.Success, "done")
	must(a.Tick(time.Second))(t)
	must(a.Tick(time.Second))(t)
	if _, want, _ := strings.Cut(sampleEnding, "|"); !slices.Equal(g.log, []string{want}) {
		t.Errorf("got %q", g.log)
	}
}

func TestAVersionOneSaveOfAnAgentStillOpensWhole(t *testing.T) {
	saved := must(os.ReadFile("testdata/agent-v1.bin"))(t)
	g := newSampleGame(t, sampleMod)
	a := g.spawn(t)
	if report := must(a.Restore(saved, luabind.RestoreOptions{}))(t); report.Migrated || !slices.Equal(report.Tasks, []string{"sequence/parallel[2]/nap"}) || g.log != nil {
		t.Errorf("got %+v, and the game heard %q", report, g.log)
	}
	g.wantEnding(t, a)
}

func TestAVersionTwoSaveOfAnAgentOpensWhole(t *testing.T) {
	saved := goldenSave(t, "agent-v2.bin", must(newSampleGame(t, sampleMod).midRun(t).Save())(t))
	g := newSampleGame(t, sampleMod)
	g.hold = true
	a := g.spawn(t)
	if report := must(a.Restore(saved, luabind.RestoreOptions{}))(t); report.Migrated || report.Tasks != nil {
		t.Errorf("got %+v", report)
	}
	_ = g.requests[0].Finish(engine.Success, "done")
	g.wantEnding(t, a)
}

func TestAVersionTwoSaveOfTasksAndClosuresOpensWhole(t *testing.T) {
	const mod = `local STEP = { by = function(n) return n + 1 end }
		local function pause(c, ...) c:yield(); return ... end
		return bt.task { function(bb, c)
		  local n, step = 0, STEP.by
		  local function bump() n = step(n); return n end
		  for word in ("a b"):gmatch("%a") do
		    for k, v in pairs({ x = 1, y = 2 }) do
		      for i = 1, 2 do bb.said = (bb.said or "") .. word .. k .. select(2, pcall(pause, c, bump() + v * i, nil)) end
		    end
		  end
		end }`
	p := modProgram(t, mod, luabind.Options{})
	from, a := modAgent(t, p), modAgent(t, p)
	play(t, from, 3)
	must(a.Restore(goldenSave(t, "task-v2.bin", must(from.Save())(t)), luabind.RestoreOptions{}))(t)
	play(t, a, 5)
	if play(t, a, 1); a.Status() != engine.Success {
		t.Errorf("the task is %v", a.Status())
	}
	if said, _ := a.String(p.Key("said")); said != "ax2ax4ay5ay8bx6bx8by9by12" {
		t.Errorf("it said %q", said)
	}
}

func TestASaveOfAProgramOfEachVersionStillOpensWhole(t *testing.T) {
	from := newSampleGame(t, sampleMod)
	gone := from.spawn(t)
	from.midRun(t)
	from.spawn(t)
	_, _ = gone.Close(), from.spawn(t).Close()
	var stream bytes.Buffer
	if err := from.Save(&stream); err != nil {
		t.Fatal(err)
	}
	wantSampleProgram(t, must(os.ReadFile("testdata/program-v1.bin"))(t), "cancel host")
	wantSampleProgram(t, goldenSave(t, "program-v2.bin", stream.Bytes()), "cancel host", "start map[to:mill]")
}

func wantSampleProgram(t *testing.T, saved []byte, heard ...string) {
	g := newSampleGame(t, sampleMod)
	unsaved, kept := g.midRun(t), g.spawn(t)
	must(g.Restore(bytes.NewReader(saved), luabind.RestoreOptions{}))(t)
	agents := g.Agents()
	if _, err := unsaved.Tick(0); !errors.Is(err, luabind.ErrClosed) || !slices.Equal(g.log, heard) {
		t.Errorf("the agent that was not in the save: %v, %q", err, g.log)
	}
	if len(agents) != 2 || agents[0] != kept || agents[1].ID() != 3 || agents[1].Host() != g.pawns["ann"] || g.spawn(t).ID() != 5 {
		t.Fatalf("got %d agents", len(agents))
	}
	g.wantEnding(t, kept)
}

func TestASaveMovesAnAgentToAnotherProcess(t *testing.T) {
	if path := os.Getenv("BTLUA_TEST_SAVE_TO"); path != "" {
		if err := os.WriteFile(path, must(newSampleGame(t, sampleMod).midRun(t).Save())(t), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	path := t.TempDir() + "/agent.save"
	other := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	other.Env = append(os.Environ(), "BTLUA_TEST_SAVE_TO="+path)
	must(other.CombinedOutput())(t)
	g := newSampleGame(t, sampleMod)
	a := g.spawn(t)
	must(a.Restore(must(os.ReadFile(path))(t), luabind.RestoreOptions{}))(t)
	g.wantEnding(t, a)
}

func TestABadSaveIsRefusedAndChangesNothing(t *testing.T) {
	g := newSampleGame(t, sampleMod)
	a := g.midRun(t)
	saved := must(a.Save())(t)
	var stream bytes.Buffer
	_ = g.Save(&stream)
	for good, restore := range map[string]func([]byte) (luabind.Report, error){
		string(saved): func(data []byte) (luabind.Report, error) {
			return a.Restore(data, luabind.RestoreOptions{Migrate: true})
		},
		stream.String(): func(data []byte) (luabind.Report, error) {
			return g.Restore(bytes.NewReader(data), luabind.RestoreOptions{})
		},
	} {
		for i := range len(good) {
			altered := []byte(good)
			altered[i] ^= 0x41
			for _, data := range [][]byte{altered, []byte(good[:i]), []byte(good + "x")} {
				if _, err := restore(data); !errors.Is(err, luabind.ErrFormat) {
					t.Fatalf("damage at byte %d gave %v", i, err)
				}
			}
		}
		_, err := restore([]byte(good[:4] + "\x03" + good[5:]))
		wantText(t, err, "version 3", "newer")
		_, err = restore(binary.AppendUvarint([]byte(good[:5]), 1<<40))
		wantText(t, err, "over the limit")
	}
	if _, err := a.Restore(must(modAgent(t, modProgram(t, "return bt.idle {}", luabind.Options{})).Save())(t), luabind.RestoreOptions{}); !errors.Is(err, luabind.ErrOtherTree) {
		t.Errorf("another tree's save gave %v", err)
	}
	delete(g.pawns, "foe")
	_, err := a.Restore(saved, luabind.RestoreOptions{})
	wantText(t, err, `no pawn "foe"`)
	if !bytes.Equal(saved, must(a.Save())(t)) || g.log != nil {
		t.Errorf("the agent changed, or the game heard %q", g.log)
	}
}

func TestWhatCannotBeSavedIsNamedByItsWholePath(t *testing.T) {
	for leaf, want := range map[string]string{
		`bb.plan = { steps = { { ease = function() end } } }`: "bb.plan.steps[1].ease holds a function",
		`c.mem.later = function() end`:                        "c.mem.later of action holds a function",
	} {
		a := modAgent(t, modProgram(t, "return function(bb, c) "+leaf+"; return bt.RUNNING end", luabind.Options{Isolate: true}))
		must(a.Tick(0))(t)
		_, err := a.Save()
		wantText(t, err, want)
		wantText(t, a.Snapshot(new(luabind.Snapshot)), want)
	}
	for body, want := range map[string]string{
		`bb.plan = { ["a b"] = bt.idle {} }`:                                              `bb.plan["a b"] holds bt.idle`,
		`bb.plan = { bb.friends[1] }; bb.friends = nil`:                                   "bb.plan[1]: it holds an object of the game, and Options.Codec is not set",
		`local all = bb.friends; bb.friends = function() return all end`:                  "bb.friends.(the variable all)[1]: ",
		`local mine = { best = bb.friends[1] }; bb.friends = nil; c:yield(); print(mine)`: "the variable mine.best of task: ",
	} {
		p := modProgram(t, "return bt.task { function(bb, c) "+body+" end }", luabind.Options{})
		a := modAgent(t, p)
		_ = a.Set(p.Key("friends"), []*pawn{{}})
		must(a.Tick(0))(t)
		_, err := a.Save()
		wantText(t, err, want)
	}
}

func TestARestoreCancelsPendingRequestsUnlessTheGameRollsBackItsOwn(t *testing.T) {
	g := newSampleGame(t, sampleMod)
	a := g.midRun(t)
	var snapshot luabind.Snapshot
	if err := errors.Join(a.Snapshot(&snapshot), g.requests[0].Finish(engine.Failure, nil)); err != nil {
		t.Fatal(err)
	}
	must(a.Tick(time.Second))(t)
	if err := a.Rollback(&snapshot, luabind.RestoreOptions{KeepRequests: true}); err != nil || a.Requests()[0] != g.requests[0] {
		t.Fatalf("%v, or another request came back", err)
	}
	if must(a.Tick(0))(t); g.log != nil {
		t.Errorf("the game heard %q", g.log)
	}
	if err := a.Rollback(&snapshot, luabind.RestoreOptions{}); err != nil || !slices.Equal(g.log, []string{"cancel host", "start map[to:mill]"}) {
		t.Fatalf("%v, and the game heard %q", err, g.log)
	}
	if err := g.requests[0].Finish(engine.Failure, nil); !errors.Is(err, luabind.ErrRequestOver) {
		t.Errorf("a late result gave %v", err)
	}
	g.wantEnding(t, a)
}

func TestMigrationKeepsWhatItCanAndSaysWhatItDropped(t *testing.T) {
	saved := must(newSampleGame(t, sampleMod).midRun(t).Save())(t)
	g := newSampleGame(t, `local ROUTE = { "moat" }
		return bt.tree { blackboard = { fresh = 1, made0 = 0 }, bt.selector { bt.cooldown { key = "fill", seconds = 1, bt.succeed {} },
		  bt.on { "bell", function(bb, c) print(bb.route == ROUTE, bb.fresh, bb.made0, bb.one.a, bb.one.kind, c.now, math.random(1000)) end } } }`)
	a := g.spawn(t)
	report := must(a.Restore(saved, luabind.RestoreOptions{Migrate: true}))(t)
	must(a.Tick(time.Second))(t)
	want := []string{`a reference to the frozen table "Point"`, "pending requests", "the c.mem of running leaves", "the waiting task sequence/parallel[2]/nap"}
	if !report.Migrated || !slices.Equal(report.Dropped, want) || !slices.Equal(g.log, []string{"true\t1\t525\té\tnil\t2\t303"}) {
		t.Errorf("got %+v and %q", report, g.log)
	}
}

// The fuzzer frames its input, so that it gets past the checksum.
func FuzzASaveThatRestoresCanBeTicked(f *testing.F) {
	saved := must(newSampleGame(f, sampleMod).midRun(f).Save())(f)
	length, size := binary.Uvarint(saved[5:])
	f.Add(saved[5+size:][:length], false)
	f.Add(saved[5+size:][:length], true)
	g := newSampleGame(f, sampleMod)
	f.Fuzz(func(t *testing.T, body []byte, migrate bool) {
		if start := bytes.Index(body, []byte("BTST")); start > 0 && body[start-1] > 8 && start+int(body[start-1]) <= len(body) {
			body = slices.Clone(body)
			end := start + int(body[start-1]) - 4
			binary.LittleEndian.PutUint32(body[end:], crc32.ChecksumIEEE(body[start:end]))
		}
		framed := append(binary.AppendUvarint(slices.Clone(saved[:5]), uint64(len(body))), body...)
		a := g.spawn(t)
		defer a.Close()
		g.log, g.requests = nil, nil
		if _, err := a.Restore(binary.LittleEndian.AppendUint32(framed, crc32.ChecksumIEEE(body)), luabind.RestoreOptions{Migrate: migrate}); err != nil {
			return
		}
		for range 4 {
			_, _ = a.Save()
			if status, _ := a.Tick(time.Second); status == 0 {
				t.Fatal("the update did not run")
			}
		}
	})
}

func TestAProgramSavedWithoutACodecNeedsItsAgentsObjectsToBeThere(t *testing.T) {
	const mod = "return function(bb, c) bb.me = c.agent end"
	var saved bytes.Buffer
	old, p := modProgram(t, mod, luabind.Options{}), modProgram(t, mod, luabind.Options{})
	must(old.NewAgent(luabind.AgentOptions{Host: &pawn{}}))(t)
	must(old.NewAgent(luabind.AgentOptions{Host: 7}))(t)
	if err := errors.Join(old.TickAll(0), old.Save(&saved)); err != nil {
		t.Fatal(err)
	}
	_, err := p.Restore(bytes.NewReader(saved.Bytes()), luabind.RestoreOptions{})
	wantText(t, err, "agent 1", "Options.Codec")

	successor := &pawn{}
	a := must(p.NewAgent(luabind.AgentOptions{Host: successor}))(t)
	must(p.Restore(&saved, luabind.RestoreOptions{}))(t)
	if me, _ := a.Get(p.Key("me")); me != successor || p.Agents()[1].Host() != 7.0 {
		t.Errorf("the hosts are %v and %v", me, p.Agents()[1].Host())
	}
}

func TestARollbackThatKeepsRequestsStillStartsOneThatHadNotStarted(t *testing.T) {
	g := newSampleGame(t, sampleMod)
	a := g.spawn(t)
	must(a.Restore(must(os.ReadFile("testdata/agent-v1.bin"))(t), luabind.RestoreOptions{}))(t)
	var snapshot luabind.Snapshot
	_ = a.Snapshot(&snapshot)
	must(a.Tick(0))(t)
	_ = a.Rollback(&snapshot, luabind.RestoreOptions{KeepRequests: true})
	if must(a.Tick(0))(t); len(g.requests) != 2 {
		t.Errorf("it was started %d times", len(g.requests))
	}
}
