package luabind_test

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

var fullSoak = flag.Bool("soak", false, "run the soak test's million updates, not a tenth of them")

// soak is one program of the soak test. It swaps its tree for another at each reload.
type soak struct {
	*luabind.Program
	files   fstest.MapFS
	open    map[*luabind.Request]bool
	dice    *rand.Rand
	updates int
	faults  int
}

func newSoak(t *testing.T, seed uint64, options luabind.Options) *soak {
	s := &soak{files: modFiles("main.lua", randomTree(seed, true)), open: map[*luabind.Request]bool{}, dice: rand.New(rand.NewPCG(seed, 5))}
	options.Services = map[string]luabind.Service{"errand": {
		Start: func(r *luabind.Request) { s.open[r] = true },
		Cancel: func(r *luabind.Request, _ engine.Reason) {
			if !s.open[r] {
				t.Error("a request was cancelled that is not open")
			}
			delete(s.open, r)
		},
	}}
	s.Program = modFrom(t, s.files, options)
	return s
}

// round runs a hundred frames with all that a game can do in between, then reloads.
func (s *soak) round(t *testing.T, agents int) {
	var snapshot luabind.Snapshot
	for len(s.Agents()) < agents {
		must(s.NewAgent(luabind.AgentOptions{Seed: s.dice.Uint64()}))(t)
	}
	for frame := range 100 {
		all := s.Agents()
		for _, a := range all {
			switch s.dice.IntN(40) {
			case 0, 1, 2, 3:
				a.SetBool(s.Key([]string{"a", "c"}[s.dice.IntN(2)]), s.dice.IntN(2) == 0)
			case 4, 5:
				_ = a.Send("bell", frame)
			case 6, 7, 8:
				for _, r := range a.Requests() {
					delete(s.open, r)
					_ = r.Finish(engine.Success, []int{frame})
				}
			}
		}
		a, other := all[s.dice.IntN(len(all))], all[s.dice.IntN(len(all))]
		must(other.Restore(must(a.Save())(t), luabind.RestoreOptions{}))(t)
		if err := errors.Join(a.Snapshot(&snapshot), a.Halt(), a.Rollback(&snapshot, luabind.RestoreOptions{}), other.Close()); err != nil {
			t.Fatal(err)
		}
		modAgent(t, s.Program)
		if s.updates += len(all); s.TickAll(time.Second/2) != nil {
			s.faults++
		}
	}
	var stream bytes.Buffer
	if err := s.Save(&stream); err != nil {
		t.Fatal(err)
	}
	must(s.Restore(&stream, luabind.RestoreOptions{}))(t)
	s.files["main.lua"].Data = []byte(requireBT + randomTree(s.dice.Uint64(), true))
	must(s.Reload())(t)
}

func TestASoakOfMixedUpdatesLeaksNothing(t *testing.T) {
	total, goroutines := 1_000_000, runtime.NumGoroutine()
	if !*fullSoak {
		total /= 10
	}
	soaks := map[*soak]int{
		newSoak(t, 1, luabind.Options{Workers: 2}): 200, newSoak(t, 2, luabind.Options{Interpret: true}): 40, newSoak(t, 3, luabind.Options{Isolate: true}): 10,
	}
	var heaps []int
	for updates := 0; updates < total; heaps = append(heaps, heapBytes()) {
		updates = 0
		for s, agents := range soaks {
			s.round(t, agents)
			updates += s.updates
		}
	}
	// Tables fill up over the first rounds, and trees differ in size: a leak of 8 bytes an update shows above that.
	if early, last := heaps[len(heaps)/4], heaps[len(heaps)-1]; last-early > 6<<20 {
		t.Errorf("the heap grew from %d to %d", early, last)
	}
	for s := range soaks {
		if err := s.Close(); err != nil || len(s.open) > 0 {
			t.Errorf("%v, and %d requests were left open", err, len(s.open))
		}
		total = min(total, s.faults)
	}
	for wait := 0; runtime.NumGoroutine() > goroutines; wait++ { // a worker that is done may not have exited yet
		if time.Sleep(10 * time.Millisecond); wait == 1000 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), goroutines)
		}
	}
	if total == 0 && *fullSoak {
		t.Error("a program had no script error, so this shows little")
	}
}
