package sim

import (
	"errors"
	"math"
	"math/bits"
	"time"
)

// goBrains are the Lua of mod/ written by hand in Go, with no tree. They are what the Lua's results
// are checked against, and its speed is measured against. Each function has its namesake there.
type goBrains struct {
	w      *World
	Minds  []mind  // by a unit's index
	Boards []board // by a squad's index
}

type mind struct {
	Kind     Kind
	Target   Unit
	Charging bool // it holds one of its squad's claims
	Far      bool
	Beat     int // while it is far, it thinks in the frames that leave this remainder of farFrames

	// A retreat is at Stage, which ends in the frame Until. Stage 0 means that there is none.
	Stage, Until int
	Away         Point
}

type board struct {
	Focus      Unit
	Contact    Point
	HasContact bool
	Charging   int
}

// NewInGo starts a zone whose units think in plain Go.
func NewInGo(config Config, zone int) (*World, error) {
	w, err := newWorld(config, zone)
	if err != nil {
		return nil, err
	}
	return w, w.start(&goBrains{w: w})
}

// Updates counts how often the units have thought since NewInGo.
func (w *World) Updates() int { return w.updates }

func (g *goBrains) think() error {
	beat := g.w.Frame % farFrames
	for index, s := range g.w.Squads {
		for _, u := range s.Members {
			if m := &g.Minds[u.Index]; !m.Far || m.Beat == beat {
				g.update(u, m, &g.Boards[index])
			}
		}
	}
	return nil
}

func (g *goBrains) update(u Unit, m *mind, shared *board) {
	w := g.w
	w.updates++
	if m.Kind == Recruit && w.blows(u) >= 6 {
		m.release(shared)
		m.Kind, m.Stage = Veteran, 0
		w.promote(u)
		return
	}
	switch {
	case m.Stage > 0 || w.health(u) < 0.3:
		m.release(shared)
		g.retreat(u, m)
	case m.Kind == Scout:
		g.prowl(u, m)
	case m.Kind == Medic:
		g.tend(u, shared)
	case m.Target == Unit{}:
		m.release(shared)
		g.look(u, m, shared)
		g.march(u, shared)
	default:
		g.fight(u, m, shared)
	}
}

func (m *mind) release(shared *board) {
	if m.Charging {
		m.Charging = false
		shared.Charging--
	}
}

func (g *goBrains) retreat(u Unit, m *mind) {
	const legs = 3
	w := g.w
	if m.Stage == 0 {
		danger := w.goal(u)
		if w.alive(m.Target) {
			danger = w.position(m.Target)
		}
		m.Away, m.Target = w.position(u).sub(danger).normalized(), Unit{}
	} else if w.Frame < m.Until {
		return
	}
	m.Stage++
	wait := time.Second
	switch {
	case m.Stage <= legs:
		w.fleeTo(u, w.position(u).add(m.Away.scale(float64(4*m.Stage))))
		wait = 800 * time.Millisecond
	case m.Stage == legs+1:
		w.rest(u)
	case w.health(u) > 0.8:
		m.Stage = 0
	}
	m.Until = w.Frame + int(wait/Step)
}

func (g *goBrains) look(u Unit, m *mind, shared *board) bool {
	w := g.w
	here, best, bestScore := w.position(u), Unit{}, math.Inf(-1)
	for _, enemy := range w.enemies(u, 12) {
		score := float64(w.threat(enemy)*2) + float64((1-w.health(enemy))*5) - here.Distance(w.position(enemy))
		if enemy == shared.Focus {
			score += 4
		}
		if enemy == m.Target {
			score++
		}
		if score > bestScore {
			best, bestScore = enemy, score
		}
	}
	m.Target = best
	if best == (Unit{}) {
		return false
	}
	shared.Contact, shared.HasContact = w.position(best), true
	return true
}

func (g *goBrains) march(u Unit, shared *board) {
	w := g.w
	if shared.HasContact && w.position(u).Distance(shared.Contact) < 4 {
		shared.HasContact = false
	}
	if shared.HasContact {
		w.moveTo(u, shared.Contact)
	} else {
		w.moveTo(u, w.goal(u))
	}
}

func (g *goBrains) fight(u Unit, m *mind, shared *board) {
	if m.Kind == Recruit && !m.Charging && shared.Charging < 2 {
		m.Charging = true
		shared.Charging++
	}
	if !g.look(u, m, shared) {
		return
	}
	w := g.w
	here, there := w.position(u), w.position(m.Target)
	switch {
	case m.Kind == Recruit && !m.Charging && here.Distance(there) > 3:
		w.stand(u)
	case m.Kind == Archer && here.Distance(there) < 3:
		w.moveTo(u, here.add(here.sub(there).normalized().scale(5)))
	case m.Kind == Captain:
		shared.Focus = m.Target
		fallthrough
	default:
		w.attack(u, m.Target)
	}
}

func (g *goBrains) tend(u Unit, shared *board) {
	w := g.w
	here, best, bestScore := w.position(u), Unit{}, 0.0
	for _, ally := range w.allies(u, 10) {
		if score := float64((0.9-w.health(ally))*40) - here.Distance(w.position(ally)); score > bestScore {
			best, bestScore = ally, score
		}
	}
	if bestScore > 0 {
		w.heal(u, best)
	} else {
		g.march(u, shared)
	}
}

func (g *goBrains) prowl(u Unit, m *mind) {
	w := g.w
	enemies := w.enemies(u, 16)
	m.Target = Unit{}
	if len(enemies) == 0 {
		w.moveTo(u, w.goal(u))
		return
	}
	var sum Point
	weakest := math.Inf(1)
	for _, enemy := range enemies {
		sum = sum.add(w.position(enemy))
		if health := w.health(enemy); health < weakest {
			m.Target, weakest = enemy, health
		}
	}
	if len(enemies) <= 2 || weakest < 0.3 {
		w.attack(u, m.Target)
		return
	}
	here, count := w.position(u), float64(len(enemies))
	w.fleeTo(u, here.add(here.sub(Point{sum.X / count, sum.Y / count}).normalized().scale(8)))
}

func (g *goBrains) add(squad int) error {
	g.Minds = append(g.Minds, make([]mind, len(g.w.Generation)-len(g.Minds))...)
	g.Boards = append(g.Boards, make([]board, len(g.w.Squads)-len(g.Boards))...)
	g.Boards[squad] = board{}
	for _, u := range g.w.Squads[squad].Members {
		g.Minds[u.Index] = mind{Kind: g.w.Kind[u.Index], Beat: beatOf(u, g.w.Frame)}
	}
	return nil
}

const farFrames = int(farInterval / Step)

// beatOf follows the rule by which Agent.SetInterval spreads agents over the frames.
func beatOf(u Unit, born int) int {
	phase, _ := bits.Mul64(uint64(u.Generation)*0x9E3779B97F4A7C15, uint64(farInterval))
	return (born + farFrames - 1 - int(time.Duration(phase)/Step)) % farFrames
}

func (g *goBrains) remove(u Unit, squad int) error {
	g.Minds[u.Index].release(&g.Boards[squad])
	return nil
}

func (g *goBrains) setNear(u Unit, near bool) { g.Minds[u.Index].Far = !near }

type goSquad struct {
	Minds []mind
	Board board
}

func (g *goBrains) detach(squad int) ([][]byte, error) {
	s := goSquad{Board: g.Boards[squad]}
	for _, u := range g.w.Squads[squad].Members {
		s.Minds = append(s.Minds, g.Minds[u.Index])
	}
	saved, err := encode(s)
	return [][]byte{saved}, err
}

func (g *goBrains) attach(squad int, saved [][]byte) error {
	var s goSquad
	if err := errors.Join(decode(saved[0], &s), g.add(squad)); err != nil {
		return err
	}
	g.Boards[squad] = s.Board
	for n, u := range g.w.Squads[squad].Members {
		g.Minds[u.Index] = s.Minds[n]
	}
	return nil
}

func (g *goBrains) save() ([]byte, error) { return encode(g) }

func (g *goBrains) load(saved []byte) error {
	loaded := goBrains{w: g.w}
	if err := decode(saved, &loaded); err != nil {
		return err
	}
	*g = loaded
	return nil
}
