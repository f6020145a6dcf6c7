package main

import (
	"math"

	"github.com/btlua/btlua/luabind"
)

// cell is a place on the map, or a direction. Y grows downwards.
type cell struct{ X, Y int }

// compass returns one of the eight directions, counted clockwise from east.
func compass(eighths int) cell {
	return [...]cell{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}[eighths&7]
}

// The directions in which one can walk, as compass counts them.
const (
	east = iota * 2
	south
	west
	north
)

func (c cell) plus(d cell) cell  { return cell{c.X + d.X, c.Y + d.Y} }
func (c cell) minus(d cell) cell { return cell{c.X - d.X, c.Y - d.Y} }
func (c cell) dot(d cell) int    { return c.X*d.X + c.Y*d.Y }

func (c cell) within(radius int, of cell) bool {
	d := c.minus(of)
	return d.dot(d) <= radius*radius
}

func (c cell) vec() luabind.Vec { return luabind.Vec{X: float64(c.X), Y: float64(c.Y)} }

// cellAt rounds a mod's vector. One that is far away, or not a number, gives a cell off the map.
func cellAt(v luabind.Vec) cell {
	const far = 10_000
	if !(math.Abs(v.X) < far && math.Abs(v.Y) < far) {
		return cell{-1, -1}
	}
	return cell{int(math.Round(v.X)), int(math.Round(v.Y))}
}
