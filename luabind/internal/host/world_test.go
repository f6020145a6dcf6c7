package host

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/interp"
	"github.com/btlua/btlua/luabind/internal/lua/lib"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var errNoPath = errors.New("no path")

// errCode is an error that luar would turn into a number.
type errCode int

func (e errCode) Error() string { return fmt.Sprintf("code %d", int(e)) }

type (
	Point struct{ X, Y float32 }
	Stats struct{ Str, Hidden int }
	Body  struct{ Mass float64 }
	Item  struct {
		Name   string
		Weight float64
	}
	Secret struct{ Code int }
	Hit    struct {
		At       Point
		MaxHP    int
		By       *NPC
		internal int
	}
	Named  interface{ Label() string }
	Tree   []Tree
	Unit   struct{ Index, Generation uint32 }
	Ticket uint64
)

func (b *Body) Heft() float64 { return b.Mass }
func (i *Item) Label() string { return i.Name }

type NPC struct {
	sync.Mutex
	*Body
	Name     string
	HP       float64
	Level    uint8
	ID       int64
	Alive    bool
	Pos      value.Vec
	Cell     Point
	Rest     time.Duration
	Target   *NPC
	Held     *Item
	Stats    Stats
	Tags     []string
	Scores   map[string]int
	Grid     [2]int
	Secret   *Secret
	Extra    any
	Password string
	during   func()
}

func (n *NPC) Heal(by float64) float64         { n.HP += by; return n.HP }
func (n *NPC) Say(text string) string          { return text }
func (n *NPC) Twice(text string) string        { return text + text }
func (n *NPC) Hurt() bool                      { return n.HP < 10 }
func (n *NPC) Follow(other *NPC) *NPC          { n.Target = other; return other }
func (n *NPC) Take(item *Item) *Item           { n.Held = item; return item }
func (n *NPC) SetLevel(level uint8)            { n.Level = level }
func (n *NPC) Echo(id int64) int64             { return id }
func (n *NPC) Serial() int64                   { return n.ID }
func (n *NPC) Step(to Point) Point             { return to }
func (n *NPC) Sleep(d time.Duration) string    { return d.String() }
func (n *NPC) Act() engine.Status              { return engine.Status(n.Level) }
func (n *NPC) Read(thing Named) string         { return thing.Label() }
func (n *NPC) MoveTo(value.Vec) error          { return errNoPath }
func (n *NPC) Walk([]Point) (int, error)       { return 0, errCode(7) }
func (n *NPC) Train(s Stats) Stats             { return s }
func (n *NPC) Sort(tags []string) []string     { return tags }
func (n *NPC) Climb(Tree)                      {}
func (n *NPC) LastHit() Hit                    { return Hit{Point{1, 2}, 3, n, 4} }
func (n *NPC) Boom()                           { panic(n.Extra) }
func (n *NPC) BoomAll([]int)                   { panic(n.Extra) }
func (n *NPC) Nested(list []int) []int         { n.during(); return list }
func (n *NPC) Weigh(m map[int]bool) int        { return len(m) }
func (n *NPC) Count(rows [][]float64) int      { return len(rows) }
func (n *NPC) Sum(a int, rest ...int) (s int)  { return a + len(rest) }
func (n *NPC) Ratio(a, b float64) float64      { return a / b }
func (n *NPC) Where() (float64, float64)       { return n.Pos.X, n.Pos.Y }
func (n *NPC) Waits(d []time.Duration) []int64 { return []int64{int64(d[0])} }

var squad = []Unit{{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {7, 1}, {8, 1}}

func testBinding(t testing.TB) *Binding {
	t.Helper()
	b, err := NewBinding([]Class{
		Expose[NPC](strings.Fields(`name hp level id alive pos cell rest target held stats tags scores grid secret extra mass
			heal say hurt follow take set_level echo serial step sleep act read move_to walk train sort climb last_hit
			boom boom_all nested weigh count sum ratio where waits heft twice`)...).Writable("hp", "level", "target", "tags", "cell", "mass"),
		Expose[Item]("name", "weight"),
		Expose[Stats]().Writable("str"),
		ExposeHandle[Unit](Module{"index": func(u Unit) uint32 { return u.Index }}),
		ExposeHandle[Ticket](nil).ZeroIsNil(),
	}, map[string]Module{"game": {
		"gravity": 9.5,
		"teams":   []string{"red", "blue"},
		"half":    func(f float64) float64 { return f / 2 },
		"hp_of":   func(n *NPC) float64 { return n.HP },
		"join":    strings.Join,
		"squad":   func() []Unit { return squad },
		"zeros":   func(n int) []int { return make([]int, n) },
		"first":   DynamicFunc(func(args []value.Value) ([]value.Value, error) { return args[:1], nil }),
	}})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// world runs scripts whose globals are npc, other, item, game and vec.
type world struct {
	testing.TB
	binding    *Binding
	caller     *Caller
	env        *vm.Env
	thread     *vm.Thread
	npc, other *NPC
}

func newWorld(t testing.TB) *world { return newWorldOf(t, testBinding(t)) }

func newWorldOf(t testing.TB, b *Binding) *world {
	w := &world{TB: t, binding: b, env: lib.NewEnv(), other: &NPC{Name: "Bo"}}
	w.npc = &NPC{
		Body: &Body{80}, Name: "Al", HP: 7, Level: 1, Alive: true, Pos: value.Vec{X: 1, Y: 2, Z: 3}, Cell: Point{4, 5},
		Rest: 1500 * time.Millisecond, Target: w.other, Stats: Stats{3, 9}, Tags: []string{"a", "b"},
		Scores: map[string]int{"z": 1, "a": 2, "m": 3}, Grid: [2]int{8, 9}, Secret: &Secret{1}, Password: "hunter2",
	}
	w.thread = vm.NewThread(vm.Limits{WallClock: -1}, w.env, nil)
	w.caller = NewCaller(b, w.thread)
	w.define("npc", w.npc)
	w.define("other", w.other)
	w.define("item", &Item{"coin", 1})
	w.env.Globals.SetString("vec", vm.NewVec)
	if game, ok := b.Module("game"); ok {
		w.env.Globals.SetString("game", game.Value())
	}
	return w
}

func (w *world) value(v any) value.Value {
	w.Helper()
	imported, err := w.binding.Import(v)
	if err != nil {
		w.Fatal(err)
	}
	return imported
}

func (w *world) define(name string, v any) { w.env.Globals.SetString(name, w.value(v)) }

func (w *world) compile(source string) value.Value {
	w.Helper()
	unit, err := interp.Compile("mod.lua", []byte(source), vm.Limits{}.WithDefaults())
	if err != nil {
		w.Fatal(err)
	}
	return unit.Load(w.env)
}

func (w *world) run(source string) ([]value.Value, *vm.Error) {
	w.Helper()
	fn := w.compile(source)
	w.thread.BeginUpdate()
	w.thread.BeginCall()
	return w.thread.Protect(fn)
}

func (w *world) eval(source string) value.Value {
	w.Helper()
	results, err := w.run(source)
	if err != nil {
		w.Fatal(err)
	}
	return results[0]
}

// outcome is the script's results, or "error: " and its message.
func (w *world) outcome(source string) string {
	w.Helper()
	results, err := w.run(source)
	if err != nil {
		return "error: " + err.Message
	}
	var texts []string
	for _, v := range results {
		texts = append(texts, value.Describe(v))
	}
	return strings.Join(texts, ", ")
}

// expect runs each script in a fresh world, and compares its outcome.
func expect(t *testing.T, cases [][2]string) {
	t.Helper()
	b := testBinding(t)
	for _, c := range cases {
		if got := newWorldOf(t, b).outcome(c[0]); got != c[1] {
			t.Errorf("%s\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
