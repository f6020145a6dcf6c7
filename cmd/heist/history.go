package main

import "github.com/btlua/btlua/luabind"

const historyFrames = 15 * framesPerSecond

// history is a ring of the latest frames of this level.
type history struct {
	moments     [historyFrames]moment
	next, count int
}

// moment is the game before a frame.
type moment struct {
	world world
	minds luabind.Snapshot
}

func (h *history) forget() { h.count = 0 }

func (g *game) remember() {
	h := &g.history
	m := &h.moments[h.next]
	m.world = g.clone()
	if g.program.Snapshot(&m.minds) != nil { // the mod keeps what cannot be copied; saving tells the player where
		h.forget()
		return
	}
	h.next, h.count = (h.next+1)%historyFrames, min(h.count+1, historyFrames)
}

// rewind goes back by so many frames, or as far as it can, and returns how many that was.
func (g *game) rewind(frames int) int {
	h := &g.history
	frames = min(frames, h.count)
	if frames == 0 {
		return 0
	}
	h.next, h.count = (h.next-frames+historyFrames)%historyFrames, h.count-frames
	m := &h.moments[h.next]
	g.become(m.world)
	g.report(g.program.Rollback(&m.minds, luabind.RestoreOptions{}))
	return frames
}
