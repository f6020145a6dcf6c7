package kit

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/tool/explain"
	"github.com/btlua/btlua/luabind/internal/tool/play"
	"github.com/btlua/btlua/luabind/internal/tool/session"
	"github.com/btlua/btlua/luabind/internal/tool/world"
)

const maxAgents, maxWorkers = world.MaxAgents, 256

// Setup says how Run and Bench play the game's part. The zero value runs one agent.
type Setup struct {
	// Ticks is the number of updates, and Step the time that each adds. If they are 0 and nil, the
	// world's apply.
	Ticks int
	Step  *time.Duration
	// Seed is that of the first agent; the others count up from it.
	Seed uint64
	// Agents is from 1 to a million, and Workers from 1 to 256. Zero means 1, or as many agents as
	// the world says.
	Agents, Workers int
	// Kinds lists the agents as kind=count, in place of Agents.
	Kinds []string
	// Isolate and Interpret are as in luabind.Options.
	Isolate, Interpret bool
	// Set lists blackboard writes as key=value[@tick], and Send events as event[=payload][@tick].
	Set, Send []string
	// World is the stand-in world. The default is NAME.world.lua beside NAME.lua, if that exists.
	World string
	// Source may be nil.
	Source *Source
}

// plan checks the setup for the tree at path.
func (s Setup) plan(path string) (plan session.Plan, err error) {
	switch {
	case s.Ticks < 0:
		return plan, UsageError("--ticks cannot be negative")
	case s.Step != nil && *s.Step < 0:
		return plan, UsageError("--dt cannot be negative")
	case s.Agents < 0 || s.Agents > maxAgents:
		return plan, UsageError(fmt.Sprintf("--agents is from 1 to %d", maxAgents))
	case s.Workers < 0 || s.Workers > maxWorkers:
		return plan, UsageError(fmt.Sprintf("--workers is from 1 to %d", maxWorkers))
	}
	root := s.Source.root()
	plan = session.Plan{
		Root: root, Tree: root.Locate(path).Path(), World: s.World, Agents: s.Agents, Seed: s.Seed, Step: s.Step, Ticks: s.Ticks,
		Options: agent.Options{Workers: s.Workers, Isolate: s.Isolate, Interpret: s.Interpret},
	}
	plan.Kinds, err = parseKinds(s.Kinds)
	if err != nil {
		return plan, err
	}
	if plan.Kinds != nil {
		plan.Agents = 0
		for _, some := range plan.Kinds {
			plan.Agents += some.Count
		}
	}
	plan.Options.Mods, err = s.Source.mods()
	if err != nil {
		return plan, err
	}
	plan.Sets, err = parseInputs("--set", s.Set, session.ParseSet)
	if err == nil {
		plan.Sends, err = parseInputs("--send", s.Send, session.ParseSend)
	}
	return plan, err
}

func parseKinds(texts []string) (counts []session.KindCount, err error) {
	total := 0
	for _, text := range texts {
		kind, number, _ := strings.Cut(text, "=")
		count, err := strconv.Atoi(strings.TrimSpace(number))
		kind = strings.TrimSpace(kind)
		if err != nil || kind == "" || count < 0 {
			return nil, UsageError(fmt.Sprintf("--agents %.80q: write a kind and its number, as in soldier=4,worker=2", text))
		}
		total += min(count, maxAgents+1)
		counts = append(counts, session.KindCount{Kind: kind, Count: count})
	}
	if counts != nil && (total < 1 || total > maxAgents) {
		return nil, UsageError(fmt.Sprintf("--agents is from 1 to %d in all", maxAgents))
	}
	return counts, nil
}

func parseInputs(flag string, texts []string, parse func(string) (session.Input, error)) (inputs []session.Input, err error) {
	inputs = make([]session.Input, len(texts))
	for i, text := range texts {
		inputs[i], err = parse(text)
		if err != nil {
			return nil, UsageError(fmt.Sprintf("%s %.80q: %v", flag, text, err))
		}
	}
	return inputs, nil
}

// RunOptions configure Run.
type RunOptions struct {
	Setup
	// JSON writes each event as one line of JSON. Quiet writes only what the scripts print, with
	// control characters escaped unless RawPrint is set.
	JSON, Quiet, RawPrint bool
	// OnlyAgents and OnlyNodes, unless they are empty, limit the output to the agents with those IDs,
	// and to the nodes with those names and all below them. Every error is still shown.
	OnlyAgents []int
	OnlyNodes  []string
	// Record is the file for a recording that Replay can run, or "".
	Record string
	// Changes, if not nil, says that a file of the tree, its mods or its world may have been edited.
	Changes <-chan struct{}
	// Live, if not nil, is the address of the live view, as live.Viewer.Serve takes it.
	Live *string
}

// Run runs the tree in a Lua file and tells what happens. With Changes or Live it runs in real time.
// When ctx ends, the agents are halted. It returns ErrFailed after an error of a script.
func Run(ctx context.Context, path string, options RunOptions, out Output) error {
	plan, err := options.plan(path)
	switch {
	case err != nil:
		return err
	case options.JSON && options.Quiet:
		return UsageError("--json and --quiet are two kinds of output; keep one")
	case options.Quiet && len(options.OnlyNodes) > 0:
		return UsageError("--node picks among the lines that --quiet leaves out; keep one")
	case strings.EqualFold(filepath.Ext(options.Record), ".lua"):
		return UsageError("--record would overwrite a Lua file; name another, such as run.rec")
	}
	if !play.Run(ctx, play.Options{
		Plan: plan, Style: explain.Style{JSON: options.JSON, Colour: out.Colour}, Quiet: options.Quiet, RawPrint: options.RawPrint,
		Filter: explain.Filter{Agents: options.OnlyAgents, Nodes: options.OnlyNodes},
		Record: options.Record, Changes: options.Changes, Live: options.Live, Stdout: out.Stdout, Report: out.Report,
	}) {
		return ErrFailed
	}
	return nil
}
