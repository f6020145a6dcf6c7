package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets an editor finish a save that takes several steps.
	settleTime = 50 * time.Millisecond
	// maxFolders is how many folders below a mod's own are watched, nearest first.
	maxFolders = 2000
)

// watcher says when a Lua file may have changed. It watches folders, as a file that is saved by
// rename is a new one.
type watcher struct {
	*fsnotify.Watcher
	changes chan struct{}
	folders int
}

// watch watches a mod's folder at any depth, and that of a world, which may be "".
func watch(tree, world string) (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("--watch: %w", err)
	}
	w, root := &watcher{Watcher: inner, changes: make(chan struct{}, 1)}, folderOf(tree)
	if err = w.Add(root); err == nil && world != "" {
		err = w.Add(folderOf(world))
	}
	if err != nil {
		w.Close()
		return nil, fmt.Errorf("--watch cannot watch the folder of %s: %w", strings.TrimSuffix(tree+" or "+world, " or "), err)
	}
	w.addBelow(root)
	go w.forward(world)
	return w, nil
}

// folderOf returns the folder that path is, or else the one that holds it.
func folderOf(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if isFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// addBelow leaves out the folders that require cannot name, and those that cannot be read.
func (w *watcher) addBelow(root string) {
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0])
		for _, entry := range entries {
			if path := filepath.Join(queue[0], entry.Name()); entry.Type() == fs.ModeDir && w.add(path) {
				queue = append(queue, path)
			}
		}
	}
}

func (w *watcher) add(folder string) bool {
	if w.folders == maxFolders || strings.Contains(filepath.Base(folder), ".") || w.Add(folder) != nil {
		return false
	}
	w.folders++
	return true
}

// forward ends when the watcher is closed. An error means lost events, so it counts as a change.
func (w *watcher) forward(world string) {
	var settled <-chan time.Time
	for {
		select {
		case e, open := <-w.Events:
			if !open {
				return
			}
			isNewFolder := e.Has(fsnotify.Create) && isFolder(e.Name) && w.add(e.Name)
			if isNewFolder {
				w.addBelow(e.Name)
			}
			if isNewFolder || filepath.Ext(e.Name) == ".lua" || filepath.Base(e.Name) == filepath.Base(world) {
				settled = time.After(settleTime)
			}
		case <-w.Errors:
			settled = time.After(settleTime)
		case <-settled:
			select {
			case w.changes <- struct{}{}:
			default:
			}
		}
	}
}
