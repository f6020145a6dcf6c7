package browser

import (
	"testing"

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
	read[bool](p, `recordWriting($("#backdrop"))`)
	p.resize(800, 600)
	p.press("e")
	p.await(`!cards().length && written.has("loop") && [1, 2, 3, 4, 5, 6, 7, 8, 9].every((i) => written.has("job " + i) && written.has("wait " + i))`)
	p.screenshot("small")
}
