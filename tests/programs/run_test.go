package programs

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind"
)

// transcript is what a program printed, with a line for each update and each error. A line that
// starts with "!" has details that only btlua's tiers share.
type transcript []string

// These start the lines for a program that is refused, and for an error that a limit raised.
const (
	doesNotLoad = "it does not load: "
	hitLimit    = "!hit the limit "
)

func (t transcript) withoutDetails() transcript {
	return slices.DeleteFunc(slices.Clone(t), func(line string) bool { return strings.HasPrefix(line, "!") })
}

func (t transcript) has(text string) bool {
	return slices.ContainsFunc(t, func(line string) bool { return strings.Contains(line, text) })
}

// difference describes the first line at which two transcripts differ, or is "".
func difference(gotName string, got transcript, wantName string, want transcript) string {
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			return fmt.Sprintf("from line %d of the output:\n%12s: %q\n%12s: %q",
				i+1, gotName, got[i:min(i+3, len(got))], wantName, want[i:min(i+3, len(want))])
		}
	}
	return ""
}

// unit is the agent's object in the game.
type unit struct {
	Health   float64
	Position luabind.Vec
}

func newUnit() *unit { return &unit{Health: 50, Position: luabind.Vec{X: 3, Y: 4}} }

func (u *unit) Hurt(damage float64) float64 {
	u.Health -= damage
	return u.Health
}

func (u *unit) Split(n float64) (float64, string) { return n / 2, "half" }
func (u *unit) Trail() []float64                  { return []float64{u.Health, 2} }

const step = time.Second

var roomy = luabind.Limits{CallInstructions: 2_000_000, UpdateBytes: 1 << 28, WallClock: -1, LoadWallClock: -1}

// load makes a tree of p, with roomy limits unless the options have others.
func (p program) load(options luabind.Options) (*luabind.Program, error) {
	if options.Limits == (luabind.Limits{}) {
		options.Limits = roomy
	}
	options.Classes = []luabind.Class{luabind.Expose[unit]("position", "hurt", "split", "trail").Writable("health")}
	options.Modules = map[string]luabind.Module{"game": {"half": func(n float64) float64 { return n / 2 }}}
	root := "leaf(2)"
	if p.twice {
		root = "bt.parallel { leaf(2), leaf(3) }"
	}
	main := `local bt = require "bt"
		local function leaf(step) return bt.` + p.kind() + ` { require "leaf", args = { step = step } } end
		return ` + root
	return luabind.Load(fstest.MapFS{"main.lua": {Data: []byte(main)}, "leaf.lua": {Data: []byte(p.source)}}, "main.lua", options)
}

func (p program) kind() string {
	if p.task {
		return "task"
	}
	return "action"
}

// player runs one agent of a program.
type player struct {
	program
	options luabind.Options
	loaded  *luabind.Program
	agent   *luabind.Agent
	host    *unit
	lines   transcript
}

// start loads the program anew, and makes the agent.
func (r *player) start() (err error) {
	r.options.Print = func(_ *luabind.Agent, text string) { r.lines = append(r.lines, strings.Split(text, "\n")...) }
	if r.loaded, err = r.load(r.options); err != nil {
		return err
	}
	r.agent, err = r.loaded.NewAgent(luabind.AgentOptions{Seed: 1, Host: r.host})
	return err
}

func (r *player) tick() engine.Status {
	status, err := r.agent.Tick(step)
	for _, failure := range luabind.Errors(err) {
		r.lines = append(r.lines, fmt.Sprint("error at line ", failure.Line), fmt.Sprint("!", failure, failure.Traceback))
		if failure.Limit != "" {
			r.lines = append(r.lines, hitLimit+failure.Limit)
		}
	}
	r.lines = append(r.lines, "!"+status.String())
	return status
}

// play runs p until its task ends or its updates are over. It calls each interlude before every update.
func play(p program, options luabind.Options, interludes ...func(*player) error) transcript {
	r := &player{program: p, options: options, host: newUnit()}
	if err := r.start(); err != nil {
		return transcript{doesNotLoad + err.Error()}
	}
	defer func() { _ = r.loaded.Close() }()
	for update := 1; update <= p.updates; update++ {
		for _, interlude := range interludes {
			if err := interlude(r); err != nil {
				return append(r.lines, err.Error())
			}
		}
		r.lines = append(r.lines, fmt.Sprint("update ", update))
		if status := r.tick(); p.task && status != engine.Running {
			break
		}
	}
	return r.lines
}

// inLua51 runs programs in the reference interpreter, or skips the test if that is not installed.
func inLua51(t *testing.T, programs ...program) []transcript {
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("lua5.1 is not installed, so there is nothing to compare with")
	}
	var input strings.Builder
	for _, p := range programs {
		fmt.Fprintf(&input, "--%s %d\n%s\n--end\n", p.kind(), p.updates, p.source)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "lua5.1", "testdata/reference.lua")
	command.Stdin = strings.NewReader(input.String())
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	texts := strings.Split(string(output), "\n--end\n")
	if err != nil {
		t.Fatalf("lua5.1 stopped at %s: %v\n%s", programs[min(len(texts), len(programs))-1].name, err, &complaint)
	}
	transcripts := make([]transcript, len(programs))
	for i := range programs {
		transcripts[i] = transcript(strings.Split(texts[i], "\n")).withoutDetails()
	}
	return transcripts
}
