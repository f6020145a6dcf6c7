package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
	"github.com/btlua/btlua/luabind/internal/tool/view"
)

// The bounds on a live replay's frame, and how often the viewer is served between frames.
const shortestFrame, longestFrame, idleFrame = time.Millisecond, time.Second, 50 * time.Millisecond

// liveReplay plays a recording frame by frame for the live view. A recording holds single updates,
// so a frame is taken to end where an agent has its next.
type liveReplay struct {
	*replay
	viewer *view.Viewer
	sizes  []int // the updates in each frame
	played int   // frames
	cueErr error // of the Cue after the last rewind
	ended  bool
	result error // of the last time that it ended
}

// show plays the recording in its own time while a browser watches, and stays up until ctx ends.
func (r *replay) show(ctx context.Context, address string) error {
	l := &liveReplay{replay: r}
	recording, err := l.index(ctx)
	if err != nil {
		return r.withPath(err)
	}
	program, err := l.rewind()
	if err != nil {
		return r.withPath(err)
	}
	l.viewer = view.New(program, view.Options{ReadOnly: true, Wait: true})
	defer l.viewer.Close()
	l.viewer.Replay(recording)
	url, err := l.viewer.Serve(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(r.out.Stdout, "live view: %s\nthe replay starts when you open it; Ctrl-C stops\n", url)
	l.play(ctx)
	if !l.ended {
		return cmp.Or(r.reportEnd(nil), l.result)
	}
	return l.result
}

// index plays the recording once in silence, to find its frames and the lives of its agents.
func (l *liveReplay) index(ctx context.Context) (view.Recording, error) {
	options := l.playback
	options.Print = nil
	if _, err := l.file.Seek(0, io.SeekStart); err != nil {
		return view.Recording{}, err
	}
	player, err := record.Open(l.file, options)
	if err != nil {
		return view.Recording{}, err
	}
	lives := map[int]view.Life{}
	for err == nil && ctx.Err() == nil {
		var a *agent.Agent
		a, err = player.Step()
		if a == nil {
			break // playing it meets the same error, and reports it
		}
		life := lives[a.ID()]
		if life.Last == int64(len(l.sizes)) {
			l.sizes = append(l.sizes, 0)
		}
		frame := len(l.sizes)
		l.sizes[frame-1]++
		lives[a.ID()] = view.Life{ID: a.ID(), First: cmp.Or(life.First, int64(frame)), Last: int64(frame)}
	}
	byID := slices.SortedFunc(maps.Values(lives), func(a, b view.Life) int { return cmp.Compare(a.ID, b.ID) })
	return view.Recording{Updates: int64(len(l.sizes)), Lives: byID, Rewind: l.rewind}, nil
}

// rewind cues the first update of a new player, so that the viewer has an agent to follow.
func (l *liveReplay) rewind() (*agent.Program, error) {
	if _, err := l.file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if err := l.open(); err != nil {
		return nil, err
	}
	l.played, l.ended, l.cueErr = 0, false, l.player.Cue()
	return l.player.Program, nil
}

func (l *liveReplay) play(ctx context.Context) {
	frame, frames, polls := idleFrame, time.NewTicker(idleFrame), time.NewTicker(idleFrame)
	defer frames.Stop()
	defer polls.Stop()
	for next := l.viewer.Next; ; {
		if l.cueErr != nil && !l.ended {
			l.announce(l.cueErr)
		}
		for ctx.Err() == nil && next() {
			l.playFrame()
		}
		if step := min(max(l.player.Dt, shortestFrame), longestFrame); step != frame && l.played > 0 {
			frame = step
			frames.Reset(frame)
		}
		select {
		case <-frames.C:
			next = l.viewer.Next
		case <-polls.C:
			next = l.viewer.Poll
		case <-ctx.Done():
			return
		}
	}
}

func (l *liveReplay) playFrame() {
	l.silent = l.viewer.Seeking()
	err := cmp.Or(l.cueErr, io.EOF)
	if l.played < len(l.sizes) {
		err = l.cueErr
		for left := l.sizes[l.played]; left > 0 && err == nil; left-- {
			_, err = l.player.Step()
		}
		l.played++
	}
	if err == nil {
		err = l.player.Cue() // to meet the end before the viewer counts another update
	}
	if err != nil {
		l.announce(err)
	}
}

// announce tells the terminal and the viewer how the replay ended, while the viewer stays up.
func (l *liveReplay) announce(end error) {
	l.ended, l.result = true, l.reportEnd(end)
	if l.result == nil || errors.Is(l.result, ErrFailed) {
		l.viewer.End("The recording has ended. Go back to any update, or Resume to play it again.")
		return
	}
	l.viewer.End("An error ended the replay. Go back to any update, or Resume to play it again.")
	l.out.Report(l.result)
	l.viewer.Report(l.result)
	l.result = ErrFailed
}
