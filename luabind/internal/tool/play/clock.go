package play

import (
	"context"
	"errors"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

// In real time, one frame takes the time step, within these bounds.
const minFrame, maxFrame = time.Millisecond, time.Hour

// idleFrame is how often the live view is served while nothing runs.
const idleFrame = 50 * time.Millisecond

// followClock plays in real time. While files are watched, a take that cannot go on waits for an edit.
func (p *player) followClock(ctx context.Context) {
	defer func() {
		if p.viewer != nil {
			p.viewer.Close()
		}
	}()
	for {
		worldFiles := snapshotWorld(p.Plan)
		if t := p.open(ctx); t != nil {
			switch t.keepTime(ctx, worldFiles) {
			case over:
				return
			case outdated:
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

// awaitEdit is false if ctx ends first. Meanwhile the live view shows the error, and can ask for another try.
func (p *player) awaitEdit(ctx context.Context) bool {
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

// outcome is why a take in real time has ended.
type outcome uint8

const (
	over     outcome = iota
	broken           // by its world or its recording
	outdated         // its world was edited
)

func (t *take) keepTime(ctx context.Context, worldFiles files) outcome {
	if err := t.serve(); err != nil {
		t.fail(err)
		t.close("an error ended the run", false)
		return over
	}
	watch := &watch{take: t, world: worldFiles}
	frames := time.NewTicker(min(max(t.game.Step, minFrame), maxFrame))
	defer frames.Stop()
	for isDue := true; ; {
		switch {
		case isDue && !t.frame():
			t.close("an error ended the run", false)
			return broken
		case t.isDone() || t.out.Flush() != nil:
			t.close("", false)
			return over
		}
		select {
		case <-ctx.Done():
			t.close("interrupted", true)
			return over
		case <-frames.C:
			isDue = true
		case <-t.Changes:
			if isDue = false; watch.follow(ctx) {
				t.close("the world was edited, so the run starts again", false)
				return outdated
			}
		}
	}
}

// isDone goes by the flag alone: a world's ticks do not end a run in real time.
func (t *take) isDone() bool { return t.Ticks > 0 && t.updates >= t.Ticks }

// frame runs one update, or as many as the viewer wants, and reports whether another can follow.
func (t *take) frame() bool {
	if t.viewer == nil {
		return t.update()
	}
	for !t.isDone() && t.viewer.Next() {
		if !t.update() {
			return false
		}
	}
	return true
}

// serve shows the take in the live view, if one is wanted. All takes share one viewer.
func (t *take) serve() (err error) {
	program := (*luabind.Program)(t.game.Program)
	switch {
	case t.Live == nil:
		return nil
	case t.viewer != nil:
		t.viewer.Switch(program)
	default:
		t.viewer = live.New(program, live.Options{})
		if t.address, err = t.viewer.Serve(*t.Live); err != nil {
			return err
		}
	}
	if t.narrator != nil {
		t.narrator.Say("live", t.address)
	} else {
		t.print(nil, t.address)
	}
	return nil
}
