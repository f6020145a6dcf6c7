package luabind_test

import (
	"bytes"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind"
)

// heapInUse counts garbage too, until it is collected.
func heapInUse() float64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

func liveHeap() float64 {
	runtime.GC()
	return heapInUse()
}

// populated returns a program whose agents have had one update, and the bytes that they take.
func populated(t testing.TB, text string, agents int) (*luabind.Program, float64) {
	p := modProgram(t, text, luabind.Options{})
	before := liveHeap()
	for range agents {
		modAgent(t, p)
	}
	if err := p.TickAll(frame); err != nil {
		t.Fatal(err)
	}
	return p, liveHeap() - before
}

func TestAWaitingTaskTakesLittleMemory(t *testing.T) {
	const agents = 10_000
	plain, without := populated(t, `return bt.tree { blackboard = { pile = 1, store = 0 }, bt.idle {} }`, agents)
	hauling, with := populated(t, haulingMod, agents)
	bytes := (with - without) / agents
	if t.Logf("a task that waits inside a helper takes %.0f bytes", bytes); bytes > 400 {
		t.Error("that is over 400")
	}
	runtime.KeepAlive(plain)
	runtime.KeepAlive(hauling)
}

// peakDuring returns the most heap that it saw in use while run ran.
func peakDuring(run func()) float64 {
	done, peak := make(chan bool), make(chan float64)
	go func() {
		for most := 0.0; ; most = max(most, heapInUse()) {
			select {
			case <-done:
				peak <- max(most, heapInUse())
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	run()
	close(done)
	return <-peak
}

// BenchmarkRestoreAMillion reports the peak of the heap, garbage included, as a multiple of what the
// agents hold.
func BenchmarkRestoreAMillion(b *testing.B) {
	const mod = `return bt.tree { blackboard = { hp = 10, alarm = false, name = "guard", at = 0 }, bt.priority {
		bt.when { function(bb) return bb.alarm end, bt.cooldown { seconds = 1, bt.wait { 2 } } },
		function(bb, c) c.mem.steps = (c.mem.steps or 0) + 1; bb.at = bb.at + c.dt; return bt.RUNNING end } }`
	for _, into := range []string{"a new program", "the same agents"} {
		b.Run(into, func(b *testing.B) {
			for range b.N {
				p, held := populated(b, mod, 1_000_000)
				var saved bytes.Buffer
				if err := p.Save(&saved); err != nil {
					b.Fatal(err)
				}
				others := liveHeap() - held
				if into == "a new program" {
					p = modProgram(b, mod, luabind.Options{})
					others = liveHeap()
				}
				peak := peakDuring(func() { must(p.Restore(&saved, luabind.RestoreOptions{}))(b) })
				b.ReportMetric((peak-others)/held, "x-held")
				b.ReportMetric(held/1e6, "B/agent")
			}
		})
	}
}
