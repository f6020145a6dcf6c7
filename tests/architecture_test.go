package tests

import (
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/btlua/btlua/"

// wings are the folders of luabind/internal. Each may import itself and those before it.
var wings = []string{"lua", "host", "mod", "agent", "tool"}

// wingOf returns the place in wings of a package's folder, or -1.
func wingOf(dir string) int {
	inside, _ := strings.CutPrefix(dir, "luabind/internal/")
	name, _, _ := strings.Cut(inside, "/")
	return slices.Index(wings, name)
}

// mayImport says who may use each module outside the standard library.
func mayImport(dir, imported string) bool {
	switch {
	case imported == "unsafe":
		return slices.Contains([]string{"engine/internal/raw", "luabind/internal/lua/value", "luabind/internal/host/abi"}, dir)
	case !strings.Contains(strings.Split(imported, "/")[0], "."):
		return true
	case strings.HasPrefix(imported, "github.com/yuin/gopher-lua"):
		return strings.HasPrefix(dir, "luabind/")
	case imported == "layeh.com/gopher-luar":
		return dir == "luabind/internal/host"
	}
	return strings.HasPrefix(dir, "cmd/")
}

func TestImportsFollowTheWings(t *testing.T) {
	eachGoFile(t, func(file string, text []byte) {
		dir := path.Dir(file)
		if strings.HasSuffix(file, "_test.go") || dir == "tests" {
			return
		}
		isInternal := strings.HasPrefix(dir, "luabind/internal/")
		if isInternal && wingOf(dir) < 0 {
			t.Errorf("%s is in none of the wings", dir)
		}
		for _, imported := range importsOf(t, file, text) {
			ours, isOurs := strings.CutPrefix(imported, module)
			if isOurs && isInternal && wingOf(ours) > wingOf(dir) || !isOurs && !mayImport(dir, imported) {
				t.Errorf("%s imports %s", file, imported)
			}
		}
	})
}
