package interp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// A case's name says what it must do. A .out file holds what lua5.1 printed.
func TestTheKnownPitfallsAreGuarded(t *testing.T) {
	files, _ := filepath.Glob("testdata/cases/*.lua")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for tier, build := range tiers {
		t.Run(tier, func(t *testing.T) { runCases(t, files, build) })
	}
}

func runCases(t *testing.T, files []string, build func(*harness, string) value.Value) {
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".lua")
		t.Run(name, func(t *testing.T) {
			limits := vm.Limits{}
			h, source := newHarness(t, limits), readText(t, file)
			_, err := h.update(build(h, source))
			switch kind, _, _ := strings.Cut(name, "_"); kind {
			case "same":
				if want := readText(t, strings.TrimSuffix(file, ".lua")+".out"); err != nil || h.printed.String() != want {
					t.Errorf("printed %q, %v; want %q", &h.printed, err, want)
				}
			case "stable":
				again := newHarness(t, limits)
				if _, _ = again.update(build(again, source)); err != nil || h.printed.Len() == 0 || h.printed.String() != again.printed.String() {
					t.Errorf("printed %q, %v, and then %q", &h.printed, err, &again.printed)
				}
			case "stops":
				if err == nil || err.File != "t.lua" || err.Line < 2 {
					t.Errorf("got %v, want an error with its line", err)
				}
			case "survives":
				if err != nil && err.Limit == "" {
					t.Errorf("got %v, want success or a limit", err)
				}
			}
			h.expect("return pcall(math.abs, -1)", "true 1")
		})
	}
}

func readText(t testing.TB, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
