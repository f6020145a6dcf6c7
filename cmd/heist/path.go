package main

// way knows how far each cell of a level is from a goal.
type way struct {
	size  cell
	marks []int // by row: 1 at a goal, one more for each step, and 0 where there is no way
}

// mark returns nil for a cell off the map.
func (w way) mark(c cell) *int {
	if c.X < 0 || c.Y < 0 || c.X >= w.size.X || c.Y >= w.size.Y {
		return nil
	}
	return &w.marks[c.Y*w.size.X+c.X]
}

// flood finds the way to the nearest of the goals, through cells that are open.
func (l *level) flood(open func(cell) bool, goals ...cell) way {
	w := way{l.size(), make([]int, l.size().X*l.size().Y)}
	queue := make([]cell, 0, len(w.marks))
	reach := func(c cell, distance int) {
		if mark := w.mark(c); mark != nil && *mark == 0 && open(c) {
			*mark, queue = distance, append(queue, c)
		}
	}
	for _, goal := range goals {
		reach(goal, 1)
	}
	for i := 0; i < len(queue); i++ {
		for direction := east; direction <= north; direction += 2 {
			reach(queue[i].plus(compass(direction)), *w.mark(queue[i])+1)
		}
	}
	return w
}

// downhill returns the direction of a step towards the goal. It keeps the heading if it can.
func (w way) downhill(from cell, heading int) (direction int, ok bool) {
	for _, direction := range [...]int{heading &^ 1, east, south, west, north} {
		if mark := w.mark(from.plus(compass(direction))); mark != nil && 0 < *mark && *mark < *w.mark(from) {
			return direction, true
		}
	}
	return 0, false
}
