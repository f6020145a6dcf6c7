//go:build unix

package bench

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// The herd is a game as one was written against the first release: pointers, slices, named numbers and
// a vector type of its own. Its brains are testdata/herd.lua, and again in Go.

type beast struct {
	Herd     uint8
	Health   float64
	Position point
	known    []*beast // those that it can ever see
	found    []*beast
}

func (b *beast) DistanceTo(other *beast) meters {
	return meters(math.Sqrt(float64(square(b.Position.X-other.Position.X) + square(b.Position.Y-other.Position.Y))))
}

func square(f float32) float32 { return float32(f * f) }

func (b *beast) Neighbours(within meters) []*beast {
	b.found = b.found[:0]
	for _, other := range b.known {
		if b.DistanceTo(other) < within {
			b.found = append(b.found, other)
		}
	}
	return b.found
}

func (b *beast) Bite(prey *beast, damage float64) { prey.Health -= damage }

func (b *beast) StepToward(to point, share float32) {
	b.Position = point{b.Position.X + float32((to.X-b.Position.X)*share/16), b.Position.Y + float32((to.Y-b.Position.Y)*share/16)}
}

func (b *beast) think() {
	var prey *beast
	best := math.Inf(1)
	for _, other := range b.Neighbours(6) {
		if other.Herd != b.Herd {
			if score := other.Health + float64(b.DistanceTo(other)); score < best {
				prey, best = other, score
			}
		}
	}
	switch {
	case prey == nil:
		x, y, friends := float64(b.Position.X), float64(b.Position.Y), b.Neighbours(8)
		for _, friend := range friends {
			x, y = x+float64(friend.Position.X), y+float64(friend.Position.Y)
		}
		b.StepToward(point{float32(x / float64(len(friends)+1)), float32(y / float64(len(friends)+1))}, 0.125)
	case b.DistanceTo(prey) < 2:
		b.Bite(prey, 0.5)
	default:
		b.StepToward(prey.Position, 0.25)
	}
}

// newHerd puts beasts on a grid of 100 columns, where each knows the 24 around it.
func newHerd(count int) []beast {
	beasts := make([]beast, count)
	for i := range beasts {
		beasts[i] = beast{Herd: uint8(i % 100 / 5 % 2), Health: float64(50 + i%7), Position: point{float32(i%100*3 + i%2), float32(i / 100 * 3)}}
		for around := range 25 {
			if j := i + (around/5-2)*100 + around%5 - 2; j >= 0 && j < count && j != i {
				beasts[i].known = append(beasts[i].known, &beasts[j])
			}
		}
	}
	return beasts
}

// herds returns a frame of the game with each kind of brain, and whether they still agree.
func herds(tb testing.TB, count int) (inLua, inGo func(), agree func() bool) {
	program, err := luabind.Load(os.DirFS("testdata"), "herd.lua", luabind.Options{Limits: luabind.Limits{WallClock: -1}, Classes: []luabind.Class{
		luabind.Expose[beast]("herd", "health", "position", "distance_to", "neighbours", "bite", "step_toward"),
	}})
	stopOn(tb, err)
	scripted, plain := newHerd(count), newHerd(count)
	for i := range scripted {
		_, err := program.NewAgent(luabind.AgentOptions{Host: &scripted[i]})
		stopOn(tb, err)
	}
	inGo = func() {
		for i := range plain {
			plain[i].think()
		}
	}
	agree = func() bool {
		for i := range plain {
			if plain[i].Health != scripted[i].Health || plain[i].Position != scripted[i].Position {
				return false
			}
		}
		return true
	}
	return func() { stopOn(tb, program.TickAll(time.Second/60)) }, inGo, agree
}

func TestTheHerdEndsTheSameInLuaAndInGo(t *testing.T) {
	inLua, inGo, agree := herds(t, 500)
	inLua()
	if agree() {
		t.Fatal("a frame changes nothing")
	}
	for range 60 {
		inGo()
		inLua()
	}
	inGo()
	if !agree() {
		t.Error("the brains differ")
	}
}

// BenchmarkHerd plays 60 frames of 10,000 beasts with each kind of brain, in turns.
func BenchmarkHerd(b *testing.B) {
	const beasts, frames = 10_000, 60
	var lua, plain time.Duration
	for range b.N {
		inLua, inGo, agree := herds(b, beasts)
		for range frames {
			lua += cpuTime(b, inLua)
			plain += cpuTime(b, inGo)
		}
		if !agree() {
			b.Fatal("the brains differ")
		}
		b.ReportMetric(testing.AllocsPerRun(1, inLua)/beasts, "allocs/update")
	}
	b.ReportMetric(float64(lua)/float64(plain), "ratio")
	b.ReportMetric(float64(lua)/float64(b.N*beasts*frames), "ns/op")
}
