package main

import "slices"

const (
	sneakFrames   = 3 // for one step
	runFrames     = 2
	startingCoins = 2
	throwRange    = 7 // cells
	coinEarshot   = 7
	runEarshot    = 5
	shoutEarshot  = 12
)

type thief struct {
	At      cell `json:"at"`
	Heading int  `json:"heading"`
	Gait    gait `json:"gait"`
	Coins   int  `json:"coins"`
	Rest    int  `json:"rest"`  // frames until the next step
	Quiet   int  `json:"quiet"` // frames until running is heard again
}

type gait int

const (
	standing gait = iota
	sneaking      // one step
	running       // until a wall, or another order
)

// order is what the player asks of the thief in one frame. The zero order changes nothing.
type order struct {
	gait    gait
	heading int
	throw   bool
}

func (g *game) moveThief(o order) {
	t := &g.Thief
	if o.gait != standing {
		t.Gait, t.Heading = o.gait, o.heading
	}
	if o.throw && t.Coins > 0 {
		t.Coins--
		g.Tosses = append(g.Tosses, toss{t.At, t.Heading, throwRange})
	}
	t.Rest, t.Quiet = max(0, t.Rest-1), max(0, t.Quiet-1)
	if t.Rest > 0 || t.Gait == standing {
		return
	}
	next := t.At.plus(compass(t.Heading))
	switch {
	case !g.level().walkable(next) || slices.ContainsFunc(g.Guards, func(other guard) bool { return other.At == next }):
		t.Gait = standing
		return
	case t.Gait == sneaking:
		t.Gait, t.Rest = standing, sneakFrames
	default:
		t.Rest = runFrames
		if t.Quiet == 0 {
			t.Quiet = framesPerSecond
			g.makeNoise(next, runEarshot)
		}
	}
	g.arrive(next)
}

func (g *game) arrive(at cell) {
	g.Thief.At = at
	take(&g.Gems, at)
	for take(&g.Coins, at) {
		g.Thief.Coins++
	}
	if g.level().tile(at) == exit && len(g.Gems) == 0 {
		g.Outcome = escaped
	}
}

// reach returns how many cells a coin still flies: over showcases, but not onto one.
func (l *level) reach(t toss) (cells int, landing cell) {
	at, landing := t.At, t.At
	for i := 1; i <= min(t.Left, throwRange); i++ {
		at = at.plus(compass(t.Heading))
		if l.tile(at) == wall {
			break
		}
		if l.walkable(at) {
			cells, landing = i, at
		}
	}
	return cells, landing
}

func (g *game) moveCoins() {
	flying := g.Tosses[:0]
	for _, t := range g.Tosses {
		if left, _ := g.level().reach(t); left > 0 {
			flying = append(flying, toss{t.At.plus(compass(t.Heading)), t.Heading, left - 1})
			continue
		}
		g.Coins = append(g.Coins, t.At)
		g.makeNoise(t.At, coinEarshot)
	}
	g.Tosses = flying
}

func (g *game) makeNoise(at cell, earshot int) {
	g.Noises = append(g.Noises, noise{At: at, Radius: earshot})
	for agent, guard := range g.onDuty() {
		if guard.At.within(earshot, at) {
			g.report(agent.Send("noise", at.vec()))
		}
	}
}

func (g *game) fadeNoises() {
	for i := range g.Noises {
		g.Noises[i].Age++
	}
	g.Noises = slices.DeleteFunc(g.Noises, func(n noise) bool { return n.Age > n.Radius })
}
