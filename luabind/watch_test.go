package luabind_test

import (
	"bytes"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

func TestOneAgentIsWatchedWhileTheOthersSleep(t *testing.T) {
	p := modProgram(t, `return bt.sequence { name = "day", bt.set { "fed", true }, bt.wait { 60, name = "nap" } }`, luabind.Options{})
	agents := spawnMany(t, p, 5)
	check(t, p.TickAll(time.Second))
	steps := 0
	agents[1].Trace(func(engine.Event) { steps++ })
	check(t, p.TickAll(time.Second))
	if count := p.Counts().Total; count.Agents != 5 || count.Awake != 1 {
		t.Errorf("got %+v", count)
	}
	running := agents[0].Running()
	if len(running) != 2 || running[1].Path != "day/nap" || !slices.Equal(agents[0].Keys(), []string{"fed"}) {
		t.Errorf("it runs %v, with the keys %v", running, agents[0].Keys())
	}
	check(t, p.TickAll(time.Minute))
	traced := steps
	agents[1].Trace(nil)
	check(t, p.TickAll(time.Minute))
	check(t, agents[0].Close())
	if traced == 0 || steps != traced || agents[0].Running() != nil {
		t.Errorf("%d steps were traced, and then %d", traced, steps)
	}
}

func TestTheCountsNameAGreedyMod(t *testing.T) {
	greedy := modFiles("main.lua", `return bt.mod { function(tree)
		return bt.sequence { tree, function(bb) for i = 1, 2000 do bb.list = { i } end error("full") end }
	end }`)
	p := modProgram(t, `return function(bb) for i = 1, 20 do bb.n = i end end`, luabind.Options{Workers: 2, Mods: []luabind.Mod{{Name: "greedy", FS: greedy}}})
	spawnMany(t, p, 200)
	_ = p.TickAll(0)
	first := p.Counts()
	base, mod := first.Mods["base"], first.Mods["greedy"]
	if base.Instructions == 0 || base.Bytes+base.Errors != 0 || mod.Instructions < 50*base.Instructions || mod.Bytes < 200*2000*64 || mod.Errors != 200 {
		t.Errorf("got %+v", first)
	}
	must(p.Reload())(t)
	_ = p.TickAll(0)
	if total := p.Counts().Total; total.Bytes != 2*mod.Bytes || total.Errors != 400 || total.Agents != 200 {
		t.Errorf("after a reload and another frame: %+v", total)
	}
}

func TestOldErrorsHideNoNewOneAndEachBugIsNewOnce(t *testing.T) {
	p := modProgram(t, `return function(bb, c) if not bb.fine then error(bb.text or "agent " .. c.id .. " is lost") end end`, luabind.Options{Workers: 2})
	last := spawnMany(t, p, 3000)[2999]
	news := func(err error) (messages []string) {
		for _, fault := range luabind.Errors(err) {
			if fault.Seen == 0 {
				messages = append(messages, fault.Message)
			}
		}
		return messages
	}
	if got := append(news(p.TickAll(0)), news(p.TickAll(0))...); !slices.Equal(got, []string{"agent 1 is lost"}) {
		t.Errorf("got %q", got)
	}
	last.SetString(p.Key("text"), "fresh")
	if got := news(p.TickAll(0)); !slices.Equal(got, []string{"fresh"}) {
		t.Errorf("got %q", got)
	}
	flood := 0
	for letter := range 26 {
		last.SetString(p.Key("text"), string(rune('a'+letter)))
		_, err := last.Tick(0)
		flood += len(news(err))
	}
	if flood != 15 {
		t.Errorf("%d of 26 further messages of one line were new", flood)
	}
}

func TestAnErrorGivesSlogItsFields(t *testing.T) {
	_, err := modAgent(t, modProgram(t, `return bt.action { name = "eat", function() error("no food") end }`, luabind.Options{})).Tick(0)
	var text bytes.Buffer
	slog.New(slog.NewTextHandler(&text, nil)).Warn("mod", "error", err)
	if want := `error.message="no food" error.file=main.lua error.line=1 error.path=eat error.agent=1` + "\n"; !bytes.HasSuffix(text.Bytes(), []byte(want)) {
		t.Errorf("got %s", &text)
	}
}

func TestAHostThatCannotWorkIsRefusedWithItsTypeAndTheFix(t *testing.T) {
	p := modProgram(t, `return bt.idle {}`, luabind.Options{Classes: []luabind.Class{luabind.Expose[Wolf]("hp")}})
	for want, host := range map[string]any{
		"luabind_test.Wolf, passed by value": Wolf{}, "luabind_test.seat, passed by value": seat{}, "Vec, passed by value": luabind.Vec{},
		"func(), which Lua cannot hold": func() {}, "uint64, which Lua cannot hold": uint64(1 << 60), "time.Time, which": time.Time{},
	} {
		_, err := p.NewAgent(luabind.AgentOptions{Host: host})
		wantText(t, err, want, "pass a pointer")
	}
	if a := modAgent(t, p); a.ID() != 1 {
		t.Errorf("the first agent has the ID %d", a.ID())
	}
}
