package play

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/session"
)

// files holds source as it was loaded, by its path. A missing file is empty.
type files map[string][]byte

// snapshotWorld is taken before the world is loaded, so that no edit is missed.
func snapshotWorld(plan session.Plan) files {
	if path := plan.WorldPath(); path != "" {
		return files{path: readSource(path)}
	}
	return files{}
}

// readSource reads no more than loading would, and nothing that is not a plain file.
func readSource(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, int64(vm.Limits{}.WithDefaults().SourceBytes)+1))
	return text
}

// watch compares the files on disk with those that a run has loaded, so that other changes in the folders are
// ignored.
type watch struct {
	*run
	world   files
	problem string // why the last reload failed
}

// edited reports whether any of the mod's files, by their path below its folder, differs on disk.
func (w *watch) edited(loaded files) bool {
	for name, text := range loaded {
		if !bytes.Equal(text, readSource(filepath.Join(filepath.Dir(w.Tree), name))) {
			return true
		}
	}
	return false
}

// follow acts on a change in the folders. An edited mod is reloaded in place. After an edit of the
// world, or of a file that it requires, the run must restart. What does not load changes nothing.
func (w *watch) follow(ctx context.Context) (restart bool) {
	if !maps.EqualFunc(w.world, snapshotWorld(w.Plan), bytes.Equal) || w.edited(w.game.World.Required()) {
		trial := w.Plan
		trial.Agents = 1
		_, err := session.Open(ctx, trial)
		if w.edited(w.game.Program.Files()) {
			w.problem = "" // say again what keeps this edit from running
		}
		w.reportLoadError(err)
		return err == nil
	}
	if w.problem != "" || w.edited(w.game.Program.Files()) {
		w.reload()
	}
	return false
}

func (w *watch) reload() {
	migration, err := w.game.Reload()
	w.reportLoadError(err)
	if err != nil {
		return
	}
	w.showErrors()
	for _, count := range w.errors.takeRepeats() {
		w.fail(count)
	}
	if w.narrator != nil {
		text := "the edited tree starts afresh, with the old blackboard"
		if len(migration.Dropped) > 0 {
			text += "; dropped: " + strings.Join(migration.Dropped, ", ")
		}
		w.narrator.Say("reload", text)
	}
}

// reportLoadError shows why an edit does not load, once. That is no failure of the run, which goes on.
func (w *watch) reportLoadError(err error) {
	if w.viewer != nil {
		w.viewer.Report(err)
	}
	switch {
	case err == nil:
		w.problem = ""
	case err.Error() != w.problem:
		w.problem = err.Error()
		_ = w.out.Flush() // Run gets the same error at its end
		w.Report(err)
		if w.narrator != nil {
			w.narrator.Say("note", "the edit does not load, so the old tree goes on")
		}
	}
}
