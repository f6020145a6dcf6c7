package main

import (
	"errors"
	"fmt"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

const usualSpeed = 2 // cells a second

// walk is a "move" request in progress. None of it is saved: btlua starts a pending request again
// after a restore, and the way follows from where the guard stands.
type walk struct {
	request       *luabind.Request
	goal          cell
	speed, within float64
	way           way
}

func (g *game) moveService() luabind.Service {
	return luabind.Service{
		Start: g.startWalk,
		Cancel: func(request *luabind.Request, _ engine.Reason) {
			if g.walks[request.Agent()].request == request {
				delete(g.walks, request.Agent())
			}
		},
	}
}

func (g *game) startWalk(request *luabind.Request) {
	w, err := readWalk(request.Arg())
	if err != nil {
		g.report(fmt.Errorf("the move service: %w", err))
		g.report(request.Finish(engine.Failure, nil))
		return
	}
	if earlier, ok := g.walks[request.Agent()]; ok {
		_ = earlier.request.Finish(engine.Failure, nil) // one pair of legs; its Cancel may be on the way
	}
	w.request, w.way = request, g.level().flood(g.level().walkable, w.goal)
	g.walks[request.Agent()] = w
}

func readWalk(arg any) (walk, error) {
	fields, isTable := arg.(map[string]any)
	if !isTable {
		fields = map[string]any{"to": arg}
	}
	to, ok := fields["to"].(luabind.Vec)
	number := func(name string, usual float64) float64 {
		if fields[name] == nil {
			return usual
		}
		n, isNumber := fields[name].(float64)
		ok = ok && isNumber && n >= 0
		return n
	}
	w := walk{goal: cellAt(to), speed: number("speed", usualSpeed), within: number("within", 0)}
	if !ok {
		return w, errors.New("it takes a vec, or { to = vec, speed = 2, within = 0 } with numbers from 0")
	}
	return w, nil
}

// moveGuards advances each walk by one frame, and one step at most.
func (g *game) moveGuards() {
	for agent, guard := range g.onDuty() {
		if w, ok := g.walks[agent]; ok {
			if status := w.advance(guard, g.Thief.At); status != engine.Running {
				delete(g.walks, agent)
				g.report(w.request.Finish(status, nil))
			}
		}
	}
}

func (w walk) advance(g *guard, thief cell) engine.Status {
	if d := w.goal.minus(g.At); float64(d.dot(d)) <= w.within*w.within {
		return engine.Success
	}
	heading, ok := w.way.downhill(g.At, g.Heading)
	if !ok {
		return engine.Failure
	}
	g.Stride += min(w.speed/framesPerSecond, 1)
	if g.Stride >= 1 {
		g.Stride, g.Heading = g.Stride-1, heading
		if next := g.At.plus(compass(heading)); next != thief {
			g.At = next
		}
	}
	return engine.Running
}
