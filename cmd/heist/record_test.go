package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind/kit"
)

func replays(t *testing.T, path string) {
	t.Helper()
	var out strings.Builder
	err := kit.Replay(context.Background(), path, kit.ReplayOptions{}, kit.Output{Stdout: &out, Stderr: &out})
	if err != nil || !strings.Contains(out.String(), "all match the recording") {
		t.Fatalf("the replay gave %v and:\n%s", err, out.String())
	}
}

func TestAHeadlessRecordingReplays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "heist.rec")
	if code, _, errOut := heist("--headless", "--seed", "3", "--record", path); code != 0 {
		t.Fatal(errOut)
	}
	replays(t, path)
}

func TestARecordingWithRewindsLoadsAndReloadsReplays(t *testing.T) {
	file := &recording{path: filepath.Join(t.TempDir(), "heist.rec")}
	g := start(t, setup{seed: 1, record: file})
	early := autoplay(t, g, 100)
	autoplay(t, g, 50)
	g.rewind(30)
	late := autoplay(t, g, 700)
	for _, saved := range [][]byte{early, late, late} {
		_, err := g.decode(saved)
		autoplay(t, g, 40)
		must(t, errors.Join(err, g.reload()))
		autoplay(t, g, 40)
	}
	must(t, errors.Join(g.program.Close(), file.Close()))
	replays(t, file.path)
}
