//go:build unix

package bench

import (
	"slices"
	"strconv"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
)

type (
	meters float32
	point  struct{ X, Y float32 }
	entity struct{ Index, Generation uint32 }
	weapon struct{ damage float64 }
	caller struct {
		HP     float64
		At     point
		Weapon *weapon
		Entity entity
		others []*caller
	}
)

func (c *caller) Health() float64                       { return c.HP }
func (c *caller) Heal(by float64) float64               { return c.HP + by }
func (c *caller) Toward(to luabind.Vec) luabind.Vec     { return to }
func (c *caller) Stronger(than *caller) bool            { return c.HP > than.HP }
func (c *caller) Ratio(a, b float64) float64            { return a / b }
func (c *caller) Reach(by meters) meters                { return 2 * by }
func (c *caller) Level(at uint8) int32                  { return int32(at) }
func (c *caller) Step(to point) point                   { return to }
func (c *caller) Wield(w *weapon) *weapon               { return w }
func (c *caller) Aim(w *weapon, _ point, _ meters) bool { return w.damage > 0 }
func (c *caller) Nobody() []*caller                     { return nil }
func (c *caller) Eight() []*caller                      { return c.others }

// The first five signatures are those that the first release called without reflection.
var calls = []struct{ name, lua string }{
	{"Number", "me:health()"}, {"OfNumber", "me:heal(2)"}, {"OfTwoNumbers", "me:ratio(2, 3)"}, {"OfVec", "me:toward(at)"}, {"OfOwnType", "me:stronger(me)"},
	{"NamedNumber", "me:reach(2)"}, {"SizedNumber", "me:level(2)"}, {"OwnVector", "me:step(at)"}, {"OtherPointer", "me:wield(weapon)"},
	{"Handle", "entity:next()"}, {"PointerVectorNumber", "me:aim(weapon, at, 2)"}, {"Module", "game.half(2)"},
	{"EmptySlice", "#me:nobody()"}, {"SliceOfEight", "#me:eight()"}, {"Field", "me.hp"}, {"VectorField", "me.at"},
}

const callsPerUpdate = 20

// callingCrowd is 100 agents that each evaluate an expression callsPerUpdate times an update.
func callingCrowd(tb testing.TB, expression string) *luabind.Program {
	source := `local bt, game = require "bt", require "game"
		return function(bb, c)
			local me, result = c.agent
			local at, weapon, entity = me.at, me.weapon, me.entity
			for _ = 1, ` + strconv.Itoa(callsPerUpdate) + ` do result = ` + expression + ` end
			bb.result = result
			return bt.RUNNING
		end`
	program, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", luabind.Options{
		Classes: []luabind.Class{
			luabind.Expose[caller]("hp", "at", "weapon", "entity", "health", "heal", "toward", "stronger", "ratio", "reach", "level", "step", "wield", "aim", "nobody", "eight"),
			luabind.ExposeHandle[entity](luabind.Module{"next": func(e entity) entity { return entity{e.Index + 1, e.Generation} }}),
		},
		Modules: map[string]luabind.Module{"game": {"half": func(n float64) float64 { return n / 2 }}},
	})
	stopOn(tb, err)
	for range 100 {
		host := &caller{HP: 5, At: point{1, 2}, Weapon: &weapon{3}}
		host.others = slices.Repeat([]*caller{host}, 8)
		_, err := program.NewAgent(luabind.AgentOptions{Host: host})
		stopOn(tb, err)
	}
	return program
}

// quickest returns the least time that work takes in so many tries, which leaves out most of a busy machine's noise.
func quickest(tries int, work func()) time.Duration {
	least := time.Hour
	for range tries {
		began := time.Now()
		work()
		least = min(least, time.Since(began))
	}
	return least
}

func TestNoCallOfTheGameAllocates(t *testing.T) {
	for _, call := range calls {
		program := callingCrowd(t, call.lua)
		if allocations := testing.AllocsPerRun(3, func() { stopOn(t, program.TickAll(0)) }); allocations >= 100 {
			t.Errorf("%s allocates %v times in 100 updates", call.name, allocations)
		}
	}
}

// BenchmarkCall gives the time of one call from a compiled leaf, without the loop around it.
func BenchmarkCall(b *testing.B) {
	for _, call := range calls {
		b.Run(call.name, func(b *testing.B) {
			with, without := callingCrowd(b, call.lua), callingCrowd(b, "me")
			timeWith, timeWithout := time.Hour, time.Hour
			for range 200 * b.N {
				timeWith = min(timeWith, quickest(20, func() { stopOn(b, with.TickAll(0)) }))
				timeWithout = min(timeWithout, quickest(20, func() { stopOn(b, without.TickAll(0)) }))
			}
			b.ReportMetric(float64(timeWith-timeWithout)/(100*callsPerUpdate), "ns/op")
		})
	}
}
