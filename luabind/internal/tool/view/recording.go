package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// seekFrames is how many updates before the goal of a seek are sent, to scrub back through.
const seekFrames = 600

// Recording is a game that can be played again from its start. The viewer then reaches any update of
// any agent: it rewinds if need be, and lets updates run unseen until it is there.
type Recording struct {
	// Updates is how many times Next is true from its start to its end.
	Updates int64
	// Lives lists its agents by ID.
	Lives []Life
	// Rewind returns a program that stands before the first update.
	Rewind func() (*agent.Program, error)
}

// Life is the first and the last update of one agent.
type Life struct {
	ID          int
	First, Last int64
}

// Replay says that the program plays a recording.
func (v *Viewer) Replay(r Recording) { v.session.recording = &r }

// End holds a recording that cannot go on. Resume plays it again.
func (v *Viewer) End(reason string) {
	v.Hold(reason)
	v.session.ended, v.session.pace.goal = true, 0
}

// from returns the lives from an ID on.
func (r *Recording) from(id int) []Life {
	i, _ := slices.BinarySearchFunc(r.Lives, id, func(l Life, id int) int { return cmp.Compare(l.ID, id) })
	return r.Lives[i:]
}

// seekAgent shows another agent at an update, or at the nearest that the agent has.
func (s *session) seekAgent(id int, update int64) error {
	lives := s.recording.from(id)
	if len(lives) == 0 || lives[0].ID != id {
		return fmt.Errorf("the recording has no agent %d", id)
	}
	if update < lives[0].First || update > lives[0].Last {
		s.pace.pause()
	}
	return s.playTo(id, min(max(update, lives[0].First), lives[0].Last))
}

// seek pauses at an update. It keeps the agent, unless only others have that update.
func (s *session) seek(update int64) error {
	switch {
	case s.recording == nil:
		return errors.New("only a replay can go to another update")
	case update < 0 || update > s.recording.Updates:
		return fmt.Errorf("the recording has the updates 0 to %d", s.recording.Updates)
	}
	id, lives := s.id, slices.Concat(s.recording.from(s.id), s.recording.Lives)
	if i := slices.IndexFunc(lives, func(l Life) bool { return l.First <= max(update, 1) && update <= l.Last }); i >= 0 {
		id = lives[i].ID
	}
	s.pace.pause()
	return s.playTo(id, update)
}

// playTo rewinds unless the goal lies ahead for the same agent, so that the agent's story is whole.
func (s *session) playTo(id int, update int64) error {
	if id != s.id || update <= s.pace.update {
		wasPaused := s.pace.isPaused()
		if err := s.rewind(); err != nil {
			return err
		}
		s.id, s.pace.paused = id, wasPaused
	}
	s.pace.goal, s.hit, s.stale = update, nil, true
	s.attach()
	return nil
}

func (s *session) rewind() error {
	program, err := s.recording.Rewind()
	if err == nil {
		s.switchTo(program)
	}
	return err
}

// Seeking reports whether the updates that run now only lead to one that a browser has asked for.
func (v *Viewer) Seeking() bool { return v.session.pace.goal > 0 }

// isMuted reports whether the update in progress is too far from the goal of a seek to be sent.
func (s *session) isMuted() bool { return s.pace.update < s.pace.goal-seekFrames }
