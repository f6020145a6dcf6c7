package browser

import (
	"testing"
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
