package main

import (
	"iter"
	"strings"
)

// The tiles of a plan. A lower-case letter is floor, and names a waypoint.
const (
	wall     = '#'
	showcase = '=' // stops feet, but not sight or coins
	plant    = '%' // hides the thief
	gem      = '$'
	coin     = '*'
	entrance = '@'
	exit     = '>'
)

// level is a floor of the museum. It never changes.
type level struct {
	name, hint string
	rows       []string
	posts      []post
}

// post is a guard's name and the waypoints of their round.
type post struct{ name, route string }

func plan(drawing string) []string { return strings.Split(strings.TrimSpace(drawing), "\n") }

func (l *level) size() cell { return cell{len(l.rows[0]), len(l.rows)} }

func (l *level) tile(c cell) byte {
	if c.Y < 0 || c.Y >= len(l.rows) || c.X < 0 || c.X >= len(l.rows[c.Y]) {
		return wall
	}
	return l.rows[c.Y][c.X]
}

func (l *level) walkable(c cell) bool { return l.tile(c) != wall && l.tile(c) != showcase }

func (l *level) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for y, row := range l.rows {
			for x := range len(row) {
				if !yield(cell{x, y}) {
					return
				}
			}
		}
	}
}

func (l *level) find(tile byte) (found []cell) {
	for c := range l.cells() {
		if l.tile(c) == tile {
			found = append(found, c)
		}
	}
	return found
}

// inSight reports whether no wall stands on the straight line between two cells.
func (l *level) inSight(from, to cell) bool {
	d := to.minus(from)
	steps := max(d.X, -d.X, d.Y, -d.Y)
	for i := 1; i <= steps; i++ {
		nearest := func(start, delta int) int { return (2*(start*steps+delta*i) + steps) / (2 * steps) }
		if l.tile(cell{nearest(from.X, d.X), nearest(from.Y, d.Y)}) == wall {
			return false
		}
	}
	return true
}
