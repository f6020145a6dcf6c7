package kit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// readAtMost reads one byte past limit, so that the caller can tell a file that is too large.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, aboutFile(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	return data, aboutFile(err)
}

// aboutFile words an error of the operating system as "file: cause".
func aboutFile(err error) error {
	var failure *fs.PathError
	if !errors.As(err, &failure) {
		return err
	}
	return fmt.Errorf("%s: %w", failure.Path, failure.Err)
}

// replaceFiles writes every file beside its place before it moves any there, so that a full disk
// loses nothing. A symbolic link in a file's place is replaced, not followed.
func replaceFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return aboutFile(err)
	}
	staging, err := os.MkdirTemp(dir, ".btlua-")
	if err != nil {
		return fmt.Errorf("%s: cannot write there: %w", dir, errors.Unwrap(err))
	}
	defer os.RemoveAll(staging)
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(staging, name), data, 0o666); err != nil {
			return aboutFile(err)
		}
	}
	for name := range files {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// modPath is a Lua file that the user named. Its folder is the mod's folder.
type modPath struct {
	dir, file string
	prefix    string // the folder as the user wrote it, for errors
}

// locate follows a link that the user named; links inside the mod are still refused.
func locate(path string) modPath {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "main.lua")
	} else if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
	}
	prefix, file := filepath.Split(path)
	return modPath{dir: filepath.Dir(path), file: file, prefix: filepath.ToSlash(prefix)}
}
