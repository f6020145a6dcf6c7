package live_test

import (
	"fmt"
	"log"
	"net/http"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

func loadGuard() *luabind.Program {
	mod := fstest.MapFS{"guard.lua": {Data: []byte(`return require("bt").idle { name = "stand" }`)}}
	program, err := luabind.Load(mod, "guard.lua", luabind.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return program
}

func Example() {
	program := loadGuard()
	defer program.Close()
	guard, _ := program.NewAgent(luabind.AgentOptions{})

	viewer := live.New(program, live.Options{})
	defer viewer.Close()
	url, err := viewer.Serve("") // loopback, on a free port
	if err != nil {
		log.Fatal(err)
	}
	log.Println("live view:", url)

	for range 60 { // the game's frames
		for viewer.Next() {
			if err := program.TickAll(time.Second / 50); err != nil {
				log.Println(err)
			}
		}
	}
	fmt.Println(guard.Now())
	// Output: 1.2s
}

// A game that has a server of its own mounts the viewer below any prefix.
func ExampleViewer_Path() {
	program := loadGuard()
	defer program.Close()
	mux := http.NewServeMux()

	viewer := live.New(program, live.Options{Token: "a-long-secret", Hosts: []string{"devkit.example"}})
	defer viewer.Close()
	mux.Handle("/debug/ai/", viewer)
	fmt.Println("http://devkit.example:6060/debug/ai/" + viewer.Path())
	// Output: http://devkit.example:6060/debug/ai/a-long-secret/
}
