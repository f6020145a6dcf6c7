package main

import (
	"math"

	"github.com/btlua/btlua/luabind"
)

const (
	sightRange   = 6 // cells
	speechFrames = 3 * framesPerSecond
	speechRunes  = 60
)

// guard is a guard's body, and c.agent to the mod. Its methods run on TickAll's workers, so they
// change only this guard. What touches others is noted here and carried out by game.act.
type guard struct {
	Name    string        `json:"name"`
	Route   []luabind.Vec `json:"route"`
	At      cell          `json:"at"`
	Heading int           `json:"heading"`
	Stride  float64       `json:"stride"` // how much of the next step is done
	Speech  string        `json:"speech"`
	Talking int           `json:"talking"` // frames

	grabbing, shouting bool
}

func guardClass() luabind.Class {
	return luabind.Expose[guard]("name", "route", "say", "face", "turn", "grab", "shout").Named("Guard")
}

// Say shows a line beside the guard's name for a while.
func (g *guard) Say(line string) { g.Speech, g.Talking = clip(line, speechRunes), speechFrames }

// Face turns the guard towards a place.
func (g *guard) Face(place luabind.Vec) {
	if d := cellAt(place).minus(g.At); d != (cell{}) {
		g.Heading = int(math.Round(math.Atan2(float64(d.Y), float64(d.X))/(math.Pi/4))) & 7
	}
}

// Turn turns the guard clockwise by eighths of a circle.
func (g *guard) Turn(eighths int) { g.Heading = (g.Heading + eighths) & 7 }

// Grab arrests the thief, who must be within one step.
func (g *guard) Grab() { g.grabbing = true }

// Shout sends the event "alarm" to the other guards in earshot.
func (g *guard) Shout() { g.shouting = true }

// lights reports whether a cell is in the guard's torchlight: a quarter circle, cut by walls.
func (g *guard) lights(l *level, c cell) bool {
	d, facing := c.minus(g.At), compass(g.Heading)
	ahead := d.dot(facing)
	return ahead > 0 && 2*ahead*ahead >= d.dot(d)*facing.dot(facing) && c.within(sightRange, g.At) && l.inSight(g.At, c)
}

// sees reports whether the guard would see a thief at a cell.
func (g *guard) sees(l *level, c cell) bool {
	if l.tile(c) == plant {
		return c == g.At || c.within(1, g.At) && g.lights(l, c)
	}
	return c.within(1, g.At) || g.lights(l, c)
}

// sense sets every agent's inputs.
func (g *game) sense() {
	for agent, guard := range g.onDuty() {
		sees := guard.sees(g.level(), g.Thief.At)
		agent.SetVec(g.keys.position, guard.At.vec())
		agent.SetBool(g.keys.seesThief, sees)
		if sees {
			agent.SetVec(g.keys.thief, g.Thief.At.vec())
		}
	}
}

// act carries out what the guards asked for in this update.
func (g *game) act() {
	for agent, guard := range g.onDuty() {
		if guard.grabbing && guard.At.within(1, g.Thief.At) && g.Outcome == playing {
			g.Outcome = caught
			g.Arrests++
		}
		if guard.shouting {
			g.raiseAlarm(agent, guard)
		}
		guard.grabbing, guard.shouting, guard.Talking = false, false, max(0, guard.Talking-1)
	}
}

func (g *game) raiseAlarm(caller *luabind.Agent, from *guard) {
	g.Alarms++
	place, seen := caller.Vec(g.keys.thief)
	if !seen {
		place = from.At.vec()
	}
	for agent, guard := range g.onDuty() {
		if agent != caller && guard.At.within(shoutEarshot, from.At) {
			g.report(agent.Send("alarm", place))
		}
	}
}
