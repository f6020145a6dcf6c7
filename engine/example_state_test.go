package engine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btlua/btlua/engine"
)

func ExampleState_Wake() {
	readings := 0
	sees := engine.Sensor("sees", func(_ engine.Context[*Guard], g *Guard) engine.Reading {
		if readings++; g.Sees {
			return engine.True | engine.Stable
		}
		return engine.False | engine.Stable
	})
	layout, err := engine.Compile(engine.Priority(engine.When(sees, 0, say("chase")), engine.Wait[*Guard](time.Hour)))
	if err != nil {
		log.Fatal(err)
	}
	guard, state := &Guard{}, layout.NewState(1)
	for range 2 {
		_, _ = layout.Tick(state, guard, 0)
	}
	before := readings
	for range 600 {
		_, _ = layout.Tick(state, guard, time.Second)
	}
	fmt.Println(readings-before, "more readings; idle for", state.Idle())

	guard.Sees = true
	state.Wake()
	_, _ = layout.Tick(state, guard, time.Second)
	// Output:
	// 0 more readings; idle for 50m0s
	// chase
}

func ExampleLayout_Traced() {
	layout, err := engine.Compile(engine.TimeLimit(time.Second, engine.Idle[*Guard]().Named("doze")).Named("break"))
	if err != nil {
		log.Fatal(err)
	}
	traced := layout.Traced(func(_ *Guard, e engine.Event) { fmt.Println(e.Type, layout.Path(e.Node)) })
	state := layout.NewState(1)
	for range 2 {
		_, _ = traced.Tick(state, &Guard{}, time.Second)
	}
	// Output:
	// started break
	// started break/doze
	// aborted break/doze
	// halted break/doze
	// finished break
}
