package main

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/cmd/war/sim"
)

func startGame(t *testing.T, folder string) *game {
	g, err := newGame(sim.Config{Units: 200, Zones: 1}, folder, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.close)
	return g
}

func TestSavingAFileChangesTheBattle(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../sim/mod")); err != nil {
		t.Fatal(err)
	}
	g := startGame(t, folder)
	save := func(source, notice string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(folder, "units", "archer.lua"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		for began := time.Now(); !strings.Contains(g.notice, notice); time.Sleep(5 * time.Millisecond) {
			g.update()
			if time.Since(began) > time.Minute {
				t.Fatalf("the notice is %q, want %q", g.notice, notice)
			}
		}
	}
	save("return {{", "units/archer.lua:1")
	save(`return require("bt").tree { name = "archer", function(_, c) c.agent:rest() end }`, "reloaded")
	archers := map[sim.Unit]bool{}
	for f := range g.world.Figures() {
		archers[f.Unit] = f.Kind == sim.Archer
	}
	for range sim.FramesPerSecond {
		g.update()
	}
	resting := 0
	for f := range g.world.Figures() {
		if archers[f.Unit] && f.Activity != sim.Resting {
			t.Errorf("an archer is %v", f.Activity)
		} else if archers[f.Unit] {
			resting++
		}
	}
	if resting == 0 {
		t.Error("no archer is left")
	}
}

func TestAClickFindsTheUnitThatIsPaintedThere(t *testing.T) {
	g := startGame(t, "")
	p := newPicture(g.world.Config.Size())
	p.paint(g.world)
	figures, hits := 0, 0
	for f := range g.world.Figures() {
		figures++
		x, y := int(f.Position.X*p.scale), int(f.Position.Y*p.scale)
		if u, _ := p.unitAt(g.world, x, y); u == f.Unit && p.RGBAAt(x, y) == colorOf(f) {
			hits++
		}
	}
	if hits < figures*3/4 { // some stand on each other, or on the edge
		t.Errorf("%d of %d units are where a click finds them", hits, figures)
	}
	if u, ok := p.unitAt(g.world, -100, -100); ok {
		t.Errorf("a click beside the field finds %v", u)
	}
}
