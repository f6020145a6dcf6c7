package luabind_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// caravanMod keeps the game's vectors, lists and handles past their leaves in every way that a mod can,
// and folds all that an agent learns into bb.sum.
const caravanMod = `
local function learn(bb, n) bb.sum = (bb.sum * 31 + n) % 1000003 end
local function study(bb, find)
  if not find then return end
  learn(bb, find.at.x + #find.near)
  for _, other in ipairs(find.near) do learn(bb, other:number()) end
end
local function look(c) return { at = c.agent:position(), near = c.agent:near(math.random(9)) } end
local function roam(bb, c)
  local dice = math.random(24)
  if dice == 1 then c:join("g" .. math.random(4))
  elseif dice == 2 then c:become(c.kind == "scout" and "porter" or "scout")
  elseif dice == 3 then c:broadcast("found", look(c))
  elseif dice == 4 then c:send(c.id + 5, "found", look(c))
  elseif dice == 5 then bb.find = look(c)
  elseif dice > 18 then bb.goal = c.agent:near(dice)[1] end
  study(bb, bb.find)
end
local function listen(bb, c)
  local find = c:wait_for("found", 0.5)
  c:wait(0.2)
  study(bb, find)
end
local function haul(bb, c)
  local from, near, count = c.agent:position() + bt.vec(1, 0, 0), c.agent:near(c.id), 0
  c.shared.tally = function() count = count + 1; return count + from.x + #near end
  c.shared.near, c.shared.at, c.shared.busy = c.agent:near(bb.sum), from, bb.sum % 2 == 0
  local _, answer = c:request("fetch", { at = from, near = c.agent:near(2) })
  study(bb, answer)
  for _, other in ipairs(near) do
    c:wait(0.1)
    learn(bb, other:number() + count + from.x)
  end
  bb.find = c.shared.find
  bb.find.near[1] = c.agent
end
local function help(bb, c)
  study(bb, { at = c.shared.at or bt.vec(0, 0, 0), near = c.shared.near or {} })
  if c.shared.tally then learn(bb, c.shared.tally()) end
end
local function body(work) return bt.parallel { bt.loop { roam, every = 0.3 }, bt.loop { bt.task { listen } }, bt.loop { work } } end
return bt.tree { blackboard = { sum = 0 }, bt.kinds {
  bt.tree { name = "porter", shared = { find = { at = bt.vec(1, 2, 3), near = {} } }, body(bt.priority {
    bt.claim { function(bb) return bb.goal end, bt.cooldown { seconds = 0.4, bt.task { haul } } },
    bt.when { function(_, c) return c.shared.busy end, bt.sequence { help, bt.wait { 0.4 } } },
    bt.wait { 1 } }) },
  bt.tree { name = "scout", body(bt.wait { 1 }) },
} }`

type camel uint32

// caravan is a game of caravanMod. It lends each agent the same slice in every call.
type caravan struct {
	*crew
	update func(*luabind.Program) error
}

func newCaravan(t *testing.T, options luabind.Options, update func(*luabind.Program) error) *caravan {
	lists := make([][4]camel, 1000)
	options.Classes = []luabind.Class{luabind.ExposeHandle[camel](luabind.Module{
		"number":   func(c camel) int { return int(c) },
		"position": func(c camel) luabind.Vec { return luabind.Vec{X: float64(c)} },
		"near": func(c camel, n int) []camel {
			lists[c] = [4]camel{(c + camel(n)) % 3, c, camel(n % 50), 7}
			return lists[c][:1+n%4]
		},
	})}
	options.Services = map[string]luabind.Service{"fetch": {Start: func(*luabind.Request) {}}}
	c := &caravan{crewLoad(t, caravanMod, options), update}
	for i := range 140 {
		c.spawn(luabind.AgentOptions{Seed: uint64(i), Host: camel(i), Group: fmt.Sprint("g", i%12), Kind: c.Kinds()[i%5/4]})
	}
	return c
}

// frame lets the game do what the frame's number decides, and updates the agents.
func (c *caravan) frame(number int) {
	dice, agents := rand.New(rand.NewPCG(uint64(number), 0)), c.Agents()
	for _, a := range agents {
		for _, request := range a.Requests() {
			if dice.IntN(3) == 0 {
				_ = request.Finish(engine.Success, request.Arg()) // it may have its answer already
			}
		}
	}
	for _, i := range dice.Perm(len(agents))[:8] {
		switch a := agents[i]; dice.IntN(8) {
		case 0:
			host := a.Host()
			c.must(a.Close())
			c.spawn(luabind.AgentOptions{Host: host, Group: "g1"})
		case 1:
			options := luabind.AgentOptions{ID: a.ID(), Host: a.Host()}
			saved, err := a.Detach()
			c.must(err)
			_, err = c.spawn(options).Restore(saved, luabind.RestoreOptions{})
			c.must(err)
		case 2:
			board, err := c.Group(a.Group()).Save()
			c.must(err)
			_, err = c.Group("g2").Restore(board, luabind.RestoreOptions{})
			c.must(err)
		case 3:
			var s luabind.Snapshot
			c.must(errors.Join(a.Snapshot(&s), a.Become("scout"), a.Join("g3"), a.Rollback(&s, luabind.RestoreOptions{})))
		case 4:
			c.must(errors.Join(c.Group(a.Group()).Set("near", []camel{4, 5}), a.Halt()))
		default:
			a.SetInterval(time.Duration(dice.IntN(3)) * 170 * time.Millisecond)
		}
	}
	c.must(c.update(c.Program))
}

// play returns where each agent ends up. The mods change in the middle.
func (c *caravan) play(before func(c *caravan, frame int)) (outcome []string) {
	const frames = 18
	for frame := range frames {
		if before != nil {
			before(c, frame)
		}
		if frame == frames*2/3 {
			const main = `return require("bt").mod { function(tree) return tree end }`
			report, err := c.SetMods([]luabind.Mod{{Name: "extra", FS: fstest.MapFS{"main.lua": {Data: []byte(main)}}}})
			c.must(errors.Join(err, report.StopErrors))
		}
		c.frame(frame)
	}
	return c.campaign(0, nil)
}

func (c *caravan) moveToAFork(int) {
	fork, err := c.Fork(luabind.ForkOptions{})
	c.must(err)
	_, err = fork.Restore(bytes.NewReader(c.saved()), luabind.RestoreOptions{})
	c.must(errors.Join(err, c.Close()))
	c.Program = fork
}

func (c *caravan) goAheadAndRollBack(frame int) {
	var s luabind.Snapshot
	c.must(c.Snapshot(&s))
	c.frame(frame + 100)
	c.must(c.Rollback(&s, luabind.RestoreOptions{}))
}

func TestAGameThatUsesEverythingEndsTheSameHoweverItIsRun(t *testing.T) {
	for name, update := range map[string]func(*luabind.Program) error{
		"TickAll": func(p *luabind.Program) error { return p.TickAll(crewStep) },
		"TickWithin": func(p *luabind.Program) error {
			_, err := p.TickWithin(crewStep, luabind.Budget{Instructions: 2000})
			return err
		},
	} {
		want := newCaravan(t, luabind.Options{}, update).play(nil)
		same := func(way string, options luabind.Options, before func(*caravan, int)) {
			t.Run(name+"/"+way, func(t *testing.T) { sameOutcome(t, newCaravan(t, options, update).play(before), want) })
		}
		same("workers", luabind.Options{Workers: 3}, nil)
		same("traced", luabind.Options{Trace: func(*luabind.Agent, engine.Event) {}}, nil)
		same("rolled back", luabind.Options{}, (*caravan).goAheadAndRollBack)
		same("restored", luabind.Options{}, (*caravan).moveToAFork)
		t.Run(name+"/replayed", func(t *testing.T) {
			var recording bytes.Buffer
			sameOutcome(t, newCaravan(t, luabind.Options{Workers: 3, Record: &recording}, update).play(nil), want)
			_, _, err := replay(recording.Bytes(), record.Options{})
			check(t, err)
		})
	}
}
