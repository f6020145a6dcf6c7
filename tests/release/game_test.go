// Package release checks that what the first release stored still opens, whole.
//
// The files in testdata/stored were written by the code of commit a2caa3c, playing the game in this
// file with the mods in testdata/mod. Never write them again, and never edit those mods: a save
// holds a hash of their text.
package release

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// The saves were made after update savedAt, and each stored text covers the updates up to lastUpdate.
const savedAt, lastUpdate = 21, 36

type pawn struct {
	Name string
	HP   int
}

func (p *pawn) Greet(other *pawn) string { return fmt.Sprint(p.Name, p.HP, " greets ", other.Name) }

// pawnCodec stores a pawn by its name.
type pawnCodec map[string]*pawn

func (pawnCodec) Encode(object any) ([]byte, error) { return []byte(object.(*pawn).Name), nil }

func (c pawnCodec) Decode(data []byte) (any, error) { return c.named(string(data)), nil }

func (c pawnCodec) named(name string) *pawn {
	if c[name] == nil {
		c[name] = &pawn{Name: name, HP: 10}
	}
	return c[name]
}

// every is a decorator that ticks its child once in so many updates.
type every struct {
	Updates int
	waited  int
}

func (e *every) Tick(c luabind.NodeContext) engine.Status {
	c.Agent().SetNumber(c.Key("luck"), float64(int(c.Random()*100)))
	e.waited++
	if e.waited < e.Updates {
		return engine.Running
	}
	return c.TickChild(0)
}

// game drives a program by the number of the update alone, so it has no state of its own to save.
type game struct {
	*luabind.Program
	t     *testing.T
	pawns pawnCodec
	log   strings.Builder
}

func newGame(t *testing.T, files fs.FS, mod string, options luabind.Options) *game {
	t.Helper()
	g := &game{t: t, pawns: pawnCodec{}}
	service := luabind.Service{Start: func(*luabind.Request) {}}
	options.Services = map[string]luabind.Service{"move": service, "errand": service}
	options.Classes = []luabind.Class{luabind.Expose[pawn]("name", "greet").Writable("hp")}
	options.Modules = map[string]luabind.Module{"game": {"double": func(n int) int { return 2 * n }}}
	options.Nodes = []luabind.NodeKind{luabind.Decorator("every", every{}).Writes("luck")}
	options.Limits = luabind.Limits{CallInstructions: 100_000, WallClock: -1, LoadWallClock: -1}
	options.Codec = g.pawns
	options.Print = func(a *luabind.Agent, line string) { fmt.Fprintf(&g.log, "%d: %s\n", a.ID(), line) }
	var err error
	g.Program, err = luabind.Load(files, mod+".lua", options)
	g.check(err)
	t.Cleanup(func() { _ = g.Close() })
	return g
}

func (g *game) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) spawn(seed uint64) *luabind.Agent {
	a, err := g.NewAgent(luabind.AgentOptions{Seed: seed, Host: g.pawns.named(fmt.Sprint("pawn", seed))})
	g.check(err)
	g.check(a.Set(g.Key("foe"), g.pawns.named("foe")))
	a.SetVec(g.Key("position"), luabind.Vec{})
	return a
}

// play runs the updates from first to last. What the game sends after an update waits for the next.
func (g *game) play(first, last int) {
	for update := first; update <= last; update++ {
		fmt.Fprintf(&g.log, "update %d\n", update)
		for _, a := range g.Agents() {
			a.SetBool(g.Key("alarm"), update%10 < 2)
			a.SetVec(g.Key("target"), luabind.Vec{X: float64(update / 5 * 3), Y: 8})
		}
		for _, failure := range luabind.Errors(g.TickAll(time.Second)) {
			fmt.Fprintf(&g.log, "%d: error %s\n", failure.Agent.ID(), limitOrMessage(failure))
		}
		for _, a := range g.Agents() {
			g.answer(a, update)
		}
	}
}

func limitOrMessage(failure *luabind.Error) string {
	if failure.Limit != "" {
		return failure.Limit
	}
	return failure.Error()
}

// answer rings the bell and finishes requests. At savedAt, a bell is on its way to every agent, and
// results to those with an even ID.
func (g *game) answer(a *luabind.Agent, update int) {
	if update%7 == 0 {
		g.check(a.Send("bell", []int{update}))
	}
	if (update+a.ID()%2)%3 != 0 {
		return
	}
	for _, request := range a.Requests() {
		goal := request.Arg()
		if fields, ok := goal.(map[string]any); ok && fields["to"] != nil {
			goal = fields["to"]
		}
		if point, ok := goal.(luabind.Vec); ok {
			a.SetVec(g.Key("position"), point)
			g.check(request.Finish(engine.Success, nil))
		} else {
			g.check(request.Finish(engine.Success, fmt.Sprint(goal)))
		}
	}
}

// goOn plays on from a restored save, and returns what the restore reported and the mod printed.
func (g *game) goOn(report luabind.Report) string {
	fmt.Fprintf(&g.log, "migrated: %v\ntasks: %q\n", report.Migrated, report.Tasks)
	g.play(savedAt+1, lastUpdate)
	return g.log.String()
}
