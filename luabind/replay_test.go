package luabind_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// scout is a host object whose answers a replay cannot work out.
type scout struct {
	HP     int
	Friend *scout
	agent  *luabind.Agent
	alert  luabind.Key
}

func (s *scout) Scan(radius float64) ([]luabind.Vec, error) {
	if s.HP--; s.HP%5 == 0 {
		return nil, errors.New("blinded")
	}
	s.agent.SetBool(s.alert, s.HP%3 == 0)
	return []luabind.Vec{{X: radius, Y: float64(s.HP)}}, nil
}

// everyOther is a node in Go that ticks its child in every other update.
type everyOther struct{ ticks int }

func (e *everyOther) Tick(c luabind.NodeContext) engine.Status {
	c.Agent().SetNumber(c.Key("luck"), c.Random())
	if e.ticks++; e.ticks%2 == 0 {
		return c.TickChild(0)
	}
	return engine.Running
}

const recordedMod = `local game = require "game"
local SPEED = game.speed * game.roll()
return bt.priority {
  bt.when { function(bb) return bb.alert end, bt.request { "errand", function(bb) return bb.seen end, into = "got" } },
  bt.on { "bell", into = "heard", bt.task { function(bb, c) print(bb.heard[1], c:request("errand")) end } },
  WRAP bt.member { "hp", ">", 0 },
    function(bb, c)
      bb.seen, bb.friend, c.agent.hp = c.agent:scan(SPEED), c.agent.friend, c.agent.hp + game.roll() % 2
      print(bb.seen[1], bb.alert, bb.friend == c.agent, bb.luck, math.random(100))
    end } },
}`

// recordGame plays a game with spawns, halts and a reload, and returns its recording and prints.
func recordGame(t *testing.T, options luabind.Options, goNodes bool) (recording []byte, lines []string) {
	var out bytes.Buffer
	wrap := map[bool]string{false: "bt.force_success { bt.sequence {", true: `bt.node { "every_other", bt.sequence {`}[goNodes]
	files, rolls := modFiles("main.lua", strings.Replace(recordedMod, "WRAP", wrap, 1)), 0
	options.Record = &out
	options.Print = func(_ *luabind.Agent, line string) { lines = append(lines, line) }
	options.Classes = []luabind.Class{luabind.Expose[scout]("friend", "scan").Writable("hp")}
	options.Modules = map[string]luabind.Module{"game": {"speed": 1.5, "roll": func() int { rolls++; return rolls }}}
	options.Nodes = []luabind.NodeKind{luabind.Decorator("every_other", everyOther{}).Writes("luck")}
	options.Services = map[string]luabind.Service{"errand": {Start: func(*luabind.Request) {}}}
	p := modFrom(t, files, options)
	var snapshot luabind.Snapshot
	for update := range 40 {
		if update%9 == 0 {
			s := &scout{HP: 60 + update, alert: p.Key("alert")}
			s.Friend, s.agent = s, must(p.NewAgent(luabind.AgentOptions{Seed: uint64(update), Host: s}))(t)
		}
		agents := p.Agents()
		a := agents[update%len(agents)]
		switch a.SetBool(p.Key("alert"), update%7 == 0); {
		case update == 10:
			_ = a.Snapshot(&snapshot)
		case update == 15 && !goNodes:
			_ = a.Rollback(&snapshot, luabind.RestoreOptions{})
		case update == 20:
			_ = a.Halt()
		case update == 25:
			files["main.lua"].Data = bytes.Replace(files["main.lua"].Data, []byte("(100)"), []byte("(9)"), 1)
			must(p.Reload())(t)
		case update == 30:
			_ = a.Close()
		case update%4 == 0:
			_ = a.Send("bell", []int{update})
		}
		for _, r := range a.Requests() {
			_ = r.Finish(engine.Success, update)
		}
		if update%2 == 0 {
			_ = p.TickAll(time.Second)
		} else {
			_, _ = a.Tick(time.Second / 3)
		}
	}
	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), lines
}

func replay(recording []byte, options record.Options) (player *record.Player, lines []string, err error) {
	options.Print = func(_ *agent.Agent, line string) { lines = append(lines, line) }
	for player, err = record.Open(bytes.NewReader(recording), options); err == nil; {
		_, err = player.Step()
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return player, lines, err
}

func TestARecordingRunsAgainWithoutTheGame(t *testing.T) {
	for _, options := range []luabind.Options{{}, {Interpret: true}, {Isolate: true}} {
		for _, goNodes := range []bool{false, true} {
			recording, want := recordGame(t, options, goNodes)
			if player, got, err := replay(recording, record.Options{}); err != nil || player.Cut || len(want) < 15 || !slices.Equal(got, want) {
				t.Errorf("%+v, Go nodes %v: %v\n got %q\nwant %q", options, goNodes, err, got, want)
			}
		}
	}
}

func TestARecordingOfEachVersionStillReplays(t *testing.T) {
	made, lines := recordGame(t, luabind.Options{}, false)
	goldenFile(t, "recording-v2.bin", made)
	goldenFile(t, "recording-v2.txt", []byte(strings.Join(lines, "\n")+"\n"))
	for _, name := range []string{"testdata/recording-v1", "testdata/recording-v2"} {
		_, got, err := replay(must(os.ReadFile(name+".bin"))(t), record.Options{})
		if err != nil || strings.Join(got, "\n")+"\n" != string(must(os.ReadFile(name+".txt"))(t)) {
			t.Errorf("%s: %v, %q", name, err, got)
		}
	}
}

// The first release made these. Each prints the length and the order of a table in every update.
func TestVersionOneRecordingsOfIrregularTablesReplay(t *testing.T) {
	for _, file := range must(os.ReadDir("testdata/tables-v1"))(t) {
		if _, lines, err := replay(must(os.ReadFile("testdata/tables-v1/"+file.Name()))(t), record.Options{}); err != nil || len(lines) != 100 {
			t.Errorf("%s: %v after %d lines", file.Name(), err, len(lines))
		}
	}
}

func TestAVersionOneRecordingShowsAnEditThatLeavesAnotherTable(t *testing.T) {
	recording := must(os.ReadFile("testdata/tables-v1/constructor-ends-in-nil.bin"))(t)
	player := must(record.Open(bytes.NewReader(recording), record.Options{}))(t)
	edited := bytes.Replace(player.Program.Files()["m.lua"], []byte("unpack({1,"), []byte("unpack({2,"), 1)
	_, _, err := replay(recording, record.Options{Mod: fstest.MapFS{"m.lua": {Data: edited}}, File: "m.lua"})
	wantText(t, err, "update 1 ", "l = { 2 }", "l = { 1 }")
}

func TestARecordingThatWasCutReplaysUpToItsLastWholeUpdate(t *testing.T) {
	recording, _ := recordGame(t, luabind.Options{}, false)
	updates := 0
	for end := 0; end < len(recording); end += 37 {
		player, _, err := replay(recording[:end], record.Options{})
		switch {
		case player == nil && errors.Is(err, luabind.ErrFormat) && updates == 0:
		case err != nil || player.Updates < updates:
			t.Fatalf("cut at %d: %v", end, err)
		default:
			updates = player.Updates
		}
	}
	recording[len(recording)/2] ^= 1
	if _, _, err := replay(recording, record.Options{}); updates < 60 || !errors.Is(err, luabind.ErrFormat) {
		t.Errorf("%d updates, and an altered one gave %v", updates, err)
	}
}

// editedMod does one of each deed in its third update.
const editedMod = `local game, KINDS = require "game", { bow = { range = 9 } }
return bt.parallel { bt.sequence { bt.wait { 2 }, bt.request { "move", { to = bt.vec(2, 0, 0) } } },
	bt.action { stop = function() print("bye") end, function(bb, c)
		bb.kind, bb.n = KINDS.bow, (bb.n or 0) + 1
		if bb.n == 3 then
			local friend = c.agent.friend
			friend:scan(5); c.agent.hp = 1; game.roll(6); print("hi"); bb.seen = { 1 }
		end
		return bt.RUNNING
	end },
	bt.force_success { function() error("always") end },
}`

func TestAReplayNamesTheFirstDeedThatDiffers(t *testing.T) {
	var out bytes.Buffer
	p := modProgram(t, editedMod, luabind.Options{
		Record: &out, Classes: []luabind.Class{luabind.Expose[scout]("friend", "scan").Writable("hp")},
		Modules:  map[string]luabind.Module{"game": {"roll": func(sides int) int { return sides }}},
		Services: map[string]luabind.Service{"move": {Start: func(*luabind.Request) {}}},
	})
	friend := &scout{HP: 9}
	friend.agent = must(p.NewAgent(luabind.AgentOptions{Host: &scout{Friend: friend}}))(t)
	for range 3 {
		_, _ = friend.agent.Tick(time.Second)
	}
	_ = p.Close()
	replayWith := func(old, edit string) error {
		files := modFiles("main.lua", strings.Replace(editedMod, old, edit, 1))
		_, _, err := replay(out.Bytes(), record.Options{Mod: files, File: "main.lua"})
		return err
	}
	for _, c := range [][3]string{
		{`{ 1 }`, `{ 1 }; do return false end`, "the root is failure, and was running"},
		{`vec(2,`, `vec(99,`, `it requested "move" with { to = vec(99, 0, 0) }, where it had requested "move" with { to = vec(2, 0, 0) }`},
		{`scan(5)`, `scan(6)`, "it called scan(6), where it had called scan(5)"},
		{`friend:scan`, `c.agent:scan`, "it called scan(5), but with another object"},
		{`roll(6)`, `roll(20)`, "it called game.roll(20), where it had called game.roll(6)"},
		{`hp = 1`, `hp = 77`, "it set the game's hp = 77, where it had set the game's hp = 1"},
		{`hp = 1`, `hp = c.agent.hp`, `the game's "hp"`},
		{`print("hi")`, `print("oh"); print("hi")`, `it printed "oh", which it had not`},
		{`print("hi");`, ``, `it had printed "hi", but now has not`},
		{`"bye"`, `"ciao"`, `it printed "ciao", where it had printed "bye"`},
		{`{ 1 }`, `{ 2 }`, "it left bb.seen = { 2 }, where it had left bb.seen = { 1 }"},
		{`{ 1 }`, `{ 1 }; bb.kind = nil`, "it left bb.kind = nil, which it had not"},
	} {
		wantText(t, replayWith(c[0], c[1]), "update 3 of agent 1 differs", c[2])
	}
	if err := replayWith("local game,", "\n-- Lines and frozen tables have moved.\nFIRST = { {} }\nlocal game,"); err != nil {
		t.Error(err)
	}
}

func TestAReplayStopsALeafWhereTheWallClockDid(t *testing.T) {
	var out bytes.Buffer
	limits := luabind.Limits{WallClock: time.Millisecond, CallInstructions: 1 << 30}
	for _, interpret := range []bool{false, true} {
		out.Reset()
		files := modFiles("main.lua", "return function(bb) bb.n = 0; while true do bb.n = bb.n + 1 end end")
		_, err := modAgent(t, must(luabind.Load(files, "main.lua", luabind.Options{Record: &out, Limits: limits, Interpret: interpret}))(t)).Tick(0)
		wantText(t, err, "WallClock")
		if player, _, err := replay(out.Bytes(), record.Options{}); err != nil || player.Updates != 1 {
			t.Error(err)
		}
	}
}

// unedited plays a game whose module game has the given functions, and replays its recording.
func unedited(t *testing.T, mod string, options luabind.Options, game luabind.Module, play func(*luabind.Program)) {
	t.Helper()
	var out bytes.Buffer
	options.Record, options.Modules = &out, map[string]luabind.Module{"game": game}
	p := modProgram(t, `local game = require "game" `+mod, options)
	play(p)
	_ = p.Close()
	if player, _, err := replay(out.Bytes(), record.Options{}); err != nil || player.Updates < 2 {
		t.Errorf("%s: %v", mod, err)
	}
}

func TestAReplayRunsOutOfItsBudgetWhereTheGameDid(t *testing.T) {
	game := luabind.Module{"take": func([]int) {}, "give": func() []int { return make([]int, 30) }}
	for _, call := range []string{"game.take { 1, 2, 3, 4, 5, 6, 7, 8, 9 }", "game.give()", "pcall(game.give)"} {
		for budget := 1000; budget < 1040; budget++ {
			limits := luabind.Limits{CallInstructions: budget, UpdateBytes: 1 << (13 + budget%2*10)}
			unedited(t, "return function(bb) bb.n = 0; while true do bb.n = bb.n + 1; "+call+" end end", luabind.Options{Limits: limits}, game, func(p *luabind.Program) {
				modAgent(t, p)
				_, _ = p.TickAll(0), p.TickAll(0)
			})
		}
	}
}

func TestAReplayHasTheKeysThatOneAgentsUpdateSetsForOthers(t *testing.T) {
	var program *luabind.Program
	game := luabind.Module{"alarm": func(from int) {
		for _, a := range program.Agents() {
			_ = a.Set(program.Key("alarm"), []int{from})
		}
	}}
	const mod = `return function(bb, c) if bb.alarm then print(table.remove(bb.alarm)) end; game.alarm(c.id) end`
	unedited(t, mod, luabind.Options{}, game, func(p *luabind.Program) {
		program, _, _, _ = p, modAgent(t, p), modAgent(t, p), modAgent(t, p)
		if err := errors.Join(p.TickAll(0), p.TickAll(0)); err != nil {
			t.Error(err)
		}
	})
}

func TestAMethodEqualsItselfInAReplayToo(t *testing.T) {
	options := luabind.Options{Classes: []luabind.Class{luabind.Expose[scout]("scan")}}
	unedited(t, "return function(_, c) return c.agent.scan == c.agent.scan end", options, luabind.Module{}, func(p *luabind.Program) {
		must(p.NewAgent(luabind.AgentOptions{Host: &scout{}}))(t)
		_, _ = p.TickAll(0), p.TickAll(0)
	})
}

func TestAReplayFollowsALoadedGameToItsNewObjects(t *testing.T) {
	pawns := pawnCodec{"ann": {"ann"}}
	unedited(t, "return function(bb, c) game.meet(c.agent) end", luabind.Options{Codec: pawns}, luabind.Module{"meet": func(*pawn) {}}, func(p *luabind.Program) {
		var saved bytes.Buffer
		must(p.NewAgent(luabind.AgentOptions{Host: pawns["ann"]}))(t)
		err := errors.Join(p.TickAll(0), p.Save(&saved))
		pawns["ann"] = &pawn{"ann"}
		must(p.Restore(&saved, luabind.RestoreOptions{}))(t)
		if err := errors.Join(err, p.TickAll(0)); err != nil {
			t.Error(err)
		}
	})
}

func TestAReplayOfARolledBackGroupGivesEachMemberItsTimeOnce(t *testing.T) {
	const mod = "return bt.tree { shared = {}, function(_, c) print(c.now) end }"
	unedited(t, mod, luabind.Options{}, luabind.Module{}, func(p *luabind.Program) {
		modAgent(t, p).SetInterval(time.Second)
		var snapshot luabind.Snapshot
		for range 10 {
			check(t, errors.Join(p.TickAll(time.Second/4), p.Snapshot(&snapshot), p.Rollback(&snapshot, luabind.RestoreOptions{})))
		}
	})
}

func TestAReplayHasTheMethodsThatAnAgentKeeps(t *testing.T) {
	options := luabind.Options{Classes: []luabind.Class{luabind.Expose[scout]("scan")}}
	for _, body := range []string{"c.agent:scan(slow(c))", "bb.scan = c.agent.scan; slow(c); bb.scan(c.agent, 1)"} {
		mod := "local function slow(c) c:yield() return 1 end return bt.task { function(bb, c) " + body + " end }"
		unedited(t, mod, options, luabind.Module{}, func(p *luabind.Program) {
			a := must(p.NewAgent(luabind.AgentOptions{Host: &scout{}}))(t)
			check(t, p.TickAll(0))
			must(a.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
			check(t, p.TickAll(0))
		})
	}
}

func TestAnAgentMadeDuringTickAllIsNoMemberYetInAReplayEither(t *testing.T) {
	var program *luabind.Program
	game := luabind.Module{"spawn": func() { modAgent(t, program).SetNumber(program.Key("rank"), 2) }}
	const mod = `return function(bb, c) game.spawn(); print(bb.rank, #c:members()) end`
	unedited(t, mod, luabind.Options{}, game, func(p *luabind.Program) {
		program, _ = p, modAgent(t, p)
		check(t, errors.Join(p.TickAll(0), p.TickAll(0)))
	})
}
