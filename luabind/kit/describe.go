package kit

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/game"
)

// Describe writes what a program's options expose into dir, which is usually a mod's folder:
// btlua-game.json for Check, and the folder btlua-game for the Lua language server. It replaces
// what it wrote there before. Which mod the program has loaded does not matter.
func Describe(program *luabind.Program, dir string) error {
	description := game.Describe((*agent.Program)(program))
	folder, definitions := filepath.Join(dir, game.DefinitionsFolder), description.Definitions()
	if err := replaceFiles(folder, definitions); err != nil {
		return err
	}
	if err := removeOutdated(folder, definitions); err != nil {
		return err
	}
	return replaceFiles(dir, map[string][]byte{game.DescriptionFile: description.JSON()})
}

// removeOutdated removes the definitions of modules that the game no longer has.
func removeOutdated(folder string, current map[string][]byte) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if current[entry.Name()] != nil || !entry.Type().IsRegular() || !strings.HasSuffix(entry.Name(), ".d.lua") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		start, err := readAtMost(disk, path, 1024)
		if err == nil && bytes.Contains(start, []byte(game.Notice)) {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
