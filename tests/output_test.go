package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryCommandFailsIfItsOutputCannotBeWritten(t *testing.T) {
	dir := folderWith(t, map[string]string{"chart.mmd": "graph TD\na:::sequence --> b:::action"})
	succeeds(t, dir, "new", ".")
	succeeds(t, dir, "run", ".", "--record", "run.rec")
	readOnly, err := os.Open(filepath.Join(dir, "chart.mmd"))
	if err != nil {
		t.Fatal(err)
	}
	defer readOnly.Close()
	for _, line := range []string{
		"run .", "run . --json", "check .", "check . --json", "bench . --agents 1 --ticks 1", "graph .", "test .",
		"import chart.mmd --out imported", "new other", "--version", "--help", "run --help",
	} {
		var stderr bytes.Buffer
		cmd := exec.Command(binary, strings.Fields(line)...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, readOnly, &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || strings.Count(stderr.String(), "write ") != 1 {
			t.Errorf("btlua %s: %v\n%s", line, err, &stderr)
		}
	}
}

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	const controls = "\u009b\u007f\u202e\U000e0001"
	dir := folderWith(t, map[string]string{"main.lua": `return require("bt").action { name = "é` + controls + `", function(bb) return bb.x end }`})
	for _, line := range []string{"run . --json", "check . --json", "bench . --agents 1 --ticks 1 --json"} {
		stdout, _, _ := btlua(t, dir, strings.Fields(line)...)
		if strings.ContainsAny(stdout, controls) || !strings.Contains(stdout, "é") {
			t.Errorf("btlua %s wrote %q", line, stdout)
		}
		for _, object := range strings.Split(strings.TrimSpace(stdout), "\n") {
			if !json.Valid([]byte(object)) {
				t.Errorf("btlua %s wrote %q", line, object)
			}
		}
	}
}

func TestAFolderThatIsNamedMayBeALink(t *testing.T) {
	dir := t.TempDir()
	succeeds(t, dir, "new", "real")
	if err := os.Symlink("real", filepath.Join(dir, "linked")); err != nil {
		t.Skip(err)
	}
	inOrder(t, succeeds(t, dir, "check", "linked"), "linked/main.lua: no problems")
	for _, command := range []string{"run", "graph", "test"} {
		succeeds(t, dir, command, "linked")
	}
}
