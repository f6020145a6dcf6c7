package compile_test

import (
	"reflect"
	"testing"

	"github.com/btlua/btlua/luabind/internal/agent"
)

type (
	ticket int16
	entity struct{ index, generation uint32 }
)

func (t ticket) add(other ticket) ticket { return t + other }

func (m *monster) Level() float64 { return m.Health / 10 }
func (m *monster) Crash() float64 { panic("out of order") }
func (m *monster) Self() *monster { return m }
func (m *monster) Name() string   { return "imp" }
func (m *monster) Rest()          { m.Health++ }

type discard struct{}

func (discard) Write(*agent.Program, *agent.Record) error { return nil }

const hostHelpers = `
local function nothing() end
local function noisy(name, result)
  return setmetatable({}, { __index = function(_, key) print(name, key) return result end })
end
local impostor = { level = function(_, ...) return "own", ... end, hurt = function(_, n) return n end }
`

const hostCalls = `
for i, o in ipairs { c.agent, world.ticket(-3), world.entity(4), impostor } do bb["k" .. i] = o:level() end
local a, b = c.agent:level(); local d, e = c.agent:rest(); bb.out = { a, b, d, e, c.agent:rest() }
bb.out = select("#", c.agent:rest()) .. select("#", (c.agent:rest())) .. c.agent:self():self():name()
local a, b, d = c.agent:split(bb.n); bb.out = { a, b, d, (c.agent:split(8)), c.agent:split(4) }
bb.out = world.ticket(2):add(world.ticket(bb.n)):level() + world.ticket(2):add(nil):level(); bb.x = world.ticket(0)
local none = world.ticket(0); bb.out = none:level()
bb.out = world.ticket(1).level(nil)
bb.out = world.ticket(1).level(world.entity(1))
bb.out = c.agent:hurt(nothing())
bb.out = c.agent:hurt(c.agent:split(2))
bb.out = world.half(c.agent:rest())
bb.out = c.agent:level(1)
bb.out = c.agent:level(nothing()) + world.half(4, nothing())
bb.out = world.half(bb.zero / bb.zero)
bb.out = noisy("receiver", c.agent).a:hurt(noisy("argument", 2).b)
bb.out = noisy("method", impostor.hurt):hurt(noisy("argument", 2).b)
bb.out = bb.missing:hurt(noisy("argument", 2).b)
bb.out = impostor:hurt(c.agent:level()) + impostor:hurt(bb.n)
bb.out = { pcall(function() return c.agent:crash() end) }; bb.x = c.agent:level(); bb.y = c.agent:crash()
local me = c.agent; me = me:level(); bb.out = me
bb.out = 0; for _ = 1, 100 do bb.out = bb.out + c.agent:level() end
for _, n in ipairs(nothing()) do bb.out = n end
for _, n in ipairs(two(1, bb.t)) do bb.out = n end
for _, n in pairs(c.agent:level()) do bb.out = n end
for key in pairs(same(bb)) do bb.out = key end
`

func TestALinkedCallDoesWhatAnyOtherCallDoes(t *testing.T) {
	recorded := agent.Options{Journal: discard{}}
	for _, body := range lines(hostCalls) {
		source := withAction(hostHelpers, body)
		agrees(t, source)
		linked, tapped := mustLoad(t, source, agent.Options{}), mustLoad(t, source, recorded)
		if got, want := linked.play(), tapped.play(); got != want {
			t.Errorf("%s\nlinked:\n%s\nrecorded:\n%s", body, got, want)
		}
		if got, want := linked.program.Counts(), tapped.program.Counts(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ncosts %v, but %v while it is recorded", body, got, want)
		}
	}
}
