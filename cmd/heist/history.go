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
	world     world
	snapshots []luabind.Snapshot // in the order of the agents
}

func (h *history) forget() { h.count = 0 }

func (g *game) remember() {
	h, agents := &g.history, g.program.Agents()
	m := &h.moments[h.next]
	m.world = g.clone()
	if len(m.snapshots) != len(agents) {
		m.snapshots = make([]luabind.Snapshot, len(agents))
	}
	for i, agent := range agents {
		if agent.Snapshot(&m.snapshots[i]) != nil { // the mod keeps a function; saving tells the player where
			h.forget()
			return
		}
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
	for i, agent := range g.program.Agents() {
		g.report(agent.Rollback(&m.snapshots[i], luabind.RestoreOptions{}))
	}
	return frames
}
