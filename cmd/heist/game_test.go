package main

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/btlua/btlua/luabind"
)

func start(t *testing.T, s setup) *game {
	t.Helper()
	if s.mod == nil {
		s.mod = builtInMod()
	}
	if s.levels == nil {
		s.levels = museum()
	}
	g, err := newGame(s)
	must(t, err)
	t.Cleanup(func() { must(t, g.program.Close()) })
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func modOf(tree string) fstest.MapFS {
	return fstest.MapFS{modFile: {Data: []byte(`local bt = require "bt" return ` + tree)}}
}

// room is a level with one guard, who walks from a to b.
func room(drawing string) []level {
	return []level{{name: "Room", rows: plan(drawing), posts: []post{{"Ada", "ab"}}}}
}

// autoplay lets the autopilot play, and returns the saved game after it.
func autoplay(t *testing.T, g *game, frames int) []byte {
	t.Helper()
	for range frames {
		if g.Outcome != playing {
			g.proceed()
		}
		g.step(g.autopilot())
	}
	saved, err := g.encode()
	if _, faults := g.news(); err != nil || faults != nil {
		t.Fatal(err, faults)
	}
	return saved
}

func TestEveryLevelIsARectangleInWhichAllFloorCanBeReached(t *testing.T) {
	for _, l := range museum() {
		way := l.flood(l.walkable, l.find(entrance)...)
		for c := range l.cells() {
			if reached := *way.mark(c) > 0; len(l.rows[c.Y]) != fullWidth/2 || l.walkable(c) != reached {
				t.Fatalf("%s is wrong at %v", l.name, c)
			}
		}
	}
}

func TestAGuardSeesAheadAndNotThroughWallsOrIntoPlants(t *testing.T) {
	l := &room(`
############
#   y#n    #
#n ay=y  yn#
#  y %y    #
#  n   #n  #
############`)[0]
	body := guard{At: l.find('a')[0], Heading: east}
	for c := range l.cells() {
		if tile := l.tile(c); strings.IndexByte("yn%", tile) >= 0 && body.sees(l, c) != (tile == 'y') {
			t.Errorf("seeing %v is %v", c, tile != 'y')
		}
	}
}

// statesUntil plays until the only guard is in a state, and returns those that it went through.
func statesUntil(t *testing.T, g *game, o order, last string) (states []string) {
	t.Helper()
	for range 60 * framesPerSecond {
		g.step(o)
		o = order{}
		states = slices.Compact(append(states, g.stateOf(g.program.Agents()[0])))
		if states[len(states)-1] == last {
			return states
		}
	}
	t.Fatalf("the guard went through %q, and never came to %s; errors: %v", states, last, g.faults)
	return nil
}

func TestAGuardGoesThroughEveryState(t *testing.T) {
	g := start(t, setup{levels: room(`
################
#@             #
#%######## #####
#$#      a    b#
#>##############`)})
	g.Thief.At = g.level().find(plant)[0].plus(compass(south))
	g.Tosses = []toss{{At: cell{3, 1}, Heading: east, Left: throwRange}}
	states := statesUntil(t, g, order{}, "return")
	states = append(states, statesUntil(t, g, order{}, "patrol")...)
	g.Thief.At = cell{3, 3}
	states = slices.Compact(append(states, statesUntil(t, g, order{}, "catch")...))
	want := []string{"patrol", "investigate", "search", "return", "patrol", "notice"}
	if !slices.Equal(states[:len(want)], want) || !slices.Contains(states, "chase") || g.Outcome != caught || g.Alarms != 1 {
		t.Errorf("the guard went through %q, and the thief is %s after %d alarms", states, g.Outcome, g.Alarms)
	}
}

func TestANoiseCancelsTheWalkInProgress(t *testing.T) {
	g := start(t, setup{levels: room(`
####################
#a                b#
####################
#@      $         >#`)})
	for g.Guards[0].At.X < 4 {
		g.step(order{})
	}
	g.step(order{throw: true})
	statesUntil(t, g, order{}, "investigate")
	stopped := g.Guards[0].At
	for range 5 {
		g.step(order{})
	}
	if len(g.walks) != 0 || g.Guards[0].At != stopped || g.Thief.Coins != startingCoins-1 || !slices.Equal(g.Coins, []cell{{8, 3}}) {
		t.Errorf("the guard went from %v to %v, and the coins lie at %v", stopped, g.Guards[0].At, g.Coins)
	}
}

func TestAWalkThatCannotBeMadeFails(t *testing.T) {
	for _, arg := range []string{`bt.vec(0, 0)`, `bt.vec(1e300, 0/0)`, `"home"`, `{ to = bt.vec(1, 1), speed = -1 }`, `{ speed = 1 }`} {
		g := start(t, setup{mod: modOf(`bt.selector { bt.request { "move", ` + arg + ` }, bt.set { "state", "stuck" } }`)})
		statesUntil(t, g, order{}, "stuck")
	}
}

func TestACrowdedGameIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	crowded := museum()[2:]
	crowded[0].posts = slices.Repeat(crowded[0].posts, 60) // fewer would all go to one worker
	want := autoplay(t, start(t, setup{levels: crowded, workers: 1}), 70)
	if got := autoplay(t, start(t, setup{levels: crowded, workers: 3}), 70); !bytes.Equal(got, want) {
		t.Error("three workers played another game than one")
	}
}

func TestALoadedGameGoesOnExactly(t *testing.T) {
	original, path := start(t, setup{seed: 1}), filepath.Join(t.TempDir(), "mön save")
	loaded := start(t, setup{seed: 99})
	for range 60 {
		must(t, original.save(path))
		_, err := loaded.load(path)
		must(t, err)
		if !bytes.Equal(autoplay(t, loaded, 23), autoplay(t, original, 23)) {
			t.Fatalf("the games differ at frame %d", original.Frame)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || original.Level == 0 {
		t.Errorf("saving left %v, and the game is in level %d", files, original.Level)
	}
}

func TestARewoundGameGoesOnExactly(t *testing.T) {
	g := start(t, setup{seed: 1})
	for range 25 {
		before := autoplay(t, g, 7)
		want := autoplay(t, g, 20)
		g.rewind(20)
		if !bytes.Equal(autoplay(t, g, 0), before) || !bytes.Equal(autoplay(t, g, 20), want) {
			t.Fatalf("the game differs at frame %d", g.Frame)
		}
	}
	if first, second := g.rewind(10_000), g.rewind(1); first != historyFrames || second != 0 {
		t.Errorf("it went back by %d frames, and then by %d", first, second)
	}
}

func TestARewindTakesBackWhatTheGuardsShare(t *testing.T) {
	g := start(t, setup{mod: modOf(`bt.tree { shared = { count = 0 }, function(_, c) c.shared.count = c.shared.count + 1 end }`)})
	want := autoplay(t, g, 5)
	autoplay(t, g, 10)
	g.rewind(10)
	if !bytes.Equal(autoplay(t, g, 0), want) {
		t.Error("the game differs from what it was")
	}
}

func TestADamagedSaveChangesNothing(t *testing.T) {
	g := start(t, setup{})
	saved, want := autoplay(t, g, 30), autoplay(t, g, 30)
	for i := 0; i < len(saved); i += 7 {
		altered := bytes.Clone(saved)
		altered[i] ^= 0x10
		for _, damaged := range [][]byte{saved[:i], altered} {
			if _, err := g.decode(damaged); err == nil || !bytes.Equal(autoplay(t, g, 0), want) {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

func TestAFailedSaveLeavesTheOldOne(t *testing.T) {
	g, path := start(t, setup{mod: modOf(`bt.action { function(bb) bb.trick = bt.succeed {} end }`)}), filepath.Join(t.TempDir(), "save")
	must(t, g.save(path))
	g.step(order{})
	g.step(order{})
	if err := g.save(path); err == nil || !strings.Contains(err.Error(), "trick") {
		t.Errorf("saving a node gave %v", err)
	}
	_, err := g.load(path)
	must(t, err)
}

func heist(args ...string) (code int, out, errOut string) {
	var stdout, stderr strings.Builder
	return run(context.Background(), args, &stdout, &stderr), stdout.String(), stderr.String()
}

func TestHeadlessPrintsTheSameForTheSameSeed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my güards")
	if code, _, errOut := heist("--export-mod", dir); code != 0 {
		t.Fatal(errOut)
	}
	code, want, errOut := heist("--headless", "--seed", "3")
	if code != 0 || !strings.Contains(want, "result: escaped in The Vault") {
		t.Fatalf("exit code %d: %s%s", code, want, errOut)
	}
	if _, got, _ := heist("--headless", "--seed", "3", "--workers", "4", "--mod", dir); got != want {
		t.Errorf("the second game went:\n%s\nand the first:\n%s", got, want)
	}
	if _, other, _ := heist("--headless", "--seed", "5"); other == want {
		t.Error("another seed played the same game")
	}
}

func TestBadArgumentsAndBrokenModsAreExplained(t *testing.T) {
	folder := func(mod fs.FS) string {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, mod))
		return dir
	}
	broken, kept := folder(modOf("bt.sequnce {}")), filepath.Join(folder(modOf("kept")), modFile)
	for _, test := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"--sed", "1"}, 2, "--sed"},
		{[]string{"--workers", "0"}, 2, "from 1 to 256"},
		{[]string{"--headless", "--live"}, 2, "real time"},
		{[]string{"guards"}, 2, "unexpected argument"},
		{[]string{"--mod", t.TempDir()}, 1, "no folder with a main.lua"},
		{[]string{"--export-mod", broken}, 1, "not empty"},
		{[]string{"--headless", "--mod", broken, "--record", kept}, 1, "main.lua:1"},
		{[]string{"--headless", "--record", filepath.Join(kept, "below")}, 1, "below"},
		{[]string{"--headless", "--mod", folder(modOf(`bt.action { function() error("oops\27[2J") end }`))}, 1, "oops"},
	} {
		if code, _, errOut := heist(test.args...); code != test.code || !strings.Contains(errOut, test.want) || strings.Contains(errOut, "\x1b") || len(errOut) > 2000 {
			t.Errorf("%q: exit code %d and %q", test.args, code, errOut)
		}
	}
	if data, _ := os.ReadFile(kept); !bytes.HasSuffix(data, []byte("kept")) {
		t.Error("a mod that did not load cost the older recording")
	}
}

func TestGuardsOutOfEarshotCoverDifferentDoorways(t *testing.T) {
	g := start(t, setup{levels: []level{{name: "Hall", posts: []post{{"Ada", "ab"}, {"Bo", "cd"}, {"Cy", "ef"}}, rows: plan(`
########################################
#                                 c  d #
#                                 e  f #
#####  ###  ##                        >#
#    a b                               #
#    $   @                             #
########################################`)}}})
	key, spots := g.program.Key("spot"), map[luabind.Vec]bool{}
	statesUntil(t, g, order{}, "chase")
	g.step(order{})
	for _, agent := range g.program.Agents()[1:] {
		state, _ := agent.String(g.program.Key("state"))
		spot, _ := agent.Vec(key)
		spots[spot] = state == "cover"
	}
	if want := (map[luabind.Vec]bool{{X: 5, Y: 3}: true, {X: 10, Y: 3}: true}); !maps.Equal(spots, want) {
		t.Errorf("they cover %v, want %v", spots, want)
	}
}
