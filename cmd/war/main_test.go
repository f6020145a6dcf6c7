package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// outcome returns the first line that a run prints, or its error.
func outcome(args ...string) string {
	var out strings.Builder
	if err := run(args, &out); err != nil {
		return err.Error()
	}
	line, _, _ := strings.Cut(out.String(), "\n")
	return line
}

func TestASavedWarGoesOnAsItWouldHave(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my wär")
	want := outcome("--go", "--units=300", "--seed=3", "--frames=600")
	outcome("--units=300", "--seed=3", "--frames=413", "--save", file)
	if got := outcome("--load", file, "--frames=187"); got != want || !strings.HasPrefix(got, "frame 600: ") {
		t.Errorf("it ends with %q, want %q", got, want)
	}

	if got := outcome("--load", file, "--go"); !strings.Contains(got, "each other's saves") {
		t.Errorf("with the other brains, it gives %q", got)
	}

	saved, _ := os.ReadFile(file)
	saved[len(saved)/2]++
	for content, want := range map[string]string{string(saved): "cut short or altered", "": "is no saved war"} {
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := outcome("--load", file); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAModThatDoesNotLoadIsNamed(t *testing.T) {
	folder := t.TempDir()
	if got := outcome("--mod", folder); !strings.Contains(got, folder+": main.lua: BT201") {
		t.Errorf("got %q", got)
	}
}
