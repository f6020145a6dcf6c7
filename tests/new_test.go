package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestANewModRunsChecksCleanAndPassesItsTests(t *testing.T) {
	dir := t.TempDir()
	for _, mod := range []string{".", "mods/mon modèle"} {
		succeeds(t, dir, "new", mod)
		inOrder(t, succeeds(t, dir, "run", mod+"/main.lua"), "roam", "come", "Woof!", "sleep")
		inOrder(t, succeeds(t, dir, "check", mod+"/main.lua"), "no problems")
		inOrder(t, succeeds(t, dir, "test", mod), "2 passed, 0 failed")
	}
}

func TestNewWritesNothingIfAFileIsInTheWay(t *testing.T) {
	for _, name := range []string{"main.lua", "main_test.lua", ".luarc.json", ".btlua"} {
		dir := folderWith(t, map[string]string{name: "mine"})
		_, stderr, code := btlua(t, dir, "new", ".")
		entries, _ := os.ReadDir(dir)
		kept, _ := os.ReadFile(filepath.Join(dir, name))
		if code != 1 || !strings.Contains(stderr, name+" already exists") || len(entries) != 1 || string(kept) != "mine" {
			t.Errorf("%s: exit code %d, %d files, content %q\n%s", name, code, len(entries), kept, stderr)
		}
	}
}

func TestNewRefusesAFileForAFolder(t *testing.T) {
	_, stderr, code := btlua(t, folderWith(t, map[string]string{"taken": ""}), "new", "taken")
	if code != 1 || !strings.Contains(stderr, "taken") {
		t.Errorf("exit code %d\n%s", code, stderr)
	}
}

func TestTheLanguageServerFindsOnlyRealMistakesInANewMod(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip("lua-language-server is not installed")
	}
	dir := folderWith(t, map[string]string{"wrong.lua": `local bt, move = require "bt", require "bt.move"
return bt.sequence {
  bt.wait { true },
  move.to { "gate", speed = true },
  bt.action { function(_, c) return c.nov end },
}`})
	succeeds(t, dir, "new", ".")
	scratch := t.TempDir()
	output, _ := exec.Command(server, "--check", dir, "--logpath", scratch, "--metapath", scratch).CombinedOutput()
	inOrder(t, string(output), "3 problems found")
	for _, place := range []string{"wrong.lua:3:", "wrong.lua:4:", "wrong.lua:5:"} {
		inOrder(t, string(output), place)
	}
}

func TestTheLanguageServerKnowsExactlyTheGlobalsThatAModHas(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip("lua-language-server is not installed")
	}
	removed := strings.Fields("load loadstring loadfile dofile module package getfenv setfenv newproxy collectgarbage gcinfo coroutine debug io os")
	dir := folderWith(t, map[string]string{"list.lua": `for name in pairs(_G) do print(name .. ",") end return require("bt").succeed {}`})
	kept := succeeds(t, dir, "run", "list.lua", "--quiet")
	source := "return {\n" + strings.Join(removed, ",\n") + ",\n" + kept + "}\n"
	if err := os.WriteFile(filepath.Join(dir, "names.lua"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	succeeds(t, dir, "new", ".")
	scratch := t.TempDir()
	output, _ := exec.Command(server, "--check", dir, "--logpath", scratch, "--metapath", scratch).CombinedOutput()
	inOrder(t, string(output), fmt.Sprint(len(removed), " problems found"))
	for _, name := range removed {
		inOrder(t, string(output), "Undefined global `"+name+"`")
	}
}
