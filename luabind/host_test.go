package luabind_test

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

type crewKnight struct {
	HP, Gold float64
	Title    string
	Rival    *crewKnight
	Secret   string
}

func (k *crewKnight) Rich() bool { return k.Gold >= 100 }

func (k *crewKnight) RivalHP() float64 { return k.Rival.HP }

func (k *crewKnight) Strike(other *crewKnight, damage int) { other.HP -= float64(damage) }

func crewKnights() luabind.Options {
	return luabind.Options{
		Classes: []luabind.Class{luabind.Expose[crewKnight]("hp", "title", "rival", "rich", "rival_hp", "strike").Writable("gold").Named("Knight")},
		Modules: map[string]luabind.Module{"realm": {"tax": 0.5, "greet": func(name string) string { return "hail, " + name }}},
	}
}

func TestAModReachesTheGameThroughWhatIsListed(t *testing.T) {
	const source = `local realm = require "realm"
		return bt.action { function(bb, c)
			c.agent:strike(bb.foe, 3)
			c.agent.gold = c.agent.gold * realm.tax
			bb.seen = c.agent.rival
			print(realm.greet(c.agent.title), bb.foe == c.agent.rival, c.agent)
		end }`
	crewModes(t, source, crewKnights(), func(t *testing.T, c *crew, update func() error) {
		foe := &crewKnight{HP: 10}
		knight := &crewKnight{Gold: 50, Title: "Sir", Rival: foe}
		a := c.spawn(luabind.AgentOptions{Host: knight})
		c.must(errors.Join(a.Set(c.Key("foe"), foe), update()))
		c.expect("1: hail, Sir\ttrue\tKnight")
		if c.holds(a, "seen", foe); foe.HP != 7 || knight.Gold != 25 || a.Host() != knight {
			t.Errorf("the knights are %+v and %+v", knight, foe)
		}
	})
}

func TestAModReachesNothingThatIsNotListed(t *testing.T) {
	for statement, want := range map[string]string{
		`print(c.agent[bb.secret])`:   `no member "Secret"`,
		`c.agent.hp = 1`:              `read-only`,
		`c.agent:strike(c.agent)`:     `strike`,
		`c.agent:strike(nil, 1)`:      `argument 1`,
		`c.agent:strike(c.agent, .5)`: `argument 2`,
	} {
		crewModes(t, "return bt.action { function(bb, c)\n"+statement+" end }", crewKnights(), func(t *testing.T, c *crew, update func() error) {
			knight := &crewKnight{HP: 10}
			c.spawn(luabind.AgentOptions{Host: knight}).SetString(c.Key("secret"), "Secret")
			if fault := crewFault(t, update(), want); fault.Line != 2 || knight.HP != 10 {
				t.Errorf("%s gave %v and left %+v", statement, fault, knight)
			}
		})
	}
}

func TestKeysGiveBackWhatWasSet(t *testing.T) {
	c := crewLoad(t, `return bt.set { "mentioned", 1 }`, luabind.Options{})
	elsewhere := crewLoad(t, `return bt.sequence { bt.set { "other", 1 }, bt.set { "mentioned", 1 } }`, luabind.Options{})
	a := c.idler()
	for _, key := range []luabind.Key{c.Key("mentioned"), c.Key("unheard of"), elsewhere.Key("mentioned"), elsewhere.Key("other")} {
		for _, v := range []any{true, false, 1.5, "", "é", luabind.Vec{Z: 1}, engine.Blocked, &crewKnight{}, []any{1.0, "a"}, map[string]any{"k": true}, nil} {
			c.must(a.Set(key, v))
			if got, ok := a.Get(key); !reflect.DeepEqual(got, v) || ok != (v != nil) {
				t.Errorf("set %#v and got %#v", v, got)
			}
		}
		a.SetNumber(key, 3)
		if a.Set(key, func() {}) == nil || fmt.Sprint(a.Number(key)) != "3 true" || fmt.Sprint(a.Bool(key)) != "false false" {
			t.Error("a function was accepted, or a number read as a boolean")
		}
	}
	a.SetNumber(luabind.Key{}, 1)
	if _, ok := a.Get(luabind.Key{}); ok {
		t.Error("the zero Key holds a value")
	}
}

func TestMemberWatchesTheGamesObjectWithoutBeingTold(t *testing.T) {
	const source = `local function say(word) return bt.sequence { function() print(word) end, bt.idle {} } end
		return bt.priority {
			bt.when { bt.member { "hp", "<", 5 }, say("flee") },
			bt.when { bt.member { "rich", "==", true }, say("retire") },
			bt.when { bt.member { "title", "~=", "" }, say("boast") },
			say("toil") }`
	crewModes(t, source, crewKnights(), func(t *testing.T, c *crew, update func() error) {
		knight := &crewKnight{HP: 10}
		c.spawn(luabind.AgentOptions{Host: knight})
		for _, change := range []func(){func() {}, func() { knight.Title = "Sir" }, func() { knight.Gold = 100 }, func() { knight.HP = 4 }, func() { knight.HP = 5 }} {
			change()
			c.must(errors.Join(update(), update()))
		}
		c.expect("1: toil", "1: boast", "1: retire", "1: flee", "1: retire")
		if members := c.Contract().Members; !slices.Equal(members, []string{"hp", "rich", "title"}) {
			t.Errorf("the contract has the members %q", members)
		}
	})
}

func TestAMemberThatCannotBeReadIsAnErrorAndFalse(t *testing.T) {
	for _, test := range []struct {
		member, want string
		host         any
	}{
		{"hp", "there is none", nil},
		{"hp", "there is none", (*crewKnight)(nil)},
		{"hp", `no member "hp"`, &crewMember{}},
		{"rival_hp", "the game's own code failed", &crewKnight{}},
		{"strike", "strike", &crewKnight{}},
	} {
		c := crewLoad(t, fmt.Sprintf(`return bt.invert { bt.member { %q, "==", 1 } }`, test.member), crewKnights())
		status, err := c.spawn(luabind.AgentOptions{Host: test.host}).Tick(0)
		if fault := crewFault(t, err, test.want); status != engine.Failure || fault.Line != 1 {
			t.Errorf("%s gave %v and %v", test.member, status, err)
		}
	}
	_, err := luabind.Load(crewFiles(`return bt.member { "titel", "==", 1 }`), "main.lua", crewKnights())
	_ = crewFault(t, err, `did you mean "title"?`)
}

func TestAnErrorCarriesItsAgentPathTracebackAndCause(t *testing.T) {
	const source = `local function open(c)
			c.agent:call("open")
		end
		return bt.sequence { name = "burgle", bt.succeed {}, bt.action { name = "door", function(bb, c)
			open(c)
			bb.inside = true
		end } }`
	crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		locked := &fs.PathError{Op: "open", Path: "door", Err: fs.ErrPermission}
		a := c.hire(func(*luabind.Agent, string) error { return locked })
		for repeats := range 3 {
			err := update()
			got := crewFault(t, err, "main.lua:2: crewMember:call: open door: permission denied (at burgle/door, agent 1)")
			var cause *fs.PathError
			if got.Agent != a || got.Path != "burgle/door" || got.Repeats != repeats || !errors.As(err, &cause) || cause != locked ||
				!slices.Equal(got.Traceback, []luabind.Frame{{File: "main.lua", Line: 2}, {File: "main.lua", Line: 5}}) {
				t.Errorf("the error is %#v", got)
			}
		}
	})
}

func TestOneAgentsErrorNeverTouchesAnother(t *testing.T) {
	const source = `local shared = { count = 0 }
		local function recurse() return 1 + recurse() end
		local mishaps = {
			function() error("oops") end,
			function() while true do end end,
			recurse,
			function(bb, c) c.agent:call("panic") end,
			function() local s = "x" while true do s = s .. s end end,
		}
		local function work(bb, c)
			if bb.mishap then mishaps[bb.mishap](bb, c) end
			bb.done = (bb.done or shared.count) + 1
		end
		return bt.parallel { work, bt.task { work } }`
	crewModes(t, source, luabind.Options{}, func(t *testing.T, c *crew, update func() error) {
		var healthy, unlucky []*luabind.Agent
		for mishap := range 5 {
			a := c.hire(func(*luabind.Agent, string) error { panic("a bug in the game") })
			a.SetNumber(c.Key("mishap"), float64(mishap+1))
			unlucky, healthy = append(unlucky, a), append(healthy, c.idler())
		}
		for range 4 {
			text := fmt.Sprint(update())
			for i := range unlucky {
				if blames := func(a *luabind.Agent) bool { return strings.Contains(text, fmt.Sprintf("agent %d)", a.ID())) }; !blames(unlucky[i]) || blames(healthy[i]) {
					t.Fatalf("the errors are %s", text)
				}
			}
		}
		for i, a := range unlucky {
			c.holds(healthy[i], "done", 8.0)
			c.must(a.Set(c.Key("mishap"), nil))
			c.tick(a, engine.Success)
		}
	})
}

func TestTickAllReportsTheFirstHundredErrorsAndCountsTheRest(t *testing.T) {
	c := crewLoad(t, `return bt.action { function() error("oops") end }`, luabind.Options{Workers: 3})
	for range 500 {
		c.idler()
	}
	lines := strings.Split(fmt.Sprint(c.TickAll(crewStep)), "\n")
	if len(lines) != 101 || !strings.HasSuffix(lines[99], "agent 100)") || !strings.Contains(lines[100], "400 more") {
		t.Errorf("%d lines, which end in %q", len(lines), lines[len(lines)-1])
	}
	var again interface{ Unwrap() []error }
	if !errors.As(c.TickAll(crewStep), &again) || crewFault(t, again.Unwrap()[100], "400 more").Repeats != 1 {
		t.Error("a count of nothing but repeats is not marked as a repeat")
	}
}
