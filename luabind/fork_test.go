package luabind_test

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// seat is a handle into a room's table of scores.
type seat struct{ Index, Generation uint16 }

type room struct{ scores [4]float64 }

func (r *room) options() luabind.ForkOptions {
	return luabind.ForkOptions{
		Classes: []luabind.Class{luabind.ExposeHandle[seat](luabind.Module{"score": func(s seat, points float64) { r.scores[s.Index] += points }})},
		Modules: map[string]luabind.Module{"room": {"seats": func() []seat { return []seat{{0, 1}, {1, 1}} }, "first": func() float64 { return r.scores[0] }}},
	}
}

const roomMod = `local room = require "room"
	local points = #room.seats() / 2
	return bt.task { function(bb, c)
		bb.seen = {}
		while true do
			for _, seat in ipairs(room.seats()) do bb.seen[seat] = ("%d"):format(room.first()) end
			c.agent:score(points)
			c:yield()
		end
	end }`

func loadRoom(t *testing.T, options luabind.Options) (*luabind.Program, *room) {
	lobby := &room{}
	options.Classes, options.Modules = lobby.options().Classes, lobby.options().Modules
	return modProgram(t, roomMod, options), lobby
}

func TestAHundredForksRunOnTheirOwnGoroutinesAndWorlds(t *testing.T) {
	for _, options := range []luabind.Options{{}, {Interpret: true}, {Isolate: true}} {
		p, lobby := loadRoom(t, options)
		var rooms [100]room
		var done sync.WaitGroup
		for i := range rooms {
			done.Add(1)
			go func() {
				defer done.Done()
				fork, err := p.Fork(rooms[i].options())
				if err == nil {
					_, err = fork.NewAgent(luabind.AgentOptions{Host: seat{uint16(i % 4), 1}})
				}
				for tick := 0; tick <= i%7 && err == nil; tick++ {
					err = fork.TickAll(time.Second)
				}
				if err != nil || rooms[i].scores[i%4] != float64(1+i%7) {
					t.Errorf("room %d has the scores %v: %v", i, rooms[i].scores, err)
					return
				}
				_, err = fork.Reload()
				if err := errors.Join(err, fork.Save(&bytes.Buffer{}), fork.Close()); err != nil {
					t.Error(err)
				}
			}()
		}
		must(p.Reload())(t)
		done.Wait()
		if *lobby != (room{}) || len(p.Agents()) != 0 {
			t.Errorf("the forks have reached the first program's world: %v", lobby)
		}
	}
}

func TestAReloadIsCompiledOnceForAllForks(t *testing.T) {
	var loads []string
	files, extra := modFiles("main.lua", `print("one") return bt.idle {}`), modFiles("main.lua", `return bt.mod { function(tree) return tree end }`)
	p := modFrom(t, files, luabind.Options{
		Mods:  []luabind.Mod{{Name: "extra", FS: extra}},
		Print: func(_ *luabind.Agent, line string) { loads = append(loads, line) },
	})
	first, second := must(p.Fork(luabind.ForkOptions{}))(t), must(p.Fork(luabind.ForkOptions{}))(t)
	reload := func(want int, programs ...*luabind.Program) {
		t.Helper()
		for _, program := range programs {
			must(program.Reload())(t)
		}
		if len(loads) != want {
			t.Fatalf("the files ran %d times, want %d", len(loads), want)
		}
	}
	files["main.lua"] = modFiles("main.lua", `print("two") return bt.succeed {}`)["main.lua"]
	reload(2, first)
	if p.Fingerprint() == first.Fingerprint() || p.Fingerprint() != second.Fingerprint() {
		t.Error("a reload changed another program")
	}
	reload(2, p, second)
	if status := must(modAgent(t, second).Tick(0))(t); status != engine.Success {
		t.Errorf("the fork gave %v", status)
	}
	reload(3, p)
	extra["main.lua"] = modFiles("main.lua", `return bt.mod { function() return bt.fail {} end }`)["main.lua"]
	reload(4, first, second)
	must(p.SetMods(nil))(t)
	if len(p.Mods()) != 0 || len(second.Mods()) != 1 {
		t.Errorf("the mods are %v and %v", p.Mods(), second.Mods())
	}
}

func TestAForkOfAProgramThatWasNotRecordedCanBe(t *testing.T) {
	p, _ := loadRoom(t, luabind.Options{})
	var recording bytes.Buffer
	options := new(room).options()
	options.Record = &recording
	fork := must(p.Fork(options))(t)
	must(fork.NewAgent(luabind.AgentOptions{Host: seat{0, 1}}))(t)
	check(t, errors.Join(fork.TickAll(0), fork.TickAll(0), fork.Close()))
	if player, _, err := replay(recording.Bytes(), record.Options{}); err != nil || player.Updates != 2 {
		t.Errorf("the replay: %v", err)
	}
}

func TestAForkThatCannotWorkIsRefused(t *testing.T) {
	p := modProgram(t, `for i = 1, 20000 do require("game").f() end return bt.idle {}`, luabind.Options{Modules: map[string]luabind.Module{"game": {"f": func() {}}}})
	for want, options := range map[string]luabind.ForkOptions{
		"game.f: it is a func(int), but": {Modules: map[string]luabind.Module{"game": {"f": func(int) {}}}},
		`"move" has no Start`:            {Services: map[string]luabind.Service{"move": {}}},
		"load it with Options.Record":    {Record: &bytes.Buffer{}},
	} {
		_, err := p.Fork(options)
		wantText(t, err, want)
	}
	check(t, p.Close())
	if _, err := p.Fork(luabind.ForkOptions{}); !errors.Is(err, luabind.ErrClosed) {
		t.Errorf("a closed program gave %v", err)
	}
}

func TestHandlesAreSavedWithoutACodec(t *testing.T) {
	p, _ := loadRoom(t, luabind.Options{})
	a := must(p.NewAgent(luabind.AgentOptions{Host: seat{2, 1}}))(t)
	check(t, a.Set(p.Key("friend"), seat{3, 9}))
	var saved bytes.Buffer
	check(t, errors.Join(p.TickAll(0), p.Save(&saved)))
	other := &room{}
	fork := must(p.Fork(other.options()))(t)
	must(fork.Restore(&saved, luabind.RestoreOptions{}))(t)
	check(t, fork.TickAll(0))
	a = fork.Agents()[0]
	friend, _ := a.Get(fork.Key("friend"))
	seen, _ := a.Get(fork.Key("seen"))
	if a.Host() != (seat{2, 1}) || friend != (seat{3, 9}) || len(seen.(map[any]any)) != 2 || other.scores[2] != 1 {
		t.Errorf("got %v, %v, %v and %v", a.Host(), friend, seen, other.scores)
	}
}

func TestAfterHandingOverEachStartHasHadOneStop(t *testing.T) {
	var log []string
	server := func(name string) luabind.ForkOptions {
		return luabind.ForkOptions{
			Print: func(_ *luabind.Agent, line string) { log = append(log, name+" "+line) },
			Services: map[string]luabind.Service{"move": {
				Start: func(r *luabind.Request) {
					log = append(log, name+" moves")
					if name == "east" {
						check(t, r.Finish(engine.Success, nil))
					}
				},
				Cancel: func(*luabind.Request, engine.Reason) { log = append(log, name+" cancels") },
			}},
		}
	}
	p := modProgram(t, `return bt.task { function(bb, c) c:request("move") print(c:wait_for("ping")) end,
		start = function() print("start") end, stop = function(_, _, why) print(why) end }`, luabind.Options{})
	west, east := must(p.Fork(server("west")))(t), must(p.Fork(server("east")))(t)
	a, successor := modAgent(t, west), modAgent(t, east)
	check(t, errors.Join(west.TickAll(0), a.Set(west.Key("unsavable"), &room{})))
	_, err := a.Detach()
	wantText(t, err, "bb.unsavable")
	check(t, errors.Join(a.Set(west.Key("unsavable"), nil), a.Send("ping", "pong")))
	must(successor.Restore(must(a.Detach())(t), luabind.RestoreOptions{}))(t)
	check(t, errors.Join(east.TickAll(0), west.Close(), east.Close()))
	if want := []string{"west start", "west moves", "west cancels", "east moves", "east pong", "east success"}; !slices.Equal(log, want) {
		t.Errorf("got %q", log)
	}
	if _, err := a.Detach(); !errors.Is(err, luabind.ErrClosed) {
		t.Errorf("a second Detach gave %v", err)
	}
}
