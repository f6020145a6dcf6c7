package bench

import (
	"fmt"
	"io"
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/session"
)

// listedLeaves is how many leaves the table shows.
const listedLeaves = 20

// Result is what was measured, as the JSON report has it. A tick is one update of one agent.
type Result struct {
	NsPerTick      float64 `json:"ns_per_tick"`
	AgentsPerFrame int     `json:"agents_per_frame"`
	Agents         int     `json:"agents"`
	Workers        int     `json:"workers"`
	// Ticks is the number of updates in each round.
	Ticks  int `json:"ticks"`
	Rounds int `json:"rounds"`
	// WorldCalls is how often a tick calls into the stand-in world.
	WorldCalls  float64 `json:"world_calls_per_tick"`
	Interrupted bool    `json:"interrupted"`
	// Leaves has the costliest first.
	Leaves []Leaf `json:"leaves"`

	asked   session.Plan
	planned int // updates that a round was meant to have
}

// Leaf is the cost of one leaf in its place.
type Leaf struct {
	Path         string  `json:"path"`
	Kind         string  `json:"kind"`
	File         string  `json:"file"`
	Line         int     `json:"line"`
	Mod          string  `json:"mod,omitempty"`
	NsPerTick    float64 `json:"ns_per_tick"`
	NsPerCall    float64 `json:"ns_per_call"`
	CallsPerTick float64 `json:"calls_per_tick"`
	// Interpreted is empty unless the compiler is off, and Detours always is.
	Interpreted []Reason `json:"interpreted"`
	Detours     []Detour `json:"detours"`

	runsLua bool
}

// Reason says why a leaf is not compiled.
type Reason struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Detour keeps its place in the report, though compiled code never enters the interpreter.
type Detour struct {
	File         string  `json:"file"`
	Line         int     `json:"line"`
	CallsPerTick float64 `json:"calls_per_tick"`
}

// Write writes the result as text.
func (r *Result) Write(w io.Writer) {
	if r.Rounds == 0 {
		fmt.Fprintln(w, "interrupted before the first update")
		return
	}
	fmt.Fprintf(w, "%.1f ns per agent and update\n%d agents fit in a 60 Hz frame (16.7 ms)\n", r.NsPerTick, r.AgentsPerFrame)
	fmt.Fprintf(w, "agents: %d, updates: %d, workers: %d, rounds: %d\n", r.Agents, r.Ticks, r.Workers, r.Rounds)
	note := func(holds bool, text string) {
		if holds {
			fmt.Fprintln(w, "note:", text)
		}
	}
	note(r.Interrupted, "interrupted; these figures cover what had run")
	note(!r.Interrupted && r.Ticks < r.planned, fmt.Sprintf("the round was cut short to save time; --ticks %d runs all of it", r.planned))
	note(r.Workers < r.asked.Options.Workers, "one worker was used, because leaves can call the stand-in world")
	note(r.WorldCalls > 0, "the stand-in world's own time is left out, but reaching it costs more than reaching a game")
	r.writeLeaves(w)
	if r.asked.Options.Interpret || r.asked.Options.Isolate {
		fmt.Fprintln(w, "\nevery Lua function is interpreted, as the leaf compiler is off")
	} else {
		fmt.Fprintln(w, "\nevery Lua function is compiled")
	}
}

func (r *Result) writeLeaves(w io.Writer) {
	ran := slices.DeleteFunc(slices.Clone(r.Leaves), func(l Leaf) bool { return l.CallsPerTick == 0 })
	if len(ran) > 0 {
		fmt.Fprintf(w, "\n%10s %10s %12s  %-11s  %s\n", "ns/update", "ns/call", "calls/update", "runs", "leaf")
	}
	for _, l := range ran[:min(len(ran), listedLeaves)] {
		tier := "built in"
		if len(l.Interpreted) > 0 {
			tier = "interpreted"
		} else if l.runsLua {
			tier = "compiled"
		}
		fmt.Fprintf(w, "%10.1f %10.1f %12.3f  %-11s  %s (%s:%d)\n", l.NsPerTick, l.NsPerCall, l.CallsPerTick, tier, words.Printable(l.Path), words.Printable(l.File), l.Line)
	}
	if len(ran) > listedLeaves {
		fmt.Fprintf(w, "and %d that cost less; --json has all\n", len(ran)-listedLeaves)
	}
	if idle := len(r.Leaves) - len(ran); idle > 0 && !r.Interrupted {
		fmt.Fprintf(w, "Lua leaves that never ran: %d; a world, --set or --send can lead the agents there\n", idle)
	}
}
