package vm

import (
	"testing"
	"time"
)

func TestAStallCountsOnlyInPartTowardsTheBackstop(t *testing.T) {
	thread := NewThread(Limits{WallClock: time.Hour}, &Env{}, nil)
	thread.Tick(quietTicks)
	if thread.extended {
		t.Error("a short update read the clock")
	}
	slowWork := func() {
		thread.Tick(maxInterval + 1)
		thread.Spend(1)
	}
	stalls := 0
	for ; thread.Try(slowWork) == nil; stalls++ {
		thread.extra.lastRead -= 24 * time.Hour
	}
	if stalls != stallShare+1 {
		t.Errorf("it fired after %d stalls", stalls)
	}
}

func TestABudgetEndsAtTheSameStepHoweverItIsSpent(t *testing.T) {
	const instructions = 5000
	for _, piece := range []int{1, 32, 1000, instructions * StepsPerInstruction} {
		thread := NewThread(Limits{CallInstructions: instructions}, &Env{}, nil)
		err := thread.Try(func() {
			for range instructions * StepsPerInstruction / piece {
				thread.Spend(piece)
			}
		})
		if over := thread.Try(func() { thread.Spend(1) }); err != nil || over == nil || over.Limit != "CallInstructions" {
			t.Errorf("in pieces of %d: got %v, and then %v", piece, err, over)
		}
	}
}
