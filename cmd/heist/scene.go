package main

import "github.com/btlua/btlua/luabind"

// sprite is how a cell looks: two columns, which makes it about square.
type sprite struct {
	text string
	ink
}

// scene is the level as it looks now, by row and column.
type scene [][]sprite

// put draws over a cell and keeps its background.
func (s scene) put(at cell, fore colour, text string) {
	if at.Y >= 0 && at.Y < len(s) && at.X >= 0 && at.X < len(s[at.Y]) {
		s[at.Y][at.X].text, s[at.Y][at.X].fore = text, fore
	}
}

// mood is how a guard in some state is drawn.
type mood struct {
	body, light colour
	mark        string // in place of the arrow
}

func moodOf(state string) mood {
	switch state {
	case "chase", "catch":
		return mood{red, maroon, "!"}
	case "notice", "investigate", "search":
		return mood{orange, brown, "?"}
	}
	return mood{gold, olive, ""}
}

func (g *game) scene() scene {
	l := g.level()
	s := make(scene, l.size().Y)
	for c := range l.cells() {
		s[c.Y] = append(s[c.Y], g.ground(c))
	}
	for agent, body := range g.onDuty() {
		s.shine(l, body, moodOf(g.stateOf(agent)))
	}
	for _, n := range g.Noises {
		for c := range l.cells() {
			if l.walkable(c) && l.tile(c) != plant && c.within(n.Age+1, n.At) && !c.within(n.Age, n.At) {
				s.put(c, blue, "~ ")
			}
		}
	}
	if cells, landing := l.reach(toss{g.Thief.At, g.Thief.Heading, throwRange}); cells > 0 && g.Thief.Coins > 0 {
		s.put(landing, grey, "+ ")
	}
	for _, c := range g.Coins {
		s.put(c, gold, "o ")
	}
	for _, c := range g.Gems {
		s.put(c, pink, "◆ ")
	}
	for _, t := range g.Tosses {
		s.put(t.At, white, "o ")
	}
	for agent, body := range g.onDuty() {
		s[body.At.Y][body.At.X] = g.figure(agent, body)
	}
	you := sprite{"@" + arrow(g.Thief.Heading), ink{black, cyan}}
	if l.tile(g.Thief.At) == plant {
		you = sprite{"@♣", ink{cyan, forest}}
	}
	s[g.Thief.At.Y][g.Thief.At.X] = you
	return s
}

func (g *game) ground(c cell) sprite {
	switch g.level().tile(c) {
	case wall:
		return sprite{"██", ink{slate, slate}}
	case showcase:
		return sprite{"░░", ink{blue, navy}}
	case plant:
		return sprite{"♣♣", ink{green, night}}
	case exit:
		if len(g.Gems) == 0 {
			return sprite{">>", ink{black, green}}
		}
		return sprite{"><", ink{grey, night}}
	}
	return sprite{"  ", ink{grey, night}}
}

func (s scene) shine(l *level, body *guard, m mood) {
	for c := range l.cells() {
		if l.walkable(c) && l.tile(c) != plant && l.tile(c) != exit && body.lights(l, c) {
			s[c.Y][c.X] = sprite{"· ", ink{m.body, m.light}}
		}
	}
}

func (g *game) figure(agent *luabind.Agent, body *guard) sprite {
	m := moodOf(g.stateOf(agent))
	if m.mark == "" {
		m.mark = arrow(body.Heading)
	}
	return sprite{clip(body.Name, 1) + m.mark, ink{black, m.body}}
}

func arrow(heading int) string { return string([]rune("→↘↓↙←↖↑↗")[heading&7]) }
