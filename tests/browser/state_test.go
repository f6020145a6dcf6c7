package browser

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

func TestBreakpointsStayOnTheirNodesWhenABranchIsAddedAbove(t *testing.T) {
	const tree = `local bt = require "bt"
		return bt.priority {
			bt.on { "bell", bt.wait { 2 } },
			bt.on { "knock", bt.idle { name = "open" } },
			bt.idle { name = "sleep" },
		}`
	g := play(t, tree, 1, live.Options{})
	p := open(t, g.url())
	for _, title := range []string{"open", "wait 2"} {
		p.clickCard(title)
		p.press("b")
		p.await(`hasBreakpoint(%s)`, title)
	}
	g.reload(strings.Replace(tree, `bt.on { "bell"`, `bt.on { "fire", bt.wait { 9 } }, bt.on { "bell"`, 1))
	p.await(`card("wait 9") && !hasBreakpoint("wait 9") && hasBreakpoint("wait 2") && hasBreakpoint("open") && $("#lost").hidden`)
	p.expect(`text("#node-head b") === "wait 2"`)
	g.reload(strings.Replace(tree, `bt.on { "knock", bt.idle { name = "open" } },`, "", 1))
	p.await(`hasBreakpoint("wait 2") && !$("#lost").hidden && text("#lost").endsWith("breakpoints are gone: open")`)
	p.press(kb.Escape)
	p.await(`$("#lost").hidden`)
}

func TestARefreshKeepsThePauseAndManyTabsLeaveRoomForCommands(t *testing.T) {
	g, p := sentry(t, 1)
	p.pause()
	paused := read[int](p, `update()`)
	p.check(p.tab().do(chromedp.Reload()))
	p.await(`text("#link") === "paused" && update() === %s`, paused)
	for range 6 {
		p = open(t, g.url())
	}
	p.await(`text("#link") === "paused" && update() === %s`, paused)
	p.step()
}

func TestStepTakesTheValueThatWasTypedOrSaysWhyNot(t *testing.T) {
	_, p := sentry(t, 1)
	p.pause()
	paused := read[int](p, `update()`)
	p.enter(`.key[data-key=seen] .value`, "True")
	p.click("#step")
	p.await(`text(".key[data-key=seen] .remark").endsWith("Lua spells it true") && value("seen") === "True"`)
	p.screenshot("bad-value")
	p.enter(`.key[data-key=seen] .value`, "true")
	p.click("#step")
	p.await(`pill("chase") === "running" && update() === %s && text(".key[data-key=seen] .remark") === ""`, paused+1)
	p.enter(`.key[data-key=seen] .value`, "false"+kb.Escape)
	p.step()
	p.expect(`value("seen") === "true"`)
}

func TestCommandsDoNotWaitForALongFrame(t *testing.T) {
	p := open(t, serve(t, "run", "tests/browser/testdata/sentry.lua", "--live", "--dt", "3600"))
	p.pause()
	p.set("seen", "true")
	p.step()
	p.await(`pill("chase") === "running"`)
}

func TestAReplayGoesToAnyUpdateOfAnyAgent(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "sentry.rec")
	run := exec.Command(btlua(t), "run", "testdata/sentry.lua", "--agents", "3", "--ticks", "5000", "--record", recording)
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p := open(t, serve(t, "replay", recording, "--live"))
	const at = `text("#link") === "paused" && $("#agent").value === %s && update() === %s && value("total") === String(update())`
	p.enter("#goal", "5000\r")
	p.await(at+` && text("#hold").startsWith("The recording has ended")`, "1", 5000)
	p.click("#step")
	p.await(at+` && text("#notice").includes("last update")`, "1", 5000)
	p.enter("#agent", "3\r")
	p.await(at, "3", 5000)
	p.enter("#goal", "7\r")
	p.await(at, "3", 7)
	p.press(",,")
	p.await(at, "3", 5)
	p.step()
	p.await(at, "3", 6)
	p.enter("#agent", "2\r")
	p.await(at, "2", 6)
	p.click("#scrub")
	p.await(`text("#link") === "paused" && Math.abs(update() - 2500) < 50 && value("total") === String(update())`)
	p.screenshot("seek")
}

func TestAReplayFindsAnAgentThatLivedOnlyInItsMiddle(t *testing.T) {
	var recorded bytes.Buffer
	program, err := luabind.Load(os.DirFS("testdata"), "sentry.lua", luabind.Options{Record: &recorded})
	if err != nil {
		t.Fatal(err)
	}
	for update := 1; update <= 30 && err == nil; update++ {
		switch update {
		case 1:
			_, err = program.NewAgent(luabind.AgentOptions{})
		case 11:
			_, err = program.NewAgent(luabind.AgentOptions{ID: 137})
		case 21:
			program.Agents()[1].Close()
		}
		err = errors.Join(err, program.TickAll(time.Second/100))
	}
	recording := filepath.Join(t.TempDir(), "game.rec")
	if err = errors.Join(err, os.WriteFile(recording, recorded.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	p := open(t, serve(t, "replay", recording, "--live"))
	p.await(`update() === 30 && text("#hold").startsWith("The recording has ended")`)
	p.click("#browse")
	p.await(`text("#agent-list button:last-child") === "137absentupdates 11 to 20"`)
	p.click("#agent-list button:last-child")
	p.await(`$("#agent").value === "137" && update() === 20 && value("total") === "10" && text("#link") === "paused"`)
	p.enter("#goal", "12\r")
	p.await(`$("#agent").value === "137" && update() === 12 && value("total") === "2"`)
	p.enter("#goal", "3\r")
	p.await(`$("#agent").value === "1" && update() === 3 && value("total") === "3"`)
}

func TestAnErrorsLinkGoesToItsLineAgentAndUpdate(t *testing.T) {
	tree := source(t, "sentry.lua")
	g, p := sentry(t, 3)
	amount := g.program.Key("amount")
	g.call(func() {
		second := g.program.Agents()[1]
		second.SetBool(amount, true)
		for g.viewer.Next() {
			_ = g.program.TickAll(0) // the page shows the error
		}
		second.SetNumber(amount, 1)
	})
	p.await(`text("#problem-list").includes("agent 2, update")`)
	failed := read[int](p, `Number(/update (\d+)/.exec(text("#problem-list"))[1])`)
	p.await(`update() > %s`, failed+1)
	p.click("#problem-list .ref")
	p.await(`$("#agent").value === "2" && update() === %s && pill("patrol") === "error" && value("amount") === "true"`, failed)
	p.await(`text("#node-source .here").includes("bb.total + bb.amount") && text("#link") === "paused"`)
	p.screenshot("error-link")
	p.click("#latest")
	p.await(`$("#agent").value === "2" && pill("patrol") === "running"`)

	g.reload(strings.Replace(tree, `into = "rung",`, `into = = "rung",`, 1))
	p.await(`text("#problem-list .ref") === "main.lua:10"`)
	p.click("#problem-list .ref")
	p.await(`text("#problem-list .here").includes('into = = "rung"')`)
	p.screenshot("syntax-error")
}

func TestTheTimelineHasOneAgentAndShowsWhenItWasNotWatched(t *testing.T) {
	g, p := sentry(t, 2)
	read[bool](p, `recordWriting($("#timeline"))`)
	g.call(func() {
		second := g.program.Agents()[1]
		second.SetBool(g.program.Key("seen"), true)
		g.viewer.Pick(second)
	})
	p.await(`$("#agent").value === "2" && written.has("chase")`)
	p.expect(`!written.has("unwatched")`)
	p.enter("#agent", "1\r")
	p.await(`$("#agent").value === "1" && written.has("unwatched")`)
	read[bool](p, `recordWriting($("#timeline"))`)
	p.await(`written.has("patrol") && !written.has("chase")`)
	p.screenshot("gap")
}

func TestARestoreTakesDownTheBreakpointsBanner(t *testing.T) {
	g, p := sentry(t, 1)
	var saved []byte
	var err error
	g.call(func() { saved, err = g.program.Agents()[0].Save() })
	p.check(err)
	p.clickCard("chase")
	p.press("b")
	p.set("seen", "true")
	p.await(`text("#headline") === "Breakpoint: chase started"`)
	g.call(func() { _, err = g.program.Agents()[0].Restore(saved, luabind.RestoreOptions{}) })
	p.check(err)
	p.await(`pill("patrol") === "running" && $("#headline").hidden`)
}
