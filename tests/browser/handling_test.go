package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/btlua/btlua/luabind/live"
)

func TestSpacePausesAfterAClickOnAnyControl(t *testing.T) {
	_, p := sentry(t, 1)
	p.click(`.key[data-key=seen] .flag`)
	p.await(`value("seen") === "true"`)
	p.press(" ")
	p.await(`text("#link") === "paused"`)
	p.expect(`value("seen") === "true"`)
	p.click("#speed")
	p.press(kb.ArrowDown + kb.Escape)
	p.await(`$("#speed").value === "2" && document.activeElement === $("#speed")`)
	p.press(" ")
	p.await(`text("#link") === "live"`)
}

func TestTheKeyboardWorksBreakpointBoxesSearchAndBanners(t *testing.T) {
	_, p := sentry(t, 1)
	p.clickCard("answer")
	p.click("#node-breaks [value=start]")
	p.await(`hasBreakpoint("answer")`)
	p.press("\t ")
	p.await(`all("#node-breaks :checked").length === 2 && document.activeElement === $("#node-breaks [value=end]")`)
	p.press(" ")
	p.await(`all("#node-breaks :checked").length === 1 && document.activeElement === $("#node-breaks [value=end]")`)

	p.enter("#search", "chase")
	p.await(`all(".card.match").length === 1`)
	p.press(kb.Escape)
	p.await(`!$(".card.match") && $("#search").value === ""`)

	p.enter("#send-name", "bell\r"+kb.Escape)
	p.enter("#agent", "9\r")
	p.await(`!$("#notice").hidden && text("#headline") === "Breakpoint: answer started"`)
	p.press(kb.Escape)
	p.await(`$("#notice").hidden && $("#headline").hidden && !$("#inspector").hidden`)
}

func TestAClickOnACardInViewMovesNothing(t *testing.T) {
	p := open(t, serve(t, "run", "scripts/guard.lua", "--live"))
	p.resize(1280, 720)
	p.pause()
	p.press("e+")
	camera := read[string](p, `drawn().then(() => $("#cards").style.transform)`)
	points := read[[]struct{ X, Y float64 }](p, `cards().map(middle).filter(({ x, y }) => document.elementFromPoint(x, y)?.closest(".card"))`)
	if len(points) < 10 {
		t.Fatalf("only %d cards are in view", len(points))
	}
	for _, at := range points {
		p.check(p.driver.click(at.X, at.Y))
		p.expect(`$("#cards").style.transform === %s && !$("#inspector").hidden`, camera)
	}
}

func TestFollowHoldsStillThroughALoopAndKeepsTheRunningNodeInView(t *testing.T) {
	p := open(t, play(t, source(t, "follow-flickers.lua"), 1, live.Options{}).url())
	p.resize(1280, 720)
	p.pause()
	const picture = `$("#cards").style.transform + cards().length`
	for !read[bool](p, `pill("walk") === "running"`) {
		p.step()
	}
	before, rests := read[string](p, `drawn().then(() => `+picture+`)`), 0
	for range 12 {
		p.step()
		p.expect(`isInView(card("walk")) && `+picture+` === %s`, before)
		if read[bool](p, `pill("walk") !== "running"`) {
			rests++
		}
	}
	if rests == 0 {
		t.Error("the loop finished no pass")
	}
	p.screenshot("follow")
	for _, size := range [][2]int64{{900, 600}, {1280, 720}} {
		p.resize(size[0], size[1])
		for _, mode := range []string{"20", "1"} {
			p.set("mode", mode)
			p.step()
			p.await(`text("#active").startsWith("mode_" + %s + " ") && isInView($(".card.tip"))`, mode)
		}
	}
}

func TestTheBossOpensLargeEnoughToRead(t *testing.T) {
	p := open(t, serve(t, "run", "scripts/boss.lua", "--live"))
	p.resize(1280, 720)
	p.await(`$(".card.tip")?.getBoundingClientRect().height >= 40 && isInView($(".card.tip"))`)
	p.screenshot("boss")
}

func TestAMisspelledKeyOrEventGetsASuggestion(t *testing.T) {
	_, p := sentry(t, 1)
	p.enter("#set-name", "amuont\t1\r")
	p.await(`text("#set-remark").includes('did you mean "amount"?')`)
	p.enter("#send-name", "bel\r")
	p.await(`text("#send-remark").includes('did you mean "bell"?')`)
	p.screenshot("misspelled")
	p.enter("#set-value", "{ 1,\r")
	p.await(`text("#set-remark").includes("write a number") && $("#set-value").ariaInvalid === "true"`)
}

func TestTablesOpenAndKeysAreFiltered(t *testing.T) {
	_, p := sentry(t, 1)
	p.enter("#set-name", "bag\t{ gold = 3, tools = { \"saw\" } }\r")
	p.click(".key[data-key=bag] > .expand")
	p.click(".key[data-key=tools] > .expand")
	p.await(`value("gold") === "3" && value("[1]") === '"saw"'`)
	later := read[int](p, `update() + 3`)
	p.await(`update() > %s && value("[1]") === '"saw"'`, later)
	p.screenshot("table")
	p.enter("#filter", "TOT")
	p.await(`all(".key").length === 1 && row("total")`)
}

func TestNamesWithJoinedEmojiAndWideSpacesAreShownAndFound(t *testing.T) {
	const family, spaced = "👨\u200d👩\u200d👧", "巡回\u3000中"
	p := open(t, play(t, `local bt = require "bt"
		return bt.parallel { bt.idle { name = "`+family+`" }, bt.idle { name = "`+spaced+`" } }`, 1, live.Options{}).url())
	for typed, title := range map[string]string{family: family, spaced: spaced, "巡回 中": spaced} {
		read[bool](p, `Object.assign($("#search"), { value: %s }).dispatchEvent(new Event("input"))`, typed)
		p.await(`text("#matches") === "1 of 1" && text(".card.match .title") === %s`, title)
	}
}
