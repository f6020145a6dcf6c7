package luabind_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

type Sentry struct{ Post string }

func (s *Sentry) Shout(line string) { fmt.Println(s.Post + ": " + line) }

func ExampleLoad() {
	options := luabind.Options{Classes: []luabind.Class{luabind.Expose[Sentry]("shout")}}
	program, err := luabind.Load(os.DirFS("testdata"), "sentry.lua", options)
	if err != nil {
		log.Fatal(err)
	}
	defer program.Close()
	sentry, err := program.NewAgent(luabind.AgentOptions{Host: &Sentry{Post: "Gate"}})
	if err != nil {
		log.Fatal(err)
	}
	alarm := program.Key("alarm")
	for frame := range 100 {
		sentry.SetBool(alarm, frame >= 60)
		if _, err := sentry.Tick(16 * time.Millisecond); err != nil {
			log.Print(err)
		}
	}
	// Output: Gate: To arms!
}

// loadTree loads a mod of one file, and makes one agent.
func loadTree(source string, options luabind.Options, host any) (*luabind.Program, *luabind.Agent) {
	files := fstest.MapFS{"npc.lua": {Data: []byte(`local bt = require "bt" ` + source)}}
	program, err := luabind.Load(files, "npc.lua", options)
	if err != nil {
		log.Fatal(err)
	}
	agent, err := program.NewAgent(luabind.AgentOptions{Host: host})
	if err != nil {
		log.Fatal(err)
	}
	return program, agent
}

func ExampleProgram_Key() {
	program, agent := loadTree(`return bt.action { function(bb)
		bb.heading = (bb.target - bb.position):normalized()
	end }`, luabind.Options{Inputs: []string{"position", "target"}}, nil)
	defer program.Close()

	position, target, heading := program.Key("position"), program.Key("target"), program.Key("heading")
	agent.SetVec(position, luabind.Vec{X: 1, Y: 1})
	agent.SetVec(target, luabind.Vec{X: 4, Y: 5})
	fmt.Println(agent.Tick(time.Second))
	fmt.Println(agent.Vec(heading))
	fmt.Println(program.Contract().Writes)
	// Output:
	// success <nil>
	// {0.6 0.8 0} true
	// [heading]
}

type Wolf struct {
	HP   int
	Mood string
	Prey *Wolf
}

func (w *Wolf) Bite(prey *Wolf, damage int) { prey.HP -= damage }

func ExampleExpose() {
	options := luabind.Options{
		Classes: []luabind.Class{luabind.Expose[Wolf]("hp", "prey", "bite").Writable("mood")},
		Modules: map[string]luabind.Module{"world": {"is_night": func() bool { return true }, "fang": 3}},
	}
	wolf := &Wolf{HP: 10, Prey: &Wolf{HP: 8}}
	program, agent := loadTree(`local world = require "world"
		return bt.conditional { bt.member { "hp", ">", 5 }, function(bb, c)
			c.agent:bite(c.agent.prey, world.is_night() and world.fang * 2 or world.fang)
			c.agent.mood = "smug"
		end }`, options, wolf)
	defer program.Close()

	fmt.Println(agent.Tick(time.Second))
	fmt.Println(wolf.Mood, wolf.Prey.HP)
	// Output:
	// success <nil>
	// smug 2
}

// Recharge fills a key at some rate, until it holds Full.
type Recharge struct{ PerSecond, Full float64 }

func (r *Recharge) Tick(c luabind.NodeContext) engine.Status {
	level, _ := c.Agent().Number(c.Key("level"))
	level = min(level+r.PerSecond*c.Dt().Seconds(), r.Full)
	c.Agent().SetNumber(c.Key("level"), level)
	if level < r.Full {
		return engine.Running
	}
	return engine.Success
}

func ExampleLeaf() {
	recharge := luabind.Leaf("recharge", Recharge{PerSecond: 1, Full: 100}).Reads("level").Writes("level")
	program, agent := loadTree(`return bt.node { "recharge", per_second = 60, level = "mana" }`,
		luabind.Options{Nodes: []luabind.NodeKind{recharge}}, nil)
	defer program.Close()

	for range 2 {
		status, _ := agent.Tick(time.Second)
		mana, _ := agent.Number(program.Key("mana"))
		fmt.Println(status, mana)
	}
	// Output:
	// running 60
	// success 100
}

func ExampleAgent_Send() {
	program, agent := loadTree(`return bt.priority {
		bt.on { "hit", into = "blow", function(bb) print("ouch, " .. bb.blow.damage) end },
		bt.idle {},
	}`, luabind.Options{Print: func(_ *luabind.Agent, line string) { fmt.Println(line) }}, nil)
	defer program.Close()

	if err := agent.Send("hit", struct{ Damage int }{7}); err != nil {
		log.Print(err)
	}
	fmt.Println(agent.Tick(time.Second))
	// Output:
	// ouch, 7
	// success <nil>
}

func ExampleService() {
	var walking *luabind.Request
	move := luabind.Service{
		Start: func(request *luabind.Request) {
			fmt.Println("walk to", request.Arg())
			walking = request
		},
		Cancel: func(_ *luabind.Request, why engine.Reason) { fmt.Println("stop:", why) },
	}
	program, agent := loadTree(`return bt.priority {
		bt.on { "alarm", bt.request { "move", "the gate" } },
		bt.request { "move", "the tavern" },
	}`, luabind.Options{Services: map[string]luabind.Service{"move": move}}, nil)
	defer program.Close()

	fmt.Println(agent.Tick(time.Second))
	_ = agent.Send("alarm", nil)
	fmt.Println(agent.Tick(time.Second))
	_ = walking.Finish(engine.Success, nil) // from any goroutine
	fmt.Println(agent.Tick(time.Second))
	// Output:
	// walk to the tavern
	// running <nil>
	// stop: lower_priority
	// walk to the gate
	// running <nil>
	// success <nil>
}

func ExampleError() {
	program, _ := loadTree(`return bt.action { name = "eat", function(bb)
		bb.hunger = bb.hunger - 1
	end }`, luabind.Options{}, nil)
	defer program.Close()

	for range 60 {
		for _, fault := range luabind.Errors(program.TickAll(time.Second)) {
			if fault.Seen == 0 {
				fmt.Println(fault.File, fault.Line, fault.Path)
			}
		}
	}
	// Output: npc.lua 2 eat
}

type Mayfly struct{ agent *luabind.Agent }

func (m *Mayfly) Die() error { return m.agent.Close() }

func ExampleAgent_Close() {
	fly := &Mayfly{}
	program, agent := loadTree(`return bt.action {
		function(bb, c) c.agent:die() print("last words") return bt.RUNNING end,
		stop = function(bb, c, why) print("stopped:", why) end,
	}`, luabind.Options{
		Classes: []luabind.Class{luabind.Expose[Mayfly]("die")},
		Print:   func(_ *luabind.Agent, line string) { fmt.Println(line) },
	}, fly)
	defer program.Close()

	fly.agent = agent
	fmt.Println(agent.Tick(time.Second))
	_, err := agent.Tick(time.Second)
	fmt.Println(errors.Is(err, luabind.ErrClosed))
	// Output:
	// last words
	// stopped:	host
	// running <nil>
	// true
}

type Miner struct{ dug int }

func (m *Miner) Dig() { m.dug++ } // its own field, so any worker may call it

func ExampleProgram_TickAll() {
	program, _ := loadTree(`return bt.action { function(bb, c) c.agent:dig() end }`,
		luabind.Options{Workers: 4, Classes: []luabind.Class{luabind.Expose[Miner]("dig")}}, &Miner{})
	defer program.Close()

	miners := make([]Miner, 10_000)
	for i := range miners {
		if _, err := program.NewAgent(luabind.AgentOptions{Host: &miners[i], Seed: uint64(i)}); err != nil {
			log.Fatal(err)
		}
	}
	if err := program.TickAll(16 * time.Millisecond); err != nil {
		log.Print(err)
	}
	ore := 0
	for _, miner := range miners { // what is shared changes here, on one goroutine
		ore += miner.dug
	}
	fmt.Println(ore)
	// Output: 10000
}
