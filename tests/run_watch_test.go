//go:build unix

package tests

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// running is a command that goes on until it is interrupted.
type running struct {
	t      *testing.T
	dir    string
	cmd    *exec.Cmd
	output *bufio.Scanner // standard output and error
	seen   strings.Builder
}

func startRunning(t *testing.T, dir string, args ...string) *running {
	r := &running{t: t, dir: dir, cmd: exec.Command(binary, args...)}
	pipe, err := r.cmd.StdoutPipe()
	r.cmd.Dir, r.cmd.Stderr = dir, r.cmd.Stdout
	if err = errors.Join(err, r.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	r.output = bufio.NewScanner(pipe)
	giveUp := time.AfterFunc(2*time.Minute, func() { _ = r.cmd.Process.Kill() })
	t.Cleanup(func() {
		giveUp.Stop()
		_ = r.cmd.Process.Kill()
		_ = r.cmd.Wait()
	})
	return r
}

// await returns the next line that holds text.
func (r *running) await(text string) string {
	r.t.Helper()
	for r.output.Scan() {
		if r.seen.WriteString(r.output.Text() + "\n"); strings.Contains(r.output.Text(), text) {
			return r.output.Text()
		}
	}
	r.t.Fatalf("the output ended without %q:\n%s", text, &r.seen)
	return ""
}

// save writes a file by rename, as many editors do.
func (r *running) save(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path+"~", []byte(text), 0o644), os.Rename(path+"~", path)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *running) interrupt(wantCode int, lines ...string) {
	r.t.Helper()
	if err := r.cmd.Process.Signal(os.Interrupt); err != nil {
		r.t.Fatal(err)
	}
	for _, line := range lines {
		r.await(line)
	}
	if _ = r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != wantCode {
		r.t.Errorf("%v\n%s", r.cmd.ProcessState, &r.seen)
	}
}

func greeter(module string) string {
	return runPrelude + `local word = require "` + module + `"
		return bt.action { name = "greet", function() return bt.RUNNING end,
			start = function(bb) bb.runs = (bb.runs or 0) + 1; print(word .. " " .. bb.runs) end, stop = function(_, _, why) print("stop " .. why) end }`
}

func TestWatchReloadsEditsAndKeepsTheOldTreeThroughABrokenOne(t *testing.T) {
	dir := folderWith(t, map[string]string{"tree.lua": greeter("word"), "word.lua": `return "one"`})
	r := startRunning(t, dir, "run", "tree.lua", "--watch", "--dt", "0.01")
	r.await("one 1")
	r.save("word.lua", `return "two"`)
	r.await("stop reload")
	r.await("two 2")
	r.save("tree.lua", greeter("new.deep.word"))
	r.await("no new/deep/word.lua")
	r.await("the old tree goes on")
	r.save("new/deep/word.lua", `return "three"`)
	r.await("three 3")
	r.save("new/deep/word.lua", `return "four"`)
	r.await("four 4")
	r.save("tree.world.lua", `return { oops = 1 }`)
	r.await("tree.world.lua:1:")
	r.save("tree.world.lua", `return { update = function(agent, tick) if tick == 1 then agent.bb.runs = 40 end end }`)
	r.await("the run starts again")
	r.await("four 41")
	r.interrupt(0, "greet (host)", "stop host", "; interrupted")
}

func TestWatchFollowsFoldersThatAreRenamedOrReplaced(t *testing.T) {
	dir := folderWith(t, map[string]string{"mod/tree.lua": greeter("word"), "mod/word.lua": `return "one"`, "mod/New folder/word.lua": `return "two"`})
	r := startRunning(t, dir, "run", "mod/tree.lua", "--watch", "--dt", "0.01")
	rename := func(from, to string) {
		if err := os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)); err != nil {
			t.Fatal(err)
		}
	}
	r.await("one 1")
	rename("mod/New folder", "mod/lib")
	r.save("mod/tree.lua", greeter("lib.word"))
	r.await("two 2")
	r.save("mod/lib/word.lua", `return "three"`)
	r.await("three 3")
	rename("mod", "old")
	r.await("the old tree goes on")
	r.save("new/tree.lua", greeter("lib.word"))
	r.save("new/lib/word.lua", `return "four"`)
	rename("new", "mod")
	r.await("four 4")
	r.save("mod/lib/word.lua", `return "five"`)
	r.await("five 5")
	r.save("mod/tree.world.lua", `return { oops = 1 }`)
	r.await("tree.world.lua:1:")
	r.save("mod/lib/word.lua", `return "six"`)
	r.await("tree.world.lua:1:")
	r.interrupt(0, "; interrupted")
}

func TestWatchWaitsForATreeThatDoesNotLoadYet(t *testing.T) {
	r := startRunning(t, folderWith(t, map[string]string{"tree.lua": greeter("word")}), "run", "tree.lua", "--watch")
	r.await("waiting for an edit")
	r.save("word.lua", `return "late"`)
	r.await("late 1")
	r.interrupt(1, "stop host")
}

func TestCtrlCHaltsALongRunCleanly(t *testing.T) {
	dir := folderWith(t, map[string]string{"tree.lua": greeter("word"), "word.lua": `return "busy"`})
	r := startRunning(t, dir, "run", "tree.lua", "--ticks", "2000000000", "--quiet")
	r.await("busy 1")
	r.interrupt(0, "stop host")
}

func TestLivePrintsALoopbackAddressThatOutlastsARestart(t *testing.T) {
	dir := folderWith(t, map[string]string{"tree.lua": greeter("word"), "word.lua": `return "seen"`})
	r := startRunning(t, dir, "run", "tree.lua", "--live", "--watch")
	address := strings.Fields(r.await("http://127.0.0.1:"))[2]
	r.save("tree.world.lua", "return {}")
	r.await(address)
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || !strings.Contains(string(page), "<html") {
		t.Errorf("%s\n%s", response.Status, page)
	}
	r.interrupt(0, "; interrupted")
}

func TestWatchFollowsEveryMod(t *testing.T) {
	saying := func(word string) string {
		return modMain("", `patch.before(tree, "wait", function() print "`+word+`" end)`)
	}
	dir := folderWith(t, map[string]string{
		"base/main.lua":          `local bt = require "bt" return bt.sequence { bt.idle { name = "wait" } }`,
		"mods/one/main.lua":      `return require "ai.mod"`,
		"mods/one/ai/mod.lua":    saying("one"),
		"packed/two/main.lua":    saying("two"),
		"packed/second/main.lua": saying("repacked"),
	})
	zipFolder(t, filepath.Join(dir, "packed"), "two.zip", "two")
	r := startRunning(t, dir, "run", "base", "--watch", "--dt", "0.01", "--with", "mods/one", "--with", "packed/two.zip")
	r.await("two")
	r.save("mods/one/ai/mod.lua", saying("edited"))
	r.await("print      edited")
	zipFolder(t, filepath.Join(dir, "packed"), "two.zip", "second")
	r.await("repacked")
}
