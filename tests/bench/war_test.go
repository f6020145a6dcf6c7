//go:build unix

package bench

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/btlua/btlua/cmd/war/sim"
)

const warUnits, warWarmUp = 20_000, 500 // by then, the armies have met

func checked[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

// playWar returns the processor time that the brains took, and the rest of the frames.
func playWar(tb testing.TB, w *sim.World, frames int) (thinking, acting time.Duration) {
	for range frames {
		began := cpuClock(tb)
		w.Survey()
		surveyed := cpuClock(tb)
		err := w.Think()
		thought := cpuClock(tb) - surveyed
		if err := errors.Join(err, w.Act()); err != nil {
			tb.Fatal(err)
		}
		thinking, acting = thinking+thought, acting+cpuClock(tb)-began-thought
	}
	return thinking, acting
}

// BenchmarkWar plays the same war with brains in Lua and in Go, in turns, as BenchmarkRatio does.
// The brains' time includes the game's functions that they call. The allocations are those of whole
// frames, with the agents that are made in them.
func BenchmarkWar(b *testing.B) {
	const frames = 25
	config := sim.Config{Units: warUnits, Zones: 1, Seed: 1}
	mod := checked(sim.LoadMod(""))(b)
	empty, _ := memory()
	inGo := checked(sim.NewInGo(config, 0))(b)
	playWar(b, inGo, warWarmUp)
	withGo, _ := memory()
	inLua := checked(sim.New(mod, config, 0))(b)
	playWar(b, inLua, warWarmUp)

	var ratios, luaTimes, goTimes, rests []float64
	updatesBefore := inGo.Updates()
	withBoth, before := memory()
	for range b.N * rounds {
		lua, rest := playWar(b, inLua, frames)
		plain, _ := playWar(b, inGo, frames)
		ratios = append(ratios, float64(lua)/float64(plain))
		luaTimes, goTimes, rests = append(luaTimes, lua.Seconds()), append(goTimes, plain.Seconds()), append(rests, rest.Seconds())
	}
	_, after := memory()
	if got, want := inLua.Summary(), inGo.Summary(); got != want {
		b.Errorf("the Lua ends with %v, and the Go with %v", got, want)
	}
	updates := float64(inGo.Updates() - updatesBefore)
	b.ReportMetric(median(ratios), "ratio")
	b.ReportMetric(median(luaTimes)*1000/frames, "lua-ms/frame")
	b.ReportMetric(median(goTimes)*1000/frames, "go-ms/frame")
	b.ReportMetric(median(rests)*1000/frames, "rest-ms/frame")
	b.ReportMetric(updates/float64(b.N*rounds*frames), "updates/frame")
	b.ReportMetric((after-before)/updates, "allocs/update")
	b.ReportMetric((withBoth-withGo)/warUnits, "lua-B/unit")
	b.ReportMetric((withGo-empty)/warUnits, "go-B/unit")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkWarZones times what the servers add to a war: handing squads over, saving and loading.
// It cuts the war into two zones, which trade squads every ten frames.
func BenchmarkWarZones(b *testing.B) {
	config := sim.Config{Units: warUnits, Zones: 2, Seed: 1}
	mod := checked(sim.LoadMod(""))(b)
	west, east := checked(sim.New(mod, config, 0))(b), checked(sim.New(mod, config, 1))(b)
	var handing time.Duration
	var handed, handedBytes int
	for range b.N * 50 {
		playWar(b, west, 10)
		playWar(b, east, 10)
		began := cpuClock(b)
		_, eastward, westErr := west.Emigrants()
		westward, _, eastErr := east.Emigrants()
		if err := errors.Join(westErr, eastErr, west.Admit(westward), east.Admit(eastward)); err != nil {
			b.Fatal(err)
		}
		handing += cpuClock(b) - began
		for _, e := range slices.Concat(westward, eastward) {
			handed, handedBytes = handed+len(e.Bodies), handedBytes+len(slices.Concat(e.Minds...))
		}
	}
	var saves, loads []float64
	var saved sim.Saved
	for range 9 {
		began := cpuClock(b)
		saved = checked(west.Save())(b)
		between := cpuClock(b)
		checked(0, west.Load(saved))(b)
		saves, loads = append(saves, float64(between-began)), append(loads, float64(cpuClock(b)-between))
	}
	units := float64(west.Summary().Alive)
	b.ReportMetric(float64(handed)/float64(b.N*500), "handovers/frame")
	b.ReportMetric(float64(handing)/float64(handed), "handover-ns/unit")
	b.ReportMetric(float64(handedBytes)/float64(handed), "handover-mind-B/unit")
	b.ReportMetric(median(saves)/units, "save-ns/unit")
	b.ReportMetric(median(loads)/units, "load-ns/unit")
	b.ReportMetric(float64(len(saved.Minds))/units, "save-mind-B/unit")
	b.ReportMetric(float64(len(saved.World))/units, "save-body-B/unit")
	b.ReportMetric(0, "ns/op")
}
