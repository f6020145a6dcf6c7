package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/btlua/btlua/luabind/live"
)

func TestBlackboardRowsStayPutWhateverElseGrows(t *testing.T) {
	g, p := sentry(t, 1)
	const places = `["amount", "seen", "total"].map((key) => $(".key[data-key=" + key + "]").getBoundingClientRect().y).join()`
	before := read[string](p, places)
	p.clickCard("patrol")
	p.await(places+` === %s`, before)
	p.set("amount", "{}")
	g.call(func() { g.program.Agents()[0].SetBool(g.program.Key("aaa"), true) })
	p.await(`!$("#problems").hidden && value("aaa") === "true" && `+places+` === %s`, before)
	p.set("seen", "true")
	p.await(`text("#refused") === "" && `+places+` === %s`, before)
}

func TestTheAgentListShortensAPathFromItsStart(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		return bt.loop { bt.sequence { name = "the long way round the old town", bt.loop { name = "past the harbour and the mill",
			bt.idle { name = "walk (slowly)" } } } }`, 3, live.Options{}).url())
	p.await(`text("#active").includes("walk")`)
	p.click("#browse")
	p.await(`((box, words) => words?.left < box?.left && words.right < box.right + 1)(
		$(".path")?.getBoundingClientRect(), $(".path bdi")?.getBoundingClientRect())`)
	p.screenshot("long-path")
}

func TestEveryBlockHasItsNameInASmallWindow(t *testing.T) {
	p := open(t, play(t, `local bt, tree = require "bt", {}
		for i = 1, 9 do tree[i] = bt.sequence { name = "job " .. i, bt.loop { bt.wait { i } } } end
		return bt.selector(tree)`, 1, live.Options{}).url())
	read[bool](p, `(window.written = new Set(), $("#backdrop").getContext("2d").fillText = function (words, ...at) {
		written.add(words);
		CanvasRenderingContext2D.prototype.fillText.call(this, words, ...at);
	}, true)`)
	p.do(chromedp.EmulateViewport(800, 600))
	p.await(`!cards().length && written.has("loop") && [1, 2, 3, 4, 5, 6, 7, 8, 9].every((i) => written.has("job " + i) && written.has("wait " + i))`)
	p.screenshot("small")
}
