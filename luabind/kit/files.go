package kit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/btlua/btlua/luabind/internal/tool/files"
)

// disk is the Root of the tools that take no Source.
var disk = files.Root{}

// readAtMost reads one byte past limit, so that the caller can tell a file that is too large.
func readAtMost(root files.Root, path string, limit int64) ([]byte, error) {
	file, err := root.Open(path)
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
