package browser

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/btlua/btlua/luabind"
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

func TestAGroupShowsItsBoardAndClaimsAndThePickerKindsAndGroups(t *testing.T) {
	g := play(t, `local bt = require "bt"
		local function report(_, c) c.shared.seen[c.id] = c.kind end
		return bt.kinds {
			bt.tree { shared = { seen = {} }, bt.sequence { name = "soldier", report, bt.priority {
				bt.claim { "attack", bt.idle { name = "strike" }, slots = 2 },
				bt.idle { name = "circle" } } } },
			bt.tree { bt.loop { name = "worker", bt.idle { name = "dig" } } },
		}`, 0, live.Options{})
	var err error
	g.call(func() {
		for _, kind := range []string{"soldier", "soldier", "soldier", "worker"} {
			_, failure := g.program.NewAgent(luabind.AgentOptions{Kind: kind, Group: "red"})
			err = errors.Join(err, failure)
		}
		g.viewer.Pick(g.program.Agents()[2])
	})
	p := open(t, g.url())
	p.check(err)
	p.await(`text("#identity") === "soldier in red" && text("#claims") === '"attack" is held by agents 1, 2'`)
	p.await(`text("#refused") === 'strike: no slot of "attack" is free' && value("seen") === '{ "soldier", "soldier", "soldier" }'`)
	p.screenshot("group")
	p.click("#claims .ref")
	p.await(`$("#agent").value === "1" && pill("strike") === "running"`)
	p.clickCard("dig")
	p.await(`text("#node-state").endsWith("the agent is of the kind soldier")`)
	p.click("#browse")
	p.await(`all("#agent-list .identity").map((each) => each.textContent).join() === "soldier in red,".repeat(3) + "worker in red"`)
	p.screenshot("kinds")
	p.press(kb.Escape)
	p.pause()
	g.call(func() { err = g.program.Agents()[0].Become("worker") })
	p.check(err)
	p.await(`text("#identity") === "worker in red" && $("#group").hidden && log()[0] === "become worker"`)
}

func TestATaskShowsTheLineAndLocalsAtWhichItWaits(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		local function knock(c, door)
			c:wait_for "answer"
			return door
		end
		return bt.task { name = "visit", function(bb, c)
			local gift = { apples = 3 }
			bb.door = knock(c, "front")
			c:wait(3600)
			bb.gift = gift
		end }`, 1, live.Options{}).url())
	p.clickCard("visit")
	p.await(`note("visit") === "waits at main.lua:3" && text("#node-source .here").includes("wait_for") && value("gift") !== undefined`)
	p.await(`all("#node-waits p.quiet").map((each) => each.textContent).join() === "Waits at main.lua:3,Called from main.lua:8"`)
	p.click("#node-waits [data-key=gift] > .expand")
	p.await(`$("#node-waits [data-key=door] .value").value === '"front"' && value("apples") === "3"`)
	p.screenshot("task")
	p.enter("#send-name", "answer\r")
	p.await(`note("visit") === "waits at main.lua:9" && !$("#node-waits [data-key=door]")`)
}
