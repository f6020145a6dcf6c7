package engine

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var updateGolden = flag.Bool("update", false, "write the golden files of a new format version")

func golden(t *testing.T, name string, made []byte) []byte {
	t.Helper()
	if *updateGolden {
		if err := os.WriteFile("testdata/"+name, made, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile("testdata/" + name)
	if err != nil || !slices.Equal(stored, made) {
		t.Fatalf("%s is not what this release writes (%v); a changed format needs a new version", name, err)
	}
	return stored
}

// sample has every sort of data that a layout or a state stores.
func sample() (*Layout[*world], []Node[*world]) {
	g := newGenerator(0)
	slow := Leaf[*world]("probe", probe{Most: 1000, Result: Success})
	l, err := Compile(Priority(
		When(Every(3*time.Second, g.kinds[0]), time.Second, g.kinds[4]),
		Parallel(Policy{Success: 4},
			Cooldown(time.Minute, "voice", Succeed[*world]()),
			Limit(2, TimeLimit(time.Hour, Loop(9, Failure, Chance[*world](1)))).Named("twice"),
			Limit(1, RandomSequence([]float64{1, 0}, WaitBetween[*world](time.Minute, time.Hour), Fail[*world]())),
			Composite("alternate", alternate{}, slow),
		),
	).Named("root"))
	if err != nil {
		panic(err)
	}
	return l, g.examples()
}

func sampleState(l *Layout[*world]) (State, *world) {
	s, w := l.NewState(7), &world{open: map[int]bool{}}
	for range 3 {
		_, _ = l.Tick(s, w, time.Second)
	}
	return s, w
}

func TestVersionOneFilesStillOpen(t *testing.T) {
	l, kinds := sample()
	made, _ := l.MarshalBinary()
	decoded, err := DecodeLayout(golden(t, "layout-v1.bin", made), kinds...)
	if err != nil {
		t.Fatal(err)
	}
	s, _ := sampleState(l)
	made, _ = l.AppendState(nil, s)
	loaded := decoded.NewState(0)
	if err := decoded.LoadState(loaded, golden(t, "state-v1.bin", made)); err != nil {
		t.Fatal(err)
	}
	if loaded.Now() != 3*time.Second || loaded.Random() != s.Random() || !slices.Equal(loaded.Statuses, s.Statuses) {
		t.Errorf("loaded %v, saved %v", loaded, s)
	}
}

func TestVersionTwoFilesStillOpen(t *testing.T) {
	g := newGenerator(0)
	slow, number := Leaf[*world]("probe", probe{Most: 1000, Result: Success}), g.numbers[0]
	l := compiled(t, Kinds(Idle[*world]().Named("first"), Parallel(Policy{},
		Every(time.Minute, like(g.during, settings{}, like(g.gate, settings{}, slow))),
		Loop(Forever, 0, TimeLimit(time.Second, ResumingSequence(Succeed[*world](), slow))).With("every", Constant[*world](60)),
		Utility(1, Option(Constant[*world](9), Fail[*world]()), Option(number, like(g.pick, settings{}, slow.Named("default")))).With("inertia", number),
		like(g.machine, settings{}, like(g.transition, settings{key: "a"}), MachineState("a", "a", slow, Transition(g.kinds[1], "a"))),
	).Named("second")))
	made, _ := l.MarshalBinary()
	decoded, err := DecodeLayout(golden(t, "layout-v2.bin", made), g.examples()...)
	if err != nil {
		t.Fatal(err)
	}
	s := l.NewState(7)
	w := &world{facts: [4]bool{true}, open: map[int]bool{}, states: map[int]string{}, state: s}
	_ = l.Become(s, w, 1)
	for range 3 {
		if status, _ := l.Tick(s, w, time.Second); status != Running {
			t.Fatalf("the sample ended with %s", status)
		}
	}
	made, _ = l.AppendState(nil, s)
	loaded := decoded.NewState(0)
	if err := decoded.LoadState(loaded, golden(t, "state-v2.bin", made)); err != nil || decoded.KindOf(loaded) != 1 {
		t.Errorf("loaded kind %d: %v", decoded.KindOf(loaded), err)
	}
}

func TestDamagedBytesAreRefusedAndChangeNothing(t *testing.T) {
	l, kinds := sample()
	s, _ := sampleState(l)
	saved, _ := l.AppendState(nil, s)
	stored, _ := l.MarshalBinary()
	before := slices.Clone(s.Data)
	for name, read := range map[string]func([]byte) error{
		string(saved):  func(data []byte) error { return l.LoadState(s, data) },
		string(stored): func(data []byte) error { _, err := DecodeLayout(data, kinds...); return err },
	} {
		for i := range len(name) {
			altered := []byte(name)
			altered[i] ^= 0x41
			for _, data := range [][]byte{altered, []byte(name[:i]), []byte(name + "x")} {
				if err := read(data); !errors.Is(err, ErrFormat) {
					t.Fatalf("damage at byte %d gave %v", i, err)
				}
			}
		}
		newer := []byte(name)
		newer[4] = 3
		if err := read(newer); err == nil || !strings.Contains(err.Error(), "version 3, and this release reads up to 2") {
			t.Errorf("a newer version gave %v", err)
		}
	}
	if !slices.Equal(before, s.Data) {
		t.Error("a refused save changed the agent")
	}
}

func TestALayoutNeedsItsKindsAsTheyWere(t *testing.T) {
	l, kinds := sample()
	stored, _ := l.MarshalBinary()
	if _, err := DecodeLayout(stored, kinds[:5]...); err == nil || !strings.Contains(err.Error(), `"alternate"`) {
		t.Errorf("a missing kind gave %v", err)
	}
	if _, err := DecodeLayout(stored, append(kinds[:5:5], Composite("alternate", probe{}, Leaf[*world]("probe", probe{})))...); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("a changed kind gave %v", err)
	}
	holds := func(*world) bool { return true }
	twice, _ := Compile(Sequence(Condition("same", holds), Condition("same", holds)))
	if _, err := twice.MarshalBinary(); err == nil {
		t.Error("two functions were stored under one name")
	}
}

func TestMigrationKeepsTheClockTheGeneratorAndWhatMatchesByName(t *testing.T) {
	l, _ := sample()
	s, w := sampleState(l)
	saved, _ := l.AppendState(nil, s)
	edited, _ := Compile(Selector(Cooldown(time.Second, "voice", Succeed[*world]()), Limit(1, Succeed[*world]()).Named("twice"), Idle[*world]()))
	moved := edited.NewState(0)
	if err := edited.LoadState(moved, saved); !errors.Is(err, ErrOtherTree) {
		t.Fatalf("another tree's save gave %v", err)
	}
	dropped, err := edited.MigrateState(moved, saved)
	if err != nil || !slices.Equal(dropped, []string{"unnamed limit"}) || moved.Now() != s.Now() || moved.Random() != s.Random() {
		t.Fatalf("dropped %q, %v, at %v", dropped, err, moved.Now())
	}
	if status, _ := edited.Tick(moved, w, time.Second); status != Running {
		t.Errorf("the cooldown or the limit let its child run: %s", status)
	}
}

// The fuzzers seal their input, so that it gets past the checksum.

func FuzzAStateThatLoadsCanBeTicked(f *testing.F) {
	for seed := range uint64(20) {
		l := newGenerator(seed).layout()
		play(l, seed, 0, func(s State) State {
			if saved, _ := l.AppendState(nil, s); s.Now()%(7*time.Second) == time.Second {
				f.Add(seed, saved[:len(saved)-4])
			}
			return s
		})
	}
	f.Fuzz(func(_ *testing.T, seed uint64, body []byte) {
		l, first := newGenerator(seed%20).layout(), true
		play(l, seed, Stable, func(s State) State {
			if first {
				first, _ = false, l.LoadState(s, seal(slices.Clone(body), 0))
			}
			return s
		})
	})
}

func FuzzALayoutThatDecodesCanBeTicked(f *testing.F) {
	for seed := range uint64(20) {
		stored, _ := newGenerator(seed).layout().MarshalBinary()
		f.Add(stored[:len(stored)-4])
	}
	f.Fuzz(func(_ *testing.T, body []byte) {
		if l, err := DecodeLayout(seal(slices.Clone(body), 0), newGenerator(0).examples()...); err == nil {
			play(l, 1, 0, stay)
		}
	})
}
