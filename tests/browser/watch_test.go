package browser

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAWorldEditKeepsTheControlsAndShowsItsError(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path+"~", []byte(text), 0o644), os.Rename(path+"~", path)); err != nil {
			t.Fatal(err)
		}
	}
	world := func(amount string) {
		save("main.world.lua", "return {\n update = function(agent) agent.bb.amount = "+amount+" end }")
	}
	save("main.lua", source(t, "sentry.lua"))
	world("2")
	p := open(t, serve(t, "run", filepath.Join(dir, "main.lua"), "--watch", "--live"))
	p.await(`update() > 0`)
	p.clickCard("chase")
	p.press("b")
	p.pause()
	const marked = `hasBreakpoint("chase")`

	world("3")
	p.await(`update() === 0 && text("#link") === "paused" && ` + marked)
	p.step()
	p.await(`value("amount") === "3"`)
	p.click("#pause")
	p.await(`text("#link") === "live"`)

	world("nil + 1")
	p.await(`text("#problem-list .ref").endsWith("main.world.lua:2") && text("#problem-list").includes("arithmetic")`)
	p.await(`text("#hold").startsWith("An error ended the run") && $("#offline").hidden`)
	p.screenshot("world-error")
	world("4")
	p.await(`value("amount") === "4" && text("#link") === "live" && $("#problems").hidden && $("#hold").hidden && ` + marked)
}
