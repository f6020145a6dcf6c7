package engine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/btlua/btlua/engine"
)

// Body is a component, and the tree's blackboard.
type Body struct{ X, Stamina int }

// Brain is a component that holds an agent inline. It has no pointers.
type Brain struct {
	statuses [8]engine.Status
	data     [16]uint64
}

func (b *Brain) State() engine.State { return engine.State{Statuses: b.statuses[:], Data: b.data[:]} }

// Walk is a leaf. Its fields count down during a run, and then return to their authored values.
type Walk struct{ Steps, By int32 }

func (w *Walk) Tick(_ engine.Context[*Body], body *Body) engine.Status {
	body.X += int(w.By)
	if w.Steps--; w.Steps > 0 {
		return engine.Running
	}
	return engine.Success
}

// Tiring is a decorator that charges for each tick of its child, and fails when it cannot.
type Tiring struct{ Cost int32 }

func (t *Tiring) Tick(c engine.Context[*Body], body *Body) engine.Status {
	if body.Stamina < int(t.Cost) {
		return engine.Failure // which halts a running child
	}
	body.Stamina -= int(t.Cost)
	return c.TickChild(0, body)
}

// Backwards is a composite: a sequence from the last child to the first.
type Backwards struct{ done int32 }

func (b *Backwards) Tick(c engine.Context[*Body], body *Body) engine.Status {
	for ; int(b.done) < c.Children(); b.done++ {
		if status := c.TickChild(c.Children()-1-int(b.done), body); status != engine.Success {
			return status
		}
	}
	return engine.Success
}

func Example_components() {
	layout, err := engine.Compile(engine.Composite("backwards", Backwards{},
		engine.Leaf[*Body]("walk", Walk{Steps: 2, By: -1}),
		engine.Decorator("tiring", Tiring{Cost: 1}, engine.Leaf[*Body]("walk", Walk{Steps: 3, By: 10})),
	))
	if err != nil {
		log.Fatal(err)
	}
	bodies, brains := []Body{{Stamina: 9}, {Stamina: 2}}, make([]Brain, 2)
	for i := range brains {
		if err := layout.Init(brains[i].State(), uint64(i)); err != nil {
			log.Fatal(err) // the arrays are smaller than layout.Size()
		}
	}
	for range 4 {
		for i := range brains {
			if _, err := layout.Tick(brains[i].State(), &bodies[i], time.Second); err != nil {
				log.Fatal(err)
			}
		}
	}
	fmt.Println(bodies)
	// Output: [{28 6} {20 0}]
}
