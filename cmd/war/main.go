// War plays a battle of thousands of units with no screen, and prints how it went and what the
// brains cost. docs/war.md describes it, with the window and the servers in the folders below.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/war/sim"
	"github.com/btlua/btlua/cmd/war/store"
)

const saveTitle = "saved war 1"

type flags struct {
	config          sim.Config
	frames          int
	mod, save, load string
	inGo            bool
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "war:", err)
		os.Exit(1)
	}
}

func parseFlags(args []string, out io.Writer) (flags, error) {
	f := flags{config: sim.Config{Zones: 1}}
	set := pflag.NewFlagSet("war", pflag.ContinueOnError)
	set.SetOutput(out)
	set.IntVar(&f.config.Units, "units", 20_000, "keep about `N` units on the field")
	set.Uint64Var(&f.config.Seed, "seed", 1, "place them by the seed `N`")
	set.IntVar(&f.frames, "frames", 1500, "play `N` frames, of which 50 are a second")
	set.StringVar(&f.mod, "mod", "", "take the brains from `DIR`/main.lua")
	set.BoolVar(&f.inGo, "go", false, "use the brains that are written in Go")
	set.StringVar(&f.load, "load", "", "go on from `FILE`, with its units and seed")
	set.StringVar(&f.save, "save", "", "write the war to `FILE` at the end")
	if err := set.Parse(args); err != nil {
		return f, err
	}
	if set.NArg() > 0 || f.frames < 1 {
		return f, errors.New("it takes only flags, and at least one frame; see war --help")
	}
	if f.inGo && f.mod != "" {
		return f, errors.New("--go uses no Lua; leave out --mod")
	}
	return f, nil
}

func run(args []string, out io.Writer) error {
	f, err := parseFlags(args, out)
	if err != nil {
		return err
	}
	w, err := f.open()
	if err != nil {
		return err
	}
	var thinking time.Duration
	began := time.Now()
	for range f.frames {
		w.Survey()
		before := time.Now()
		err := w.Think()
		thinking += time.Since(before)
		if err := errors.Join(err, w.Act()); err != nil {
			return fmt.Errorf("in frame %d: %w", w.Frame, err)
		}
	}
	perFrame := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(f.frames) }
	fmt.Fprintf(out, "%v\n%.2f ms a frame, %.2f of them in the brains\n", w.Summary(), perFrame(time.Since(began)), perFrame(thinking))
	if f.save == "" {
		return nil
	}
	saved, err := w.Save()
	if err != nil {
		return err
	}
	return store.Write(f.save, saveTitle, saved)
}

func (f flags) open() (*sim.World, error) {
	if f.load == "" {
		return f.start(f.config)
	}
	saved, err := store.Read[sim.Saved](f.load, saveTitle)
	if err != nil {
		return nil, err
	}
	w, err := f.start(saved.Config)
	if err == nil {
		err = w.Load(saved)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be loaded: %w", f.load, err)
	}
	return w, nil
}

func (f flags) start(config sim.Config) (*sim.World, error) {
	if f.inGo {
		return sim.NewInGo(config, 0)
	}
	mod, err := sim.LoadMod(f.mod)
	if err != nil {
		return nil, err
	}
	return sim.New(mod, config, 0)
}
