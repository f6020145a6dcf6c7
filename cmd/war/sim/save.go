package sim

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/fnv"
)

// Saved is a World between two frames. It can be stored with encoding/gob.
type Saved struct {
	Config Config
	Zone   int
	InGo   bool // the brains
	World  []byte
	Minds  []byte
}

// Save returns all that decides how the zone goes on.
func (w *World) Save() (s Saved, err error) {
	s.Config, s.Zone, s.InGo = w.Config, w.Zone, w.lua == nil
	s.World, err = encode(w.state)
	if err == nil {
		s.Minds, err = w.brains.save()
	}
	return s, err
}

// Load goes on from a save of the same zone of the same war. One that it refuses changes nothing.
func (w *World) Load(s Saved) error {
	if s.Config != w.Config || s.Zone != w.Zone {
		return fmt.Errorf("it is zone %d of the war %+v, and this is zone %d of %+v", s.Zone, s.Config, w.Zone, w.Config)
	}
	if s.InGo != (w.lua == nil) {
		return errors.New("brains in Go and brains in Lua cannot go on from each other's saves")
	}
	var loaded state
	if err := decode(s.World, &loaded); err != nil {
		return err
	}
	if err := w.brains.load(s.Minds); err != nil {
		return err
	}
	w.state = loaded
	return nil
}

func encode[T any](v T) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(v)
	return out.Bytes(), err
}

func decode[T any](data []byte, v *T) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }

// Summary is the outcome of a zone so far.
type Summary struct {
	Frame, Alive, Raised, Fallen int
	// Hash covers every component of every living unit.
	Hash uint64
}

// Summary counts and hashes the units.
func (w *World) Summary() Summary {
	s, hash := Summary{Frame: w.Frame, Raised: w.Raised, Fallen: w.Fallen}, fnv.New64a()
	for f := range w.Figures() {
		s.Alive++
		_ = binary.Write(hash, binary.LittleEndian, w.body(f.Unit.Index)) // a body has a fixed size, and a hash takes all
	}
	s.Hash = hash.Sum64()
	return s
}

func (s Summary) String() string {
	return fmt.Sprintf("frame %d: %d alive, %d raised, %d fallen, hash %016x", s.Frame, s.Alive, s.Raised, s.Fallen, s.Hash)
}
