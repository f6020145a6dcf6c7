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
