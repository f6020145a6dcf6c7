package main

import (
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/live"
)

// play presses keys with a few frames after each, and returns the screen.
func (c *controls) play(keys string) string {
	for _, k := range []byte(keys) {
		c.press(key(k))
		for range sneakFrames {
			c.frame()
		}
	}
	return strings.Join(c.draw(cell{80, 24}).lines(false), "\n")
}

func (c *controls) shows(t *testing.T, keys string, want ...string) {
	t.Helper()
	screen := c.play(keys)
	for _, text := range want {
		if !strings.Contains(screen, text) || strings.Contains(screen, "\x1b") {
			t.Fatalf("after %q the screen lacks %q:\n%s", keys, text, screen)
		}
	}
}

func TestKeysAreDecodedHoweverTheyAreSplit(t *testing.T) {
	const sent = "a\x1b[A\x1bOB\x1b[1;2C\x1b[15~\x1b\x1b[D \x1bq"
	for cut := range len(sent) {
		first, rest := splitKeys([]byte(sent[:cut]))
		second, rest := splitKeys(append(rest, sent[cut:]...))
		if got := string(append(first, second...)); got != "awsDa q" || rest != nil {
			t.Errorf("cut at %d, the keys are %q and the rest is %q", cut, got, rest)
		}
	}
}

func TestAPlayerStealsSavesRewindsLoadsAndEscapes(t *testing.T) {
	c := &controls{paused: true, savePath: filepath.Join(t.TempDir(), "save"), game: start(t, setup{levels: room(`
######################################
#>@*$                                #
######################################
#a                                  b#
######################################`)})}
	c.shows(t, "l", "move to play", "makes one", "Ada", "patrol")
	c.shows(t, "add", "◆ 0/1", "o 3")
	c.shows(t, "k", "Saved")
	c.shows(t, "d ", "◆ 1/1", "o 2")
	c.shows(t, "r", "◆ 0/1", "Rewound")
	c.shows(t, "l", "◆ 0/1", "o 3", "Loaded")
	c.shows(t, "dA..", "P E R F E C T")
	c.shows(t, "\rq", "◆ 0/1")
	if !c.quit {
		t.Error("q did not quit")
	}
}

func TestABrokenEditLeavesTheOldModRunning(t *testing.T) {
	mod := modOf(`bt.set { "state", "old" }`)
	c := &controls{savePath: filepath.Join(t.TempDir(), "save"), game: start(t, setup{mod: mod})}
	edit := func(tree string) { mod[modFile] = modOf(tree)[modFile] }
	edit(`bt.set {`)
	c.shows(t, "km", "The old mod goes on: main.lua:1", " old ")
	edit(`bt.action { function(bb, c) bb.state = "new\27[2J" c.agent:say(string.rep("\27\n", 9000)) end }`)
	c.shows(t, "m", "reloaded", " new")
	c.shows(t, "l", "The mod has changed")
	edit(`bt.action { function(bb, c) c.agent:fly() end }`)
	c.shows(t, "dm", `Mod error: main.lua:1: Guard has no member "fly"`)
}

func TestTheTerminalAndTheBrowserShareOnePause(t *testing.T) {
	c := &controls{game: start(t, setup{})}
	c.viewer = live.New(c.game.program, live.Options{})
	defer c.viewer.Close()
	address, err := c.viewer.Serve("")
	must(t, err)
	stream, err := http.Get(address + "events")
	must(t, err)
	defer stream.Body.Close()
	browser := func(command string) {
		done := make(chan error, 1)
		go func() {
			response, err := http.Post(address+"command", "", strings.NewReader(`{"do": "`+command+`"}`))
			if err == nil {
				err = response.Body.Close()
			}
			done <- err
		}()
		for ; len(done) == 0; runtime.Gosched() {
			c.watchedFrame()
		}
		must(t, <-done)
	}
	expect := func(keys string, frames int, title string) {
		t.Helper()
		before := c.game.Frame
		for _, k := range []byte(keys) {
			c.press(key(k))
			c.watchedFrame()
		}
		if got := c.draw(cell{80, 24}).lines(false); c.game.Frame != before+frames || !strings.Contains(strings.Join(got, ""), title) {
			t.Fatalf("%q played %d frames:\n%s", keys, c.game.Frame-before, strings.Join(got, "\n"))
		}
	}
	expect("p.", 0, "move to play")
	before := c.game.Frame
	browser("step")
	if c.game.Frame != before+1 {
		t.Fatalf("a step played %d frames", c.game.Frame-before)
	}
	expect("d", 1, "alarms")
	browser("pause")
	expect("d.", 0, "paused in the browser")
	expect("p", 1, "alarms")
	expect("p", 0, "move to play")
	browser("resume")
	expect(".", 1, "alarms")
}

func TestTheThiefAndTheKeysShowInAnyWindowThatIsNotTooSmall(t *testing.T) {
	c := &controls{game: start(t, setup{})}
	c.game.enter(2)
	c.game.Thief.At = c.game.level().find(exit)[0]
	c.tell(strings.Repeat("a long story ", 100), "", nil)
	for _, columns := range []int{1, 29, 30, 31, 55, 80, 300} {
		for rows := 1; rows < 30; rows++ {
			size := cell{columns, rows}
			lines := c.draw(size).lines(false)
			screen := strings.Join(lines, "\n")
			whole := strings.Contains(screen, "@") && strings.Contains(screen, "q quit")
			if len(lines) != rows || utf8.RuneCountInString(lines[rows-1]) != columns || whole == tooSmall(size) {
				t.Fatalf("at %v the screen is:\n%s", size, screen)
			}
		}
	}
}

func TestOnlyRowsThatChangedAreSent(t *testing.T) {
	var sent strings.Builder
	d, screen := display{out: &sent}, newCanvas(cell{2, 3})
	must(t, d.show(screen))
	sent.Reset()
	screen.write(cell{1, 1}, ink{}, "xyz")
	must(t, d.show(screen))
	if sent.String() != "\x1b[2H x" {
		t.Errorf("sent %q", sent.String())
	}
}
