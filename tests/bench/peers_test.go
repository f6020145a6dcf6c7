package bench

import (
	"testing"

	peer "github.com/joeycumines/go-behaviortree"
	b3 "github.com/magicsea/behavior3go"
	"github.com/magicsea/behavior3go/config"
	b3core "github.com/magicsea/behavior3go/core"
	"github.com/magicsea/behavior3go/loader"
	lua "github.com/yuin/gopher-lua"
	luar "layeh.com/gopher-luar"
)

// guard is one agent of the guard workload, for every contestant that is written in Go.
type guard struct {
	X, Score          int32
	Ticks             int32
	Branch, cursor    int8
	Hears, Sees, Near bool
}

// inputs are what agent i senses before update t.
func inputs(t, i int) (hears, sees, near bool) {
	phase := (t + 37*i) % 200
	return 100 <= phase && phase < 160, 130 <= phase && phase < 150, 145 <= phase && phase < 150
}

// count reports whether a leaf has now had n ticks.
func (g *guard) count(n int32) bool {
	if g.Ticks++; g.Ticks < n {
		return false
	}
	g.Ticks = 0
	return true
}

// enter forgets the progress of another branch.
func (g *guard) enter(branch int8) {
	if g.Branch != branch {
		g.Branch, g.cursor, g.Ticks = branch, 0, 0
	}
}

func guardGame(guards []guard, update func(t int)) game {
	return game{agents: len(guards), update: update, sums: func() (x, score float64) {
		for _, g := range guards {
			x, score = x+float64(g.X), score+float64(g.Score)
		}
		return x, score
	}}
}

// limit is a hand-written state machine: what no tree can beat.
func limit(_ testing.TB, agents int) game {
	guards := make([]guard, agents)
	return guardGame(guards, func(t int) {
		for i := range guards {
			g := &guards[i]
			g.Hears, g.Sees, g.Near = inputs(t, i)
			g.decide()
		}
	})
}

func (g *guard) decide() {
	switch {
	case g.Near:
		g.Branch, g.Score = 0, g.Score+7
	case g.Sees:
		g.Branch, g.X = 0, g.X+2
	case g.Hears:
		if g.enter(1); g.cursor == 0 {
			if g.X++; !g.count(6) {
				return
			}
		}
		g.cursor, g.Score = 1, g.Score+1
	default:
		if g.enter(2); g.cursor == 0 {
			if g.X--; !g.count(10) {
				return
			}
		}
		if g.cursor, g.Score = 1, g.Score+3; g.count(5) {
			g.cursor = 0
		}
	}
}

// peerGame runs go-behaviortree, tuned: one shared tree, whose sequences keep their cursor in the
// agent. leaf makes the named leaves, which work on *current.
func peerGame(tb testing.TB, guards []guard, current *int, leaf func(name string) peer.Tick) game {
	node := func(name string) peer.Node { return peer.New(leaf(name)) }
	resuming := func(branch int8, children ...peer.Node) peer.Node {
		return peer.New(func(children []peer.Node) (peer.Status, error) {
			g := &guards[*current]
			for g.enter(branch); int(g.cursor) < len(children); g.cursor++ {
				if status, err := children[g.cursor].Tick(); status != peer.Success {
					return status, err
				}
			}
			g.cursor = 0
			return peer.Success, nil
		}, children...)
	}
	root := peer.New(peer.Selector,
		peer.New(peer.Sequence, node("near"), node("catch")),
		peer.New(peer.Sequence, node("sees"), node("chase")),
		peer.New(peer.Sequence, node("hears"), resuming(1, node("approach"), node("look"))),
		resuming(2, node("walk"), node("rest")),
	)
	return guardGame(guards, func(t int) {
		for i := range guards {
			g := &guards[i]
			g.Hears, g.Sees, g.Near = inputs(t, i)
			*current = i
			if _, err := root.Tick(); err != nil {
				tb.Fatal(err)
			}
		}
	})
}

func goPeer(tb testing.TB, agents int) game {
	guards, i := make([]guard, agents), 0
	either := func(succeeds bool, otherwise peer.Status) (peer.Status, error) {
		if succeeds {
			return peer.Success, nil
		}
		return otherwise, nil
	}
	type nodes = []peer.Node
	leaves := map[string]peer.Tick{
		"near":  func(nodes) (peer.Status, error) { return either(guards[i].Near, peer.Failure) },
		"sees":  func(nodes) (peer.Status, error) { return either(guards[i].Sees, peer.Failure) },
		"hears": func(nodes) (peer.Status, error) { return either(guards[i].Hears, peer.Failure) },
		"catch": func(nodes) (peer.Status, error) {
			g := &guards[i]
			g.Branch = 0
			g.Score += 7
			return peer.Running, nil
		},
		"chase": func(nodes) (peer.Status, error) { g := &guards[i]; g.Branch = 0; g.X += 2; return peer.Running, nil },
		"look":  func(nodes) (peer.Status, error) { guards[i].Score++; return peer.Running, nil },

		"approach": func(nodes) (peer.Status, error) { g := &guards[i]; g.X++; return either(g.count(6), peer.Running) },
		"walk":     func(nodes) (peer.Status, error) { g := &guards[i]; g.X--; return either(g.count(10), peer.Running) },
		"rest": func(nodes) (peer.Status, error) {
			g := &guards[i]
			g.Score += 3
			return either(g.count(5), peer.Running)
		},
	}
	return peerGame(tb, guards, &i, func(name string) peer.Tick { return leaves[name] })
}

const glueLeaves = `
local RUNNING, SUCCESS, FAILURE = 1, 2, 3
local function count(g, n)
  g.Ticks = g.Ticks + 1
  if g.Ticks < n then return RUNNING end
  g.Ticks = 0
  return SUCCESS
end
function near(g) return g.Near and SUCCESS or FAILURE end
function sees(g) return g.Sees and SUCCESS or FAILURE end
function hears(g) return g.Hears and SUCCESS or FAILURE end
function catch(g) g.Branch = 0; g.Score = g.Score + 7; return RUNNING end
function chase(g) g.Branch = 0; g.X = g.X + 2; return RUNNING end
function look(g) g.Score = g.Score + 1; return RUNNING end
function approach(g) g.X = g.X + 1; return count(g, 6) end
function walk(g) g.X = g.X - 1; return count(g, 10) end
function rest(g) g.Score = g.Score + 3; return count(g, 5) end`

// glue is the Go peer with Lua leaves, which get the agent's struct through stock luar.
func glue(tb testing.TB, agents int) game {
	L := lua.NewState()
	tb.Cleanup(L.Close)
	if err := L.DoString(glueLeaves); err != nil {
		tb.Fatal(err)
	}
	guards, objects, i := make([]guard, agents), make([]lua.LValue, agents), 0
	for k := range guards {
		objects[k] = luar.New(L, &guards[k])
	}
	return peerGame(tb, guards, &i, func(name string) peer.Tick {
		call := lua.P{Fn: L.GetGlobal(name), NRet: 1, Protect: true}
		return func([]peer.Node) (peer.Status, error) {
			if err := L.CallByParam(call, objects[i]); err != nil {
				return peer.Failure, err
			}
			defer L.Pop(1)
			return peer.Status(L.ToInt(-1)), nil
		}
	})
}

// b3Leaf is any of the guard's leaves for behavior3go, which closes interrupted branches itself.
type b3Leaf struct {
	b3core.Action
	run func(*guard) b3.Status
}

func (l *b3Leaf) Initialize(cfg *config.BTNodeCfg) {
	l.Action.Initialize(cfg)
	either := func(succeeds bool, otherwise b3.Status) b3.Status {
		if succeeds {
			return b3.SUCCESS
		}
		return otherwise
	}
	l.run = map[string]func(*guard) b3.Status{
		"near":     func(g *guard) b3.Status { return either(g.Near, b3.FAILURE) },
		"sees":     func(g *guard) b3.Status { return either(g.Sees, b3.FAILURE) },
		"hears":    func(g *guard) b3.Status { return either(g.Hears, b3.FAILURE) },
		"catch":    func(g *guard) b3.Status { g.Branch = 0; g.Score += 7; return b3.RUNNING },
		"chase":    func(g *guard) b3.Status { g.Branch = 0; g.X += 2; return b3.RUNNING },
		"look":     func(g *guard) b3.Status { g.Score++; return b3.RUNNING },
		"approach": func(g *guard) b3.Status { g.enter(1); g.X++; return either(g.count(6), b3.RUNNING) },
		"walk":     func(g *guard) b3.Status { g.enter(2); g.X--; return either(g.count(10), b3.RUNNING) },
		"rest":     func(g *guard) b3.Status { g.Score += 3; return either(g.count(5), b3.RUNNING) },
	}[cfg.Id]
}

func (l *b3Leaf) OnTick(tick *b3core.Tick) b3.Status { return l.run(tick.GetTarget().(*guard)) }

func behavior3go(_ testing.TB, agents int) game {
	tree := config.BTTreeCfg{Root: "root", Nodes: map[string]config.BTNodeCfg{}}
	for id, node := range map[string][]string{
		"root": {"Priority", "catching", "chasing", "hearing", "patrol"}, "catching": {"Sequence", "near", "catch"},
		"chasing": {"Sequence", "sees", "chase"}, "hearing": {"Sequence", "hears", "investigate"},
		"investigate": {"MemSequence", "approach", "look"}, "patrol": {"MemSequence", "walk", "rest"},
	} {
		tree.Nodes[id] = config.BTNodeCfg{Id: id, Name: node[0], Children: node[1:]}
	}
	for _, id := range []string{"near", "sees", "hears", "catch", "chase", "look", "approach", "walk", "rest"} {
		tree.Nodes[id] = config.BTNodeCfg{Id: id, Name: "Leaf"}
	}
	kinds := b3.NewRegisterStructMaps()
	kinds.Register("Leaf", new(b3Leaf))
	root, guards, boards := loader.CreateBevTreeFromConfig(&tree, kinds), make([]guard, agents), make([]*b3core.Blackboard, agents)
	for i := range boards {
		boards[i] = b3core.NewBlackboard()
	}
	return guardGame(guards, func(t int) {
		for i := range guards {
			g := &guards[i]
			g.Hears, g.Sees, g.Near = inputs(t, i)
			root.Tick(g, boards[i])
		}
	})
}
