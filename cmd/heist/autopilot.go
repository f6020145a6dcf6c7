package main

import "slices"

// autopilot is the scripted thief. It makes for the nearest gem and then the exit, keeps out of
// the light, throws a coin now and then, and runs for a plant when it is seen. Its order follows
// from the world alone, so a restored game plays on the same way.
func (g *game) autopilot() order {
	const throwEvery = 9 * framesPerSecond
	l, t := g.level(), g.Thief
	if g.Frame%throwEvery == throwEvery/4 {
		return order{throw: true}
	}
	if t.Rest > 1 {
		return order{}
	}
	if g.watched(t.At) {
		free := func(c cell) bool { return c == t.At || l.walkable(c) && !g.nearGuard(c, 1) }
		hideouts := slices.DeleteFunc(l.find(plant), func(c cell) bool { return g.nearGuard(c, sightRange) })
		return stepAlong(l.flood(free, hideouts...), t, running)
	}
	goals := g.Gems
	if len(goals) == 0 {
		goals = l.find(exit)
	}
	dark := func(c cell) bool { return c == t.At || l.walkable(c) && !g.nearGuard(c, 2) && !g.watched(c) }
	if o := stepAlong(l.flood(dark, goals...), t, sneaking); o.gait != standing {
		return o
	}
	return stepAlong(l.flood(dark, l.find(plant)...), t, sneaking)
}

func stepAlong(w way, t thief, pace gait) order {
	if heading, ok := w.downhill(t.At, t.Heading); ok {
		return order{gait: pace, heading: heading}
	}
	return order{}
}

func (g *game) watched(c cell) bool {
	return slices.ContainsFunc(g.Guards, func(body guard) bool { return body.sees(g.level(), c) })
}

func (g *game) nearGuard(c cell, radius int) bool {
	return slices.ContainsFunc(g.Guards, func(body guard) bool { return c.within(radius, body.At) })
}
