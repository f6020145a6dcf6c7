package engine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btlua/btlua/engine"
)

type Guard struct{ Sees bool }

func say(line string) engine.Node[*Guard] {
	return engine.Action(line, func(engine.Context[*Guard], *Guard) engine.Status {
		fmt.Println(line)
		return engine.Running
	}, func(_ engine.Context[*Guard], _ *Guard, why engine.Reason) {
		fmt.Println(line, "is halted:", why)
	})
}

func Example() {
	sees := engine.Condition("sees", func(g *Guard) bool { return g.Sees })
	layout, err := engine.Compile(engine.Priority(
		engine.When(sees, 0, say("chase")),
		say("patrol"),
	))
	if err != nil {
		log.Fatal(err)
	}
	guard, state := &Guard{}, layout.NewState(1)
	for _, guard.Sees = range []bool{false, true, false} {
		if _, err := layout.Tick(state, guard, 16*time.Millisecond); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// patrol
	// patrol is halted: lower_priority
	// chase
	// chase is halted: self
	// patrol
}
