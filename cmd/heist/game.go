package main

import (
	"fmt"
	"io"
	"io/fs"
	"iter"

	"github.com/btlua/btlua/luabind"
)

const modFile = "main.lua"

// setup is what a game starts from.
type setup struct {
	mod     fs.FS
	mods    fs.FS // the folder of mods that change it; may be nil
	levels  []level
	seed    uint64
	workers int
	record  io.Writer // may be nil
}

// game joins the world to the mod that drives its guards.
type game struct {
	world
	levels  []level
	mods    fs.FS
	bodies  []guard // holds world.Guards for good, since agents point into it
	program *luabind.Program
	keys    keys
	walks   map[*luabind.Agent]walk
	history history
	prints  []string // the mod's, and its
	faults  []error  // errors, until the front end takes them
}

type keys struct{ position, seesThief, thief, state, suspicion luabind.Key }

func newGame(s setup) (*game, error) {
	g := &game{world: world{Seed: s.seed}, levels: s.levels, mods: s.mods, walks: map[*luabind.Agent]walk{}}
	for _, l := range s.levels {
		if len(l.posts) > len(g.bodies) {
			g.bodies = make([]guard, len(l.posts))
		}
	}
	mods, err := g.findMods()
	if err != nil {
		return nil, err
	}
	program, err := luabind.Load(s.mod, modFile, luabind.Options{
		Classes:  []luabind.Class{guardClass()},
		Modules:  map[string]luabind.Module{"museum": {"is_floor": g.isFloor}},
		Services: map[string]luabind.Service{"move": g.moveService()},
		Inputs:   []string{"position", "sees_thief", "thief"},
		Print:    func(_ *luabind.Agent, line string) { g.prints = append(g.prints, line) },
		Codec:    guardCodec(g.bodies),
		Workers:  s.workers,
		Record:   s.record,
		Mods:     mods,
		LeftOut:  func(mod string, why error) { g.faults = append(g.faults, fmt.Errorf("%s was left out: %w", mod, why)) },
	})
	if err != nil {
		return nil, err
	}
	g.program = program
	g.keys = keys{program.Key("position"), program.Key("sees_thief"), program.Key("thief"), program.Key("state"), program.Key("suspicion")}
	g.enter(0)
	return g, nil
}

func (g *game) findMods() ([]luabind.Mod, error) {
	if g.mods == nil {
		return nil, nil
	}
	return luabind.FindMods(g.mods)
}

func (g *game) level() *level { return &g.levels[g.Level] }

func (g *game) isFloor(place luabind.Vec) bool { return g.level().walkable(cellAt(place)) }

func (g *game) won() bool { return g.Outcome == escaped && g.Level == len(g.levels)-1 }

// enter starts a level afresh, with new agents.
func (g *game) enter(index int) {
	for _, agent := range g.program.Agents() {
		g.report(agent.Close())
	}
	l := &g.levels[index]
	next := world{
		Seed: g.Seed, Level: index, Frame: g.Frame, Alarms: g.Alarms, Arrests: g.Arrests, Outcome: playing,
		Thief: thief{At: l.find(entrance)[0], Coins: startingCoins}, Gems: l.find(gem), Coins: l.find(coin),
	}
	for _, p := range l.posts {
		body := guard{Name: p.name, At: l.find(p.route[0])[0], Heading: south}
		for _, waypoint := range []byte(p.route) {
			body.Route = append(body.Route, l.find(waypoint)[0].vec())
		}
		next.Guards = append(next.Guards, body)
	}
	g.become(next)
	g.history.forget()
	for i := range g.Guards {
		_, err := g.program.NewAgent(luabind.AgentOptions{Host: &g.Guards[i], Seed: g.Seed<<32 ^ g.Seed>>32 ^ uint64(g.Frame<<10+i)})
		g.report(err)
	}
}

// proceed goes on from a level that is over: to the next, the same again, or a new game.
func (g *game) proceed() {
	switch {
	case g.won():
		g.world = world{Seed: g.Seed + 1}
		g.enter(0)
	case g.Outcome == escaped:
		g.enter(g.Level + 1)
	default:
		g.enter(g.Level)
	}
}

// become replaces the world by a copy of w.
func (g *game) become(w world) {
	g.world = w.clone()
	g.Guards = append(g.bodies[:0], w.Guards...)
}

// onDuty yields each agent with its body.
func (g *game) onDuty() iter.Seq2[*luabind.Agent, *guard] {
	return func(yield func(*luabind.Agent, *guard) bool) {
		for _, agent := range g.program.Agents() {
			if body, ok := agent.Host().(*guard); ok && !yield(agent, body) {
				return
			}
		}
	}
}

// step plays one frame. Guards walk after they think, so a walk that starts again after a restore
// loses no time.
func (g *game) step(o order) {
	if g.Outcome != playing {
		return
	}
	g.remember()
	g.Frame++
	g.fadeNoises()
	g.moveThief(o)
	g.moveCoins()
	g.sense()
	g.report(g.program.TickAll(frameTime))
	g.act()
	g.moveGuards()
}

// reload reads the guards' files and the folder of mods again. If the guards' are broken, the old ones go on.
func (g *game) reload() error {
	mods, err := g.findMods()
	if err != nil {
		return err
	}
	report, err := g.program.SetMods(mods)
	if err == nil {
		g.history.forget()
		g.report(report.StopErrors)
	}
	return err
}

// stateOf returns the word that the mod keeps in bb.state.
func (g *game) stateOf(agent *luabind.Agent) string {
	state, _ := agent.String(g.keys.state)
	return state
}

// report keeps the errors in err that are not mere repeats.
func (g *game) report(err error) {
	faults := luabind.Errors(err)
	if err != nil && faults == nil {
		g.faults = append(g.faults, err)
	}
	for _, fault := range faults {
		if fault.Repeats == 0 {
			g.faults = append(g.faults, fault)
		}
	}
}

// news returns what the mod has printed and its errors since the last call.
func (g *game) news() (prints []string, faults []error) {
	prints, faults, g.prints, g.faults = g.prints, g.faults, nil, nil
	return prints, faults
}
