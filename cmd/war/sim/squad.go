package sim

import (
	"errors"
	"math"
	"slices"
)

const (
	teams = 2
	// The armies start in stripes of this many metres, and march through each other's.
	stripe        = 80
	spacing       = 2.5 // metres between the members of a squad
	linesPerScout = 2
)

// The rosters of the two sorts of squad.
var (
	line  = []Kind{Captain, Veteran, Recruit, Recruit, Recruit, Archer, Archer, Medic}
	scout = []Kind{Scout}
)

// squad is a few units that are raised, and change zones, together. Its first member leads it.
type squad struct {
	ID      uint32 // the generation of its first leader
	Alone   bool   // it is a scout
	Members []Unit // in the order of their generations
}

func (w *World) borders() (west, east float64) {
	width := w.size.X / float64(w.Config.Zones)
	return float64(w.Zone) * width, float64(w.Zone+1) * width
}

func (w *World) draw(most float64) float64 {
	return float64(float64(w.Random.Uint64()>>11) / (1 << 53) * most)
}

// raise makes a squad somewhere in the zone.
func (w *World) raise(roster []Kind) error {
	west, east := w.borders()
	centre := Point{west + w.draw(east-west), w.draw(w.size.Y)}
	// The stripes are bent into chevrons, so that the fronts are no straight lines.
	bend := math.Abs(math.Mod(centre.Y, 4*stripe)-2*stripe) / 2
	team := uint8(int((centre.X+bend)/stripe) % teams)
	s := squad{Alone: len(roster) == 1}
	for n, kind := range roster {
		position := centre.add(Point{float64(n / 4), float64(n % 4)}.scale(spacing)).clamped(w.size)
		s.Members = append(s.Members, w.insert(body{
			Generation: uint32(w.Raised*w.Config.Zones + w.Zone + 1), Kind: kind, Team: team, Position: position,
			Goal: Point{float64(team) * w.size.X, position.Y}, Vitals: vitals{HP: kinds[kind].hp}, Near: true,
		}))
		w.Raised++
	}
	s.ID = s.Members[0].Generation
	return w.brains.add(w.enlist(s))
}

// enlist returns the index that it gives to s.
func (w *World) enlist(s squad) int {
	if len(w.Disbanded) == 0 {
		w.Squads = append(w.Squads, s)
		return len(w.Squads) - 1
	}
	last := len(w.Disbanded) - 1
	index := w.Disbanded[last]
	w.Squads[index], w.Disbanded = s, w.Disbanded[:last]
	return index
}

func (w *World) disband(index int) {
	w.Squads[index] = squad{}
	w.Disbanded = append(w.Disbanded, index)
}

// updateSquads removes the dead, turns around the squads that have reached the edge of the field,
// and raises a new squad for the fallen.
func (w *World) updateSquads() error {
	var errs []error
	for index := range w.Squads {
		s := &w.Squads[index]
		if len(s.Members) == 0 {
			continue
		}
		s.Members = slices.DeleteFunc(s.Members, func(u Unit) bool {
			if w.Vitals[u.Index].HP > 0 {
				return false
			}
			errs = append(errs, w.brains.remove(u, index))
			w.delete(u)
			w.Fallen++
			if s.Alone {
				w.Losses.Scouts++
			} else {
				w.Losses.Line++
			}
			return true
		})
		if len(s.Members) == 0 {
			w.disband(index)
		} else if leader := s.Members[0].Index; math.Abs(w.Position[leader].X-w.Goal[leader].X) < spacing {
			for _, u := range s.Members {
				w.Goal[u.Index].X = w.size.X - w.Goal[u.Index].X
			}
		}
	}
	for ; w.Losses.Line >= len(line); w.Losses.Line -= len(line) {
		errs = append(errs, w.raise(line))
	}
	for ; w.Losses.Scouts > 0; w.Losses.Scouts-- {
		errs = append(errs, w.raise(scout))
	}
	return errors.Join(errs...)
}
