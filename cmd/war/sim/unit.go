package sim

// These are all that brains can ask or order. Each takes any handle: of a unit that is gone, a
// question gives zero and an order does nothing.

const (
	maxSight = 30 // in metres
	maxFound = 12 // units from one query
)

func (w *World) position(u Unit) Point {
	if !w.alive(u) {
		return Point{}
	}
	return w.Position[u.Index]
}

func (w *World) goal(u Unit) Point {
	if !w.alive(u) {
		return Point{}
	}
	return w.Goal[u.Index]
}

// health is the share of its hit points that a unit has left.
func (w *World) health(u Unit) float64 {
	if !w.alive(u) {
		return 0
	}
	return float64(w.Vitals[u.Index].HP) / float64(kinds[w.Kind[u.Index]].hp)
}

func (w *World) threat(u Unit) float64 {
	if !w.alive(u) {
		return 0
	}
	return kinds[w.Kind[u.Index]].threat
}

// blows counts the blows that a unit has landed.
func (w *World) blows(u Unit) int32 {
	if !w.alive(u) {
		return 0
	}
	return w.Vitals[u.Index].Blows
}

// enemies and allies return some of the units within radius. The next query overwrites the slice.
func (w *World) enemies(u Unit, radius float64) []Unit { return w.around(u, radius, 1) }
func (w *World) allies(u Unit, radius float64) []Unit  { return w.around(u, radius, 0) }

func (w *World) around(u Unit, radius float64, otherTeam uint8) []Unit {
	if !w.alive(u) || radius < 0 {
		return nil
	}
	w.found = w.grids[w.Team[u.Index]^otherTeam].find(w.found[:0], u, w.Position[u.Index], min(radius, maxSight))
	return w.found
}

func (w *World) moveTo(u Unit, p Point) {
	w.give(u, order{Activity: Marching, Place: p.clamped(w.size)})
}
func (w *World) fleeTo(u Unit, p Point) {
	w.give(u, order{Activity: Fleeing, Place: p.clamped(w.size)})
}
func (w *World) attack(u, target Unit) { w.give(u, order{Activity: Fighting, Target: target}) }
func (w *World) heal(u, target Unit)   { w.give(u, order{Activity: Healing, Target: target}) }
func (w *World) stand(u Unit)          { w.give(u, order{Activity: Standing}) }
func (w *World) rest(u Unit)           { w.give(u, order{Activity: Resting}) }

func (w *World) give(u Unit, o order) {
	if w.alive(u) {
		w.Order[u.Index] = o
	}
}

// promote waits for Act, so that what a brain sees does not depend on who has thought before it.
func (w *World) promote(u Unit) {
	if w.alive(u) && w.Kind[u.Index] == Recruit {
		w.Vitals[u.Index].Promoted = true
	}
}
