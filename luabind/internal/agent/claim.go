package agent

import (
	"fmt"
	"math"
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// maxClaims is how many bt.claim nodes one agent may be inside at once.
const maxClaims = 64

// claim is something that agents of a group hold or watch.
type claim struct {
	key      claimKey
	holders  int
	latestOf int // how many members have asked for it last
	watchers watchList
}

// claimKey is a claim's value in a form that Go can compare.
type claimKey struct {
	text  string
	other value.Value // a number or an object of the game
}

// SavedClaim is a running bt.claim and the value that it holds.
type SavedClaim struct {
	Node int
	Key  value.Value
}

type heldClaim struct {
	SavedClaim
	claim *claim
}

const claimWanted = "a string of at most 256 bytes, a number or an object of the game"

// keyFor is not ok for a value that cannot be a claim.
func keyFor(v value.Value) (key claimKey, ok bool) {
	if text, isText := v.Text(); isText {
		return claimKey{text: text}, len(text) <= maxNameBytes
	}
	if n, isNumber := v.Number(); isNumber {
		return claimKey{other: value.Number(n + 0)}, !math.IsNaN(n) // adding 0 turns -0 into 0
	}
	return claimKey{other: v}, v.IsHost()
}

// claimFor returns a claim of a bound agent's group. An agent mostly asks for the same one again, so it
// keeps the latest, and is spared the group's map, which is slower the larger the group is.
func (a *Agent) claimFor(key claimKey) *claim {
	m := a.extra.member
	if m.latest == nil || m.latest.key != key {
		a.forgetLatestClaim()
		m.latest = a.group().claimFor(key)
		m.latest.latestOf++
	}
	return m.latest
}

func (a *Agent) forgetLatestClaim() {
	if m := a.extra.member; m.latest != nil {
		m.latest.latestOf--
		a.group().dropIfUnused(m.latest)
		m.latest = nil
	}
}

// claimFor returns a claim, which it makes if it is not in use.
func (g *group) claimFor(key claimKey) *claim {
	c := g.claims[key]
	if c != nil {
		return c
	}
	if last := len(g.spare) - 1; last >= 0 {
		c, g.spare = g.spare[last], g.spare[:last]
	} else {
		c = &claim{}
		c.watchers.claim = c
	}
	if g.claims == nil {
		g.claims = map[claimKey]*claim{}
	}
	c.key, g.claims[key] = key, c
	return c
}

// dropIfUnused takes a nil claim too.
func (g *group) dropIfUnused(c *claim) {
	if c != nil && c.holders == 0 && c.latestOf == 0 && c.watchers.first == nil {
		delete(g.claims, c.key)
		c.key, g.spare = claimKey{}, append(g.spare, c)
	}
}

func (m *member) holds(c *claim) bool {
	return slices.ContainsFunc(m.claims, func(held heldClaim) bool { return held.claim == c })
}

// take makes the agent a holder, whether or not a slot is free.
func (a *Agent) take(saved SavedClaim) {
	key, _ := keyFor(saved.Key)
	m, c := a.extra.member, a.claimFor(key)
	if !m.holds(c) {
		c.holders++
		c.watchers.wakeAll()
	}
	m.claims = append(m.claims, heldClaim{saved, c})
}

func (a *Agent) letGo(place int) {
	m := a.extra.member
	c := m.claims[place].claim
	m.claims = slices.Delete(m.claims, place, place+1)
	if !m.holds(c) {
		c.holders--
		c.watchers.wakeAll()
		a.group().dropIfUnused(c)
	}
}

// appendClaims adds those that the agent holds, in the order in which it took them.
func (a *Agent) appendClaims(claims []SavedClaim) []SavedClaim {
	if m := a.member(); m != nil {
		for _, held := range m.claims {
			claims = append(claims, held.SavedClaim)
		}
	}
	return claims
}

func (a *Agent) dropClaims() {
	for m := a.member(); m != nil && len(m.claims) > 0; {
		a.letGo(len(m.claims) - 1)
	}
}

// claimGate is one bt.claim. Its operands are nil where the tree has constants.
type claimGate struct {
	site       *mod.Site
	key, slots *mod.Operand
}

func (m nodeMaker) claim(s *mod.Site, child node) node {
	g := claimGate{s, s.OperandFor("claim"), s.OperandFor("slots")}
	isOpen := g.isOpen
	if m.profiled && len(s.Operands) > 0 {
		isOpen = timed(s, isOpen)
	}
	return engine.Gate("claim", isOpen, engine.Hooks[*Worker]{Start: g.start, Stop: g.stop}, child)
}

// isOpen leaves the claim's value in the worker, for the start that may follow at once.
func (g claimGate) isOpen(c context, w *Worker) engine.Reading {
	key, reading := g.readKey(c, w)
	if reading == engine.Broken || !w.claiming.Truthy() {
		return reading
	}
	slots, slotsReading := g.readSlots(c, w)
	if slotsReading == engine.Broken {
		return engine.Broken
	}
	reading &= slotsReading
	found := w.agent.claimFor(key)
	isOpen := found.holders < slots || w.agent.extra.member.holds(found)
	if reading != engine.Stable || !w.agent.watchClaim(g.site.Index, found) {
		reading = 0
	}
	return readingOf(isOpen) | reading
}

func (g claimGate) readKey(c context, w *Worker) (claimKey, engine.Reading) {
	v, reading := g.site.Source.Value(0), engine.Stable
	if g.key != nil {
		v, reading = w.readOperand(g.key, c)
	}
	key, ok := keyFor(v)
	w.claiming = v
	switch {
	case reading == engine.Broken || g.key == nil:
	case ok || !v.Truthy():
		w.acceptOperand(g.key)
	default:
		w.refuseOperand(g.key, c, claimWanted, v)
		reading = engine.Broken
	}
	return key, reading
}

func (g claimGate) readSlots(c context, w *Worker) (int, engine.Reading) {
	if g.slots != nil {
		slots, reading := w.readNumber(g.slots, c)
		return int(slots), reading
	}
	if slots := g.site.Source.Option("slots"); !slots.IsNil() {
		return int(tree.Number(slots)), engine.Stable
	}
	return 1, engine.Stable
}

// watchClaim reports whether the agent will be woken when the claim changes.
func (a *Agent) watchClaim(node int, c *claim) bool {
	w := a.watchFor(node, 0)
	if w != nil && w.list != &c.watchers {
		w.cancel(a.group())
		c.watchers.add(w)
	}
	return w != nil
}

func (g claimGate) start(_ context, w *Worker) bool {
	m := w.agent.extra.member
	if len(m.claims) == maxClaims {
		w.fail(g.site, &vm.Error{Message: fmt.Sprintf("bt.claim: an agent can be inside at most %d claims at once; claim fewer, larger things", maxClaims)}, false)
		return false
	}
	w.agent.take(SavedClaim{g.site.Index, w.claiming})
	return true
}

func (g claimGate) stop(_ context, w *Worker, _ engine.Status, _ engine.Reason) {
	m := w.agent.extra.member
	if place := slices.IndexFunc(m.claims, func(held heldClaim) bool { return held.Node == g.site.Index }); place >= 0 {
		w.agent.letGo(place)
	}
}

// Claims returns the values of the claims that the agent is inside.
func (a *Agent) Claims() (keys []value.Value) {
	for _, held := range a.appendClaims(nil) {
		keys = append(keys, held.Key)
	}
	return keys
}

// Claim is something that agents of a group hold, with their IDs in order.
type Claim struct {
	Key     value.Value
	Holders []int
}

// Claims returns those that are held, in the order of their first holders.
func (g Group) Claims() (claims []Claim) {
	places := map[*claim]int{}
	for _, a := range g.Members() {
		if !a.isBound() {
			continue
		}
		for _, held := range a.extra.member.claims {
			place, isListed := places[held.claim]
			if !isListed {
				place, claims = len(claims), append(claims, Claim{Key: held.Key})
				places[held.claim] = place
			}
			if holders := &claims[place].Holders; len(*holders) == 0 || (*holders)[len(*holders)-1] != a.ID() {
				*holders = append(*holders, a.ID())
			}
		}
	}
	return claims
}
