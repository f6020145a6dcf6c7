//go:build unix

package bench

import (
	"os"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
)

// BenchmarkRoom gives the time to fork a mod and make 30 agents, and the heap of such a room once it has run.
func BenchmarkRoom(b *testing.B) {
	for _, file := range []string{"luabind/testdata/guard.lua", "scripts/villager.lua", "scripts/boss.lua"} {
		b.Run(file, func(b *testing.B) {
			program, err := luabind.Load(os.DirFS("../.."), file, luabind.Options{})
			stopOn(b, err)
			var rooms []*luabind.Program
			empty, _ := memory()
			took := cpuTime(b, func() {
				for range 300 * b.N {
					room, err := program.Fork(luabind.ForkOptions{})
					stopOn(b, err)
					leafCrowd{room}.spawn(b, 30)
					rooms = append(rooms, room)
				}
			})
			for _, room := range rooms {
				for range 10 {
					_ = room.TickAll(time.Second) // a tree may miss its game's inputs
				}
			}
			live, _ := memory()
			b.ReportMetric(float64(took)/float64(len(rooms)), "ns/op")
			b.ReportMetric((live-empty)/float64(len(rooms))/1024, "KB/room")
			runtime.KeepAlive(rooms)
		})
	}
}

// BenchmarkGreedy gives the median and the longest frame of 10,000 agents that each take nearly all that
// Limits allows, under a budget of 2 ms, beside the time of one such agent.
func BenchmarkGreedy(b *testing.B) {
	const source = `return function(bb) local n = 0 for i = 1, 1900000 do n = n + i end bb.n = n end`
	program, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", luabind.Options{Limits: luabind.Limits{WallClock: -1}})
	stopOn(b, err)
	leafCrowd{program}.spawn(b, 10_000)
	var frames []float64
	for range 60 * b.N {
		frames = append(frames, cpuTime(b, func() {
			_, err := program.TickWithin(time.Second/60, luabind.Budget{Time: 2 * time.Millisecond})
			stopOn(b, err)
		}).Seconds()*1000)
	}
	one := quickest(20, func() { _, _ = program.Agents()[0].Tick(0) })
	b.ReportMetric(median(frames), "ms/frame")
	b.ReportMetric(frames[len(frames)-1], "ms/longest")
	b.ReportMetric(one.Seconds()*1000, "ms/agent")
	b.ReportMetric(0, "ns/op")
}
