package release

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
	"github.com/btlua/btlua/luabind/kit"
)

var mods = os.DirFS("testdata/mod")

// samples names the stored files. A name is that of a mod, and then how it was loaded.
var samples = []string{
	"nodes", "tasks", "library", "maths", "tables", "frozen", "namesakes", "host", "runaway",
	"nodes-isolated", "tasks-isolated", "tasks-interpreted", "maths-interpreted",
}

func optionsOf(sample string) (mod string, options luabind.Options) {
	mod, mode, _ := strings.Cut(sample, "-")
	return mod, luabind.Options{Isolate: mode == "isolated", Interpret: mode == "interpreted"}
}

func stored(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/stored/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// wantStored names the first line at which got differs from a stored text.
func wantStored(t *testing.T, name, got string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\x00", "\n"), strings.Split(string(stored(t, name))+"\x00", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d:\n got %q\nwant %q", name, i+1, gotLines[i], wantLines[i])
		}
	}
}

func restoreAgent(g *game, saved []byte, options luabind.RestoreOptions) string {
	report, err := g.spawn(1).Restore(saved, options)
	g.check(err)
	return g.goOn(report)
}

func restoreProgram(g *game, saved []byte) string {
	report, err := g.Restore(bytes.NewReader(saved), luabind.RestoreOptions{})
	g.check(err)
	return g.goOn(report)
}

// Restoring without Migrate also shows that each tree still has the fingerprint that it had.
func TestSavesGoOnAsTheyDid(t *testing.T) {
	for _, sample := range samples {
		mod, options := optionsOf(sample)
		t.Run(sample+"/agent", func(t *testing.T) {
			got := restoreAgent(newGame(t, mods, mod, options), stored(t, sample+".agent.bin"), luabind.RestoreOptions{})
			wantStored(t, sample+".agent.txt", got)
		})
		t.Run(sample+"/program", func(t *testing.T) {
			got := restoreProgram(newGame(t, mods, mod, options), stored(t, sample+".program.bin"))
			wantStored(t, sample+".program.txt", got)
		})
	}
}

// edited returns the mods with a comment added to one, which makes it another tree.
func edited(t *testing.T, mod string) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range []string{mod + ".lua", "lib/weapons.lua"} {
		text, err := fs.ReadFile(mods, name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: append([]byte("-- Edited.\n"), text...)}
	}
	return files
}

func TestSavesMigrateAsTheyDid(t *testing.T) {
	for _, mod := range []string{"nodes", "library", "frozen"} {
		t.Run(mod, func(t *testing.T) {
			g := newGame(t, edited(t, mod), mod, luabind.Options{})
			wantStored(t, mod+".migrated.txt", restoreAgent(g, stored(t, mod+".agent.bin"), luabind.RestoreOptions{Migrate: true}))
		})
	}
}

func replay(sample string) (string, error) {
	var out, reports strings.Builder
	path := "testdata/stored/" + sample + ".recording.bin"
	err := kit.Replay(context.Background(), path, kit.ReplayOptions{}, kit.Output{Stdout: &out, Stderr: &reports})
	return out.String(), err
}

// hasRecordedMaths reports whether Go's maths gives the bits that it gave for the recordings. They
// were made on amd64, where math.Exp also depends on whether the processor has FMA; that one had.
func hasRecordedMaths() bool {
	return runtime.GOARCH == "amd64" && math.Float64bits(math.Exp(1.7)) == 0x4015e552770df8a7
}

// Each recording has spawns and a halt. All but "namesakes" have a reload, and all but "host" a
// rollback, a restore of an agent and one of the program.
func TestRecordingsReplayAsMatching(t *testing.T) {
	for _, sample := range samples {
		if sample == "runaway" {
			continue
		}
		t.Run(sample, func(t *testing.T) {
			if strings.HasPrefix(sample, "maths") && !hasRecordedMaths() {
				t.Skip("the recording's maths was that of amd64 with FMA")
			}
			got, err := replay(sample)
			if err != nil {
				t.Fatal(err)
			}
			wantStored(t, sample+".recording.txt", got)
		})
	}
}

// Instructions may be counted in another way now, so the replay may differ where the limit fired.
func TestARecordingInWhichALimitFiredOpens(t *testing.T) {
	got, err := replay("runaway")
	matches := errors.Is(err, kit.ErrFailed) && strings.Contains(got, "all match the recording")
	namesUpdate := err != nil && strings.Contains(err.Error(), "of agent 1 differs")
	if !strings.HasPrefix(got, "tried\t1\n") || !matches && !namesUpdate {
		t.Errorf("got the error %v after %q", err, got)
	}
}
