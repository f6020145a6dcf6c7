package luatest

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/files"
)

const suffix = "_test.lua"

// Find returns each path that is a file, and the test files at any depth in each that is a folder.
// It skips hidden folders and links to folders. A folder without a test file is an error.
func Find(root files.Root, paths []string) (all []string, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := filesAt(root, path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			absolute, err := root.Absolute(file)
			if err != nil {
				return nil, err
			}
			if !seen[absolute] {
				seen[absolute], all = true, append(all, file)
			}
		}
	}
	return all, nil
}

func filesAt(root files.Root, path string) (found []string, err error) {
	info, err := root.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: there is no such file or folder", path)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []string{filepath.Clean(path)}, nil
	}
	err = fs.WalkDir(root.Folder(path), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
			return err
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.HasSuffix(file, suffix):
			found = append(found, filepath.Join(path, file))
		}
		return nil
	})
	if err == nil && found == nil {
		err = fmt.Errorf("%s: there is no test file in this folder; a test file's name ends in %s", path, suffix)
	}
	return found, err
}
