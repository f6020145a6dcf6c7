package value

import "math"

// Vec is a vector of three numbers: bt.vec in Lua.
type Vec struct{ X, Y, Z float64 }

// Products are converted before they are summed, so that no platform fuses the two steps.

// Add returns a + b.
func Add(a, b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func Sub(a, b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func Neg(a Vec) Vec { return Vec{-a.X, -a.Y, -a.Z} }

// Scale returns a * f.
func Scale(a Vec, f float64) Vec { return Vec{float64(a.X * f), float64(a.Y * f), float64(a.Z * f)} }

// Div returns a / f.
func Div(a Vec, f float64) Vec { return Vec{a.X / f, a.Y / f, a.Z / f} }

// Dot returns the dot product.
func Dot(a, b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Length returns the length of a.
func Length(a Vec) float64 { return math.Sqrt(Dot(a, a)) }

// Distance returns the length of a - b.
func Distance(a, b Vec) float64 { return Length(Sub(a, b)) }

// Normalized returns a with length 1; the zero vector stays zero.
func Normalized(a Vec) Vec {
	if length := Length(a); length != 0 {
		return Div(a, length)
	}
	return Vec{}
}

// Cross returns the cross product.
func Cross(a, b Vec) Vec {
	return Vec{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Lerp returns the point at fraction t of the way from a to b.
func Lerp(a, b Vec, t float64) Vec { return Add(a, Scale(Sub(b, a), t)) }

// Clamped returns a, shortened to the length most if it is longer.
func Clamped(a Vec, most float64) Vec {
	if length := Length(a); length > most && length != 0 {
		return Scale(a, max(most, 0)/length)
	}
	return a
}
