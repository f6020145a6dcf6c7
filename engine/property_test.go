package engine

import (
	"slices"
	"strings"
	"testing"
)

const randomTrees = 900

func eachTree(t *testing.T, test func(g generator, l *Layout[*world], seed uint64, plain []string) []string) {
	t.Helper()
	for seed := range uint64(randomTrees) {
		g := newGenerator(seed)
		l := g.layout()
		want := play(l, seed, 0, stay)
		got := test(g, l, seed, want)
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				t.Fatalf("seed %d differs at entry %d:\n got %q\nwant %q", seed, i, got[max(0, i-3):min(i+1, len(got))], want[max(0, i-3):min(i+1, len(want))])
			}
		}
	}
}

func TestEveryLeafThatStartsStopsExactlyOnce(t *testing.T) {
	eachTree(t, func(_ generator, _ *Layout[*world], _ uint64, log []string) []string {
		return slices.DeleteFunc(slices.Clone(log), func(entry string) bool { return strings.HasPrefix(entry, "!") })
	})
}

func TestATracerSeesOneEndForEachStartAndChangesNothing(t *testing.T) {
	eachTree(t, func(_ generator, l *Layout[*world], seed uint64, _ []string) []string {
		running := map[int]bool{}
		defer func() {
			if len(running) > 0 {
				t.Fatalf("seed %d: %v never ended", seed, running)
			}
		}()
		return play(l.Traced(func(_ *world, e Event) {
			if ends := e.Type == Finished || e.Type == Halted; (ends || e.Type == Started) && running[e.Node] != ends {
				t.Fatalf("seed %d: %s is %s out of turn", seed, l.Path(e.Node), e.Type)
			} else if ends {
				delete(running, e.Node)
			} else if e.Type == Started {
				running[e.Node] = true
			}
		}), seed, 0, stay)
	})
}

func TestInspectAgreesWithTheTraceThoughNodesShareStatuses(t *testing.T) {
	eachTree(t, func(_ generator, l *Layout[*world], seed uint64, _ []string) []string {
		started := map[int]bool{}
		return play(l.Traced(func(_ *world, e Event) {
			if e.Type == Started || e.Type == Finished || e.Type == Halted {
				started[e.Node] = e.Type == Started
			}
		}), seed, 0, func(s State) State {
			for i := range l.Len() {
				if running, _ := l.Inspect(s, i); running != started[i] {
					t.Fatalf("seed %d: %s is running: %v", seed, l.Path(i), running)
				}
			}
			return s
		})
	})
}

func TestAnAgentsSizeFollowsItsWidestMomentAndNotTheNodeCount(t *testing.T) {
	size := func(branches int) [2]int {
		l, err := Compile(Selector(slices.Repeat([]Node[*world]{Sequence(Wait[*world](1), Idle[*world]())}, branches)...))
		if err != nil {
			t.Fatal(err)
		}
		statuses, data := l.Size()
		return [2]int{statuses, data}
	}
	if small, large := size(1), size(1000); small != large {
		t.Errorf("one branch needs %v, and a thousand %v", small, large)
	}
}

func TestSkippingStableFactsAndSleepingChangeNothing(t *testing.T) {
	slept := 0
	eachTree(t, func(_ generator, l *Layout[*world], seed uint64, _ []string) []string {
		return play(l, seed, Stable, func(s State) State {
			slept += int(bit(s.Idle() > 0))
			return s
		})
	})
	if slept < randomTrees {
		t.Errorf("agents were idle in only %d updates, so this shows little", slept)
	}
}

func TestCopyingTheBuffersIsASnapshot(t *testing.T) {
	eachTree(t, func(_ generator, l *Layout[*world], seed uint64, _ []string) []string {
		return play(l, seed, Stable, func(s State) State { return State{slices.Clone(s.Statuses), slices.Clone(s.Data)} })
	})
}

func TestAnAgentMovedThroughBytesBeforeEveryUpdateDoesTheSame(t *testing.T) {
	eachTree(t, func(_ generator, l *Layout[*world], seed uint64, _ []string) []string {
		return play(l, seed, Stable, func(s State) State {
			saved, _ := l.AppendState(nil, s)
			fresh := l.NewState(99)
			if err := l.LoadState(fresh, saved); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if again, _ := l.AppendState(nil, fresh); !slices.Equal(saved, again) {
				t.Fatalf("seed %d: the same state gave other bytes", seed)
			}
			return fresh
		})
	})
}

func TestALayoutReadBackFromBytesDoesTheSame(t *testing.T) {
	eachTree(t, func(g generator, l *Layout[*world], seed uint64, _ []string) []string {
		stored, err := l.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := DecodeLayout(stored, g.examples()...)
		if err != nil || decoded.Fingerprint() != l.Fingerprint() {
			t.Fatalf("seed %d: %v, or another fingerprint", seed, err)
		}
		return play(decoded, seed, 0, stay)
	})
}
