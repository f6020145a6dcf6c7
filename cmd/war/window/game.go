package main

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/btlua/btlua/cmd/war/sim"
	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/live"
)

// game is all that the window does but for drawing and reading the mouse.
type game struct {
	world   *sim.World
	viewer  *live.Viewer
	watcher *watcher // nil for the built-in mod
	log     *slog.Logger

	picked   sim.Unit
	thinking time.Duration // in a frame, averaged over the last few
	notice   string        // the latest reload or error
}

func newGame(config sim.Config, folder string, log *slog.Logger) (*game, error) {
	mod, err := sim.LoadMod(folder)
	if err != nil {
		return nil, err
	}
	g := &game{log: log}
	g.world, err = sim.New(mod, config, 0)
	if err == nil && folder != "" {
		g.watcher, err = watch(folder)
	}
	if err != nil {
		return nil, err
	}
	g.viewer = live.New(g.world.Program(), live.Options{})
	return g, nil
}

func (g *game) close() {
	g.viewer.Close()
	if g.watcher != nil {
		g.watcher.Close()
	}
}

// update plays one frame, or as many as the live view's speed asks for.
func (g *game) update() {
	if g.watcher != nil && g.watcher.changed() {
		g.reload()
	}
	for g.viewer.Next() {
		g.world.Survey()
		began := time.Now()
		err := g.world.Think()
		g.thinking += (time.Since(began) - g.thinking) / 16
		g.report(err)
		g.report(g.world.Act())
	}
}

// report shows the first of the mod's errors, and logs it if it is another than the last. The war
// goes on, so that the mod can be mended meanwhile.
func (g *game) report(err error) {
	if err == nil {
		return
	}
	text := err.Error()
	if faults := luabind.Errors(err); len(faults) > 0 {
		err, text = faults[0], fmt.Sprintf("%s:%d: %s", faults[0].File, faults[0].Line, faults[0].Message)
	}
	if text != g.notice {
		g.notice = text
		g.log.Error("the mod has failed", "error", err)
	}
}

func (g *game) reload() {
	_, err := g.world.Program().Reload()
	g.viewer.Report(err)
	g.notice = fmt.Sprintf("reloaded in frame %d", g.world.Frame)
	g.report(err)
}

func (g *game) pick(u sim.Unit) {
	g.picked = u
	g.viewer.Pick(g.world.Agent(u))
}
