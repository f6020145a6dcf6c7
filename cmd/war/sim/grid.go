package sim

import "slices"

const cellSize = 12 // in metres

// grid finds one team's units near a point. It holds them sorted by cell, row after row, so that
// a query reads one stretch of memory for each row.
type grid struct {
	west          float64 // of the first column
	columns, rows int
	starts        []int32 // of each cell in entries, and of one past the last
	entries       []entry
}

type entry struct {
	unit     Unit
	position Point
}

// column and row give the nearest cell to a point that lies outside the grid.
func (g *grid) column(x float64) int { return min(max(int((x-g.west)/cellSize), 0), g.columns-1) }
func (g *grid) row(y float64) int    { return min(max(int(y/cellSize), 0), g.rows-1) }
func (g *grid) cell(p Point) int     { return g.row(p.Y)*g.columns + g.column(p.X) }

// fill is a counting sort.
func (g *grid) fill(w *World, team uint8) {
	if g.starts == nil {
		west, east := w.borders()
		g.west, g.columns, g.rows = west, int((east-west)/cellSize)+1, int(w.size.Y/cellSize)+1
		g.starts = make([]int32, g.columns*g.rows+1)
	}
	clear(g.starts)
	for i, generation := range w.Generation {
		if generation != free && w.Team[i] == team {
			g.starts[g.cell(w.Position[i])]++
		}
	}
	for cell := 1; cell < len(g.starts); cell++ {
		g.starts[cell] += g.starts[cell-1]
	}
	count := int(g.starts[len(g.starts)-1])
	g.entries = slices.Grow(g.entries[:0], count)[:count]
	// Each start is now the end of its cell, and moves down to its beginning as the cell fills.
	for i, generation := range w.Generation {
		if generation != free && w.Team[i] == team {
			start := &g.starts[g.cell(w.Position[i])]
			*start--
			g.entries[*start] = entry{Unit{uint32(i), generation}, w.Position[i]}
		}
	}
}

// find appends the first maxFound units within radius of centre, but for except.
func (g *grid) find(found []Unit, except Unit, centre Point, radius float64) []Unit {
	first, last := g.column(centre.X-radius), g.column(centre.X+radius)
	for row, lastRow := g.row(centre.Y-radius), g.row(centre.Y+radius); row <= lastRow; row++ {
		for _, e := range g.entries[g.starts[row*g.columns+first]:g.starts[row*g.columns+last+1]] {
			if e.unit == except || !e.position.within(radius, centre) {
				continue
			}
			found = append(found, e.unit)
			if len(found) == maxFound {
				return found
			}
		}
	}
	return found
}
