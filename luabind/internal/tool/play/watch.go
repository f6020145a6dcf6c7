package play

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod/source"
	"github.com/btlua/btlua/luabind/internal/tool/session"
)

// snapshotWorld is taken before the world is loaded, so that no edit is missed. It is nil if there is no
// world, and reads no more than loading would.
func snapshotWorld(plan session.Plan) []byte {
	path := plan.WorldPath()
	if info, err := plan.Root.Stat(path); err != nil || !source.IsPlainFile(info.Mode()) {
		return nil
	}
	file, err := plan.Root.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, int64(vm.Limits{}.WithDefaults().SourceBytes)+1))
	return append(text, 0) // an empty world differs from none
}

// watch compares the files on disk with those that a run has loaded, so that other changes in the folders are
// ignored.
type watch struct {
	*run
	world   []byte
	problem string // why the last reload failed
}

// follow acts on a change in the folders. An edited mod is reloaded in place. After an edit of the
// world, or of a file that it requires, the run must restart. What does not load changes nothing.
func (w *watch) follow(ctx context.Context) (restart bool) {
	if !bytes.Equal(w.world, snapshotWorld(w.Plan)) || w.game.World.Edited() {
		trial := w.Plan
		trial.Agents = 1
		_, err := session.Open(ctx, trial)
		if w.game.Program.Mod().Folder.Edited() {
			w.problem = "" // say again what keeps this edit from running
		}
		w.reportLoadError(err)
		return err == nil
	}
	if w.problem != "" || w.game.Program.Mod().Folder.Edited() {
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
