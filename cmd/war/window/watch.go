package main

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish a save that takes several steps.
const settleTime = 50 * time.Millisecond

// watcher notices when a Lua file in a folder, or below it, is saved.
type watcher struct {
	*fsnotify.Watcher
	folder  string
	savedAt time.Time // or zero, once that has been reported
}

func watch(folder string) (*watcher, error) {
	events, err := fsnotify.NewBufferedWatcher(256)
	if err != nil {
		return nil, err
	}
	w := &watcher{Watcher: events, folder: folder}
	return w, w.addFolders()
}

func (w *watcher) addFolders() error {
	// With the separator at its end, a folder that is a symbolic link is followed.
	return filepath.WalkDir(w.folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return w.Add(path)
		}
		return err
	})
}

// changed is true once after each save. It never blocks.
func (w *watcher) changed() bool {
	for {
		select {
		case e := <-w.Events:
			if filepath.Ext(e.Name) == ".lua" {
				w.savedAt = time.Now()
			}
		case <-w.Errors: // events were lost
			w.savedAt = time.Now()
		default:
			if w.savedAt.IsZero() || time.Since(w.savedAt) < settleTime {
				return false
			}
			w.savedAt = time.Time{}
			_ = w.addFolders() // if a new one cannot be read, the reload says so
			return true
		}
	}
}
