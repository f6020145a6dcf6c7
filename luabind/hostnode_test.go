package luabind_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// crewCharge adds Rate to its key "level" in each tick, for Ticks ticks.
type crewCharge struct {
	Rate  float64
	Ticks uint8
	done  uint8
}

func (n *crewCharge) Tick(c luabind.NodeContext) engine.Status {
	level, _ := c.Agent().Number(c.Key("level"))
	boost, _ := c.Agent().Number(c.Key("boost"))
	c.Agent().SetNumber(c.Key("level"), level+n.Rate+boost)
	if n.done++; n.done < n.Ticks {
		return engine.Running
	}
	return engine.Success
}

func (n *crewCharge) Halt(c luabind.NodeContext, why engine.Reason) {
	c.Agent().SetString(c.Key("halted"), fmt.Sprint(why, " after ", n.done))
}

func (n *crewCharge) Validate() error {
	if n.Rate < 0 {
		return errors.New("rate cannot be negative")
	}
	return nil
}

// crewEcho writes down its options and its context.
type crewEcho struct {
	MaxHP   int
	Loud    bool
	Offset  luabind.Vec
	WindsUp time.Duration
}

func (n *crewEcho) Tick(c luabind.NodeContext) engine.Status {
	c.Agent().SetString(c.Key("echo"), fmt.Sprint(*n, c.Dt(), c.Entering(), c.Children()))
	c.Agent().SetNumber(c.Key("draw"), c.Random())
	return engine.Running
}

// crewTurns gives each child one tick in turn.
type crewTurns struct{ turn int }

func (n *crewTurns) Tick(c luabind.NodeContext) engine.Status {
	c.HaltChild((n.turn+c.Children()-1)%c.Children(), engine.HaltTimeLimit)
	status := c.TickChild(n.turn)
	n.turn = (n.turn + 1) % c.Children()
	return status
}

// crewClumsy makes the mistake that its option picks, after ticking its child.
type crewClumsy struct{ Mistake int }

func (n *crewClumsy) Tick(c luabind.NodeContext) engine.Status {
	status := c.TickChild(0)
	switch n.Mistake {
	case 1:
		panic(errors.ErrUnsupported)
	case 2:
		return c.TickChild(1)
	case 3:
		return 0
	case 4:
		return 77
	}
	return status
}

func (*crewClumsy) Halt(luabind.NodeContext, engine.Reason) { panic("dropped it") }

type crewPointed struct{ Inner struct{ Name string } }

func (*crewPointed) Tick(luabind.NodeContext) engine.Status { return engine.Success }

func crewKinds() luabind.Options {
	return luabind.Options{Inputs: []string{"sensed"}, Nodes: []luabind.NodeKind{
		luabind.Leaf("charge", crewCharge{Rate: 1, Ticks: 3}).Reads("boost").Writes("level"),
		luabind.Leaf("echo", crewEcho{MaxHP: 10}),
		luabind.Composite("turns", crewTurns{}),
		luabind.Decorator("clumsy", crewClumsy{}),
	}}
}

func (c *crew) holds(a *luabind.Agent, key string, want any) {
	c.t.Helper()
	if got, _ := a.Get(c.Key(key)); got != want {
		c.t.Errorf("bb.%s is %v, want %v", key, got, want)
	}
}

func TestAGoNodeGetsItsOptionsAndItsContext(t *testing.T) {
	for source, want := range map[string]string{
		`{ "echo" }`: "{10 false {0 0 0} 0s} 100ms true 0",
		`{ "echo", name = "mine", max_hp = -3, loud = true, offset = bt.vec(1, 2, 3), winds_up = 1.5 }`: "{-3 true {1 2 3} 1.5s} 100ms true 0",
	} {
		c := crewLoad(t, "return bt.node "+source, crewKinds())
		a, twin := c.idler(), c.idler()
		c.must(c.TickAll(crewStep))
		c.holds(a, "echo", want)
		draw, _ := a.Number(c.Key("draw"))
		c.holds(twin, "draw", draw)
		c.tick(a, engine.Running)
		c.holds(a, "echo", strings.Replace(want, "ms true", "ms false", 1))
	}
}

func TestAGoNodesKeysCanBePointedElsewhereAndAreInTheContract(t *testing.T) {
	const source = `return bt.parallel { bt.node { "charge" }, bt.node { "charge", rate = 10, level = "mana", boost = "sensed" } }`
	crewModes(t, source, crewKinds(), func(t *testing.T, c *crew, update func() error) {
		a := c.idler()
		a.SetNumber(c.Key("sensed"), 100)
		c.must(errors.Join(update(), update()))
		c.holds(a, "level", 2.0)
		c.holds(a, "mana", 220.0)
		if k := c.Contract(); !slices.Equal(k.Reads, []string{"boost", "sensed"}) || !slices.Equal(k.Writes, []string{"level", "mana"}) {
			t.Errorf("the contract is %+v", k)
		}
	})
}

func TestAGoNodesWriteIsSeenByObserversAndItIsHaltedOnce(t *testing.T) {
	const source = `return bt.priority { bt.when { bt.compare { "level", ">=", 2 }, bt.idle {} }, bt.node { "charge", ticks = 9 } }`
	crewModes(t, source, crewKinds(), func(_ *testing.T, c *crew, update func() error) {
		a := c.idler()
		c.must(errors.Join(update(), update(), update(), update(), a.Halt()))
		c.holds(a, "halted", "lower_priority after 2")
	})
}

func TestAGoNodesStateIsSavedAndResetsAfterItsRun(t *testing.T) {
	c := crewLoad(t, `return bt.node { "charge" }`, crewKinds())
	a, heir := c.idler(), c.idler()
	c.tick(a, engine.Running)
	saved, err := a.Save()
	c.must(err)
	_, err = heir.Restore(saved, luabind.RestoreOptions{})
	c.must(err)
	for _, want := range []engine.Status{engine.Running, engine.Success, engine.Running, engine.Running, engine.Success} {
		c.tick(heir, want)
	}
}

func crewRunner(name string) string {
	return fmt.Sprintf(`bt.action { function() print(%[1]q) return bt.RUNNING end, stop = function(_, _, why) print(%[1]q, why) end }`, name)
}

func TestAGoCompositeRunsAndHaltsLuaChildren(t *testing.T) {
	crewModes(t, `return bt.node { "turns", `+crewRunner("a")+", "+crewRunner("b")+" }", crewKinds(), func(_ *testing.T, c *crew, update func() error) {
		a := c.idler()
		c.must(errors.Join(update(), update(), a.Close()))
		c.expect("1: a", "1: a\ttime_limit", "1: b", "1: b\thost")
	})
}

func TestAGoNodesMistakeIsItsErrorAndItsChildIsHalted(t *testing.T) {
	for mistake, text := range map[int]string{1: "unsupported", 2: "child", 3: "status", 4: "status"} {
		source := fmt.Sprintf(`return bt.node { "clumsy", name = "butler", mistake = %d, %s }`, mistake, crewRunner("a"))
		crewModes(t, source, crewKinds(), func(t *testing.T, c *crew, update func() error) {
			a := c.idler()
			fault := crewFault(t, update(), `main.lua:1: the game's node "clumsy" failed`)
			if fault.Path != "butler" || fault.Agent != a || a.Status() != engine.Failure || !strings.Contains(fault.Message, text) {
				t.Errorf("mistake %d: the status is %v and the error %v", mistake, a.Status(), fault)
			}
			if c.expect("1: a", "1: a\tparallel"); errors.Is(fault, errors.ErrUnsupported) != (mistake == 1) {
				t.Errorf("the cause is %v", fault.Cause)
			}
		})
	}
}

func TestAPanicInAGoNodesHaltDoesNotStopTheHalt(t *testing.T) {
	c := crewLoad(t, `return bt.parallel { bt.node { "clumsy", `+crewRunner("a")+" }, "+crewRunner("b")+" }", crewKinds())
	a := c.idler()
	c.tick(a, engine.Running)
	_ = crewFault(t, a.Halt(), "dropped it")
	c.expect("1: a", "1: b", "1: a\thost", "1: b\thost")
}

func TestAWrongUseOfAGoNodeIsALoadErrorWithItsLine(t *testing.T) {
	for node, want := range map[string]string{
		`"chrage"`:                           `did you mean "charge"?`,
		`"charge", rat = 1`:                  `did you mean "rate"?`,
		`"charge", done = 1`:                 `no option "done"`,
		`"charge", rate = "fast"`:            `rate must be a number`,
		`"charge", rate = 0/0`:               `rate must be a number`,
		`"charge", rate = -1`:                `rate cannot be negative`,
		`"charge", ticks = 256`:              `ticks must be a whole number`,
		`"charge", ticks = 1.5`:              `ticks must be a whole number`,
		`"charge", level = 3`:                `name of a blackboard key`,
		`"charge", level = "sensed"`:         `input`,
		`"charge", bt.idle {}`:               `but has 1`,
		`"echo", winds_up = -1`:              `winds_up must be`,
		`"clumsy"`:                           `but has 0`,
		`"clumsy", bt.idle {}, bt.idle {}`:   `but has 2`,
		`"turns"`:                            `but has 0`,
		`"echo", offset = { x = 1, y = 2 } `: `must be a bt.vec`,
	} {
		_, err := luabind.Load(crewFiles("\nreturn bt.node { "+node+" }"), "main.lua", crewKinds())
		t.Run(node, func(t *testing.T) {
			if fault := crewFault(t, err, want); fault.Line != 2 || fault.Code == "" {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAKindThatCannotWorkIsRefusedThoughNoTreeUsesIt(t *testing.T) {
	echo := luabind.Leaf("echo", crewEcho{})
	for want, kinds := range map[string][]luabind.NodeKind{
		"Inner.Name":        {luabind.Leaf("pointed", crewPointed{})},
		"a name of its own": {echo, echo},
		`kind ""`:           {{}},
		`"loud"`:            {echo.Reads("loud")},
		`"name"`:            {echo.Writes("name")},
	} {
		if _, err := luabind.Load(crewFiles("return bt.idle {}"), "main.lua", luabind.Options{Nodes: kinds}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
