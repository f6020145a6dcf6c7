package luabind_test

import (
	"bytes"
	"testing"

	"github.com/btlua/btlua/luabind"
)

// Each story also checks that every start had exactly one stop.

func TestCompiledAndInterpretedLeavesGiveTheSameTrace(t *testing.T) {
	sameStory(t, 150, true, story{}, story{options: luabind.Options{Interpret: true}})
}

// An isolated agent has no Stable facts, so it reads every one in every update.
func TestSkippingFactsAndSleepingChangeNothing(t *testing.T) {
	sameStory(t, 150, true, story{options: luabind.Options{Isolate: true}, untraced: true}, story{untraced: true, batch: true})
}

func intoFreshAgent(t *testing.T, move func(from, to *luabind.Agent)) story {
	return story{move: func(p *luabind.Program, a *luabind.Agent) *luabind.Agent {
		fresh := modAgent(t, p)
		move(a, fresh)
		_ = a.Close()
		return fresh
	}}
}

func TestAnAgentSavedIntoAFreshOneBeforeEveryUpdateGivesTheSameTrace(t *testing.T) {
	sameStory(t, 120, true, story{}, intoFreshAgent(t, func(from, to *luabind.Agent) {
		saved := must(from.Save())(t)
		must(to.Restore(saved, luabind.RestoreOptions{}))(t)
		if !bytes.Equal(saved, must(to.Save())(t)) {
			t.Fatal("the same state gave other bytes")
		}
	}))
}

func TestAnAgentRolledIntoAFreshOneBeforeEveryUpdateGivesTheSameTrace(t *testing.T) {
	var snapshot luabind.Snapshot
	sameStory(t, 120, true, story{}, intoFreshAgent(t, func(from, to *luabind.Agent) {
		if err := from.Snapshot(&snapshot); err != nil {
			t.Fatal(err)
		}
		for range 2 { // what follows a rollback must not reach the snapshot
			_, _ = to.Tick(1)
			if err := to.Rollback(&snapshot, luabind.RestoreOptions{}); err != nil {
				t.Fatal(err)
			}
		}
	}))
}

// Only a compiled task is saved with its place, so these trees have none.
func TestCompiledAndInterpretedAgentsSaveTheSameBytes(t *testing.T) {
	for seed := range uint64(40) {
		var saves [2][]byte
		for tier := range saves {
			story{options: luabind.Options{Interpret: tier == 1}, untraced: true, move: func(_ *luabind.Program, a *luabind.Agent) *luabind.Agent {
				saves[tier] = append(saves[tier], must(a.Save())(t)...)
				return a
			}}.play(t, randomTree(seed, false), seed)
		}
		if !bytes.Equal(saves[0], saves[1]) {
			t.Fatalf("seed %d", seed)
		}
	}
}
