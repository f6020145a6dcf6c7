package main

import "os"

// recording is a file that is made at the first write, so that a mod that does not load leaves an
// older recording alone.
type recording struct {
	path string
	file *os.File
}

func (r *recording) Write(data []byte) (n int, err error) {
	if r.file == nil {
		r.file, err = os.Create(r.path)
		if err != nil {
			return 0, err
		}
	}
	return r.file.Write(data)
}

func (r *recording) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
