package kit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/record"
	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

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
	r.playback.Print = func(_ *agent.Agent, line string) {
		if !r.silent {
			fmt.Fprintln(out.Stdout, words.PrintableLines(line))
		}
	}
	if options.Tree != "" {
		mod := disk.Locate(options.Tree)
		r.playback.Mod, r.playback.File, r.playback.Prefix = os.DirFS(mod.Dir), mod.File, mod.Prefix
	}
	var err error
	r.file, err = os.Open(path)
	if err != nil {
		return aboutFile(err)
	}
	defer r.file.Close()
	if options.Live != nil {
		return r.show(ctx, *options.Live)
	}
	err = r.open()
	if err != nil {
		return r.withPath(err)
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
	silent   bool // what the scripts print is dropped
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
