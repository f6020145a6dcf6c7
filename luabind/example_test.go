package luabind_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
)

type NPC struct{ Name string }

func (n *NPC) Say(line string) { fmt.Println(n.Name + ": " + line) }

func Example() {
	mods := fstest.MapFS{"guard.lua": {Data: []byte(`local bt = require "bt"
		return bt.priority {
			bt.when { function(bb) return bb.sees end, function(bb, c) c.agent:say("Halt!") end },
			bt.idle {},
		}`)}} // in a game: os.DirFS("mods")
	program, err := luabind.Load(mods, "guard.lua", luabind.Options{Classes: []luabind.Class{luabind.Expose[NPC]("say")}})
	if err != nil {
		log.Fatal(err)
	}
	defer program.Close()
	guard, _ := program.NewAgent(luabind.AgentOptions{Host: &NPC{Name: "Ada"}})
	guard.SetBool(program.Key("sees"), true)
	fmt.Println(guard.Tick(16 * time.Millisecond))
	// Output:
	// Ada: Halt!
	// success <nil>
}
