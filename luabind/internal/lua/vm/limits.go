package vm

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound what a script may use. Zero means the default.
type Limits struct {
	CallInstructions   int // in one call of a leaf
	UpdateInstructions int // in one update of an agent
	LoadInstructions   int // while loading
	CallDepth          int // nested calls
	StringBytes        int // in one string
	UpdateBytes        int // allocated in one update, an estimate
	LoadBytes          int // allocated while loading, an estimate
	RetainedBytes      int // reachable from one agent, an estimate
	SourceBytes        int // in one file
	Nesting            int // blocks and brackets inside each other

	// The backstops for one update and for loading. A negative value turns one off.
	WallClock, LoadWallClock time.Duration
}

// largestLimit keeps sums of limits within a 32-bit int.
const largestLimit = 1 << 30

// WithDefaults fills in the fields that are not set.
func (l Limits) WithDefaults() Limits {
	fill := func(field *int, standard, most int) { *field = min(cmp.Or(max(*field, 0), standard), most) }
	fill(&l.CallInstructions, 500_000, largestLimit)
	fill(&l.UpdateInstructions, 2*min(l.CallInstructions, largestLimit/2), largestLimit)
	fill(&l.LoadInstructions, 30_000_000, largestLimit)
	fill(&l.CallDepth, 1000, 100_000)
	fill(&l.StringBytes, 1<<20, largestLimit/4)
	fill(&l.UpdateBytes, 16<<20, largestLimit)
	fill(&l.LoadBytes, 256<<20, largestLimit)
	fill(&l.RetainedBytes, 16<<20, largestLimit)
	fill(&l.SourceBytes, 4<<20, largestLimit)
	fill(&l.Nesting, 200, 10_000)
	l.WallClock = cmp.Or(l.WallClock, 35*time.Millisecond)
	l.LoadWallClock = cmp.Or(l.LoadWallClock, 3*time.Second)
	return l
}

// Exceeded is the error for a limit. It has no position, and no script can catch it.
func Exceeded[V int | time.Duration](limit string, value V, problem, advice string) *Error {
	return &Error{Limit: limit, Message: fmt.Sprintf("%s (the limit %s is %v); %s", problem, limit, value, advice)}
}

// MaxValues bounds the arguments or results that one library call gives, as in Lua 5.1.
const MaxValues = 8000
