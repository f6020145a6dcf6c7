package programs

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/btlua/btlua/luabind"
)

var (
	programCount = flag.Int("programs", 16, "how many random programs of each kind a test runs")
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first one")
	fullSoak     = flag.Bool("soak", false, "run the soak test, which has ten times as many")
)

// sample is a run of seeds.
type sample struct {
	first uint64
	count int
}

func usualSample() sample {
	if testing.Short() {
		return sample{*firstSeed, (*programCount + 3) / 4}
	}
	return sample{*firstSeed, *programCount}
}

// programs returns an action and a task for each seed.
func (s sample) programs(extended bool) []program {
	var programs []program
	for i := range uint64(s.count) {
		programs = append(programs, generate(s.first+i, false, extended), generate(s.first+i, true, extended))
	}
	return programs
}

func wantNoDifference(t *testing.T, programs []program, differ comparison) {
	t.Helper()
	for _, p := range programs {
		if differ(p) != "" {
			report(t, p, differ)
		}
	}
}

// againstCompiled compares a program compiled with the same under options.
func againstCompiled(name string, options luabind.Options) comparison {
	return func(p program) string {
		compiled := play(p, luabind.Options{})
		if compiled.has(doesNotLoad) || compiled.has("panicked") {
			return strings.Join(compiled, "\n")
		}
		return difference("compiled", compiled, name, play(p, options))
	}
}

func (s sample) wantWhatLuaGives(t *testing.T) { wantWhatLuaGives(t, s.programs(false)) }

// wantWhatLuaGives compares both tiers with lua5.1, and with each other in what only they share.
func wantWhatLuaGives(t *testing.T, programs []program) {
	compare := func(p program, want transcript) string {
		compiled, interpreted := play(p, luabind.Options{}), play(p, luabind.Options{Interpret: true})
		if text := difference("compiled", compiled, "interpreted", interpreted); text != "" {
			return text
		}
		return difference("btlua", compiled.withoutDetails(), "lua5.1", want)
	}
	for batch := range slices.Chunk(programs, 200) {
		for i, want := range inLua51(t, batch...) {
			if compare(batch[i], want) != "" {
				report(t, batch[i], func(p program) string { return compare(p, inLua51(t, p)[0]) })
			}
		}
	}
}

func (s sample) wantTiersToAgree(t *testing.T) {
	wantNoDifference(t, s.programs(true), againstCompiled("interpreted", luabind.Options{Interpret: true}))
}

func TestRandomProgramsDoWhatLuaDoes(t *testing.T)      { usualSample().wantWhatLuaGives(t) }
func TestBothTiersAgreeOnWhatOnlyBtluaHas(t *testing.T) { usualSample().wantTiersToAgree(t) }

func TestRareProgramsDoWhatLuaDoes(t *testing.T) {
	const meddler = "local m = setmetatable({}, {__index = function() n0, t0, s0 = n0 + 1, {'new'}, 'y' return 1 end}) "
	var programs []program
	for _, body := range []string{
		meddler + "show(n0 + m.x, n0 < m.x + 1.5, t0[m.x])",
		meddler + "t0.y = m.x dump(t0) t0[m.x] = 2 dump(t0) s0 = 'x' bb.t[s0] = m.x dump(bb.t)",
		"floor, RANGE, LIST[1] = math.floor, 7, 3 show(floor(2.5))",
	} {
		programs = append(programs, program{name: body, source: prelude + leafStart + "\n" + body + " end", updates: 1})
	}
	wantWhatLuaGives(t, programs)
}

func TestASoakOfRandomProgramsShowsNoDifference(t *testing.T) {
	if !*fullSoak {
		t.Skip("it runs with -soak")
	}
	s := sample{*firstSeed + uint64(*programCount), 10 * *programCount}
	t.Run("lua5.1", s.wantWhatLuaGives)
	t.Run("tiers", s.wantTiersToAgree)
	t.Run("moves", s.wantMovesToChangeNothing)
	t.Run("rollbacks", s.wantRollbacksToChangeNothing)
	t.Run("watching", s.wantWatchingToChangeNothing)
	t.Run("forgeries", s.wantForgeriesToDoNoHarm)
}

// An isolated agent's bb and c.mem are real tables, so a key that the survey missed would differ.
// Nothing is frozen for it, so a program that tries to change the mod is left out.
func TestAnIsolatedAgentDoesWhatACompiledOneDoes(t *testing.T) {
	programs := slices.DeleteFunc(usualSample().programs(true), func(p program) bool {
		return p.task || slices.ContainsFunc(frozenWrites, func(write string) bool { return strings.Contains(p.source, write) })
	})
	wantNoDifference(t, programs, againstCompiled("isolated", luabind.Options{Isolate: true}))
}

// The comparisons above mean little if most programs stop at their first statement.
func TestRandomProgramsGetSomewhere(t *testing.T) {
	const count = 40
	var finished, waited, caught int
	for seed := range uint64(count) {
		lines := play(generate(seed, true, seed%2 == 0), luabind.Options{})
		for text, tally := range map[string]*int{"!success": &finished, "update 3": &waited, "!leaf.lua:": &caught} {
			if lines.has(text) {
				*tally++
			}
		}
	}
	if finished < count/2 || waited < count/3 || caught < count/8 {
		t.Errorf("of %d tasks, %d ended well, %d waited twice and %d had an error", count, finished, waited, caught)
	}
}

// FuzzTiers runs any text as the body of a leaf, compiled and interpreted.
func FuzzTiers(f *testing.F) {
	for seed := range uint64(40) {
		task := seed%2 == 0
		f.Add(randomStatement(seed, task), task)
	}
	limits := luabind.Limits{CallInstructions: 20_000, CallDepth: 60, StringBytes: 4000, WallClock: -1, LoadWallClock: -1}
	f.Fuzz(func(t *testing.T, body string, task bool) {
		p := program{source: prelude + requires + leafStart + setVectors + "\n" + body + "\nend", task: task, updates: 4}
		interpreted := play(p, luabind.Options{Limits: limits, Interpret: true})
		compiled := play(p, luabind.Options{Limits: limits})
		if !strings.Contains(body, "panicked") && (compiled.has("panicked") || interpreted.has("panicked")) {
			t.Fatalf("compiled: %q\ninterpreted: %q", compiled, interpreted)
		}
		if compiled.has(hitLimit) || interpreted.has(hitLimit) {
			return // the tiers count their work differently
		}
		if text := difference("compiled", compiled, "interpreted", interpreted); text != "" {
			t.Fatal(text)
		}
	})
}
