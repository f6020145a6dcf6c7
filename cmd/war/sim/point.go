package sim

import "math"

// Point is a position or a direction, in metres. Lua sees it as a bt.vec.
type Point struct{ X, Y float64 }

// Each product is converted before it is added, so that no processor fuses the two steps and
// rounds in its own way.

func (p Point) add(q Point) Point     { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) sub(q Point) Point     { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) scale(f float64) Point { return Point{float64(p.X * f), float64(p.Y * f)} }

func (p Point) lengthSquared() float64 { return float64(p.X*p.X) + float64(p.Y*p.Y) }

// Distance returns how far q is from p.
func (p Point) Distance(q Point) float64 { return math.Sqrt(p.sub(q).lengthSquared()) }

func (p Point) within(radius float64, q Point) bool { return p.sub(q).lengthSquared() <= radius*radius }

func (p Point) normalized() Point {
	length := math.Sqrt(p.lengthSquared())
	if length == 0 {
		return Point{}
	}
	return Point{p.X / length, p.Y / length}
}

// toward returns the point that is step metres nearer to q, or q itself.
func (p Point) toward(q Point, step float64) Point {
	distance := p.Distance(q)
	if distance <= step {
		return q
	}
	return p.add(q.sub(p).scale(step / distance))
}

func (p Point) clamped(size Point) Point {
	return Point{min(max(p.X, 0), size.X), min(max(p.Y, 0), size.Y)}
}
