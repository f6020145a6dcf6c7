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
	p.await(behind+` && note("attack") === "behind fight" && pill("fight") === "refused"`, []string{"ammo > 0", "gun", "grenade"}, "fight")
	p.screenshot("unread")
	p.set("ammo", "0")
	p.set("enemy", "true")
	p.await(behind+` && pill("ammo > 0") === "false"`, []string{"gun", "grenade"}, "ammo > 0")
	p.set("ammo", "5")
	p.await(`pill("ammo > 0") === "true"`)
	p.set("enemy", "false")
	p.await(behind, []string{"ammo > 0"}, "fight")
	p.set("hurt", "true")
	p.await(`pill("flee") === "running" && pill("ammo > 0") === "idle"`)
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
	p.await(`text("#refused").includes("flee: hurt raised: attempt to compare") && text("#refused").includes("rest: calm raised: ")`)
	p.await(`pill("hurt") === "error" && note("hit").startsWith("near cannot be read yet: ")`)
	p.screenshot("raised")
	p.set("hp", "100")
	p.await(`text("#refused").includes("flee: hurt is false") && !text("#refused").includes("raised") && pill("hurt") === "false"`)
	p.set("hp", "10")
	p.await(`pill("flee") === "running"`)
	p.pause()
	p.set("hp", "nil")
	p.step()
	p.await(`text("#headline").endsWith("(self): hurt raised an error") && pill("hurt") === "error"`)
}
