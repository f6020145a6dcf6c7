package kit_test

import (
	"log"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/kit"
)

// A game describes itself into a mod's folder, and the mod can then be checked without it.
func ExampleDescribe() {
	dir, err := os.MkdirTemp("", "mod")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	source := `return require("bt").wait { require("game").REST }`
	if err := os.WriteFile(filepath.Join(dir, "main.lua"), []byte(source), 0o666); err != nil {
		log.Fatal(err)
	}
	program, err := luabind.Load(os.DirFS(dir), "main.lua", luabind.Options{
		Modules: map[string]luabind.Module{"game": {"REST": 2}},
		Inputs:  []string{"player"},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer program.Close()

	err = kit.Describe(program, dir)
	if err != nil {
		log.Fatal(err)
	}
	err = kit.Graph(filepath.Join(dir, "main.lua"), kit.GraphOptions{}, kit.Output{Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// wait 2
	//
	// inputs = { "player" }
}

func TestDescribingAgainRemovesOnlyTheDefinitionsOfModulesThatAreGone(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "btlua-game")
	for _, module := range []string{"old", "new"} {
		program, err := luabind.Load(fstest.MapFS{"main.lua": {Data: []byte("return function() end")}}, "main.lua",
			luabind.Options{Modules: map[string]luabind.Module{module: {}}})
		if err == nil {
			err = kit.Describe(program, dir)
		}
		if err == nil && module == "old" {
			err = os.WriteFile(filepath.Join(folder, "mine.d.lua"), []byte("---@meta"), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for file, want := range map[string]bool{"module_old.d.lua": false, "module_new.d.lua": true, "mine.d.lua": true} {
		if _, err := os.Stat(filepath.Join(folder, file)); (err == nil) != want {
			t.Errorf("%s: %v", file, err)
		}
	}
}
