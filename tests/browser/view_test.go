package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/btlua/btlua/luabind/live"
)

func sentry(t *testing.T, agents int) (*game, *page) {
	t.Helper()
	g := play(t, source(t, "sentry.lua"), agents, live.Options{})
	p := open(t, g.url())
	p.await(`pill("patrol") === "running"`)
	return g, p
}

func TestBreakpointsPauseOnAStartAndOnAnInterruption(t *testing.T) {
	_, p := sentry(t, 1)
	p.clickCard("answer")
	p.await(`text("#node-source .here").includes('name = "answer"') && text("#node-source p") === "main.lua:10"`)
	p.press("b")
	p.await(`hasBreakpoint("answer")`)
	p.enter("#send-name", "bell\t{ loud = true }\r")
	p.await(`text("#link") === "paused" && text("#headline") === "Breakpoint: answer started" && value("rung") === "{ loud = true }"`)

	p.click(`#node-breaks [value=interrupt]`)
	p.click("#pause")
	p.await(`text("#link") === "live"`)
	p.click(`.key[data-key=seen] .flag`)
	p.await(`text("#link") === "paused" && text("#headline") === "Breakpoint: answer was interrupted (lower priority): sees is true"`)
	p.screenshot("breakpoint")
}

func TestTheHeadlineDatesAnInterruptionAndDropsItWhenTheBranchRunsAgain(t *testing.T) {
	_, p := sentry(t, 1)
	p.pause()
	p.set("seen", "true")
	p.step()
	p.step()
	p.await(`text("#headline").startsWith("Update " + (update() - 1) + ": patrol was interrupted")`)
	p.enter("#send-name", "bell\r")
	p.set("seen", "false")
	p.step()
	p.await(`text("#headline").startsWith("Update " + update() + ": chase was interrupted")`)
	p.enter("#send-name", "bell\r")
	p.await(`log()[0] === "sent bell"`)
	p.step()
	p.await(`text("#headline").endsWith('the event "bell" came again')`)
	p.step()
	p.await(`$("#headline").hidden && pill("answer") === "running"`)
}

func TestALostConnectionSaysSoAndComesBack(t *testing.T) {
	g, p := sentry(t, 1)
	read[bool](p, `new MutationObserver(() => { window.said ||= text("#offline"); }).observe($("#offline"), { childList: true }) ?? true`)
	g.server.CloseClientConnections()
	p.await(`window.said?.includes("connection to the game is lost")`)
	before := read[int](p, `update()`)
	p.await(`text("#link") === "live" && $("#offline").hidden && update() > %s`, before)
	p.set("seen", "true")
	p.await(`pill("chase") === "running"`)

	g.call(func() { g.viewer.Close() })
	p.await(`text("#link") === "disconnected" && text("#offline").includes("closed") && $("#pause").disabled`)

	g.call(func() { g.mounted.Store(live.New(g.program, live.Options{})) })
	p.await(`text("#offline").includes("Open the new one") && !text("#offline").includes("Reconnecting")`)
}

func TestErrorsShowTheirPlaceAndAReloadRedrawsTheTree(t *testing.T) {
	g, p := sentry(t, 3)
	p.enter(`.key[data-key=amount] .value`, "lots\r")
	p.await(`text(".key[data-key=amount] .remark") === 'expected a value; text needs quotes, as in "lots"' && $("#notice").hidden`)
	p.set("amount", "{}")
	p.await(`text("#problem-list .ref") === "main.lua:4" && text("#problem-list").includes("arithmetic") && pill("patrol") === "error"`)
	p.await(`text("#alarm") === "1 error"`)
	p.click("#alarm")
	p.click("#problem-list .ref")
	p.await(`text("#node-source .here").includes("bb.total + bb.amount")`)
	p.screenshot("error")
	p.await(`text("#link") === "paused"`)
	p.click("#pause")
	p.await(`text("#link") === "live" && !$(".key .value").readOnly`)
	p.set("amount", "2")

	tree := source(t, "sentry.lua")
	g.reload(strings.Replace(tree, "bt.idle", "bt.idel", 1))
	p.await(`text("#problem-list .ref") === "main.lua:9" && text("#problem-list").includes("idel") && pill("patrol") === "running"`)
	g.reload(strings.Replace(tree, `"patrol"`, `"stroll"`, 1))
	p.await(`pill("stroll") === "running" && !card("patrol") && $("#problems").hidden && $("#alarm").disabled && value("amount") === "2"`)
}

func TestResumingWinsOverAnErrorThatIsStillOpening(t *testing.T) {
	_, p := sentry(t, 1)
	p.set("amount", "{}")
	read[bool](p, `(window.send = window.fetch, window.fetch = async (url, init) => {
		const answer = await window.send.call(window, url, init);
		if (init?.body?.includes("pick")) await new Promise((release) => { window.release = release; });
		return answer;
	}, true)`)
	p.click("#alarm")
	p.click("#problem-list .ref")
	p.await(`text("#link") === "paused" && window.release`)
	p.click("#pause")
	before := read[int](p, `drawn().then(() => window.release() ?? update())`)
	p.await(`text("#link") === "live" && update() > %s + 20 && !$(".key .value").readOnly`, before)
}

func TestNamesAndValuesStayText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1"></script><b>&amp;`
	g := play(t, fmt.Sprintf(`local bt, markup = require "bt", [[%s]]
		return bt.tree { blackboard = { [markup] = markup, ["__proto__"] = "\226\128\174\0\n\ndata: 1" },
			bt.parallel { name = "constructor",
				bt.wait_for { markup, name = markup },
				bt.idle { name = "two\nlines" },
				bt.force_success { bt.action { name = "raise", function() error(markup) end } },
			},
		}`, markup), 1, live.Options{Wait: true})
	p := open(t, g.url())
	p.clickCard(markup)
	p.await(`value(%s) === JSON.stringify(%s) && text("#problem-list").includes(%s) && text("#active").includes(%s)`, markup, markup, markup, markup)
	p.await(`text("#node-source").includes(%s) && card(%s) && value("__proto__") === %s`, "name = markup", `"two\nlines"`, `"\226\128\174\000\n\ndata: 1"`)
	p.click("#browse")
	p.await(`text("#agent-list").includes(%s)`, markup)
	if !read[bool](p, `!window.ran && document.images.length === 1 && document.scripts.length === 1`) {
		t.Error("a name became markup")
	}
}

func TestThePickerCopesWithTenThousandAgents(t *testing.T) {
	g, p := sentry(t, 10_000)
	g.call(func() { g.program.Agents()[9_876].SetBool(g.program.Key("seen"), true) })
	p.await(`text("#browse").startsWith("of 10,000")`)
	p.pause()
	p.step()
	p.click("#browse")
	p.await(`$("#agent-list").children.length === 50`)
	p.screenshot("agents")
	p.press(kb.Escape)
	p.clickCard("chase")
	p.click("#browse")
	p.click("#only")
	p.await(`$("#agent-list").children.length === 1`)
	p.click("#agent-list button")
	p.await(`$("#agent").value === "9877" && pill("chase") === "running"`)

	g.call(func() { g.program.Agents()[9_876].Close() })
	p.await(`$("#agent").value === "9878" && text("#log").includes("agent 9877 was closed")`)
	p.enter("#agent", "42\r")
	p.await(`text("#log").includes("watching agent 42") && pill("patrol") === "running"`)
}

func TestABranchSaysWhyItDoesNotRun(t *testing.T) {
	g := play(t, `local bt = require "bt"
		return bt.tree { blackboard = { angry = true, ammo = 0 }, bt.priority {
			bt.sequence { name = "shoot", bt.compare { "angry", "==", true }, bt.compare { "ammo", ">", 0 }, bt.idle {} },
			bt.when { name = "charge", bt.compare { "angry", "~=", false }, bt.fail { name = "find_path" } },
			bt.limit { name = "taunt", times = 1, bt.fail {} },
			bt.idle { name = "sulk" },
		} }`, 1, live.Options{Wait: true, ReadOnly: true})
	p := open(t, g.url())
	p.await(`pill("sulk") === "running" && note("shoot") === "ammo > 0 is false" && note("taunt") === "it is used up"`)
	p.await(`text("#refused").includes("charge: find_path failed in update 1; it cannot fire: angry ~= false was already true")`)
	p.await(`$("#set").hidden && $(".key .value").readOnly`)
	p.screenshot("refusals")
}

func TestFiveHundredNodesStayReadable(t *testing.T) {
	const apart = `cards().map((c) => c.getBoundingClientRect()).every((a, i, all) =>
		all.slice(0, i).every((b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top))`
	const readable = `card(%s)?.getBoundingClientRect().height > 30`
	p := open(t, play(t, source(t, "town.lua"), 1, live.Options{}).url())
	p.await(`text("#active").includes("miner deliver") && card("miner deliver") && card("medic").ariaExpanded === "false" && ` + apart)
	p.await(readable, "miner deliver")
	p.pause()
	p.screenshot("large-following")

	p.press("e")
	p.await(`cards().length === 0`)
	p.screenshot("large-whole")
	p.enter("#search", "cook trade")
	p.await(readable+` && text("#matches") === "1 of 1" && !$("#minimap").hidden && cards().length < 150 && `+apart, "cook trade")
	p.screenshot("large-search")

	p.press(kb.Escape + "c")
	p.await(`card("cook trade").querySelector(".fold").textContent === "+5"`)
	left := read[float64](p, `card("cook trade").getBoundingClientRect().left`)
	x, y := p.point(`card("cook trade")`)
	p.check(p.tab().do(chromedp.DragAndDropXY(x, y, x-100, y)))
	p.await(`Math.abs(card("cook trade").getBoundingClientRect().left - %s) < 2`, left-100)
	p.press("tf")
	p.await(`card("miner deliver") && ` + apart)
	p.screenshot("large-turned")
}
