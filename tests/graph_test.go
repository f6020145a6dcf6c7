package tests

import (
	"strings"
	"testing"
)

// treeOfEveryKind uses each constructor that needs no game, with its options.
const treeOfEveryKind = `local bt = require "bt"
local function sees(bb) return bb.seen end
local function swing() return true end
return bt.tree { blackboard = { hp = 10, home = bt.vec(1, 2, 0), route = { "a", far = true } }, inputs = { "seen" }, shared = { alarms = 0 },
  bt.priority { name = "gardé \"守卫\" <b>",
    bt.when { sees, grace = 0.5, bt.cooldown { seconds = 2, key = "hit", bt.action { swing, args = { power = 2 } } } },
    bt.on { "noise", into = "spot", bt.time_limit { seconds = 3, bt.request { "move", bt.vec(1, 0, 0), into = "result" } } },
    bt.conditional { bt.invert { bt.compare { "hp", ">=", 5 } }, bt.retry { times = 2, bt.chance { 0.25 } } },
    bt.sequence { reactive = true, bt.condition { sees, every = 1 }, bt.limit { times = 1, bt.set { "hp", 3 } }, bt.force_failure { bt.succeed {} } },
    bt.parallel { success = "one", bt.wait_for { "dawn" }, bt.loop { stop_on = bt.FAILURE, bt.task { name = "work", swing } } },
    bt.switch { "hp", bt.wait { "hp", name = "a" }, bt.during { name = "default", update = swing, every = 1, bt.set { "home", bt.key "hp" } } },
    bt.utility { inertia = 0.1, bt.option { sees, bt.sequence { resume = true, bt.idle {} } }, bt.option { 1, bt.compare { "hp", "<", bt.key "seen" } } },
    bt.states { "phase", bt.go { on = "hit", to = "b" },
      bt.state { name = "a", bt.idle {}, bt.go { sees, to = "b" } }, bt.state { name = "b", bt.wait { 1 }, next = "a" } },
    bt.claim { "door", slots = 2, bt.wait { 1 } },
    bt.random_selector { weights = { 1, 2.5 }, bt.wait { 1, 2 }, bt.random_sequence { bt.force_success { bt.fail {} }, bt.idle {} } },
  },
}
`

func TestGraphDrawsNamesKindsAndSettingsInEachFormat(t *testing.T) {
	dir := folderWith(t, map[string]string{"main.lua": treeOfEveryKind})
	checkCommandSays(t, dir, []string{"graph", "main.lua"}, 0, "├─ when grace = 0.5\n│  ├─ sees(): condition\n", "swing(): action args = { power = 2 }",
		"work: task", `compare "hp", ">=", 5`, "loop stop_on = bt.FAILURE", `blackboard = { hp = 10, home = bt.vec(1, 2, 0), route = { "a", far = true } }`)
	checkCommandSays(t, dir, []string{"graph", "main.lua", "--format", "mermaid"}, 0, "flowchart TD\n", ":::parallel", "n2 -.-> n3", " ==>|to| n", " ==>|next| n")
	checkCommandSays(t, dir, []string{"graph", "main.lua", "--format", "dot"}, 0, "digraph", "n1 -> n2", `label="next"`)
	checkCommandSays(t, dir, []string{"graph", "main.lua", "--format", "png"}, 2, "text, mermaid or dot")
}

func TestGraphDrawsTheGamesNodesButNoBrokenTree(t *testing.T) {
	dir := folderWith(t, map[string]string{"node.lua": `return require("bt").node { "dash", speed = 2 }`, "broken.lua": `return require("bt").wait {}`})
	checkCommandSays(t, dir, []string{"graph", "node.lua"}, 0, `node "dash", speed = 2`)
	if stdout, stderr, code := btlua(t, dir, "graph", "broken.lua"); stdout != "" || !strings.HasPrefix(stderr, "broken.lua:1: BT206") || code != 1 {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestGraphEndsOnTablesThatHoldThemselvesOrDoubleAtEachLevel(t *testing.T) {
	dir := folderWith(t, map[string]string{"main.lua": `local bt, ring, wide = require "bt", {}, {}
		ring[1] = ring
		for _ = 1, 60 do wide = { wide, wide } end
		return bt.sequence { bt.action { print, args = ring }, bt.action { print, args = wide }, bt.wait { 7 } }`})
	stdout, stderr, _ := btlua(t, dir, "graph", "main.lua")
	if !strings.Contains(stdout, `{ opaque("cycle") }`) || !strings.Contains(stdout, `opaque("too large")`) || !strings.HasSuffix(stdout, "wait 7\n") {
		t.Errorf("%.500s%s", stdout, stderr)
	}
}

func TestEachKindKeepsItsDefaultsInAGraphAndBack(t *testing.T) {
	dir := folderWith(t, map[string]string{"main.lua": `local bt = require "bt"
		return bt.kinds {
			bt.tree { name = "cub", blackboard = { legs = 4, hp = 1 }, bt.wait { "hp" } },
			bt.tree { name = "old wolf", blackboard = { legs = 4, hp = 9, rank = 2 }, bt.compare { "rank", ">", 1 } },
		}`})
	drawn := succeeds(t, dir, "graph", "main.lua")
	inOrder(t, drawn, "blackboard = { legs = 4 }\n", `kinds = { cub = { hp = 1 }, ["old wolf"] = { hp = 9, rank = 2 } }`)

	chart := succeeds(t, dir, "graph", "main.lua", "--format", "mermaid")
	dir = folderWith(t, map[string]string{
		"pack.mmd":   chart,
		"typo.mmd":   strings.Replace(chart, "{ cub =", "{ cup =", 1),
		"number.mmd": strings.Replace(chart, "{ hp = 1 }", "1", 1),
	})
	succeeds(t, dir, "import", "pack.mmd", "--out", "back")
	succeeds(t, dir, "check", "back")
	if back := succeeds(t, dir, "graph", "back"); back != drawn {
		t.Errorf("it comes back as\n%s\nwant\n%s", back, drawn)
	}
	checkCommandSays(t, dir, []string{"import", "typo.mmd", "--out", "typo"}, 1, `typo.mmd:3: the chart has no kind "cup"`)
	checkCommandSays(t, dir, []string{"import", "number.mmd", "--out", "number"}, 1, `number.mmd:3: cannot read the defaults of "cub"`)
}
