package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

// succeeds runs the command, and returns its output if it had no complaint.
func succeeds(t *testing.T, dir string, args ...string) string {
	t.Helper()
	stdout, stderr, code := btlua(t, dir, args...)
	if code != 0 || stderr != "" {
		t.Fatalf("btlua %s: exit code %d\n%s%s", strings.Join(args, " "), code, stdout, stderr)
	}
	return stdout
}

func TestTheScriptsAndTheLibraryPassTheirLuaTests(t *testing.T) {
	for _, folder := range []string{"scripts", "stdlib/tests"} {
		inOrder(t, succeeds(t, "..", "test", folder), " passed, 0 failed")
	}
}

func TestEachScriptChecksCleanAndTellsItsStory(t *testing.T) {
	stories := map[string][]string{
		"guard":       {"patrol", "noise", "investigate", "player_visible", "chase", "player_visible", "patrol"},
		"fire_team":   {"Contact!", "attack", "Copy.", "flank", "hold", "take_cover", "watch"},
		"scout":       {"walk", "look_around", "success"},
		"boss":        {"slam hits", "swipe hits", "calm to roaring: is_hurt is true", "Enough!", "firestorm hits", "dead"},
		"villager":    {"fetch_water", "Good day, Ada.", "dragons", "sleep", "fetch_water", "eat 0.72 beat work 0.55 + 0.10"},
		"timid_guard": {"Intruder!", "chase", "flee", "hide"},
	}
	worlds, _ := filepath.Glob("../scripts/*.world.lua")
	if len(worlds) != len(stories) {
		t.Errorf("there are %d stories for %v", len(stories), worlds)
	}
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			file := "scripts/" + name + ".lua"
			succeeds(t, "..", "check", file)
			output := succeeds(t, "..", "run", file)
			inOrder(t, output, story...)
			if interpreted := succeeds(t, "..", "run", file, "--interpret"); interpreted != output {
				t.Errorf("compiled:\n%s\ninterpreted:\n%s", output, interpreted)
			}
		})
	}
}

func TestTheGuardsWorldKeepsAnInputThatWasSetByHand(t *testing.T) {
	for _, args := range [][]string{
		{"--set", "player_visible=true", "--ticks", "20"},
		{"--set", "player_visible=true@150", "--ticks", "170"},
	} {
		output := succeeds(t, "..", append([]string{"run", "scripts/guard.lua"}, args...)...)
		if strings.LastIndex(output, "chase") < strings.LastIndex(output, "patrol") {
			t.Errorf("with %v the guard does not end up chasing:\n%s", args, output)
		}
	}
}

func TestTheLibraryRaisesNoFalseAlarm(t *testing.T) {
	inOrder(t, succeeds(t, "../stdlib/tests", "check", "everything.lua"), "patrol_index", "no problems")
	succeeds(t, "../stdlib/tests", "run", "everything.lua", "--set", "goal=vec(5,0,0)", "--quiet")
}
