package sim

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twins returns each zone of a war twice: with brains in Lua, and in Go.
func twins(t *testing.T, config Config) (inLua, inGo []*World) {
	if testing.Short() {
		t.Skip("it plays a whole war twice")
	}
	mod := must(LoadMod(""))
	for zone := range config.Zones {
		inLua, inGo = append(inLua, must(New(mod, config, zone))), append(inGo, must(NewInGo(config, zone)))
	}
	return inLua, inGo
}

func advanceAlike(t *testing.T, w, reference *World) {
	t.Helper()
	check(t, errors.Join(w.Advance(), reference.Advance()))
	for f := range reference.Figures() {
		if got, want := w.body(f.Unit.Index), reference.body(f.Unit.Index); got != want {
			t.Fatalf("frame %d: a %v is\n%+v, want\n%+v", w.Frame, f.Kind, got, want)
		}
	}
}

func TestTheLuaAndTheGoBrainsPlayTheSameWar(t *testing.T) {
	inLua, inGo := twins(t, Config{Units: 600, Zones: 1, Seed: 1})
	w, reference := inLua[0], inGo[0]
	activities, promoted := map[Activity]bool{}, false
	for frame := range 1500 {
		camera := w.size.scale(float64(frame) / 1500)
		w.LookAt(camera)
		reference.LookAt(camera)
		advanceAlike(t, w, reference)
		for f := range w.Figures() {
			activities[f.Activity] = true
			promoted = promoted || f.Kind == Veteran && w.Agent(f.Unit).Kind() == "veteran" && w.Vitals[f.Unit.Index].Blows == 6 && w.isRecruitAtFirst(f.Unit)
		}
	}
	if got, want := w.Summary(), reference.Summary(); got != want || got.Fallen < 100 {
		t.Errorf("it ends with %v, want %v, and many fallen", got, want)
	}
	if len(activities) != int(Resting)+1 || !promoted {
		t.Errorf("the war had only the activities %v; a promotion: %v", activities, promoted)
	}
}

// isRecruitAtFirst goes by the unit's place in the roster, which shows in a war of one zone.
func (w *World) isRecruitAtFirst(u Unit) bool {
	i := slices.IndexFunc(w.Squads, func(s squad) bool { return slices.Contains(s.Members, u) })
	return line[u.Generation-w.Squads[i].ID] == Recruit
}

func TestALoadedWarGoesOnExactly(t *testing.T) {
	config := Config{Units: 300, Zones: 1, Seed: 2}
	inLua, inGo := twins(t, config)
	mod, w := must(LoadMod("")), inLua[0]
	for frame := range 1200 {
		advanceAlike(t, w, inGo[0])
		if frame%97 == 0 {
			saved := must(w.Save())
			w = must(New(mod, config, 0))
			check(t, w.Load(saved))
		}
	}
}

func TestSquadsCrossBordersInTheMiddleOfATask(t *testing.T) {
	inLua, inGo := twins(t, Config{Units: 800, Zones: 8, Seed: 3})
	crossed, inTask, withClaim := 0, 0, 0
	for frame := range 1200 {
		for zone := range inLua {
			advanceAlike(t, inLua[zone], inGo[zone])
		}
		if frame%10 != 0 {
			continue
		}
		exchange(t, inLua)
		for _, e := range exchange(t, inGo) {
			var s goSquad
			check(t, decode(e.Minds[0], &s))
			crossed++
			withClaim += s.Board.Charging
			if slices.ContainsFunc(s.Minds, func(m mind) bool { return m.Stage > 0 }) {
				inTask++
			}
		}
	}
	if inTask < 5 || withClaim < 5 {
		t.Errorf("%d squads crossed, but only %d in a task, and with %d claims", crossed, inTask, withClaim)
	}
}

func exchange(t *testing.T, zones []*World) []Emigrant {
	arrivals := make([][]Emigrant, len(zones)+2) // with room for the two ends
	for zone, w := range zones {
		westward, eastward, err := w.Emigrants()
		check(t, err)
		arrivals[zone], arrivals[zone+2] = append(arrivals[zone], westward...), append(arrivals[zone+2], eastward...)
	}
	for zone, w := range zones {
		check(t, w.Admit(arrivals[zone+1]))
	}
	return slices.Concat(arrivals...)
}

func TestAQueryFindsWhatASearchOfAllUnitsDoes(t *testing.T) {
	w, random := must(NewInGo(Config{Units: 900, Zones: 3}, 1)), rand.New(rand.NewPCG(1, 2))
	for range 300 { // by then, some stand outside the zone
		check(t, w.Advance())
	}
	w.Survey()
	all := slices.Collect(w.Figures())
	for _, f := range all {
		radius, near := random.Float64()*maxSight, map[Unit]bool{}
		for _, other := range all {
			if other.Team == f.Team && other != f && other.Position.within(radius, f.Position) {
				near[other.Unit] = true
			}
		}
		found := w.allies(f.Unit, radius)
		if len(found) != min(len(near), maxFound) || slices.ContainsFunc(found, func(u Unit) bool { return !near[u] }) {
			t.Fatalf("within %v of %+v it finds %v, want %v", radius, f, found, near)
		}
	}
}

func TestAModCannotCrashTheWarWithStrangeOrders(t *testing.T) {
	source := `local bt, patch = require "bt", require "bt.patch"
		return bt.mod { function(tree) return patch.replace(tree, "advance", function(bb, c)
			bb.first = bb.first or c.agent:enemies(math.huge)[1]
			if bb.first then bb.first:promote() bb.first:allies(-1) c.agent:attack(bb.first) c.agent:attack(c.agent) end
			if c.id % 2 == 0 then c.agent:flee_to(bt.vec(math.huge, -math.huge)) end
		end) end }`
	mod := must(LoadMod("", luabind.Mod{Name: "strange", FS: fstest.MapFS{"main.lua": {Data: []byte(source)}}}))
	w := must(New(mod, Config{Units: 200, Zones: 1}, 0))
	for range 800 {
		check(t, w.Advance())
	}
	if w.Fallen == 0 {
		t.Error("no handle has outlived its unit")
	}
}
