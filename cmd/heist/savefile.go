package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/btlua/btlua/luabind"
)

const (
	saveVersion  = 1
	maxSaveBytes = 64 << 20
)

// saveFile is a saved game. Minds is what Program.Save wrote, which has a checksum of its own.
type saveFile struct {
	Version  int             `json:"heist_save"`
	World    json.RawMessage `json:"world"`
	Checksum uint32          `json:"checksum"` // of World
	Minds    []byte          `json:"minds"`
}

// guardCodec stores a guard as its place among the bodies.
type guardCodec []guard

func (c guardCodec) Encode(object any) ([]byte, error) {
	for i := range c {
		if object == &c[i] {
			return strconv.AppendInt(nil, int64(i), 10), nil
		}
	}
	return nil, fmt.Errorf("a %T is not a guard", object)
}

func (c guardCodec) Decode(data []byte) (any, error) {
	i, err := strconv.Atoi(string(data))
	if err != nil || i < 0 || i >= len(c) {
		return nil, fmt.Errorf("there is no guard %q", data)
	}
	return &c[i], nil
}

func (g *game) encode() ([]byte, error) {
	var snapshots bytes.Buffer
	if err := g.program.Save(&snapshots); err != nil {
		return nil, err
	}
	world, err := json.Marshal(g.world)
	if err != nil {
		return nil, err
	}
	return json.Marshal(saveFile{saveVersion, world, crc32.ChecksumIEEE(world), snapshots.Bytes()})
}

// decode continues from a saved game, or changes nothing.
func (g *game) decode(data []byte) (luabind.Report, error) {
	var file saveFile
	var w world
	switch err := json.Unmarshal(data, &file); {
	case err == nil && file.Version > saveVersion:
		return luabind.Report{}, errors.New("it is from a newer heist")
	case err != nil, file.Version != saveVersion, crc32.ChecksumIEEE(file.World) != file.Checksum, json.Unmarshal(file.World, &w) != nil, !g.fits(w):
		return luabind.Report{}, errors.New("it is damaged, or not a saved game")
	}
	report, err := g.program.Restore(bytes.NewReader(file.Minds), luabind.RestoreOptions{Migrate: true})
	if err == nil {
		g.become(w)
		g.history.forget()
	}
	return report, err
}

// fits reports whether a world is one of this game's levels.
func (g *game) fits(w world) bool {
	if w.Level < 0 || w.Level >= len(g.levels) {
		return false
	}
	l := &g.levels[w.Level]
	return len(w.Guards) == len(l.posts) && l.walkable(w.Thief.At) &&
		!slices.ContainsFunc(w.Guards, func(body guard) bool { return !l.walkable(body.At) })
}

// save replaces the file at path in one step, so that a crash leaves the old save or the new.
func (g *game) save(path string) error {
	data, err := g.encode()
	if err != nil {
		return err
	}
	if len(data) > maxSaveBytes {
		return fmt.Errorf("the guards remember more than %d MB", maxSaveBytes>>20)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func (g *game) load(path string) (luabind.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return luabind.Report{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSaveBytes))
	if err != nil {
		return luabind.Report{}, err
	}
	return g.decode(data)
}
