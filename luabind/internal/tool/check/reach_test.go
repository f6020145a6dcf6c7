package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
)

// randomTree writes a tree with one node a line, each named after its line.
type randomTree struct {
	*rand.Rand
	lines []string
}

func (r *randomTree) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r *randomTree) node(depth int) {
	kind, children := r.pick("succeed {", "fail {", "idle {", "wait { 0.1,", "wait { 0,", "chance { 0.5,", "chance { 0,", "chance { 1,",
		"action { any,", "action { any,", "wait { few,", "compare { 'coin', '==', true,"), 0
	switch shape := r.IntN(5); {
	case depth == 0:
	case shape < 2:
		kind, children = r.pick("sequence {", "selector {", "sequence { reactive = true,", "selector { reactive = true,", "priority {",
			"random_sequence { weights = { 1, 0, 2 },", "random_selector {", "parallel {", "parallel { success = 'one',", "parallel { master = 2,",
			"sequence { resume = true,", "switch { next_case,", "random_sequence { weights = { few, 1, few },",
			"parallel { success = 2, retick = true,", "parallel { success = 3, failure = 3,", "parallel { success = 1, failure = 1,"), 3
	case shape < 4:
		kind, children = r.pick("invert {", "force_success {", "force_failure {", "loop {", "loop { times = 2,", "loop { times = 0,",
			"loop { stop_on = bt.FAILURE,", "loop { times = 2, stop_on = bt.BLOCKED,", "retry {", "retry { times = 2,", "limit { times = 1,",
			"loop { times = few,", "retry { times = few,", "loop { every = 0.2,", "during { update = any,",
			"time_limit { seconds = 0.2,", "cooldown { seconds = 0.3,", "when { coin,", "conditional { coin,"), 1
	}
	r.lines = append(r.lines, fmt.Sprintf("bt.%s name = '%d',", kind, len(r.lines)+1))
	for range children {
		r.node(depth - 1)
	}
	r.lines = append(r.lines, "},")
}

func TestNoChildThatIsReportedAsUnreachableEverStarts(t *testing.T) {
	reported := 0
	for seed := range uint64(400) {
		r := &randomTree{Rand: rand.New(rand.NewPCG(seed, 0)), lines: []string{
			"local bt = require 'bt' local function coin(bb) return bb.coin end " +
				"local function few(bb) return bb.coin and 1 or 0 end local function next_case(_, c) return tostring(c.id * 3) end",
			"local function any(bb) bb.coin = math.random() < 0.5 return ({ bt.SUCCESS, bt.FAILURE, bt.RUNNING, bt.BLOCKED })[math.random(4)] end",
			"return bt.tree { blackboard = { coin = true },",
		}}
		r.node(3)
		source := strings.Join(r.lines, "\n") + "}"
		dead := map[int]bool{}
		for _, p := range checked(t, source, nil).Problems {
			dead[p.Line] = dead[p.Line] || p.Code == "BT308"
		}
		var program *agent.Program
		options := agent.Options{Trace: func(e agent.Event) {
			if line := program.Sites()[e.Node].Source.Line; e.Kind == agent.Step && e.Type == engine.Started && dead[line] {
				t.Fatalf("line %d started in\n%s", line, source)
			}
		}}
		options.Limits.WallClock, options.Limits.LoadWallClock = -1, -1
		program, err := agent.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}}, "main.lua", options)
		if err != nil {
			continue // a gate or a priority in a place that does not suit it
		}
		reported += len(dead)
		for id := range uint64(5) {
			if _, err := program.NewAgent(agent.AgentOptions{Seed: id}); err != nil {
				t.Fatal(err)
			}
		}
		for range 20 {
			if err := program.TickAll(100 * time.Millisecond); err != nil {
				t.Fatal(err)
			}
		}
	}
	if reported < 150 {
		t.Errorf("only %d children were reported, which tests too little", reported)
	}
}
