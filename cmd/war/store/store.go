// Package store keeps a value in a file that a crash cannot leave half written.
package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
)

// Write replaces the file at path in one step. The file has the title, v in encoding/gob, and a CRC-32.
func Write[T any](path, title string, v T) error {
	data := bytes.NewBufferString(title)
	if err := gob.NewEncoder(data).Encode(v); err != nil {
		return err
	}
	file, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(binary.LittleEndian.AppendUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes())))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // makes the new name last through a power cut, on the systems that have it
	return folder.Close()
}

// Read returns what Write stored under the same title.
func Read[T any](path, title string) (v T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	end := len(data) - crc32.Size
	if end < len(title) || !bytes.HasPrefix(data, []byte(title)) {
		return v, fmt.Errorf("%s is no %s", path, title)
	}
	if binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return v, fmt.Errorf("%s was cut short or altered", path)
	}
	err = gob.NewDecoder(bytes.NewReader(data[len(title):end])).Decode(&v)
	return v, err
}
