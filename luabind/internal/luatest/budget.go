package luatest

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/luahost"
	"github.com/btlua/btlua/luabind/internal/sandbox"
)

// What the agents of one case may use together. docs/testing.md states these limits.
const (
	maxWork    = 200_000_000 // instructions
	maxNesting = 16          // updates and loads inside each other
)

// What Go's own work is taken to cost.
const (
	stepWork               = 10 // one traced step of an update
	programBytes           = 16 << 10
	nodeBytes, sourceBytes = 512, 32
)

// usage is what the running case has used.
type usage struct{ agents, work, nesting int }

// spend charges the case for what an agent did outside the test's own VM. The bytes count against
// the case's load budget, since a leaf can leave them in the test's variables.
func (s *suite) spend(L *lua.LState, work, bytes int) {
	if s.used.work = min(s.used.work+work, maxWork+1); s.used.work > maxWork {
		exceeded(L, fmt.Sprintf("this case's agents ran more than %d instructions in all; look for a loop that never ends, or split the case", maxWork))
	}
	if s.ctx.Err() != nil {
		exceeded(L, "interrupted")
	}
	if err := s.script.VM.Allocate(bytes); err != nil {
		exceeded(L, "this case and its agents allocated too much memory; look for a loop that never ends, or split the case")
	}
	luahost.Charge(L, 1, 0)
}

// nested runs an update or a load, which may lead back to the test's functions.
func (s *suite) nested(L *lua.LState, run func()) {
	if s.used.nesting == maxNesting {
		exceeded(L, fmt.Sprintf("agents are running inside each other %d deep; look for a leaf or a service that ticks without end", maxNesting))
	}
	s.spend(L, 0, 0)
	s.used.nesting++
	defer func() { s.used.nesting-- }()
	run()
}

// caseLimit marks an error that ends the case, even from inside a pcall or a leaf.
const caseLimit = "case"

func exceeded(L *lua.LState, message string) {
	sandbox.Raise(L, &sandbox.Error{Limit: caseLimit, Message: message})
}
