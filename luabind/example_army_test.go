package luabind_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btlua/btlua/luabind"
)

type Entity struct{ Index, Generation uint32 }

// World has one array for each component.
type World struct {
	hp     []float64
	nearby []Entity
}

func (w *World) HP(e Entity) float64          { return w.hp[e.Index] }
func (w *World) Hit(_, foe Entity, n float64) { w.hp[foe.Index] -= n }
func (w *World) Nearby(Entity) []Entity       { return w.nearby } // it may be reused

func (w *World) Classes() []luabind.Class {
	return []luabind.Class{luabind.ExposeHandle[Entity](luabind.Module{"hp": w.HP, "hit": w.Hit, "nearby": w.Nearby})}
}

func ExampleExposeHandle() {
	world := &World{hp: []float64{10, 8, 3}, nearby: []Entity{{1, 1}, {2, 1}}}
	program, agent := loadTree(`return bt.action { function(bb, c)
		for _, foe in ipairs(c.agent:nearby()) do
			if not bb.target or foe:hp() < bb.target:hp() then bb.target = foe end
		end
		c.agent:hit(bb.target, 2)
	end }`, luabind.Options{Classes: world.Classes()}, Entity{0, 1})
	defer program.Close()

	fmt.Println(agent.Tick(time.Second))
	target, _ := agent.Get(program.Key("target"))
	fmt.Println(target, world.hp)
	// Output:
	// success <nil>
	// {2 1} [10 8 1]
}

func ExampleAgent_SetInterval() {
	program, far := loadTree(`return bt.action { function(_, c) print(c.dt) end }`,
		luabind.Options{Print: func(_ *luabind.Agent, line string) { fmt.Println(line) }}, nil)
	defer program.Close()

	far.SetInterval(500 * time.Millisecond)
	for range 12 {
		if _, err := program.TickWithin(100*time.Millisecond, luabind.Budget{Time: 2 * time.Millisecond}); err != nil {
			log.Print(err)
		}
	}
	// Output:
	// 0.2
	// 0.5
	// 0.5
}

func ExampleProgram_Fork() {
	west, east := &World{hp: []float64{10}}, &World{hp: []float64{7}}
	program, scout := loadTree(`return bt.task { function(bb, c)
		local before = c.agent:hp()
		c:wait(1)
		bb.lost = before - c.agent:hp()
	end }`, luabind.Options{Classes: west.Classes()}, Entity{0, 1})
	defer program.Close()
	room, _ := program.Fork(luabind.ForkOptions{Classes: east.Classes()})
	defer room.Close()

	fmt.Println(scout.Tick(0))
	saved, _ := scout.Detach()
	scout, _ = room.NewAgent(luabind.AgentOptions{Host: Entity{0, 1}})
	if _, err := scout.Restore(saved, luabind.RestoreOptions{}); err != nil {
		log.Print(err)
	}
	fmt.Println(scout.Tick(time.Second))
	fmt.Println(scout.Number(room.Key("lost")))
	// Output:
	// running <nil>
	// success <nil>
	// 3 true
}
