package host

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/btlua/btlua/luabind/internal/host/abi"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

type (
	// Padded has a gap between its fields, and Pair is never passed in registers.
	Padded struct {
		kind  int8
		index int32
	}
	Pair [2]uint16
	Camp struct {
		Leader Unit
		Pass   Ticket
		Guards []Unit
	}
)

func newArmy(t *testing.T, hp map[Unit]float64) *world {
	t.Helper()
	b, err := NewBinding(append(armyClasses(hp),
		ExposeHandle[Ticket](Module{"twice": func(t Ticket) Ticket { return 2 * t }}).ZeroIsNil(),
		ExposeHandle[Padded](Module{"same": func(p Padded) Padded { return p }}),
		ExposeHandle[Pair](Module{"same": func(p Pair) Pair { return p }}),
		Expose[Camp]("guards").Writable("leader", "pass"),
		Expose[NPC]("follow", "take", "read").TakesNil("follow"),
	), map[string]Module{"game": {
		"unit":    func(index uint32) Unit { return Unit{index, 1} },
		"ticket":  func(n uint64) Ticket { return Ticket(n) },
		"number":  func(t Ticket) uint64 { return uint64(t) },
		"count":   func(units []Unit) int { return len(units) },
		"all":     func() map[Unit]float64 { return hp },
		"is_none": TakesNil(func(n *NPC, thing Named) bool { return n == nil && thing == nil }),
		"no_tags": TakesNil(func(n *NPC, _ []string) bool { return n == nil }),
		"size":    len(hp),
	}})
	if err != nil {
		t.Fatal(err)
	}
	w := newWorldOf(t, b)
	w.define("camp", &Camp{Leader: Unit{1, 1}, Guards: []Unit{{2, 1}}})
	return w
}

func armyClasses(hp map[Unit]float64) []Class {
	return []Class{ExposeHandle[Unit](Module{
		"hp":   func(u Unit) float64 { return hp[u] },
		"hit":  func(_, other Unit, damage float64) { hp[other] -= damage },
		"sums": func(u Unit, more []float64) float64 { return hp[u] + more[0] },
	})}
}

func TestAHandleIsAnObject(t *testing.T) {
	for _, c := range [][2]string{
		{`local a, b = game.unit(1), game.unit(2); a:hit(b, 3); return a:hp(), b:hp(), a:sums({ 1 })`, `10, 17, 11`},
		{`return game.unit(1) == camp.leader, game.unit(2) == camp.leader, tostring(camp.leader), type(camp.leader)`, `true, false, "Unit", "userdata"`},
		{`local t = {}; for i = 1, 50 do t[game.unit(i)] = i end; return t[camp.guards[1]], t[game.unit(50)], t[game.unit(51)]`, `2, 50, nil`},
		{`return camp.guards[1] == game.unit(2), camp.guards[1]:hp()`, `true, 20`},
		{`camp.leader = game.unit(2); return camp.leader:hp(), game.count(camp.guards)`, `20, 1`},
		{`local order = {}; for _, hp in pairs(game.all()) do order[#order + 1] = hp end; return order`, `{ 10, 20 }`},
		{`return game.unit(0) ~= nil, game.ticket(0), camp.pass, game.number(nil), game.number(game.ticket(2):twice())`, `true, nil, nil, 0, 4`},
		{`camp.pass = game.ticket(1); camp.pass = nil; return camp.pass`, `nil`},
		{`camp.leader = nil`, `error: Camp.leader must be the game's Unit, but is nil`},
		{`camp.leader:hit(game.ticket(1), 1)`, `error: Unit:hit: argument 1 must be the game's Unit, but is Ticket`},
		{`game.number(5)`, `error: game.number: argument 1 must be the game's Ticket, but is 5`},
		{`camp.leader.hp(npc)`, `error: hp is a method; call it with a colon, as object:hp(...)`},
		{`return camp.leader.Index`, `error: Unit has no member "Index"`},
		{`camp.leader.hp = 1`, `error: Unit.hp is read-only; keep your own state in bb or c.mem`},
		{`return npc:follow(nil), game.is_none(nil, nil), game.is_none(npc, nil), game.no_tags(nil, {})`, `nil, true, false, true`},
		{`npc:take(nil)`, `error: NPC:take: argument 1 must be an object of the game that suits it, but is nil`},
		{`npc.follow(nil, other)`, `error: follow is a method; call it with a colon, as object:follow(...)`},
	} {
		if got := newArmy(t, map[Unit]float64{{1, 1}: 10, {2, 1}: 20}).outcome(c[0]); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func TestEveryBitOfAHandleSurvives(t *testing.T) {
	w, random := newArmy(t, nil), rand.New(rand.NewPCG(3, 4))
	same := w.eval(`return function(h) return h:same() end`)
	for range 300 {
		n := random.Uint64() | 1
		for _, handle := range []any{Unit{uint32(n), uint32(n >> 32)}, Ticket(n), Padded{int8(n), int32(n >> 8)}, Pair{uint16(n), uint16(n >> 16)}} {
			v := w.value(handle)
			bits, _ := v.Handle()
			if saved, ok := w.binding.Handle(v.TypeName(), bits); !ok || saved != v || v.GoValue() != handle || !v.Class().Has(v) || v.Kind() != value.KindHost {
				t.Fatalf("%v became %v", handle, v.GoValue())
			}
			if name := v.TypeName(); name == "Padded" || name == "Pair" {
				if results, err := w.thread.Protect(same, v); err != nil || results[0] != v {
					t.Fatalf("%v came back as %v, %v", handle, results, err)
				}
			}
		}
	}
	for _, class := range []string{"Padded", "NPC", "Gone"} {
		if _, ok := w.binding.Handle(class, 1<<40); ok {
			t.Errorf("%s has a handle that it cannot have", class)
		}
	}
}

func TestBadHandlesAreRefusedWithTheFix(t *testing.T) {
	type wide struct{ A, B uint64 }
	for want, class := range map[string]Class{
		"expose a pointer with Expose":                 ExposeHandle[Item](nil),
		"a struct or an array of integers":             ExposeHandle[*Unit](nil),
		"a type of its own":                            ExposeHandle[uint32](nil),
		"every value of that type":                     ExposeHandle[time.Duration](nil),
		"from 1 to 8 bytes":                            ExposeHandle[wide](nil),
		"Unit.hp: a method of a handle takes a host.U": ExposeHandle[Unit](Module{"hp": func(*Unit) {}}),
		"Unit.hp: it must be a function, but is int":   ExposeHandle[Unit](Module{"hp": 5}),
		"Unit.index: a handle has no fields":           ExposeHandle[Unit](nil).Writable("index"),
		"which is for handles":                         Expose[NPC]().ZeroIsNil(),
		"NPC.hp: TakesNil needs a method":              Expose[NPC]("hp").TakesNil("hp"),
	} {
		_, err := NewBinding([]Class{class}, nil)
		wantError(t, err, want)
	}
}

func TestTheSameCodeCallsOtherFunctionsAfterRebind(t *testing.T) {
	w := newArmy(t, map[Unit]float64{{1, 1}: 10})
	rebound, err := w.binding.Rebind(armyClasses(map[Unit]float64{{5, 5}: 99}), map[string]Module{"game": {"unit": func(uint32) Unit { return Unit{5, 5} }, "size": 1}})
	if err != nil {
		t.Fatal(err)
	}
	fn := w.compile(`return game.unit(1):hp(), game.unit(1):sums({ 1 })`)
	for b, want := range map[*Binding][]value.Value{w.binding: {value.Int(10), value.Int(11)}, rebound: {value.Int(99), value.Int(100)}} {
		thread := vm.NewThread(vm.Limits{}, w.env, nil)
		NewCaller(b, thread)
		if got, err := thread.Protect(fn); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	}
	_, err = w.binding.Rebind([]Class{Expose[Item](), ExposeHandle[Unit](Module{"hp": func(Unit) int { return 0 }, "new": nil})},
		map[string]Module{"game": {"size": 2}, "other": {"f": nil}})
	wantError(t, err, "host.Item: the program was loaded without it", "Unit.hp: it is a func(host.Unit) int, but", "Unit.new", "game.size: all forks share a constant", "other.f")
}

func TestALentListIsACopyToo(t *testing.T) {
	var reused []float64
	b, err := NewBinding(nil, map[string]Module{"game": {"fill": func(n int) []float64 {
		reused = reused[:0]
		for range n {
			reused = append(reused, float64(n))
		}
		return reused
	}}})
	if err != nil || !abi.IsKnown() {
		t.Skip("no list is lent here", err)
	}
	w := newWorldOf(t, b)
	w.define("lent", vm.NewNative("lent", vm.CodeOf(b.Function("game.fill").Function()).Lending.Native))
	const source = `local lists = {}; for n = 100, 0, -1 do lists[n] = fill(n) end; return lists[2], lists[0], #lists[100], lists[99][99]`
	var costs [2][2]int64
	for i, fill := range []string{"game.fill", "lent"} {
		w.define("fill", w.eval("return "+fill))
		if got := w.outcome(source); got != "{ 2, 2 }, {}, 100, 99" {
			t.Errorf("%s gave %s", fill, got)
		}
		costs[i] = [2]int64{w.thread.Spent(), int64(w.thread.Allocated())}
	}
	if costs[0] != costs[1] {
		t.Errorf("the routes cost %v", costs)
	}
}
