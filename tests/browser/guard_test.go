package browser

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// serve starts a command in the repository's root, and returns the address that it prints.
func serve(t *testing.T, args ...string) string {
	t.Helper()
	binary := btlua(t)
	command := exec.Command(binary, args...)
	output, err := command.StdoutPipe()
	command.Dir, command.Stderr = "../..", command.Stdout
	if err != nil || command.Start() != nil {
		t.Fatalf("cannot start %s", binary)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it was killed
	})
	address, said := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w+/`), ""
	for lines := bufio.NewScanner(output); lines.Scan(); said += lines.Text() + "\n" {
		if url := address.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return url
		}
	}
	t.Fatalf("it printed no address:\n%s", said)
	return ""
}

func TestTheGuardDropsItsPatrolForAChaseAndScrubsBack(t *testing.T) {
	p := open(t, serve(t, "run", "scripts/guard.lua", "--live"))
	p.speedUp()
	p.await(`update() > 130`) // the stand-in world has told its story
	p.pause()
	p.await(`pill("patrol") === "running" && pill("chase") !== "running" && text("#refused").includes("chase: sees_player is false")`)
	p.screenshot("patrol")

	p.set("player_visible", "true")
	p.await(`pill("patrol") === "running"`)
	p.step()
	p.await(`pill("chase") === "running" && pill("patrol") === "interrupted" && note("patrol") === "sees_player is true"`)
	p.await(`text("#active") === "chase › run" && text("#last-result").includes("interrupted\nlower priority: sees_player is true")`)
	p.await(`text("#headline") === "Update " + update() + ": patrol was interrupted (lower priority): sees_player is true"`)
	interrupted := read[int](p, `update()`)
	p.clickCard("patrol")
	p.await(`text("#node-source .here").includes("patrol")`)
	p.screenshot("guard")
	p.step()

	p.press(",,,")
	p.await(`update() === %s && pill("patrol") === "running" && value("player_visible") === "false" && $(".key .value").readOnly`, interrupted-1)
	p.press(">")
	p.await(`update() === %s && pill("patrol") === "interrupted" && value("player_visible") === "true"`, interrupted)
	x, y := p.point(`$("#scrub")`)
	p.check(p.driver.click(x-read[float64](p, `$("#scrub").clientWidth / 2 - 1`), y))
	p.await(`$("#scrub").value === "0" && update() < %s`, interrupted)
	p.click("#latest")
	p.await(`update() === %s && pill("chase") === "running"`, interrupted+1)

	p.set("player_visible", "false")
	p.step()
	p.await(`pill("sees_player") === "false" && note("when sees_player") === "sees_player is false, but within its grace"`)
	p.clickCard("chase")
	p.click(`#node-breaks [value=interrupt]`)
	p.await(`hasBreakpoint("chase")`)
	p.click("#pause")
	p.await(`text("#headline") === "Breakpoint: chase was interrupted (self): sees_player has been false for 1s" && pill("patrol") === "running"`)
	p.screenshot("self")
}

func TestARecordingPlaysFromItsStartAndCannotBeEdited(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "guard.rec")
	if output, err := exec.Command(btlua(t), "run", "../../scripts/guard.lua", "--record", recording).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p := open(t, serve(t, "replay", recording, "--live"))
	p.speedUp()
	p.await(`text("#log").includes("agent 1 was closed") && text("#board-note") === "read-only" && $("#set").hidden`)
	p.await(`text("#hold").startsWith("The recording has ended") && text("#link") === "paused" && update() === 100`)
	p.screenshot("ended")
	p.press("<<<")
	p.await(`update() === 35 && pill("investigate") === "running" && text("#headline").endsWith('the event "noise" came')`)
	p.screenshot("replay")

	p.clickCard("investigate")
	p.press("b")
	p.await(`hasBreakpoint("investigate")`)
	p.press(",,,")
	p.await(`update() === 32`)
	p.click("#pause")
	p.await(`text("#headline") === "Breakpoint: investigate started" && update() === 35 && $("#hold").hidden && text("#browse").startsWith("of 1")`)
}
