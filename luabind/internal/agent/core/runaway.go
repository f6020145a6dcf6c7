package core

import (
	"cmp"
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// A leaf that keeps running into a limit is put on probation, so that it cannot eat every frame.
// docs/sandbox.md states these rules.
const (
	firstShare = 16  // after one strike, it gets one in so many of CallInstructions
	laterShare = 256 // and after more
	skipAfter  = 16  // strikes, after which it runs only once in as many calls
	firstRetry = 256 // strikes, at which and at each doubling it has the full budget again
)

// Once runaways have wasted crowdBackstops times Limits.WallClock in one call for all agents, their
// leaves are stopped in any update that is past hurriedInstructions.
const crowdBackstops, hurriedInstructions = 32, 2000

// probation shortens the call that is about to start, or returns the error to give in its place.
func (w *Worker) probation(s *Site) *sandbox.Error {
	f := w.agent.more.faults[s.Index]
	switch {
	case f == nil || f.strikes == 0:
	case f.strikes >= firstRetry && bits.OnesCount(uint(f.strikes)) == 1:
	case f.strikes > skipAfter && f.strikes%skipAfter != 0:
		last := cmp.Or(f.last, &sandbox.Error{Limit: "CallInstructions"})
		return &sandbox.Error{File: last.File, Line: last.Line, Limit: last.Limit, Message: fmt.Sprintf(
			"this leaf keeps hitting the limit %s, so it is only tried once in %d calls; mend the loop or the growth in it", last.Limit, skipAfter)}
	case f.strikes == 1:
		w.vm.ShortenCall(w.program.options.Limits.CallInstructions / firstShare)
	default:
		w.vm.ShortenCall(w.program.options.Limits.CallInstructions / laterShare)
	}
	return nil
}

// runaways is what has hit a limit, on any worker, in the current TickAll, Reload or Close.
type runaways struct {
	counting bool
	wasted   atomic.Int64 // nanoseconds
	sites    sync.Map     // a set of *Site
}

func (r *runaways) begin() { r.counting = true }

func (r *runaways) end() {
	if r.counting = false; r.wasted.Swap(0) != 0 {
		r.sites.Clear()
	}
}

func (w *Worker) noteRunaway(s *Site) {
	if r, lap := &w.program.runaways, w.vm.Lap(); r.counting && lap > 0 {
		r.wasted.Add(int64(lap))
		r.sites.Store(s, nil)
	}
}

// hurried reports whether the running leaf is to be stopped early. The game cannot step in until
// its call returns, so a crowd must not cost a budget for each agent.
func (w *Worker) hurried() bool {
	r := &w.program.runaways
	if time.Duration(r.wasted.Load())/crowdBackstops < w.program.options.Limits.WallClock || w.vm.Spent() <= hurriedInstructions {
		return false
	}
	_, ranAway := r.sites.Load(w.site)
	return ranAway
}
