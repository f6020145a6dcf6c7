package luabind_test

import (
	"log"
	"os"

	"github.com/btlua/btlua/luabind"
)

func ExampleFindMods() {
	base := os.DirFS("lich")
	mods, err := luabind.FindMods(os.DirFS("mods"))
	if err != nil {
		log.Fatal(err)
	}
	program, err := luabind.Load(base, "main.lua", luabind.Options{
		Mods:    mods,
		LeftOut: func(mod string, why error) { log.Printf("%s was left out: %v", mod, why) },
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Print("playing with ", program.Mods())
}
