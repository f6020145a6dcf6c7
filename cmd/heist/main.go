package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
	"github.com/btlua/btlua/luabind/live"
)

//go:embed mod/*.lua
var builtIn embed.FS

const usage = `Heist is a stealth game whose guards think in Lua. Take the gems and get out.

  heist                        play
  heist --export-mod guards    copy the guards' Lua into a folder
  heist --mod guards           play against it; m reloads it
  heist --mods mods            change the guards by each folder and zip in mods
  heist --headless --seed 7    let a scripted thief play

`

type flags struct {
	mod, mods, exportMod, save, record, live string
	seed                                     uint64
	workers                                  int
	headless                                 bool
}

func main() {
	const hangUp = syscall.Signal(1) // not every platform names it
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, hangUp)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// run returns the exit code: 1 for an error, and 2 for wrong usage.
func run(ctx context.Context, args []string, out, errOut io.Writer) int {
	f, err := parseFlags(args, out)
	code := 2
	if err == nil {
		code, err = 1, f.execute(ctx, out, errOut)
	}
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	for _, line := range strings.Split(err.Error(), "\n") {
		fmt.Fprintln(errOut, "heist:", printable(line))
	}
	return code
}

func parseFlags(args []string, out io.Writer) (f flags, err error) {
	set := pflag.NewFlagSet("heist", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.mod, "mod", "", "take the guards from `DIR`/"+modFile)
	set.StringVar(&f.mods, "mods", "", "change the guards by each folder and zip in `DIR`")
	set.StringVar(&f.exportMod, "export-mod", "", "write the built-in mod to `DIR` and exit")
	set.StringVar(&f.save, "save", "heist.save", "the `FILE` that k writes and l reads")
	set.StringVar(&f.record, "record", "", "write a recording for btlua replay to `FILE`")
	set.StringVar(&f.live, "live", "", "serve the live view of the guards' trees at `ADDR`")
	set.Lookup("live").NoOptDefVal = "127.0.0.1:0"
	set.Uint64Var(&f.seed, "seed", 1, "seed the guards' random choices with `N`")
	set.IntVar(&f.workers, "workers", 1, "update the guards on up to `N` goroutines")
	set.BoolVar(&f.headless, "headless", false, "play a scripted game and print what happens")
	set.Usage = func() { fmt.Fprint(out, usage, set.FlagUsages()) }
	err = set.Parse(args)
	switch {
	case err != nil:
	case set.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; see heist --help", set.Arg(0))
	case f.workers < 1 || f.workers > 256:
		err = errors.New("--workers takes a number from 1 to 256")
	case f.headless && f.live != "":
		err = errors.New("--live needs a game in real time; leave out --headless")
	}
	return f, err
}

func builtInMod() fs.FS {
	mod, _ := fs.Sub(builtIn, "mod") // the name is valid
	return mod
}

func (f flags) execute(ctx context.Context, out, errOut io.Writer) (err error) {
	if f.exportMod != "" {
		return exportMod(f.exportMod, out)
	}
	s := setup{mod: builtInMod(), levels: museum(), seed: f.seed, workers: f.workers}
	if f.mod != "" {
		s.mod = os.DirFS(f.mod)
		if _, err := fs.Stat(s.mod, modFile); err != nil {
			return fmt.Errorf("%s is no folder with a %s; --export-mod makes one", f.mod, modFile)
		}
	}
	if f.mods != "" {
		s.mods = os.DirFS(f.mods)
		if _, err := fs.ReadDir(s.mods, "."); err != nil {
			return fmt.Errorf("%s is no folder that can be read; --mods takes the folder that holds the mods", f.mods)
		}
	}
	if !f.headless && !prepareTerminal() {
		return errNoTerminal
	}
	record := &recording{path: f.record}
	defer func() { err = errors.Join(err, record.Close()) }()
	if f.record != "" {
		s.record = record
	}
	g, err := newGame(s)
	if err != nil {
		return err
	}
	if f.record != "" && record.file == nil {
		return g.program.Close() // which says why there is no file
	}
	defer func() { err = errors.Join(err, g.program.Close()) }()
	if f.headless {
		return playHeadless(ctx, g, out, errOut)
	}
	return f.play(ctx, g, out)
}

func (f flags) play(ctx context.Context, g *game, out io.Writer) error {
	c := &controls{game: g, savePath: f.save, paused: true}
	if f.live == "" {
		return playInTerminal(ctx, c, c.frame)
	}
	viewer := live.New(g.program, live.Options{})
	defer viewer.Close()
	var err error
	c.address, err = viewer.Serve(f.live)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "Live view:", c.address)
	c.viewer, c.paused = viewer, false
	return playInTerminal(ctx, c, c.watchedFrame)
}

// exportMod adds a description of the game, for btlua check and for editors.
func exportMod(dir string, out io.Writer) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	g, err := newGame(setup{mod: builtInMod(), levels: museum()})
	if err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(dir, builtInMod()), kit.Describe(g.program, dir), g.program.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Wrote the guards to %s. Edit %s there, and play with --mod.\n", dir, modFile)
	return err
}
