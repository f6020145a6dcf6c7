package bench

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// soldier is the game's side of testdata/skirmish.lua.
type soldier struct {
	Position luabind.Vec
	Health   float64
	Enemy    *soldier
}

func (s *soldier) Move(by luabind.Vec) {
	s.Position.X += by.X
	s.Position.Y += by.Y
}

func (s *soldier) DistanceTo(other *soldier) float64 {
	dx, dy := s.Position.X-other.Position.X, s.Position.Y-other.Position.Y
	return math.Sqrt(dx*dx + dy*dy)
}

func (s *soldier) Heal(amount float64) { s.Health = min(s.Health+amount, 100) }

func (*soldier) Attack(other *soldier, damage float64) { other.Health = max(other.Health-damage, 0) }

// footing slows whoever wades the river.
func footing(at luabind.Vec) float64 {
	if math.Abs(at.X-10) < 4 {
		return 0.6
	}
	return 1
}

// skirmish is pairs of soldiers, each the other's enemy.
type skirmish struct {
	program  *luabind.Program
	soldiers []soldier
}

func newSkirmish(t testing.TB, count int, interpret bool) *skirmish {
	t.Helper()
	program, err := luabind.Load(os.DirFS("testdata"), "skirmish.lua", luabind.Options{
		Classes:   []luabind.Class{luabind.Expose[soldier]("position", "health", "enemy", "move", "distance_to", "heal", "attack")},
		Modules:   map[string]luabind.Module{"world": {"footing": footing}},
		Workers:   1,
		Interpret: interpret,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { program.Close() })
	s := &skirmish{program, make([]soldier, count)}
	for i := range s.soldiers {
		s.soldiers[i] = soldier{
			Position: luabind.Vec{X: float64(i*37%90 - 45), Y: float64(i*53%90 - 45)},
			Health:   float64(40 + i*7%60),
			Enemy:    &s.soldiers[i^1],
		}
		if _, err := program.NewAgent(luabind.AgentOptions{Seed: uint64(i), Host: &s.soldiers[i]}); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// skirmishUpdates is long enough for soldiers to patrol, fight, flee and heal.
const skirmishUpdates = 600

func (s *skirmish) play(t testing.TB) {
	for range skirmishUpdates {
		if err := s.program.TickAll(50 * time.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
}

type skirmishSums struct{ position, health, dealt, laps float64 }

func (s *skirmish) checksum() (sums skirmishSums) {
	for i, agent := range s.program.Agents() {
		dealt, _ := agent.Number(s.program.Key("dealt"))
		laps, _ := agent.Number(s.program.Key("laps"))
		sums.position += s.soldiers[i].Position.X + s.soldiers[i].Position.Y
		sums.health += s.soldiers[i].Health
		sums.dealt += dealt
		sums.laps += laps
	}
	return sums
}

func TestTheSkirmishEndsTheSameCompiledAndInterpreted(t *testing.T) {
	compiled, interpreted := newSkirmish(t, 40, false), newSkirmish(t, 40, true)
	compiled.play(t)
	interpreted.play(t)
	if got, want := compiled.checksum(), interpreted.checksum(); got != want || got.dealt == 0 || got.laps == 0 {
		t.Errorf("compiled %+v, interpreted %+v", got, want)
	}
}

func BenchmarkSkirmish(b *testing.B) {
	const soldiers = 200
	for _, tier := range []string{"Compiled", "Interpret"} {
		b.Run(tier, func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				b.StopTimer()
				s := newSkirmish(b, soldiers, tier == "Interpret")
				b.StartTimer()
				s.play(b)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*soldiers*skirmishUpdates), "ns/agent-update")
		})
	}
}
