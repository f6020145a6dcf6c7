package play

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

// In real time, one frame takes the time step, within these bounds.
const minFrame, maxFrame = time.Millisecond, time.Hour

// followClock plays in real time. While files are watched, a take that cannot go on waits for an edit.
func (p *player) followClock(ctx context.Context) {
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
		select {
		case <-ctx.Done():
			return
		case <-p.Changes:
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
	viewer, err := t.serve()
	if err != nil {
		t.fail(err)
		t.close("an error ended the run", false)
		return over
	}
	if viewer != nil {
		defer viewer.Close()
	}
	watch := &watch{take: t, viewer: viewer, world: worldFiles}
	frames := time.NewTicker(min(max(t.game.Step, minFrame), maxFrame))
	defer frames.Stop()
	for isDue := true; ; {
		switch {
		case isDue && !t.frame(viewer):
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
func (t *take) frame(viewer *live.Viewer) bool {
	if viewer == nil {
		return t.update()
	}
	for !t.isDone() && viewer.Next() {
		if !t.update() {
			return false
		}
	}
	return true
}

// serve starts the live view, if one is wanted. A later take keeps the address of the first.
func (t *take) serve() (viewer *live.Viewer, err error) {
	if t.Live == nil {
		return nil, nil
	}
	at, options := *t.Live, live.Options{}
	if before, err := url.Parse(t.address); err == nil && t.address != "" {
		if options.Token = strings.Trim(before.Path, "/"); strings.Trim(at[strings.LastIndexByte(at, ':')+1:], "0") == "" {
			at = strings.TrimRight(at, "0:") + ":" + before.Port()
		}
	}
	viewer = live.New((*luabind.Program)(t.game.Program), options)
	if t.address, err = viewer.Serve(at); err != nil {
		return nil, err
	}
	if t.narrator != nil {
		t.narrator.Say("live", t.address)
	} else {
		t.print(nil, t.address)
	}
	return viewer, nil
}
