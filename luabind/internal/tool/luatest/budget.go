package luatest

import (
	"fmt"
	"runtime"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// What agents may use, besides their own limits. docs/testing.md states these.
const (
	maxWork    = 200_000_000 // instructions of all agents of one case
	maxKept    = 512 << 20   // bytes by which one file may grow the heap
	maxSteps   = 1_000_000   // updates in one run
	maxNesting = 16          // updates and loads inside each other
)

// What Go's own work is taken to cost.
const (
	stepWork                = 10 // one traced step of an update
	programWork, nodeWork   = 2000, 100
	programBytes, nodeBytes = 128 << 10, 1 << 10
	agentWork, agentBytes   = 200, 1 << 10
	itemBytes               = 32
	bytesPerInstruction     = 32
)

// usage is what the running case has used.
type usage struct{ agents, work, nesting int }

// charge charges the case for what an agent did outside the test's own thread.
func (s *suite) charge(t *vm.Thread, work, bytes int) {
	luahost.Charge(t, 1, 0)
	s.used.work = min(s.used.work+work+bytes/bytesPerInstruction, maxWork+1)
	switch {
	case s.ctx.Err() != nil:
		exceeded(t, "interrupted")
	case s.used.work > maxWork:
		exceeded(t, fmt.Sprintf("this case's agents ran more than %d instructions in all; look for a loop that never ends, or split the case", maxWork))
	case s.keepsTooMuch(bytes):
		exceeded(t, fmt.Sprintf("the test and its agents keep more than %d MB; look for a table that grows without end", maxKept>>20))
	}
}

// keepsTooMuch measures the Go heap after each eighth of maxKept has been allocated. Counting would not do,
// because only the garbage collector knows which agents a test still holds, and what their leaves have left in its
// variables.
func (s *suite) keepsTooMuch(allocated int) bool {
	s.uncheckedBytes += allocated
	if s.uncheckedBytes < maxKept/8 {
		return false
	}
	s.uncheckedBytes = 0
	if heapBytes() <= s.heapAtStart+maxKept {
		return false
	}
	runtime.GC()
	return heapBytes() > s.heapAtStart+maxKept
}

func heapBytes() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// nested runs an update or a load, and limits how deeply those nest: a leaf can call a function of the test, which
// can update another agent.
func (s *suite) nested(t *vm.Thread, run func()) {
	if s.used.nesting == maxNesting {
		exceeded(t, fmt.Sprintf("agents are running inside each other %d deep; look for a leaf or a service that ticks without end", maxNesting))
	}
	s.charge(t, 0, 0)
	s.used.nesting++
	defer func() { s.used.nesting-- }()
	run()
}

// caseLimit marks an error that ends the case, even from inside a pcall or a leaf.
const caseLimit = "case"

func exceeded(t *vm.Thread, message string) {
	t.Raise(&vm.Error{Limit: caseLimit, Message: message})
}
