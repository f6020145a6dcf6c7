package tests

import (
	"encoding/json"
	"strings"
	"testing"
)

const benchedTree = `local bt = require "bt"
local function count(bb) bb.n = bb.n + 1 end
local function guarded(bb)
  pcall(function() bb.n = 0 end)
  print("never shown", bb.n)
end
return bt.tree { blackboard = { n = 0 }, inputs = { "alarm" }, bt.sequence { name = "root",
  count,
  bt.selector { bt.compare { "alarm", "~=", true }, guarded },
} }
`

type benchResult struct {
	NsPerTick      float64 `json:"ns_per_tick"`
	AgentsPerFrame int     `json:"agents_per_frame"`
	Agents, Ticks  int
	Workers        int
	Leaves         []struct {
		Path         string
		CallsPerTick float64 `json:"calls_per_tick"`
		Interpreted  []struct {
			Line   int
			Reason string
		}
	}
}

func benched(t *testing.T, dir string, args ...string) (result benchResult) {
	t.Helper()
	stdout, stderr, code := btlua(t, dir, append([]string{"bench", "main.lua", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || stderr != "" || code != 0 {
		t.Fatalf("exit %d, %v:\n%s%s", code, err, stdout, stderr)
	}
	return result
}

func TestBenchPlaysRunsFlagsAndCountsEachLeafsCalls(t *testing.T) {
	t.Parallel()
	r := benched(t, folderWith(t, map[string]string{"main.lua": benchedTree}), "--agents", "300", "--ticks", "20", "--workers", "2", "--set", "alarm=true@16")
	if r.Agents != 300 || r.Ticks != 20 || r.Workers != 2 || r.NsPerTick <= 0 || r.AgentsPerFrame != int(1e9/60/r.NsPerTick) || len(r.Leaves) != 3 {
		t.Fatalf("got %+v", r)
	}
	for _, leaf := range r.Leaves {
		switch reasons := leaf.Interpreted; {
		case leaf.Path == "root/count" && leaf.CallsPerTick == 1 && len(reasons) == 0:
		case leaf.Path == "root/selector[2]/compare[1]" && leaf.CallsPerTick == 1 && len(reasons) == 0:
		case leaf.Path == "root/selector[2]/guarded" && leaf.CallsPerTick == 0.25 && len(reasons) == 0:
		default:
			t.Errorf("got %+v", leaf)
		}
	}
}

func TestBenchChoosesItsOwnSizeAndExplainsItselfInText(t *testing.T) {
	t.Parallel()
	stdout, stderr, code := btlua(t, folderWith(t, map[string]string{"main.lua": benchedTree}), "bench", "main.lua", "--set", "alarm=true")
	for _, want := range []string{"ns per agent and update", "agents fit in a 60 Hz frame", "compiled     root/count (main.lua:2)", "every Lua function is compiled"} {
		if !strings.Contains(stdout, want) || strings.Contains(stdout, "never shown") || stderr != "" || code != 0 {
			t.Fatalf("exit %d, want %q in\n%s%s", code, want, stdout, stderr)
		}
	}
}

func TestBenchProfilesAllItsAgentsAndSaysWhenTheyAreInterpreted(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{
		"main.lua":       `local bt = require "bt"; return bt.conditional { function(_, c) return c.id > 1500 end, function(bb, c) bb.hp = c.agent.hp end }`,
		"main.world.lua": "return { host = function() return { hp = 1 } end }",
	})
	r := benched(t, dir, "--agents", "2000", "--ticks", "2", "--interpret")
	if len(r.Leaves) != 2 || min(r.Leaves[0].CallsPerTick, r.Leaves[1].CallsPerTick) != 0.25 || len(r.Leaves[0].Interpreted) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestBenchReportsScriptErrorsOnceBesideItsFigures(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{"main.lua": `return function() error("oops") end`, "broken.lua": "return 1"})
	stdout, stderr, code := btlua(t, dir, "bench", "main.lua", "--agents", "5", "--ticks", "4")
	if strings.Count(stderr, "main.lua:1: oops") != 1 || !strings.Contains(stderr, "20 script errors") || !strings.Contains(stdout, "ns per agent") || code != 1 {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
	checkCommandSays(t, dir, []string{"bench", "broken.lua"}, 1, "broken.lua:1: BT204")
	checkCommandSays(t, dir, []string{"bench", "main.lua", "--agents", "0"}, 2, "--agents")
}
