package tests

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const replayedTree = `local bt = require "bt"
return bt.tree { blackboard = { steps = 0 }, function(bb, c)
  bb.steps = bb.steps + 1
  if bb.steps == 2 then print("greets", c.agent:greet()) end
  return bt.RUNNING
end }
`

// recordedRun returns a folder with only the recording of ten updates of two agents, and edited.lua.
func recordedRun(t *testing.T, tree string, code int) string {
	t.Helper()
	dir := folderWith(t, map[string]string{
		"mod/main.lua":       tree,
		"mod/main.world.lua": `return { host = function(id) return { greet = function() return "hello " .. id end } end }`,
		"edited.lua":         strings.Replace(tree, "+ 1", "+ (bb.steps == 6 and 2 or 1)", 1),
	})
	checkCommandSays(t, dir, []string{"run", "mod/main.lua", "--ticks", "10", "--agents", "2", "--record", "run.rec"}, code)
	if err := os.RemoveAll(filepath.Join(dir, "mod")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestReplayNeedsOnlyTheRecordingAndRepeatsItsPrints(t *testing.T) {
	stdout, stderr, code := btlua(t, recordedRun(t, replayedTree, 0), "replay", "run.rec")
	if want := "greets\thello 1\ngreets\thello 2\nreplayed 20 updates; all match the recording\n"; stdout != want || stderr != "" || code != 0 {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestReplayNamesTheFirstUpdateInWhichAnEditedModDiffers(t *testing.T) {
	dir := recordedRun(t, replayedTree, 0)
	checkCommandSays(t, dir, []string{"replay", "run.rec", "--tree", "edited.lua"}, 1, "run.rec: update 7 of agent 1 differs", "bb.steps = 8, where it had left bb.steps = 7")
	checkCommandSays(t, dir, []string{"replay", "run.rec", "--tree", "none.lua"}, 1, "none.lua: BT201")
}

func TestReplayReproducesAScriptErrorAndShowsItOnce(t *testing.T) {
	dir := recordedRun(t, strings.Replace(replayedTree, "return bt.RUNNING", `error("oops")`, 1), 1)
	stdout, stderr, code := btlua(t, dir, "replay", "run.rec")
	if strings.Count(stderr, "main.lua:5: oops") != 1 || !strings.Contains(stderr, "20 script errors") || !strings.Contains(stdout, "all match") || code != 1 {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestReplayReadsACutRecordingAsFarAsItGoesAndRefusesADamagedOne(t *testing.T) {
	whole, err := os.ReadFile(filepath.Join(recordedRun(t, replayedTree, 0), "run.rec"))
	if err != nil {
		t.Fatal(err)
	}
	altered := []byte(string(whole))
	altered[len(altered)-2] ^= 1
	dir := folderWith(t, map[string]string{"cut.rec": string(whole[:len(whole)-3]), "altered.rec": string(altered), "start.rec": string(whole[:20]), "text.rec": "hello"})
	checkCommandSays(t, dir, []string{"replay", "cut.rec"}, 0, "all match", "cut short")
	checkCommandSays(t, dir, []string{"replay", "altered.rec"}, 1, "altered.rec: ", "checksum")
	checkCommandSays(t, dir, []string{"replay", "start.rec"}, 1, "start.rec: ", "cut short")
	checkCommandSays(t, dir, []string{"replay", "text.rec"}, 1, "text.rec: ", "not a recording")
	checkCommandSays(t, dir, []string{"replay", "none.rec"}, 1, "none.rec: ")
}

func TestALiveReplayPlaysOnceABrowserConnectsAndStaysUpAtTheEnd(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C here")
	}
	cmd := exec.Command(binary, "replay", "run.rec", "--live")
	cmd.Dir = recordedRun(t, replayedTree, 0)
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cmd.Process.Kill() }()
	lines := bufio.NewScanner(pipe)
	await := func(lines *bufio.Scanner, pattern string) string {
		for lines.Scan() {
			if found := regexp.MustCompile(pattern).FindString(lines.Text()); found != "" {
				return found
			}
		}
		t.Fatalf("it never said %s", pattern)
		return ""
	}
	get := func(url string) *bufio.Scanner {
		response, err := http.Get(url)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %v, %v", url, response, err)
		}
		t.Cleanup(func() { response.Body.Close() })
		return bufio.NewScanner(response.Body)
	}
	url := await(lines, `http://127\.0\.0\.1:\S+`)
	if first := await(get(url+"events"), `"update":\d+`); first != `"update":0` {
		t.Errorf("the viewer picks up its agent at %s, not before the first update", first)
	}
	await(lines, "replayed 20 updates; all match")
	get(url)
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
