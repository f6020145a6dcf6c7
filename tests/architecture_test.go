package tests

import (
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/btlua/btlua/"

// layers lists the packages from the top down. Each may import only those in later rows.
var layers = [][]string{
	{"cmd/btlua", "cmd/heist"},
	{"luabind/kit"},
	{"play", "bench", "check", "luatest"},
	{"session", "narrate", "luabind/live"},
	{"world", "game"},
	{"luahost", "graph", "importer"},
	{"importer/behavior3", "importer/mermaid", "importer/luagen"},
	{"importer/plan"},
	{"luabind"},
	{"record"},
	{"save"},
	{"core"},
	{"source", "tree", "leaf", "survey"},
	{"host", "survey/scope"},
	{"value"},
	{"sandbox"},
	{"syntax", "pattern", "outline", "wire"},
	{"stdlib", "suggest", "words", "engine"},
	{"engine/internal/raw"},
}

func layerOf(dir string) int {
	name := strings.TrimPrefix(dir, "luabind/internal/")
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

// mayImport says who may use each module outside the standard library.
func mayImport(dir, imported string) bool {
	switch {
	case imported == "unsafe":
		return dir == "engine/internal/raw"
	case !strings.Contains(strings.Split(imported, "/")[0], "."):
		return true
	case strings.HasPrefix(imported, "github.com/yuin/gopher-lua"):
		return strings.HasPrefix(dir, "luabind/")
	case imported == "layeh.com/gopher-luar":
		return dir == "luabind/internal/host"
	}
	return strings.HasPrefix(dir, "cmd/")
}

func TestImportsOnlyPointDown(t *testing.T) {
	eachGoFile(t, func(file string, text []byte) {
		dir := path.Dir(file)
		if strings.HasSuffix(file, "_test.go") || dir == "tests" {
			return
		}
		if layerOf(dir) < 0 {
			t.Errorf("%s has no place among the layers", dir)
		}
		for _, imported := range importsOf(t, file, text) {
			ours, isOurs := strings.CutPrefix(imported, module)
			if isOurs && layerOf(ours) <= layerOf(dir) || !isOurs && !mayImport(dir, imported) {
				t.Errorf("%s imports %s", file, imported)
			}
		}
	})
}
