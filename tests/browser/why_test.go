package browser

import (
	"testing"

	"github.com/btlua/btlua/luabind/live"
)

func TestAnObserverThatTheScanSkipsIsUnreadAndNotFalse(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		return bt.tree { blackboard = { enemy = false, ammo = 5, hurt = false }, bt.priority {
			bt.when { name = "flee", bt.compare { "hurt", "==", true }, bt.idle {} },
			bt.when { name = "fight", bt.compare { "enemy", "==", true }, bt.sequence { name = "attack",
				bt.compare { "ammo", ">", 0 },
				bt.cooldown { name = "gun", seconds = 0, bt.limit { name = "grenade", times = 1000, bt.fail {} } } } },
			bt.idle { name = "patrol" },
		} }`, 1, live.Options{}).url())
	const behind = `%s.every((title) => pill(title) === "unread" && note(title) === "behind " + %s)`
	p.await(behind+` && pill("fight") === "refused"`, []string{"ammo > 0", "gun", "grenade"}, "fight")
	p.screenshot("unread")
	p.set("ammo", "0")
	p.set("enemy", "true")
	p.await(behind+` && pill("ammo > 0") === "false"`, []string{"gun", "grenade"}, "ammo > 0")
	p.set("ammo", "5")
	p.await(`pill("ammo > 0") === "true"`)
	p.set("enemy", "false")
	p.await(behind, []string{"ammo > 0"}, "fight")
	p.set("hurt", "true")
	p.await(`pill("flee") === "running" && pill("ammo > 0") === "true" && note("ammo > 0").startsWith("ammo > 0 was true in update")`)
}

func TestAFactThatRaisesSaysSoUntilItRecovers(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		local function hurt(bb) return bb.hp < 30 end
		local function calm(bb) return bb.hp > 500 end
		local function near(bb) return bb.target.x < 2 end
		return bt.tree { inputs = { "hp", "target" }, bt.priority {
			bt.when { name = "flee", hurt, bt.idle {} },
			bt.when { name = "rest", bt.sequence { bt.condition { calm, every = 0.5 }, bt.condition { hurt, name = "sore" } }, bt.idle {} },
			bt.sequence { bt.fail {}, bt.when { name = "hit", near, bt.idle {} } },
			bt.idle { name = "patrol" },
		} }`, 1, live.Options{}).url())
	p.await(`text("#refused").includes("flee: hurt is false, by an error: attempt to compare") && text("#refused").includes("rest: calm is false, by an error: ")`)
	p.await(`pill("hurt") === "error" && note("hit").startsWith("near is false, as it cannot be read yet: ")`)
	p.screenshot("raised")
	p.set("hp", "100")
	p.await(`text("#refused").includes("flee: hurt is false") && !text("#refused").includes("error") && pill("hurt") === "false"`)
	p.set("hp", "10")
	p.await(`pill("flee") === "running"`)
	p.pause()
	p.set("hp", "nil")
	p.step()
	p.await(`text("#headline").endsWith("(self): hurt is false, by an error") && pill("hurt") === "error"`)
}

func TestAReasonThatMayNoLongerHoldHasItsUpdate(t *testing.T) {
	g := play(t, source(t, "stale-reason.lua"), 1, live.Options{Wait: true})
	p := open(t, g.url())
	p.set("player_visible", "true")
	p.await(`update() > 12 && text("#refused") === "chase: sees_player was false in update 1, and a selector does not look again"`)
	p.screenshot("stale-reason")
}

func TestACompoundFactBlamesThePartThatIsFalse(t *testing.T) {
	p := open(t, play(t, source(t, "compound-fact.lua"), 1, live.Options{}).url())
	p.await(`text("#refused").startsWith("chase: armed is false") && pill("sees_player") === "true" && pill("armed") === "false"`)
	p.screenshot("compound-fact")
	p.expect(`all(".card .pill").some((each) => each.textContent === "idle") && all(".card .pill").every((each) => contrast(each) >= 4.5)`)
	p.set("player_visible", "false")
	p.set("armed", "true")
	p.await(`text("#refused").startsWith("chase: sees_player is false") && pill("sees_player") === "false" && pill("armed") === "unread"`)
}

func TestAnIdleNodeSaysWhyAndANumberIsNotRoundedAcrossALimit(t *testing.T) {
	p := open(t, play(t, `local bt = require "bt"
		return bt.tree { blackboard = { hp = 49.9975, near = 49.99999999 }, bt.priority {
			bt.when { name = "fight", bt.compare { "hp", ">=", 50 }, bt.sequence { bt.wait { 1, name = "aim" }, bt.idle {} } },
			bt.sequence { bt.idle { name = "rest" }, bt.idle { name = "eat" } },
			bt.idle { name = "sleep" },
		} }`, 1, live.Options{Wait: true}).url())
	p.await(`value("hp") === "49.9975" && value("near") === "49.999999…" && note("fight") === "hp >= 50 is false"`)
	for title, why := range map[string]string{
		"aim": "idle under fight refused hp >= 50 is false", "eat": "idle its turn comes after rest", "sleep": "idle sequence comes first, and has not failed",
	} {
		p.clickCard(title)
		p.await(`text("#node-state") === %s`, why)
	}
}
