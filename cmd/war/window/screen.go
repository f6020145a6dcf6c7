package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/btlua/btlua/cmd/war/sim"
)

const (
	barHeight             = 44 // of the text above the field
	letterWidth, lineStep = 6, 18
	margin                = 8
)

var ring = color.Gray{0x70}

// screen is the game as Ebitengine runs it.
type screen struct {
	*game
	picture picture
	field   *ebiten.Image
}

func (s *screen) Layout(int, int) (width, height int) { return fieldWidth, barHeight + fieldHeight }

func (s *screen) Update() error {
	x, y := ebiten.CursorPosition()
	y -= barHeight
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) {
		s.world.LookAt(s.picture.place(x, y))
	}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		if u, ok := s.picture.unitAt(s.world, x, y); ok {
			s.pick(u)
		}
	}
	s.update()
	return nil
}

func (s *screen) Draw(to *ebiten.Image) {
	counts := s.picture.paint(s.world)
	s.field.WritePixels(s.picture.Pix)
	to.Fill(ground)
	var below ebiten.DrawImageOptions
	below.GeoM.Translate(0, barHeight)
	to.DrawImage(s.field, &below)
	s.circle(to, s.world.Camera, s.world.NearRadius()*s.picture.scale, ring)

	status, units := "Left click picks a unit. Right click moves the ring, inside which units think in every frame.", 0
	for f := range s.world.Figures() {
		units++
		if f.Unit == s.picked {
			s.circle(to, f.Position, 9, color.White)
			status = fmt.Sprintf("Picked: %v %d, %v.", f.Kind, f.Unit.Generation, f.Activity)
		}
	}
	ebitenutil.DebugPrintAt(to, status+"  "+s.notice, margin, margin/2+lineStep)

	x := margin
	label := func(text string, swatches ...color.RGBA) {
		for _, c := range swatches {
			vector.FillRect(to, float32(x), margin, margin, margin, c, false)
			x += margin + 3
		}
		ebitenutil.DebugPrintAt(to, text, x, margin/2)
		x += (len(text) + 3) * letterWidth
	}
	label(fmt.Sprintf("%d units   AI %5.2f ms a frame", units, s.thinking.Seconds()*1000))
	label(fmt.Sprintf("%5d %v", counts[sim.Marching]+counts[sim.Standing], sim.Marching), armyColors[:]...)
	for activity := sim.Fighting; activity <= sim.Resting; activity++ {
		label(fmt.Sprintf("%4d %v", counts[activity], activity), activityColors[activity])
	}
}

func (s *screen) circle(to *ebiten.Image, centre sim.Point, pixels float64, c color.Color) {
	x, y := centre.X*s.picture.scale, centre.Y*s.picture.scale+barHeight
	vector.StrokeCircle(to, float32(x), float32(y), float32(pixels), 1, c, false)
}
