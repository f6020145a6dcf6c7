package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/btlua/btlua/luabind/live"
)

func TestScoresAreBarsAndAMachineNamesItsStateAndLastTransition(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		local function hurt(bb) return bb.hp < 50 end
		return bt.tree { blackboard = { hp = 100, hunger = 0.25 }, bt.states { "mood",
			bt.state { name = "calm", bt.go { hurt, to = "afraid" }, bt.utility { inertia = 0.1,
				bt.option { name = "eat", "hunger", bt.idle {} },
				bt.option { name = "wander", 0.4, bt.idle {} } } },
			bt.state { name = "afraid", bt.idle { name = "hide" } },
		} }`, 1, live.Options{}).url())
	const bar = `((bar) => bar?.textContent === %s && bar.style.getPropertyValue("--share") === %s)(card(%s)?.querySelector(".score"))`
	p.await(bar+` && `+bar, "0.25", "0.25", "eat", "0.40 + 0.10", "0.5", "wander")
	p.await(`text("#states") === "mood: in calm" && text("#refused") === "eat: 0.25 does not beat wander 0.40 + 0.10"`)
	p.screenshot("scores")
	p.set("hunger", "1.9")
	p.await(bar+` && `+bar, "1.90 + 0.10", "1", "eat", "0.40", "0.2", "wander")
	p.pause()
	p.set("hp", "10")
	p.step()
	p.step()
	p.await(`text("#states") === "mood: in afraid; last from calm to afraid: hurt was true in update " + (update() - 1)`)
	p.screenshot("states")
}

func TestANodeNamesItsMod(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"game/main.lua": source(t, "sentry.lua"),
		"mods/naps/main.lua": `local bt, patch = require "bt", require "bt.patch"
			return bt.mod { function(tree) return patch.before(tree, "patrol", bt.idle { name = "nap" }) end }`,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	p := open(t, serve(t, "run", filepath.Join(dir, "game/main.lua"), "--with", filepath.Join(dir, "mods/naps"), "--live"))
	p.clickCard("nap")
	p.await(`card("nap").querySelector(".mod")?.textContent === "naps" && !card("patrol").querySelector(".mod")`)
	p.await(`text("#node-head").includes("from the mod naps") && text("#node-source .here").includes("nap")`)
	p.screenshot("mod")
}
