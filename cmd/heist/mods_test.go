package main

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/kit"
)

func TestTheShippedModsCombine(t *testing.T) {
	var out, errOut bytes.Buffer
	if code := run(context.Background(), []string{"--headless", "--mods", "mods"}, &out, &errOut); code != 0 || !strings.Contains(out.String(), ": tea") {
		t.Errorf("exit code %d\n%s%s", code, &out, &errOut)
	}
	dir := t.TempDir()
	if err := exportMod(dir, &out); err != nil {
		t.Fatal(err)
	}
	mods, err := luabind.FindMods(os.DirFS("mods"))
	if err != nil {
		t.Fatal(err)
	}
	out.Reset()
	err = kit.Check(dir, kit.CheckOptions{Source: &kit.Source{Mods: mods}}, kit.Output{Stdout: &out, Stderr: &out})
	if err != nil || !strings.Contains(out.String(), "dogged, tea_break") {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestAReloadTakesNewModsAndLeavesOutBrokenOnes(t *testing.T) {
	folder := fstest.MapFS{"broken.zip": {Data: []byte("no zip")}}
	g, err := newGame(setup{mod: builtInMod(), mods: folder, levels: museum()})
	if err != nil {
		t.Fatal(err)
	}
	if _, faults := g.news(); len(faults) != 1 || !strings.Contains(faults[0].Error(), "broken was left out") {
		t.Errorf("the player is told %v", faults)
	}
	folder["new/main.lua"] = &fstest.MapFile{Data: []byte(`return require("bt").mod { function(tree) return tree end }`)}
	if err := g.reload(); err != nil || !slices.Equal(g.program.Mods(), []string{"new"}) {
		t.Errorf("the mods are %v: %v", g.program.Mods(), err)
	}
}
