package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets an editor finish a save that takes several steps.
	settleTime = 50 * time.Millisecond
	// retryTime is how often a folder that has gone is looked for.
	retryTime = 250 * time.Millisecond
	// maxFolders is how many folders are watched, nearest first.
	maxFolders = 2000
)

// watched lists folders: those of the tree and its mods at any depth, and those that hold a world or a zip.
type watched struct{ deep, shallow []string }

func (w watched) all() []string { return slices.Concat(w.deep, w.shallow) }

// watch says, until ctx ends, when a Lua file may have changed: that of a tree, a mod, or a world,
// which may be "". It watches folders, as a file that is saved by rename is a new one.
func watch(ctx context.Context, tree, world string, mods []string) (<-chan struct{}, error) {
	folders := watched{deep: []string{folderOf(tree)}}
	if world != "" {
		folders.shallow = append(folders.shallow, folderOf(world))
	}
	for _, mod := range mods {
		if _, err := os.Stat(mod); err != nil {
			continue // Run reports it
		} else if isZip(mod) {
			folders.shallow = append(folders.shallow, folderOf(mod))
		} else {
			folders.deep = append(folders.deep, folderOf(mod))
		}
	}
	w, err := watchFolders(folders)
	if err != nil {
		return nil, fmt.Errorf("--watch cannot watch the folder %s: %w", strings.Join(folders.all(), " or "), err)
	}
	changes := make(chan struct{}, 1)
	go forward(ctx, w, folders, filepath.Base(world), changes)
	return changes, nil
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// folderOf returns the folder that path is, or else the one that holds it.
func folderOf(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

// watchFolders leaves out the folders at a depth that require cannot name or read.
func watchFolders(folders watched) (*fsnotify.Watcher, error) {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	for _, folder := range folders.all() {
		if err := w.Add(folder); err != nil {
			w.Close()
			return nil, err
		}
	}
	for found, next := slices.Clone(folders.deep), 0; next < len(found); next++ {
		entries, _ := os.ReadDir(found[next])
		for _, entry := range entries {
			path := filepath.Join(found[next], entry.Name())
			if entry.Type() == fs.ModeDir && !strings.Contains(entry.Name(), ".") && len(found) <= maxFolders && w.Add(path) == nil {
				found = append(found, path)
			}
		}
	}
	return w, nil
}

// forward sets its watches anew before it reports a change, as folders may have been made, renamed
// or replaced. An error means lost events, so it counts as a change.
func forward(ctx context.Context, w *fsnotify.Watcher, folders watched, world string, changes chan<- struct{}) {
	var settled <-chan time.Time
	lost := false // a folder has gone, and that was reported
	for {
		select {
		case <-ctx.Done():
			w.Close()
			return
		case e := <-w.Events:
			mayBeFolder := e.Has(fsnotify.Create|fsnotify.Rename|fsnotify.Remove) && (filepath.Ext(e.Name) == "" || slices.Contains(folders.all(), e.Name))
			if mayBeFolder || filepath.Ext(e.Name) == ".lua" || isZip(e.Name) || filepath.Base(e.Name) == world {
				settled = time.After(settleTime)
			}
		case <-w.Errors:
			settled = time.After(settleTime)
		case <-settled:
			fresh, err := watchFolders(folders)
			if err == nil {
				w.Close()
				w, settled = fresh, nil
			} else {
				settled = time.After(retryTime)
				if lost {
					continue
				}
			}
			lost = err != nil
			select {
			case changes <- struct{}{}:
			default:
			}
		}
	}
}
