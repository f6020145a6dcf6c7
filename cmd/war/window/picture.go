package main

import (
	"image"
	"image/color"

	"github.com/btlua/btlua/cmd/war/sim"
)

// The field is twice as wide as it is high.
const fieldWidth, fieldHeight = 1280, 640

var (
	ground = color.RGBA{0x14, 0x18, 0x1d, 0xff}
	// A unit that only marches or stands has its army's colour.
	armyColors     = [...]color.RGBA{{0xc8, 0x50, 0x46, 0xff}, {0x46, 0x82, 0xd2, 0xff}}
	activityColors = [...]color.RGBA{
		sim.Fighting: {0xff, 0xd8, 0x4a, 0xff},
		sim.Healing:  {0x4c, 0xe6, 0x8c, 0xff},
		sim.Fleeing:  {0xff, 0xff, 0xff, 0xff},
		sim.Resting:  {0xc0, 0x7c, 0xf0, 0xff},
	}
)

func colorOf(f sim.Figure) color.RGBA {
	if f.Activity == sim.Standing || f.Activity == sim.Marching {
		return armyColors[f.Team]
	}
	return activityColors[f.Activity]
}

// picture is the field in pixels. Setting those is quicker than drawing thousands of shapes.
type picture struct {
	*image.RGBA
	scale float64 // pixels to a metre
}

func newPicture(size sim.Point) picture {
	return picture{image.NewRGBA(image.Rect(0, 0, fieldWidth, fieldHeight)), fieldWidth / size.X}
}

func (p picture) place(x, y int) sim.Point {
	return sim.Point{X: float64(x) / p.scale, Y: float64(y) / p.scale}
}

// paint leaves the pixels without a unit clear, and counts the units by activity.
func (p picture) paint(w *sim.World) (counts [len(activityColors)]int) {
	clear(p.Pix)
	side := max(int(p.scale*1.5+0.5), 1)
	for f := range w.Figures() {
		counts[f.Activity]++
		left, top, c := int(f.Position.X*p.scale)-side/2, int(f.Position.Y*p.scale)-side/2, colorOf(f)
		for y := range side {
			for x := range side {
				p.SetRGBA(left+x, top+y, c)
			}
		}
	}
	return counts
}

// unitAt returns the nearest unit to a pixel, if one is within a few pixels of it.
func (p picture) unitAt(w *sim.World, x, y int) (u sim.Unit, ok bool) {
	place, nearest := p.place(x, y), 12/p.scale
	for f := range w.Figures() {
		if distance := f.Position.Distance(place); distance < nearest {
			u, ok, nearest = f.Unit, true, distance
		}
	}
	return u, ok
}
