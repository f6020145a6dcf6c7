package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/btlua/btlua/cmd/war/sim"
)

// message goes from a zone to one of its two neighbours. It has an Ask or a Parcel.
type message struct {
	From   int
	Rules  rules
	Ask    *ask
	Parcel *parcel
}

// ask requests a parcel, now or as soon as it is there.
type ask struct {
	Turn int
	// Stored is the turn of the asker's checkpoint. It will never ask for that one or an earlier one again.
	Stored int
}

// parcel holds the squads that crossed one border in one turn. There is one even if none did.
type parcel struct {
	Turn   int
	Squads []sim.Emigrant
}

// rules are what all zones of one war must agree on.
type rules struct {
	Config      sim.Config
	Mods        []string
	Fingerprint string // of the tree that they make
}

// differenceFrom says how a peer's rules differ from ours, or "".
func (r rules) differenceFrom(ours rules) string {
	switch {
	case r.Config != ours.Config:
		return fmt.Sprintf("it plays the war %+v, and this is %+v", r.Config, ours.Config)
	case !slices.Equal(r.Mods, ours.Mods):
		return fmt.Sprintf("it has the mods %v, and this node has %v", r.Mods, ours.Mods)
	case r.Fingerprint != ours.Fingerprint:
		return fmt.Sprintf("it has another version of one of the mods %v", r.Mods)
	}
	return ""
}

// pack wraps m in a protocol buffer, which is what Proto.Actor sends between nodes.
func (m message) pack() (*wrapperspb.BytesValue, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(m)
	return wrapperspb.Bytes(out.Bytes()), err
}

func unpack(packed *wrapperspb.BytesValue) (m message, err error) {
	err = gob.NewDecoder(bytes.NewReader(packed.GetValue())).Decode(&m)
	return m, err
}
