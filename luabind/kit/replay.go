package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/tool/view"
)

// The bounds on a live replay's frame, and the frame before its first update and after its last.
const shortestFrame, longestFrame, idleFrame = time.Millisecond, time.Second, 50 * time.Millisecond

// ReplayOptions configure Replay.
type ReplayOptions struct {
	// Tree is a Lua file to run in place of the recorded mod.
	Tree string
	// Live, if not nil, is the address of the live view, as live.Viewer.Serve takes it.
	Live *string
}

// Replay runs a recording again, with what its scripts print, until it ends or ctx does. The error
// names the first update that differs. It is ErrFailed if all match, but a script had errors.
func Replay(ctx context.Context, path string, options ReplayOptions, out Output) error {
	return out.checked(func(out Output) error { return replayFile(ctx, path, options, out) })
}

func replayFile(ctx context.Context, path string, options ReplayOptions, out Output) error {
	r := &replay{path: path, out: out}
	r.playback.Print = func(_ *agent.Agent, line string) { fmt.Fprintln(out.Stdout, words.PrintableLines(line)) }
	if options.Tree != "" {
		mod := locate(options.Tree)
		r.playback.Mod, r.playback.File, r.playback.Prefix = os.DirFS(mod.dir), mod.file, mod.prefix
	}
	var err error
	if r.file, err = os.Open(path); err != nil {
		return aboutFile(err)
	}
	defer r.file.Close()
	if err = r.open(); err != nil {
		return r.withPath(err)
	}
	if options.Live != nil {
		return r.show(ctx, *options.Live)
	}
	for err == nil && ctx.Err() == nil {
		_, err = r.player.Step()
	}
	return r.reportEnd(err)
}

type replay struct {
	path     string
	file     *os.File
	playback record.Options
	out      Output
	player   *record.Player
	faults   *errorLog
}

// open makes a player of the file, which must be at its start.
func (r *replay) open() error {
	player, err := record.Open(r.file, r.playback)
	if err == nil {
		r.player, r.faults = player, newErrorLog(r.out.Report)
		player.Program.Listen(r.faults.observe)
	}
	return err
}

// withPath names the recording in an error that does not name a script.
func (r *replay) withPath(err error) error {
	var script problem.List
	if errors.As(err, &script) {
		return err
	}
	if failure := (*os.PathError)(nil); errors.As(err, &failure) {
		return aboutFile(err)
	}
	return fmt.Errorf("%s: %w", r.path, err)
}

// reportEnd reports how the replay ended: with an error of Step, or with nil if it was stopped.
func (r *replay) reportEnd(end error) error {
	updates := words.Count(r.player.Updates, "update")
	switch {
	case end == nil:
		fmt.Fprintf(r.out.Stdout, "stopped after %s; so far all match the recording\n", updates)
	case errors.Is(end, io.EOF):
		fmt.Fprintf(r.out.Stdout, "replayed %s; all match the recording\n", updates)
		if r.player.Cut {
			fmt.Fprintln(r.out.Stdout, "the recording is cut short, as after a crash; it was read up to its last whole update")
		}
	default:
		fmt.Fprintf(r.out.Stdout, "replayed %s\n", updates)
		_ = r.faults.finish()
		return r.withPath(end)
	}
	return r.faults.finish()
}

// show plays the recording in its own time while a browser watches, and stays up until ctx ends.
func (r *replay) show(ctx context.Context, address string) error {
	viewer := view.New(r.player.Program, view.Options{ReadOnly: true, Wait: true})
	defer viewer.Close()
	url, err := viewer.Serve(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(r.out.Stdout, "live view: %s\nthe replay starts when you open it; Ctrl-C stops\n", url)
	frame, ticker := idleFrame, time.NewTicker(idleFrame)
	defer ticker.Stop()
	var result error
	end := r.player.Cue() // so that the viewer has an agent to follow from the first update on
	if end != nil {
		result = r.announce(end, viewer)
	}
	for ctx.Err() == nil {
		before := frame
		for viewer.Next() {
			if end != nil {
				end = r.startAgain(viewer)
			} else {
				frame, end = r.playFrame()
			}
			if end != nil {
				result = r.announce(end, viewer)
			}
		}
		if frame != before {
			ticker.Reset(frame)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	if end == nil {
		return cmp.Or(r.reportEnd(nil), result)
	}
	return result
}

// startAgain cues the first update of a new player. Its errors are Step's.
func (r *replay) startAgain(viewer *view.Viewer) error {
	_, err := r.file.Seek(0, io.SeekStart)
	if err == nil {
		err = r.open()
	}
	if err != nil {
		return err
	}
	viewer.Switch(r.player.Program)
	return r.player.Cue()
}

// playFrame replays as many updates as there are agents, and returns the last one's time step.
func (r *replay) playFrame() (time.Duration, error) {
	_, err := r.player.Step()
	for left := len(r.player.Program.Agents()) - 1; left > 0 && err == nil; left-- {
		_, err = r.player.Step()
	}
	if err == nil {
		err = r.player.Cue() // to meet the end before the viewer counts another update
	}
	if err != nil {
		return idleFrame, err
	}
	return min(max(r.player.Dt, shortestFrame), longestFrame), nil
}

// announce tells the terminal and the viewer how the replay ended, while the viewer stays up.
func (r *replay) announce(end error, viewer *view.Viewer) error {
	err := r.reportEnd(end)
	if err == nil || errors.Is(err, ErrFailed) {
		viewer.Hold("The recording has ended. Scrub back through it, or Resume to play it again.")
		return err
	}
	viewer.Hold("An error ended the replay. Scrub back through it, or Resume to play it again.")
	r.out.Report(err)
	viewer.Report(err)
	return ErrFailed
}
