package sim

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"time"
)

// Step is the length of a frame.
const Step = time.Second / FramesPerSecond

// FramesPerSecond is the pace of a war in real time.
const FramesPerSecond = 50

const (
	areaPerUnit = 40 // in square metres
	// A unit within this share of the field's height from the camera is near, and thinks in every frame.
	nearShare = 0.25
	// farInterval is how often the others think.
	farInterval = 500 * time.Millisecond

	// MaxUnits and MaxZones bound a Config.
	MaxUnits, MaxZones = 10_000_000, 1000
	minUnitsPerZone    = 50
)

// Config describes a whole war. Every zone of one war has the same.
type Config struct {
	Units int // on the whole field, rounded up to whole squads. The fallen are replaced.
	Zones int
	Seed  uint64
}

func (c Config) check(zone int) error {
	switch {
	case c.Zones < 1 || c.Zones > MaxZones:
		return fmt.Errorf("a war has from 1 to %d zones, not %d", MaxZones, c.Zones)
	case c.Units < minUnitsPerZone*c.Zones || c.Units > MaxUnits:
		return fmt.Errorf("this war takes from %d to %d units, not %d", minUnitsPerZone*c.Zones, MaxUnits, c.Units)
	case zone < 0 || zone >= c.Zones:
		return fmt.Errorf("there is no zone %d among %d", zone, c.Zones)
	}
	return nil
}

// Size returns the width and height of the field.
func (c Config) Size() Point {
	height := math.Sqrt(float64(c.Units) * areaPerUnit / 2)
	return Point{2 * height, height}
}

// state is all of a World that a save holds. Its fields are exported for encoding/gob.
type state struct {
	Config Config
	Zone   int
	Frame  int
	Random *rand.PCG
	Camera Point

	Raised, Fallen int                        // units that this zone has made, and that have died in it
	Losses         struct{ Line, Scouts int } // those that have not been replaced yet

	Components
	Squads    []squad
	Disbanded []int // the free indices of Squads
}

// World is one zone of a war. It belongs to one goroutine at a time.
type World struct {
	state
	size    Point
	brains  brains
	lua     *luaBrains // the same, if they are in Lua
	grids   [teams]grid
	updates int    // of the brains in Go
	found   []Unit // the result of the latest query
}

func newWorld(config Config, zone int) (*World, error) {
	if err := config.check(zone); err != nil {
		return nil, err
	}
	w := &World{size: config.Size()}
	w.state = state{Config: config, Zone: zone, Random: rand.NewPCG(config.Seed, uint64(zone)), Camera: w.size.scale(0.5)}
	return w, nil
}

// start raises the zone's share of the units.
func (w *World) start(b brains) error {
	w.brains = b
	for n := 0; w.Raised < w.Config.Units/w.Config.Zones; n++ {
		roster := line
		if n%(linesPerScout+1) == linesPerScout {
			roster = scout
		}
		if err := w.raise(roster); err != nil {
			return err
		}
	}
	return nil
}

// Think lets the units decide, after Survey. Its error holds the mod's faults, after which the war can go on.
func (w *World) Think() error { return w.brains.think() }

// Act carries out the orders, replaces the squads that have fallen, and ends the frame.
func (w *World) Act() error {
	w.Frame++
	for i := range w.Generation {
		if w.Generation[i] != free {
			w.obey(uint32(i))
		}
	}
	return w.updateSquads()
}

// Advance plays one frame.
func (w *World) Advance() error {
	w.Survey()
	return errors.Join(w.Think(), w.Act())
}

// LookAt moves the camera.
func (w *World) LookAt(p Point) { w.Camera = p.clamped(w.size) }

// NearRadius is the distance from the camera within which units think in every frame.
func (w *World) NearRadius() float64 { return w.size.Y * nearShare }

// Survey begins a frame. It finds who stands where, and who is near the camera.
func (w *World) Survey() {
	for team := range w.grids {
		w.grids[team].fill(w, uint8(team))
	}
	radius := w.NearRadius()
	for i, generation := range w.Generation {
		near := w.Position[i].within(radius, w.Camera)
		if generation != free && near != w.Near[i] {
			w.Near[i] = near
			w.brains.setNear(Unit{uint32(i), generation}, near)
		}
	}
}

// Figure is a unit as a screen shows it.
type Figure struct {
	Unit     Unit
	Kind     Kind
	Team     uint8
	Position Point
	Activity Activity
}

// Figures yields the living units.
func (w *World) Figures() iter.Seq[Figure] {
	return func(yield func(Figure) bool) {
		for i, generation := range w.Generation {
			if generation != free && !yield(Figure{Unit{uint32(i), generation}, w.Kind[i], w.Team[i], w.Position[i], w.Order[i].Activity}) {
				return
			}
		}
	}
}

// brains decide for the units of a World. A squad is named by its index in World.Squads.
type brains interface {
	// add gives a mind to each member of a new squad, and remove takes that of a unit that has died.
	add(squad int) error
	remove(u Unit, squad int) error
	setNear(u Unit, near bool)
	think() error

	// detach takes the minds of a squad away as bytes, and attach brings them back in another zone.
	detach(squad int) ([][]byte, error)
	attach(squad int, saved [][]byte) error
	save() ([]byte, error)
	load(saved []byte) error
}
