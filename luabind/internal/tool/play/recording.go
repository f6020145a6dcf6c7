package play

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/btlua/btlua/luabind/internal/agent/record"
)

// recording writes whole updates to a file, which it does not touch until the mod has loaded.
// A nil recording does nothing.
type recording struct {
	journal *record.Recorder
	path    string
	pending bytes.Buffer
	file    *os.File
	failed  bool
}

func newRecording(path string) *recording {
	r := &recording{path: path}
	r.journal = record.NewRecorder(&r.pending)
	return r
}

// flush returns only the first error.
func (r *recording) flush() (err error) {
	if r == nil || r.failed {
		return nil
	}
	if r.file == nil {
		r.file, err = os.Create(r.path)
	}
	if err == nil {
		_, err = r.pending.WriteTo(r.file)
	}
	err = cmp.Or(err, r.journal.Err())
	if err != nil {
		r.failed = true
		return fmt.Errorf("--record: %w", err)
	}
	return nil
}

func (r *recording) close() error {
	if r == nil {
		return nil
	}
	return cmp.Or(r.flush(), r.file.Close())
}
