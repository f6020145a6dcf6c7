package compile_test

import (
	"slices"
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
)

const randomLeaves = 150

func TestRandomLeavesDoWhatInterpretedOnesDo(t *testing.T) {
	for seed := uint64(0); seed < randomLeaves && !t.Failed(); seed++ {
		agrees(t, withAction(randomLeaf(seed)))
	}
}

// An isolated agent's c.mem is a real table, so a field that the survey missed would differ.
func TestTheSurveyMissesNoFieldOfMem(t *testing.T) {
	inSlots := 0
	for seed := uint64(0); seed < randomLeaves && !t.Failed(); seed++ {
		uses := agree(t, withAction(randomLeaf(seed)), agent.Options{Isolate: true}).program.Sites()[0].Uses
		if len(uses.Mem) > 0 && !uses.MemEscapes {
			inSlots++
		}
	}
	if inSlots < randomLeaves/4 {
		t.Errorf("only %d of %d kept c.mem in slots", inSlots, randomLeaves)
	}
}

func FuzzRandomLeaves(f *testing.F) {
	f.Add(uint64(randomLeaves))
	f.Fuzz(func(t *testing.T, seed uint64) {
		agree(t, withAction(randomLeaf(seed)), interpreted)
		agree(t, withAction(randomLeaf(seed)), agent.Options{Isolate: true})
	})
}

func FuzzLeafSource(f *testing.F) {
	for _, body := range slices.Concat(lines(pure), lines(mixed)) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		source := withAction("", body)
		w, err := load(source, interpreted)
		if err != nil {
			t.Skip("it does not load")
		}
		w.program.Close()
		agree(t, source, interpreted)
	})
}
