package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/btlua/btlua/cmd/war/sim"
	"github.com/btlua/btlua/cmd/war/store"
	"github.com/btlua/btlua/luabind"
)

const (
	framesPerTurn   = 10
	checkpointTitle = "checkpoint of a war 1"
)

// zone plays one World in step with its neighbours. It knows nothing of actors or sockets.
//
// A turn is some frames. After them, the zone puts the squads that leave into one parcel for each
// neighbour. It starts the next turn once it has taken in that turn's parcel from each of them. So
// what a zone does depends only on the parcels, and not on when they come.
//
// Any message may be lost, late or repeated. A zone asks for the parcel that it needs until it has
// it, and takes only that one. It keeps each parcel that it has made, also in its checkpoints,
// until the neighbour's own checkpoint includes it. A zone that restarts from its checkpoint thus
// gets the same parcels again, and makes the same ones again, which nobody asks for twice.
type zone struct {
	world   *sim.World
	rules   rules
	borders []*border // west before east

	turn, lastTurn int  // the first turn is 1
	played         bool // the frames of this turn are over, and it waits for parcels

	checkpointPath  string // or "" for none
	checkpointEvery int    // turns
	stored          int    // the turn of the latest checkpoint

	send func(to int, m message)
	log  *slog.Logger
}

// border is what a zone knows of one neighbour.
type border struct {
	zone    int
	outbox  []parcel
	wanted  int     // the turn that the neighbour has asked for, until it is sent
	stored  int     // the turn of its checkpoint
	arrived *parcel // of this turn
	refusal string  // the last one that was logged
}

type checkpoint struct {
	Rules    rules
	Turn     int
	World    sim.Saved
	Outboxes [][]parcel
}

// open goes on from the checkpoint, if there is one.
func (z *zone) open() error {
	program := z.world.Program()
	z.rules = rules{z.world.Config, append([]string{"base"}, program.Mods()...), fmt.Sprint(program.Fingerprint())}
	z.turn = 1
	for _, neighbour := range []int{z.world.Zone - 1, z.world.Zone + 1} {
		if neighbour >= 0 && neighbour < z.rules.Config.Zones {
			z.borders = append(z.borders, &border{zone: neighbour})
		}
	}
	if z.checkpointPath == "" {
		return nil
	}
	c, err := store.Read[checkpoint](z.checkpointPath, checkpointTitle)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if difference := c.Rules.differenceFrom(z.rules); difference != "" {
		return fmt.Errorf("%s cannot be used: %s", z.checkpointPath, difference)
	}
	if err := z.world.Load(c.World); err != nil {
		return fmt.Errorf("%s cannot be used: %w", z.checkpointPath, err)
	}
	z.turn, z.stored = c.Turn+1, c.Turn
	for i, b := range z.borders {
		b.outbox, b.stored = c.Outboxes[i], c.Turn
		if len(b.outbox) > 0 {
			b.stored = b.outbox[0].Turn - 1 // the parcels before were dropped, as it had stored them
		}
	}
	z.log.Info("restored", "frame", z.world.Frame)
	return nil
}

func (z *zone) done() bool { return z.turn > z.lastTurn }

// step does the next half of a turn, and reports whether there was one to do.
func (z *zone) step() (bool, error) {
	switch {
	case z.done():
		return false, nil
	case !z.played:
		return true, z.play()
	case slices.ContainsFunc(z.borders, func(b *border) bool { return b.arrived == nil }):
		return false, nil
	}
	return true, z.endTurn()
}

func (z *zone) play() error {
	z.ask()
	for range framesPerTurn {
		z.world.Survey()
		for _, fault := range luabind.Errors(z.world.Think()) {
			if fault.Seen == 0 {
				z.log.Warn("a unit's brain failed", "error", fault)
			}
		}
		if err := z.world.Act(); err != nil {
			return err
		}
	}
	westward, eastward, err := z.world.Emigrants()
	if err != nil {
		return err
	}
	for _, b := range z.borders {
		p := parcel{z.turn, eastward}
		if b.zone < z.world.Zone {
			p.Squads = westward
		}
		b.outbox = append(b.outbox, p)
		z.answer(b)
	}
	z.played = true
	return nil
}

func (z *zone) endTurn() error {
	for _, b := range z.borders {
		if err := z.world.Admit(b.arrived.Squads); err != nil {
			return err
		}
		b.arrived = nil
	}
	if z.turn%z.checkpointEvery == 0 || z.turn == z.lastTurn {
		if err := z.writeCheckpoint(); err != nil {
			return err
		}
	}
	z.turn, z.played = z.turn+1, false
	return nil
}

func (z *zone) writeCheckpoint() (err error) {
	if z.checkpointPath != "" {
		c := checkpoint{Rules: z.rules, Turn: z.turn}
		for _, b := range z.borders {
			c.Outboxes = append(c.Outboxes, b.outbox)
		}
		c.World, err = z.world.Save()
		if err == nil {
			err = store.Write(z.checkpointPath, checkpointTitle, c)
		}
		if err != nil {
			return fmt.Errorf("no checkpoint could be written: %w", err)
		}
		z.log.Info("stored", "frame", z.world.Frame)
	}
	z.stored = z.turn
	return nil
}

// ask requests the parcels that this turn lacks. It must be repeated from time to time.
func (z *zone) ask() {
	for _, b := range z.borders {
		if b.arrived == nil && !z.done() {
			z.send(b.zone, message{From: z.world.Zone, Rules: z.rules, Ask: &ask{z.turn, z.stored}})
		}
	}
}

func (z *zone) answer(b *border) {
	if i := slices.IndexFunc(b.outbox, func(p parcel) bool { return p.Turn == b.wanted }); i >= 0 {
		p := b.outbox[i]
		b.wanted = 0
		z.send(b.zone, message{From: z.world.Zone, Rules: z.rules, Parcel: &p})
	}
}

// receive returns an error the first time that it refuses a neighbour.
func (z *zone) receive(m message) error {
	i := slices.IndexFunc(z.borders, func(b *border) bool { return b.zone == m.From })
	if i < 0 {
		return fmt.Errorf("its zone %d is no neighbour of this one", m.From)
	}
	b, difference := z.borders[i], m.Rules.differenceFrom(z.rules)
	if difference == "" && m.Ask != nil && m.Ask.Turn <= b.stored {
		difference = fmt.Sprintf("its zone %d has gone back to before frame %d; restart it with its checkpoint", b.zone, b.stored*framesPerTurn)
	}
	isNews := difference != b.refusal
	b.refusal = difference
	switch {
	case difference != "" && isNews:
		return errors.New(difference)
	case difference != "":
	case m.Ask != nil:
		b.wanted, b.stored = m.Ask.Turn, max(b.stored, m.Ask.Stored)
		b.outbox = slices.DeleteFunc(b.outbox, func(p parcel) bool { return p.Turn <= b.stored })
		z.answer(b)
	case m.Parcel != nil && m.Parcel.Turn == z.turn:
		b.arrived = m.Parcel
	}
	return nil
}
