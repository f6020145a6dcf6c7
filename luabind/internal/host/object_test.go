package host

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestListedFieldsReadAsLuaValues(t *testing.T) {
	expect(t, [][2]string{
		{`return npc.name, npc.hp, npc.level, npc.alive, npc.rest, npc.mass`, `"Al", 7, 1, true, 1.5, 80`},
		{`return npc.pos, npc.cell`, `vec(1, 2, 3), vec(4, 5, 0)`},
		{`return npc.target.name, npc.held, npc.extra, npc.stats.str`, `"Bo", nil, nil, 3`},
		{`return npc.tags, npc.grid, other.tags, other.scores`, `{ "a", "b" }, { 8, 9 }, {}, {}`},
		{`return npc.scores`, `{ a = 2, m = 3, z = 1 }`},
		{`npc.tags[1] = "x"; npc.grid[1] = 0; return npc.tags[1], npc.grid[1]`, `"a", 8`},
		{`return tostring(npc), tostring(npc.secret), type(npc)`, `"NPC", "object", "userdata"`},
	})
}

func TestWritableFieldsAreValidatedAndWritten(t *testing.T) {
	expect(t, [][2]string{
		{`npc.hp = 2.5; npc.cell = vec(6, 7); npc.stats.str = 4; return npc.hp, npc.cell, npc.stats.str`, `2.5, vec(6, 7, 0), 4`},
		{`npc.target = nil; other.target = npc; return npc.target, other.target == npc`, `nil, true`},
		{`npc.tags = { "q" }; return npc.tags`, `{ "q" }`},
		{`pcall(function() npc.tags = { "q", 1 } end); return npc.tags`, `{ "a", "b" }`},
		{`pcall(function() npc.cell = vec(1, 1e39) end); return npc.cell`, `vec(4, 5, 0)`},
		{`npc.tags = { "q", 1 }`, `error: NPC.tags[2] must be a string, but is 1`},
		{`npc.level = 300`, `error: NPC.level must be a whole number from 0 to 255, but is 300`},
		{`npc.target = item`, `error: NPC.target must be the game's NPC, but is Item`},
		{`npc.hp = nil`, `error: NPC.hp must be a number, but is nil`},
	})
}

func TestMethodsAndModulesAreCalled(t *testing.T) {
	expect(t, [][2]string{
		{`return npc:heal(3), npc:say("hi"), npc:hurt(), npc:heft(), npc:where()`, `10, "hi", false, 80, 1, 2`},
		{`return npc:take(item).name, npc:read(item), npc:step(vec(1, 2))`, `"coin", "coin", vec(1, 2, 0)`},
		{`return npc:sleep(0.3), npc:waits({ 0.001 }), npc:act()`, `"300ms", { 1000000 }, success`},
		{`return npc:train({ str = 5 }), npc:train(npc.stats)`, `{ str = 5 }, { str = 3 }`},
		{`return npc:last_hit()`, `{ at = vec(1, 2, 0), max_hp = 3, by = NPC }`},
		{`return npc:sum(1), npc:sum(1, 5, 5), npc:weigh({ [4] = true, [-1] = false })`, `1, 3, 2`},
		{`local row = { 1 }; return npc:count({ row, row })`, `2`},
		{`return game.half(3), game.hp_of(npc), game.join(game.teams, "+"), game.gravity, game.first(4, 5)`, `1.5, 7, "red+blue", 9.5, 4`},
	})
}

func TestOnlyListedMembersAreVisibleAndTheyAreReadOnly(t *testing.T) {
	expect(t, [][2]string{
		{`return npc.password`, `error: NPC has no member "password"`},
		{`npc:Unlock()`, `error: NPC has no member "Unlock"`},
		{`return npc.stats.hidden`, `error: Stats has no member "hidden"`},
		{`return npc.secret.Code`, `error: this object has no member "Code"; the game shows none of its members to mods`},
		{`return npc.helth`, `error: NPC has no member "helth"`},
		{`npc:moveto()`, `error: NPC has no member "moveto"; did you mean "move_to"?`},
		{`npc.HP = 1`, `error: NPC has no member "HP"; did you mean "hp"?`},
		{`return npc[1]`, `error: the members of NPC have names, so 1 is not one`},
		{`npc.name = "x"`, `error: NPC.name is read-only; keep your own state in bb or c.mem`},
		{`npc.heal = nil`, `error: NPC.heal is read-only; keep your own state in bb or c.mem`},
		{`npc:train({ hidden = 1 })`, `error: NPC:train: argument 1 has the key "hidden", but Stats has no such field`},
	})
}

func TestNoOperatorReachesTheStruct(t *testing.T) {
	for _, source := range []string{`return npc ^ {}`, `return -npc`, `return npc()`, `return npc.stats ^ {}`, `return npc.secret ^ {}`} {
		w := newWorld(t)
		if _, err := w.run(source); err == nil || w.npc.HP != 7 || w.npc.Stats.Str != 3 || w.npc.Secret.Code != 1 {
			t.Errorf("%s gave the error %v, and left HP %v", source, err, w.npc.HP)
		}
	}
}

func TestCallingAMethodWithADotSaysToUseAColon(t *testing.T) {
	expect(t, [][2]string{
		{`npc.hurt()`, `error: hurt is a method; call it with a colon, as object:hurt(...)`},
		{`npc.heal(1)`, `error: heal is a method; call it with a colon, as object:heal(...)`},
		{`npc.take(item)`, `error: take is a method; call it with a colon, as object:take(...)`},
		{`npc.follow(other)`, `error: NPC:follow takes 1 argument, but got 0; if you called it with a dot, use a colon`},
	})
}

func TestArgumentsAreValidated(t *testing.T) {
	const safe = "a whole number from -9007199254740991 to 9007199254740991"
	expect(t, [][2]string{
		{`npc:set_level(300)`, `error: NPC:set_level: argument 1 must be a whole number from 0 to 255, but is 300`},
		{`npc:set_level(-1)`, `error: NPC:set_level: argument 1 must be a whole number from 0 to 255, but is -1`},
		{`npc:set_level(1.9)`, `error: NPC:set_level: argument 1 must be a whole number from 0 to 255, but is 1.9`},
		{`return npc:echo(2^53 - 1) == 2^53 - 1`, `true`},
		{`npc:echo(2^53 + 1)`, `error: NPC:echo: argument 1 must be ` + safe + `, but is 9.007199254741e+15`},
		{`return (pcall(npc.heal, npc, 0/0)), (pcall(npc.step, npc, vec(0/0, 0))), npc:heal(math.huge)`, `false, false, inf`},
		{`npc:heal("3")`, `error: NPC:heal: argument 1 must be a number, but is "3"`},
		{`npc:say(65)`, `error: NPC:say: argument 1 must be a string, but is 65`},
		{`npc:sleep(1e10)`, `error: NPC:sleep: argument 1 must be a number of seconds, at most 9e9, but is 10000000000`},
		{`npc:step(vec(1, 2, 3))`, `error: NPC:step: argument 1 must be a vec of ordinary numbers whose z is 0, but is vec(1, 2, 3)`},
		{`npc:follow({ HP = 7 })`, `error: NPC:follow: argument 1 must be the game's NPC, but is { HP = 7 }`},
		{`npc:follow(nil)`, `error: NPC:follow: argument 1 must be the game's NPC, but is nil`},
		{`npc:take(other)`, `error: NPC:take: argument 1 must be the game's Item, but is NPC`},
		{`npc:read(other)`, `error: NPC:read: argument 1 must be an object of the game that suits it, but is NPC`},
		{`npc:ratio(1)`, `error: NPC:ratio takes 2 arguments, but got 1`},
		{`npc:hurt(1)`, `error: NPC:hurt takes 0 arguments, but got 1`},
		{`npc:sum()`, `error: NPC:sum takes at least 1 argument, but got 0`},
		{`game.half()`, `error: game.half takes 1 argument, but got 0`},
		{`game.half(print)`, `error: game.half: argument 1 must be a number, but is a function`},
		{`npc:sort({ "a", x = "b" })`, `error: NPC:sort: argument 1 must be a list, but is { "a", x = "b" }`},
		{`npc:sort({ "a", nil, "c" })`, `error: NPC:sort: argument 1 must be a list, but is { "a", [3] = "c" }`},
		{`npc:count({ {}, { 1, true } })`, `error: NPC:count: argument 1[2][2] must be a number, but is true`},
		{`npc:train({ stt = 1 })`, `error: NPC:train: argument 1 has the key "stt", but Stats has no such field; did you mean "str"?`},
		{`local t = {}; t[1] = t; npc:climb(t)`, `error: NPC:climb: argument 1 contains itself`},
		{`local t = {}; for i = 1, 300 do t = { t } end; npc:climb(t)`, `error: NPC:climb: argument 1 is nested more than 200 deep, or contains itself`},
	})
}

func TestAHugeArgumentIsRefused(t *testing.T) {
	w := newWorld(t)
	huge := w.eval(`local t = {}; for i = 1, 60 do t = { t, t } end; return t`)
	_, err := w.caller.validator().check(w.binding.classes[0].members["climb"].method.params[1], huge, 0)
	wantError(t, err, "holds more than 100000 values")
	w.define("huge", huge)
	if _, err := w.run(`npc:climb(huge)`); err == nil {
		t.Error("the call was made")
	}
}

func TestResultsAreValidated(t *testing.T) {
	w := newWorld(t)
	w.npc.ID, w.npc.Level = 1<<53+1, 0
	for source, want := range map[string]string{
		`return npc.id`:       "NPC.id: the game gave 9007199254740993, which is too large for a Lua number to hold exactly",
		`return npc:serial()`: "NPC:serial: the game gave 9007199254740993, which is too large for a Lua number to hold exactly",
		`return npc:act()`:    "NPC:act: the game gave a status that does not exist",
	} {
		if got := w.outcome(source); got != "error: "+want {
			t.Errorf("%s gave %s", source, got)
		}
	}
}

func TestAFieldOfTypeAnyIsReadByWhatItHolds(t *testing.T) {
	w := newWorld(t)
	for want, held := range map[string]any{
		"2": 2 * time.Second, "NPC": w.other, "{ 1 }": []int{1},
		"error: NPC.extra: the game gave a function that Lua cannot hold": func() {},
	} {
		w.npc.Extra = held
		if got := w.outcome(`return npc.extra`); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGoErrorBecomesALuaErrorWithItsCause(t *testing.T) {
	w := newWorld(t)
	for source, want := range map[string]error{"\nnpc:move_to(vec(1, 1))": errNoPath, "\nnpc:walk({})": errCode(7)} {
		_, err := w.run(source)
		if err == nil || !errors.Is(err.Cause, want) || err.Line != 2 || !strings.HasSuffix(err.Message, ": "+want.Error()) {
			t.Errorf("%s gave %#v", source, err)
		}
	}
}

func TestAPanicBecomesALuaErrorWithoutAnAddress(t *testing.T) {
	w := newWorld(t)
	for hint, thrown := range map[string]any{": oops": "oops", ": no path": errNoPath, "": new(int)} {
		w.npc.Extra = thrown
		for name, source := range map[string]string{"boom": `npc:boom()`, "boom_all": `npc:boom_all({ 1 })`} {
			_, err := w.run(source)
			var cause *Panic
			if err == nil || err.Message != "NPC:"+name+": the game's own code failed"+hint || !errors.As(err.Cause, &cause) {
				t.Fatalf("%s gave %v", source, err)
			}
			if cause.Value != thrown || !strings.Contains(cause.Error(), "world_test.go") {
				t.Errorf("the cause is %v", cause)
			}
		}
		if got := w.outcome(`return npc:sort({ "a" })`); got != `{ "a" }` {
			t.Errorf("after a panic, a call gave %s", got)
		}
	}
}

func TestANilEmbeddedPointerIsAnError(t *testing.T) {
	expect(t, [][2]string{
		{`return other.mass`, `error: NPC.mass: this object lacks the part that holds it`},
		{`other.mass = 1`, `error: NPC.mass: this object lacks the part that holds it`},
		{`return other:heft()`, `error: NPC:heft: the game's own code failed: nil pointer`},
	})
}

func TestOnePointerIsOneValueAndOneKey(t *testing.T) {
	expect(t, [][2]string{
		{`local t = { [other] = 1 }; return t[npc.target], t[npc:follow(other)], t[other:last_hit().by], t[npc]`, `1, 1, 1, nil`},
		{`return npc.target == other, npc == other, npc.stats == npc.stats, npc.heal == other.heal`, `true, false, true, true`},
	})
}

func TestAConditionCannotWriteAField(t *testing.T) {
	w := newWorld(t)
	w.thread.ReadOnly = true
	if got := w.outcome(`npc.hp = 1`); got != `error: a condition cannot write "hp" of the NPC; do that in an action` || w.npc.HP != 7 {
		t.Errorf("got %s, with HP %v", got, w.npc.HP)
	}
}

func TestCopiesAndLongStringsAreChargedToTheVM(t *testing.T) {
	for _, source := range []string{
		`for i = 1, 1000 do pcall(game.zeros, 100000) end`,
		`local s = "x"; for i = 1, 27 do s = npc:twice(s) end`,
		`local s, t = ("x"):rep(100000), {}; for i = 1, 1000 do t[i] = s end; npc:sort(t)`,
	} {
		if _, err := newWorld(t).run(source); err == nil || err.Limit == "" {
			t.Errorf("%s gave %v, want a limit", source, err)
		}
	}
}

func TestTheGameMayRunAScriptFromInsideACall(t *testing.T) {
	w := newWorld(t)
	w.other.Extra = "inner"
	inner := w.compile(`pcall(other.boom_all, other, {}); return other:sort({ "x", "y" })`)
	w.npc.during = func() {
		if _, err := w.thread.Protect(inner); err != nil {
			t.Error(err)
		}
	}
	if got := w.outcome(`return npc:nested({ 1, 2, 3 })`); got != "{ 1, 2, 3 }" {
		t.Errorf("got %s", got)
	}
}

func TestWorkersShareABindingAndReadOnlyTheFieldTheyName(t *testing.T) {
	b, shared := testBinding(t), &NPC{Tags: []string{"a"}}
	var workers sync.WaitGroup
	for range 4 {
		w := newWorldOf(t, b)
		w.define("shared", shared)
		workers.Add(1)
		go func() {
			defer workers.Done()
			for range 20 {
				if got := w.outcome(`return shared.tags, npc:last_hit().by == npc`); got != `{ "a" }, true` {
					t.Errorf("got %s", got)
				}
				shared.Lock()
				shared.HP++
				shared.Unlock()
			}
		}()
	}
	workers.Wait()
}

func TestAnErrorThatCannotPrintItselfIsStillAnError(t *testing.T) {
	b, err := NewBinding(nil, map[string]Module{"game": {"fail": func() error { return (*errCode)(nil) }}})
	if err != nil {
		t.Fatal(err)
	}
	if got := newWorldOf(t, b).outcome(`game.fail()`); !strings.HasPrefix(got, "error: game.fail: the game's own code failed") || strings.Contains(got, "errCode") {
		t.Errorf("got %s", got)
	}
}

func TestAFrozenModStillReachesTheGame(t *testing.T) {
	w := newWorld(t)
	w.eval(`heal = npc.heal; return 1`)
	w.env.Freeze()
	if got := w.outcome(`npc.hp = 1; npc.tags[1] = 0; return heal(npc, game.half(2)), (pcall(function() game.teams[1] = 0 end))`); got != "2, false" {
		t.Errorf("got %s", got)
	}
}
