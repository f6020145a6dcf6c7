package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const importedProject = `{ "scope": "project", "selectedTree": "t1", "trees": [
  { "id": "t1", "title": "巡逻", "root": "a", "nodes": {
    "a": { "id": "a", "name": "MemSequence", "children": ["b", "c", "d", "e"] },
    "b": { "id": "b", "name": "Say", "title": "Say \"hi\"]]", "properties": { "text": "end) os.exit(" } },
    "c": { "id": "c", "name": "t2" },
    "d": { "id": "d", "name": "Runner" },
    "e": { "id": "e", "name": "Wait", "properties": { "milliseconds": 1500 } } } },
  { "id": "t2", "title": "used", "root": "a", "nodes": {
    "a": { "id": "a", "name": "Priority", "children": ["b", "c"] },
    "b": { "id": "b", "name": "Succeeder" }, "c": { "id": "c", "name": "Say" } } },
  { "id": "t3", "title": "alone", "root": "a", "nodes": {
    "a": { "id": "a", "name": "Sequence", "children": ["b", "c"] },
    "b": { "id": "b", "name": "Failer" }, "c": { "id": "c", "name": "Say" } } } ] }`

const importedSketch = `flowchart TD
  guard[Guard]:::priority --> chase[Chase]:::sequence & patrol[Patrol]:::loop
  chase --> low[hp < 30]:::condition & sees[Sees the player]:::condition & hit[Attack]:::action
  patrol --> rest["Rest<br/>wait 1, 3"]:::wait
`

func TestAnImportedModChecksAndRunsAtOnce(t *testing.T) {
	dir := folderWith(t, map[string]string{"project.b3": importedProject, "sketch.mmd": importedSketch})
	checkCommandSays(t, dir, []string{"import", "project.b3", "--out", "mods/ü b3"}, 0, "main.lua", "note: placeholders to fill in", "can never be reached")
	checkCommandSays(t, dir, []string{"import", "sketch.mmd", "--out", "sketch"}, 0, "leaves.lua")
	for _, file := range []string{"mods/ü b3/main.lua", "mods/ü b3/tree_used.lua", "mods/ü b3/tree_alone.lua", "sketch/main.lua"} {
		checkCommandSays(t, dir, []string{"check", file}, 0, "no problems")
		checkCommandSays(t, dir, []string{"run", file, "--ticks", "5"}, 0)
	}
	checkCommandSays(t, dir, []string{"graph", "mods/ü b3"}, 0, "wait 1.5", `text = "end) os.exit("`)
}

func TestWhatGraphDrawsComesBackWithTheSameShapeAndOptions(t *testing.T) {
	drawn, _, _ := btlua(t, folderWith(t, map[string]string{"main.lua": treeOfEveryKind}), "graph", "main.lua", "--format", "mermaid")
	dir := folderWith(t, map[string]string{"tree.mmd": drawn})
	checkCommandSays(t, dir, []string{"import", "tree.mmd", "--out", "back"}, 0)
	checkCommandSays(t, dir, []string{"check", "back/main.lua"}, 0, "no problems")
	if again, stderr, _ := btlua(t, dir, "graph", "back/main.lua", "--format", "mermaid"); again != drawn {
		t.Errorf("drawn\n%s\nand then\n%s%s", drawn, again, stderr)
	}
}

func TestImportWritesNothingIfAnyFileIsInTheWay(t *testing.T) {
	dir := folderWith(t, map[string]string{"sketch.mmd": importedSketch, "mod/leaves.lua": "mine", "odd/leaves.lua/file": ""})
	leaves := func() string {
		text, _ := os.ReadFile(filepath.Join(dir, "mod", "leaves.lua"))
		return string(text)
	}
	checkCommandSays(t, dir, []string{"import", "sketch.mmd", "--out", "mod"}, 1, "leaves.lua already exists", "--force")
	checkCommandSays(t, dir, []string{"import", "sketch.mmd", "--out", "odd", "--force"}, 1, "is a folder")
	for _, folder := range []string{"mod", "odd"} {
		if entries, _ := os.ReadDir(filepath.Join(dir, folder)); len(entries) != 1 || leaves() != "mine" {
			t.Errorf("%s now holds %v", folder, entries)
		}
	}
	checkCommandSays(t, dir, []string{"import", "sketch.mmd", "--out", "mod", "--force"}, 0)
	if entries, _ := os.ReadDir(filepath.Join(dir, "mod")); len(entries) != 2 || !strings.Contains(leaves(), "TODO") {
		t.Errorf("after --force, the folder holds %v", entries)
	}
}

func TestImportRefusesBadInputBeforeItMakesTheFolder(t *testing.T) {
	dir := folderWith(t, map[string]string{"ring.mmd": "flowchart TD\nr:::selector --> a:::sequence --> b:::sequence --> a", "sketch.mmd": importedSketch})
	checkCommandSays(t, dir, []string{"import", "ring.mmd", "--out", "mod"}, 1, "ring.mmd", "cycle")
	checkCommandSays(t, dir, []string{"import", "none.mmd", "--out", "mod"}, 1, "none.mmd:")
	checkCommandSays(t, dir, []string{"import", "sketch.mmd", "--out", "ring.mmd"}, 1, "ring.mmd:")
	checkCommandSays(t, dir, []string{"import", "sketch.mmd"}, 2, "--out")
	if _, err := os.Stat(filepath.Join(dir, "mod")); err == nil {
		t.Error("the folder was made")
	}
}

func TestAChildThatCanNeverRunIsNotedOnce(t *testing.T) {
	dir := folderWith(t, map[string]string{"dead.mmd": "flowchart TD\na:::selector --> b:::succeed & c:::idle"})
	if stdout, stderr, _ := btlua(t, dir, "import", "dead.mmd", "--out", "mod"); strings.Count(stdout, "can never") != 1 {
		t.Errorf("got\n%s%s", stdout, stderr)
	}
}

func TestRunningAFileThatNeedsImportingSaysSo(t *testing.T) {
	files := map[string]string{"a.b3": importedProject, "a.json": importedProject, "a.mmd": importedSketch, "a.md": "```mermaid\n" + importedSketch}
	dir := folderWith(t, files)
	for file := range files {
		checkCommandSays(t, dir, []string{"run", file}, 1, file+":1: BT202", "btlua import")
		checkCommandSays(t, dir, []string{"check", file}, 1, "btlua import")
	}
}
