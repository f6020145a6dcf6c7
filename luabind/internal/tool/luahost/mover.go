package luahost

import (
	"math"
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const (
	positionKey  = "position"
	defaultSpeed = 2
	// defaultTripTime is how long it takes to reach a target that is not a position, such as a name.
	defaultTripTime = time.Second
	// epsilon keeps rounding from adding an update to a trip.
	epsilon = 1e-9
)

// Mover stands in for the service "move": it takes bb.position along a straight line.
// The zero Mover is ready.
type Mover struct{ trips map[*agent.Agent][]*trip }

type trip struct {
	request       *agent.Request
	to            value.Vec
	speed, within float64
	isErrand      bool
	taken         time.Duration
}

// Service returns the service.
func (m *Mover) Service() agent.Service { return agent.Service{Start: m.start, Cancel: m.cancel} }

// UsesPosition reports whether a tree reads or declares a position, so that its agents need Place.
func UsesPosition(p *agent.Program) bool {
	c := p.Contract()
	return slices.Contains(c.Reads, positionKey) || slices.Contains(c.Inputs, positionKey)
}

// Place puts an agent that has no position at the origin.
func Place(a *agent.Agent) {
	if a.GetNamed(positionKey).IsNil() {
		a.SetNamed(positionKey, value.Vector(value.Vec{}))
	}
}

func (m *Mover) start(r *agent.Request) {
	t := &trip{request: r, speed: defaultSpeed}
	goal, valid := r.Arg(), true
	if options, ok := goal.Table(); ok {
		number := func(name string, into *float64) {
			if v := options.GetString(name); !v.IsNil() {
				n, ok := v.Number()
				*into, valid = n, valid && ok && n >= 0
			}
		}
		number("speed", &t.speed)
		number("within", &t.within)
		goal = options.GetString("to")
	}
	to, isPlace := goal.Vec()
	t.to, t.isErrand = to, !isPlace
	if isPlace && (!valid || t.speed == 0 || !(value.Length(to) < math.Inf(1))) {
		_ = r.Finish(engine.Failure, value.Value{}) // it has only just started
		return
	}
	if m.trips == nil {
		m.trips = map[*agent.Agent][]*trip{}
	}
	m.trips[r.Agent()] = append(m.trips[r.Agent()], t)
}

func (m *Mover) cancel(r *agent.Request, _ engine.Reason) {
	m.drop(r.Agent(), func(t *trip) bool { return t.request == r })
}

func (m *Mover) drop(a *agent.Agent, isOver func(*trip) bool) {
	if trips := m.trips[a]; len(trips) > 0 {
		m.trips[a] = slices.DeleteFunc(trips, isOver)
	}
}

// Advance moves an agent by one time step, before its update.
func (m *Mover) Advance(a *agent.Agent, dt time.Duration) {
	m.drop(a, func(t *trip) bool {
		arrived := t.advance(a, dt)
		if arrived {
			_ = t.request.Finish(engine.Success, value.Value{}) // a late result is dropped
		}
		return arrived
	})
}

func (t *trip) advance(a *agent.Agent, dt time.Duration) (arrived bool) {
	if t.isErrand {
		t.taken += min(dt, defaultTripTime)
		return t.taken >= defaultTripTime
	}
	from, ok := a.GetNamed(positionKey).Vec()
	if !ok {
		from = value.Vec{}
	}
	distance, step, at := value.Distance(from, t.to), float64(t.speed*dt.Seconds()), from
	switch {
	case distance <= t.within:
	case distance <= step+epsilon:
		at = t.to
	default:
		at = value.Lerp(from, t.to, step/distance)
	}
	a.SetNamed(positionKey, value.Vector(at))
	return value.Distance(at, t.to) <= t.within
}

// Used reports whether any agent has asked to move yet.
func (m *Mover) Used() bool { return m.trips != nil }
