package luabind_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/core"
	"github.com/btlua/btlua/luabind/internal/record"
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
	options.Print = func(_ *core.Agent, line string) { lines = append(lines, line) }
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

func TestAVersionOneRecordingStillReplays(t *testing.T) {
	made, want := recordGame(t, luabind.Options{}, false)
	if _, got, err := replay(goldenFile(t, "recording-v1.bin", made), record.Options{}); err != nil || !slices.Equal(got, want) {
		t.Errorf("%v, %q", err, got)
	}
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

func TestAReplayNamesTheFirstUpdateThatDiffers(t *testing.T) {
	const mod = `return bt.tree { blackboard = { n = 0 }, function(bb, c) bb.n = bb.n + 1; if bb.n == 3 then %s end; return bt.RUNNING end }`
	var out bytes.Buffer
	a := must(modProgram(t, fmt.Sprintf(mod, ""), luabind.Options{Record: &out}).NewAgent(luabind.AgentOptions{Host: &pawn{}}))(t)
	for range 5 {
		must(a.Tick(time.Second))(t)
	}
	for edit, want := range map[string]string{
		"return true": "the root is success, and was running", "print(1)": "printed", "bb.n = 0": `"n" = 0`, "local _ = c.agent.hp": `the game's "hp"`,
	} {
		_, _, err := replay(out.Bytes(), record.Options{Mod: modFiles("main.lua", fmt.Sprintf(mod, edit)), File: "main.lua"})
		wantText(t, err, "update 3 of agent 1 differs", want)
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

func TestAFailedWriteEndsTheRecordingAndNotTheGame(t *testing.T) {
	closed := must(os.Create(t.TempDir() + "/closed"))(t)
	_ = closed.Close()
	p := modProgram(t, "return bt.idle {}", luabind.Options{Record: closed})
	must(modAgent(t, p).Tick(0))(t)
	if err := p.Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
