// Window shows the war of package sim with Ebitengine. docs/war.md describes it.
package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/war/sim"
)

func main() {
	config := sim.Config{Zones: 1}
	pflag.IntVar(&config.Units, "units", 10_000, "keep about `N` units on the field")
	pflag.Uint64Var(&config.Seed, "seed", 1, "place them by the seed `N`")
	folder := pflag.String("mod", "", "take the brains from `DIR`/main.lua, and reload them when a file there is saved")
	address := pflag.String("live", "", "serve the live view at `ADDR`, as in --live=:8080")
	pflag.Lookup("live").NoOptDefVal = "127.0.0.1:0"
	pflag.Parse()
	if err := run(config, *folder, *address); err != nil {
		fmt.Fprintln(os.Stderr, "window:", err)
		os.Exit(1)
	}
}

func run(config sim.Config, folder, address string) error {
	if pflag.NArg() > 0 {
		return errors.New("it takes only flags; see --help")
	}
	g, err := newGame(config, folder, slog.Default())
	if err != nil {
		return err
	}
	defer g.close()
	if address != "" {
		url, err := g.viewer.Serve(address)
		if err != nil {
			return err
		}
		fmt.Println("Live view:", url)
	}
	ebiten.SetWindowTitle("War")
	ebiten.SetWindowSize(fieldWidth, barHeight+fieldHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(sim.FramesPerSecond)
	return ebiten.RunGame(&screen{g, newPicture(config.Size()), ebiten.NewImage(fieldWidth, fieldHeight)})
}
