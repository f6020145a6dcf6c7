package main

import (
	"fmt"
	"strings"
)

const (
	leastColumns, leastRows = 30, 9
	noticeRows              = 3
	fullWidth               = 76
	keyHelp                 = "arrows move  shift run  space coin  r rewind  k save  l load  m mod  q quit"
	shortKeyHelp            = "wasd space r k l m p  q quit"
)

func tooSmall(size cell) bool { return size.X < leastColumns || size.Y < leastRows }

// draw lays out the screen: a title, the map, a line for each guard, a notice and the keys. In a
// small window the map scrolls, and then the guards' lines go.
func (c *controls) draw(size cell) canvas {
	screen, g := newCanvas(size), c.game
	if tooSmall(size) {
		screen.write(cell{}, ink{white, black}, "Too small: paused.")
		screen.write(cell{0, 1}, ink{grey, black}, fmt.Sprintf("Needs %dx%d. q quits.", leastColumns, leastRows))
		return screen
	}
	width := min(size.X, fullWidth)
	notice, noticeInk := c.noticeLines(width)
	roster, spare := len(g.Guards), size.Y-2-len(notice)
	if spare-roster < leastRows {
		roster = 0
	}
	view := cell{min(width/2, g.level().size().X), min(spare-roster, g.level().size().Y)}
	at := cell{(size.X - width) / 2, max(0, size.Y-2-roster-view.Y-noticeRows) / 2}
	down := func(rows int) cell {
		at.Y += rows
		return at.minus(cell{0, rows})
	}
	c.drawTitle(screen, down(1), width)
	g.drawMap(screen, at, view)
	g.drawVerdict(screen, down(view.Y), cell{width, view.Y})
	if roster > 0 {
		g.drawRoster(screen, down(roster))
	}
	for _, line := range notice {
		screen.write(down(1), noticeInk, line)
	}
	help := keyHelp
	if width < len(help) {
		help = shortKeyHelp
	}
	screen.write(at, ink{grey, black}, help)
	return screen
}

func (c *controls) drawTitle(screen canvas, at cell, width int) {
	g, end := c.game, at.X+width
	if width >= fullWidth*2/3 {
		at = screen.write(at, ink{white, black}, fmt.Sprintf("%d/%d %s  ", g.Level+1, len(g.levels), g.level().name))
	}
	gems := len(g.level().find(gem))
	at = screen.write(at, ink{pink, black}, fmt.Sprintf("◆ %d/%d  ", gems-len(g.Gems), gems))
	at = screen.write(at, ink{gold, black}, fmt.Sprintf("o %d  ", g.Thief.Coins))
	note, in := g.score(), ink{grey, black}
	if c.paused && g.Outcome == playing {
		note, in = " move to play ", ink{black, cyan}
	} else if c.pausedInBrowser() {
		note, in = " paused in the browser; p plays ", ink{black, cyan}
		if at.X+len(note) > end {
			note = " p plays "
		}
	}
	if at.X+len(note) <= end {
		screen.write(cell{end - len(note), at.Y}, in, note)
	}
}

func (w world) score() string {
	seconds := w.Frame / framesPerSecond
	return fmt.Sprintf("alarms %d, arrests %d, time %d:%02d", w.Alarms, w.Arrests, seconds/60, seconds%60)
}

// drawMap shows the part of the level around the thief that fits the view.
func (g *game) drawMap(screen canvas, at, view cell) {
	s, beyond := g.scene(), g.level().size().minus(view)
	corner := cell{min(max(g.Thief.At.X-view.X/2, 0), beyond.X), min(max(g.Thief.At.Y-view.Y/2, 0), beyond.Y)}
	for y := range view.Y {
		for x, sprite := range s[corner.Y+y][corner.X:][:view.X] {
			screen.write(at.plus(cell{2 * x, y}), sprite.ink, sprite.text)
		}
	}
}

// drawVerdict puts a banner on the half of the map where the thief is not.
func (g *game) drawVerdict(screen canvas, at, area cell) {
	lines, back := []string{"C A U G H T", "r rewinds, Enter retries"}, red
	switch {
	case g.Outcome == playing:
		return
	case g.won() && g.Alarms == 0:
		lines, back = []string{"T H E   P E R F E C T   J O B", "Enter plays again"}, green
	case g.won():
		lines, back = []string{"Y O U   G O T   A W A Y", "Now do it with no alarm: Enter"}, green
	case g.Outcome == escaped:
		lines, back = []string{"E S C A P E D", "Enter goes on"}, green
	}
	width := min(area.X, 38)
	at = at.plus(cell{(area.X - width) / 2, area.Y / 8})
	if g.Thief.At.Y < g.level().size().Y/2 {
		at.Y += area.Y / 2
	}
	for i, line := range []string{"", lines[0], lines[1], ""} {
		padded := fmt.Sprintf("%-*s", width, strings.Repeat(" ", max(0, width-len(line))/2)+line)
		screen.write(at.plus(cell{0, i}), ink{black, back}, padded)
	}
}

func (g *game) drawRoster(screen canvas, at cell) {
	const meter = 6
	for agent, body := range g.onDuty() {
		state, figure := g.stateOf(agent), g.figure(agent, body)
		filled := 0
		if suspicion, _ := agent.Number(g.keys.suspicion); suspicion > 0 {
			filled = int(min(suspicion, 1) * meter)
		}
		next := screen.write(at, figure.ink, figure.text)
		next = screen.write(next, ink{white, black}, fmt.Sprintf(" %-7s", body.Name))
		next = screen.write(next, ink{figure.back, black}, fmt.Sprintf("%-12.11s%s", state, strings.Repeat("■", filled)))
		next = screen.write(next, ink{grey, black}, strings.Repeat("·", meter-filled))
		if body.Talking > 0 {
			screen.write(next, ink{white, black}, `  "`+body.Speech+`"`)
		}
		at.Y++
	}
}

// noticeLines returns what there is to say, wrapped.
func (c *controls) noticeLines(width int) (lines []string, in ink) {
	g := c.game
	text, in := g.level().hint, ink{grey, black}
	switch {
	case c.noticeLeft > 0 && c.noticeIsBad:
		text, in.fore = c.notice, red
	case c.noticeLeft > 0:
		text, in.fore = c.notice, cyan
	case c.address != "":
		text, in.fore = c.address, blue
	case len(g.Gems) == 0:
		text, in.fore = "You have every gem. Make for the green door.", green
	}
	for rest := []rune(clip(text, noticeRows*width)); len(lines) < noticeRows && (len(rest) > 0 || lines == nil); {
		end := min(width, len(rest))
		for space := end; end < len(rest) && space > width/2; space-- {
			if rest[space-1] == ' ' {
				end = space
				break
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
	}
	return lines, in
}
