package tests

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const faultyTree = `local bt = require "bt"
local calls = 0
return bt.tree { inputs = { "player" }, bt.selector {
  function(bb) bb.player = nil end,
  bt.compare { "helth", "<", 3 },
  bt.condition { function(bb) bb.health = 1 end },
  function() calls = calls + 1 end,
  function() print(nowhere) end,
  function(bb) return bb.health > 1 end,
  bt.succeed {},
  bt.wait_for { "noise" },
} }
`

// checkCommandSays runs the command, and wants an exit code and each text somewhere in what it wrote.
func checkCommandSays(t *testing.T, dir string, args []string, code int, texts ...string) {
	t.Helper()
	stdout, stderr, got := btlua(t, dir, args...)
	for _, text := range texts {
		if !strings.Contains(stdout+stderr, text) {
			t.Errorf("btlua %q does not say %q:\n%s%s", args, text, stdout, stderr)
		}
	}
	if got != code {
		t.Errorf("btlua %q exits with %d, want %d:\n%s%s", args, got, code, stdout, stderr)
	}
}

func TestCheckReportsEveryProblemInOneGoAndThenTheContract(t *testing.T) {
	dir := folderWith(t, map[string]string{"mön mod/main.lua": faultyTree})
	stdout, stderr, code := btlua(t, dir, "check", "mön mod")
	got := regexp.MustCompile(`(?m)^mön mod/main\.lua:(\d+: BT\d+) .+; .+\n +\d+ \| .+$`).ReplaceAllString(stderr, "$1")
	if want := "4: BT210\n5: BT301\n6: BT302\n7: BT304\n8: BT305\n9: BT307\n11: BT308\n7 problems\n"; got != want || code != 1 {
		t.Errorf("exit %d:\n%s", code, stderr)
	}
	if want := "reads:    health, helth\nwrites:   health, player\ninputs:   player\nevents:   noise\nservices: (none)\nmembers:  (none)\n"; stdout != want {
		t.Errorf("the contract is\n%s", stdout)
	}
}

func TestCheckWritesTheSameAsJSON(t *testing.T) {
	dir := folderWith(t, map[string]string{"main.lua": faultyTree, "broken.lua": "return {"})
	stdout, stderr, code := btlua(t, dir, "check", "main.lua", "--json")
	var report struct {
		Problems []map[string]any
		Contract map[string]any
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || stderr != "" || code != 1 || len(report.Problems) != 7 {
		t.Fatalf("exit %d, %v:\n%s%s", code, err, stdout, stderr)
	}
	want := map[string]any{
		"file": "main.lua", "line": 5.0, "code": "BT301", "severity": "warning", "path": "selector/compare[2]", "source": `bt.compare { "helth", "<", 3 },`,
		"message": `the key "helth" is read, but never written or declared`, "fix": `did you mean "health"?`,
	}
	if !maps.Equal(report.Problems[1], want) || report.Contract["services"] == nil {
		t.Errorf("got %s", stdout)
	}
	checkCommandSays(t, dir, []string{"check", "broken.lua", "--json"}, 1, `"code":"BT202"`, `"contract":null`)
}

func TestCheckFindsTheGamesDescriptionOrSaysHowToSupplyIt(t *testing.T) {
	const description = `{ "version": 1, "modules": [{ "name": "game" }], "nodes": [{ "name": "dash", "children": "none" }] }`
	const tree = `require "game" return require("bt").node { "dash" }`
	dir := folderWith(t, map[string]string{
		"with/main.lua": tree, "with/btlua-game.json": description, "without/main.lua": tree, "node.lua": `return require("bt").node { "dash" }`, "bad.json": "{\n,",
	})
	checkCommandSays(t, dir, []string{"check", "with/main.lua"}, 0, "no problems")
	checkCommandSays(t, dir, []string{"check", "without/main.lua", "--game", "with/btlua-game.json"}, 0, "no problems")
	checkCommandSays(t, dir, []string{"check", "without/main.lua"}, 1, "BT208", "--game")
	checkCommandSays(t, dir, []string{"check", "node.lua"}, 1, "BT209", `"dash"`, "--game")
	checkCommandSays(t, dir, []string{"check", "node.lua", "--game", "bad.json"}, 1, "bad.json:2:")
	checkCommandSays(t, dir, []string{"check", "node.lua", "--game", "none.json"}, 1, "none.json:")
	checkCommandSays(t, dir, []string{"check", "none.lua"}, 1, "none.lua: BT201")
	checkCommandSays(t, dir, []string{"check"}, 2, "TREE.lua")
}

func TestCheckTakesTheGamesModulesFromTheWorldOnlyIfItNeedsThem(t *testing.T) {
	const tree = `local game = require "game" return require("bt").wait { game.REST + game.pause() }`
	const world = `return { modules = { game = { REST = 1, pause = function() return 2 end } } }`
	dir := folderWith(t, map[string]string{
		"main.lua": tree, "main.world.lua": world, "other.lua": tree, "other.world.lua": "return {", "plain.lua": "return function() end", "plain.world.lua": "return {",
	})
	checkCommandSays(t, dir, []string{"check", "main.lua"}, 0, "no problems")
	checkCommandSays(t, dir, []string{"graph", "other.lua", "--world", "main.world.lua"}, 0, "wait 3")
	checkCommandSays(t, dir, []string{"check", "other.lua"}, 1, "other.world.lua:1:")
	checkCommandSays(t, dir, []string{"check", "plain.lua"}, 0, "no problems")
}

func TestCheckRaisesNoFalseAlarmOnTheExampleScripts(t *testing.T) {
	worlds, _ := filepath.Glob("../scripts/*.world.lua")
	for _, world := range worlds {
		checkCommandSays(t, ".", []string{"check", strings.TrimSuffix(world, ".world.lua") + ".lua"}, 0, "no problems")
	}
	if len(worlds) == 0 {
		t.Error("there are no scripts")
	}
}

func TestTheManualExplainsExactlyTheCodesThatTheSourceHas(t *testing.T) {
	codesIn := func(path, pattern string) (codes []string) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
			codes = append(codes, string(match[1]))
		}
		return codes
	}
	var used []string
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			used = append(used, codesIn(path, `"(BT\d{3})"`)...)
		}
		return err
	})
	slices.Sort(used)
	used = slices.Compact(used)
	if explained := codesIn("../docs/checking.md", `(?m)^\| (BT\d{3}) \|`); err != nil || !slices.Equal(explained, used) {
		t.Errorf("%v\nexplained %v\nused      %v", err, explained, used)
	}
}
