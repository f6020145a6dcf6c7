package play

import (
	"context"
	"errors"
	"time"

	"github.com/btlua/btlua/luabind/internal/tool/view"
)

// In real time, one frame takes the time step, within these bounds.
const minFrame, maxFrame = time.Millisecond, time.Hour

// idleFrame is how often the live view is served between frames, and while nothing runs.
const idleFrame = 50 * time.Millisecond

// playInRealTime plays in real time. While files are watched, a run that cannot go on waits for an edit.
func (p *runner) playInRealTime(ctx context.Context) {
	defer func() {
		if p.viewer != nil {
			p.viewer.Close()
		}
	}()
	for {
		worldText := snapshotWorld(p.Plan)
		if r := p.open(ctx); r != nil {
			switch r.runInRealTime(ctx, worldText) {
			case finished:
				return
			case worldEdited:
				continue
			}
		}
		if p.Changes == nil || ctx.Err() != nil || p.out.Flush() != nil {
			return
		}
		p.Report(errors.New("waiting for an edit; Ctrl-C stops"))
		if !p.awaitEdit(ctx) {
			return
		}
	}
}

// awaitEdit waits for an edit, or for Resume in the live view, which shows the error meanwhile. It returns false
// if ctx ends first.
func (p *runner) awaitEdit(ctx context.Context) bool {
	var frames <-chan time.Time
	if p.viewer != nil {
		p.viewer.Report(p.fatal)
		p.viewer.Hold("An error ended the run. An edit, or Resume, starts it again.")
		ticker := time.NewTicker(idleFrame)
		defer ticker.Stop()
		frames = ticker.C
	}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-p.Changes:
			return true
		case <-frames:
			if p.viewer.Next() {
				return true
			}
		}
	}
}

// outcome is why a run in real time has ended.
type outcome uint8

const (
	finished    outcome = iota
	failed              // by its world or its recording
	worldEdited         // its world was edited
)

func (r *run) runInRealTime(ctx context.Context, worldText []byte) outcome {
	if err := r.serve(); err != nil {
		r.fail(err)
		r.close("an error ended the run", false)
		return finished
	}
	watch := &watch{run: r, world: worldText}
	frames := time.NewTicker(min(max(r.game.Step, minFrame), maxFrame))
	defer frames.Stop()
	var polls <-chan time.Time
	if r.viewer != nil {
		ticker := time.NewTicker(idleFrame)
		defer ticker.Stop()
		polls = ticker.C
	}
	for isDue := true; ; {
		switch {
		case !r.advance(isDue):
			r.close("an error ended the run", false)
			return failed
		case r.isDone() || r.out.Flush() != nil:
			r.close("", false)
			return finished
		}
		select {
		case <-ctx.Done():
			r.close("interrupted", true)
			return finished
		case <-frames.C:
			isDue = true
		case <-polls:
			isDue = false
		case <-r.Changes:
			isDue = false
			if watch.follow(ctx) {
				r.close("the world was edited, so the run starts again", false)
				return worldEdited
			}
		}
	}
}

// isDone reports whether the updates that --ticks asks for have run. A world's ticks do not end a run in real
// time.
func (r *run) isDone() bool { return r.Ticks > 0 && r.updates >= r.Ticks }

// advance runs one update if a frame is due, or as many as the viewer wants, and reports whether
// another can follow.
func (r *run) advance(isDue bool) bool {
	if r.viewer == nil {
		return !isDue || r.update()
	}
	next := r.viewer.Poll
	if isDue {
		next = r.viewer.Next
	}
	for !r.isDone() && next() {
		if !r.update() {
			return false
		}
	}
	return true
}

// serve shows the run in the live view, if one is wanted. All runs share one viewer.
func (r *run) serve() (err error) {
	program := r.game.Program
	switch {
	case r.Live == nil:
		return nil
	case r.viewer != nil:
		r.viewer.Switch(program)
	default:
		r.viewer = view.New(program, view.Options{})
		r.address, err = r.viewer.Serve(*r.Live)
		if err != nil {
			return err
		}
	}
	if r.narrator != nil {
		r.narrator.Say("live", r.address)
	} else {
		r.print(nil, r.address)
	}
	return nil
}
