package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/cmd/internal/console"
	"github.com/btlua/btlua/luabind/kit"
)

func runCommand() command {
	return command{
		name:     "run",
		operands: "TREE.lua",
		summary:  "Run a tree with no game, and show what changed and why.",
		examples: []string{
			"btlua run scripts/guard.lua",
			"btlua run guard.lua --ticks 50 --set player_visible=true@10 --send 'noise=vec(3,0,0)@5'",
			"btlua run guard.lua --agents 1000 --workers 4 --quiet",
			"btlua run lich --with mods/necro --with mods/hardmode.zip",
			"btlua run guard.lua --watch --live",
		},
		define: defineRun,
	}
}

func defineRun(flags *pflag.FlagSet) action {
	options := kit.RunOptions{RawPrint: !console.IsTerminal(os.Stdout)}
	declareSetup(flags, &options.Setup)
	flags.Lookup("ticks").Usage += "; without it, until the root finishes, at most 1000"
	flags.BoolVar(&options.JSON, "json", false, "write each event as a line of JSON")
	flags.BoolVar(&options.Quiet, "quiet", false, "write only what the scripts print")
	flags.IntSliceVar(&options.OnlyAgents, "agent", nil, "show only the agent with this `ID`; may be repeated")
	flags.StringArrayVar(&options.OnlyNodes, "node", nil, "show only the nodes called `NAME`, and those below them; may be repeated")
	flags.StringVar(&options.Record, "record", "", "write a recording for btlua replay to `FILE`")
	watching := flags.Bool("watch", false, "run in real time until stopped, and reload edited files")
	flags.VarPF(liveFlag{&options.Live}, "live", "", "run in real time until stopped, and show the tree in a browser").NoOptDefVal = anyAddress
	return func(ctx context.Context, operands []string, out kit.Output) error {
		if strings.HasPrefix(options.Record, "--") {
			return kit.UsageError("--record needs the name of a file, but got " + options.Record)
		}
		if _, err := os.Stat(operands[0]); *watching && err == nil { // Run reports a missing file
			options.Changes, err = watch(ctx, operands[0], options.World, options.Source.With)
			if err != nil {
				return err
			}
		}
		return kit.Run(ctx, operands[0], options, out)
	}
}

// declareSetup declares the flags that run and bench share. What setup holds is their default.
func declareSetup(flags *pflag.FlagSet, setup *kit.Setup) {
	flags.Var(countFlag{&setup.Ticks}, "ticks", "run exactly `N` updates")
	flags.Var(stepFlag{&setup.Step}, "dt", "the `SECONDS` of one update (default: the world's, or 0.1)")
	flags.Uint64Var(&setup.Seed, "seed", 1, "the first agent's random seed `N`; the others count up from it")
	flags.Var(agentsFlag{countFlag{&setup.Agents}, &setup.Kinds}, "agents", "run `N` agents, or so many of each kind, as in soldier=4,worker=2")
	flags.Var(countFlag{&setup.Workers}, "workers", "update the agents on `N` threads")
	flags.BoolVar(&setup.Isolate, "isolate", false, "give each agent a Lua state of its own, with nothing frozen")
	flags.BoolVar(&setup.Interpret, "interpret", false, "turn the leaf compiler off")
	flags.StringArrayVar(&setup.Set, "set", nil, "write `key=value[@tick]` to the blackboard; may be repeated")
	flags.StringArrayVar(&setup.Send, "send", nil, "send `event[=payload][@tick]`; may be repeated")
	flags.StringVar(&setup.World, "world", "", "the stand-in world's `FILE` (default: TREE.world.lua, if it exists)")
	setup.Source = defineWith(flags)
}

// countFlag is a number from 1 up, which leaves 0 for a flag that was not given.
type countFlag struct{ count *int }

func (countFlag) Type() string     { return "int" }
func (f countFlag) String() string { return strconv.Itoa(*f.count) }

func (f countFlag) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return errors.New("give a whole number from 1 to 2147483647")
	}
	*f.count = int(n)
	return nil
}

// agentsFlag is a count, or a list of kind=count.
type agentsFlag struct {
	countFlag
	kinds *[]string
}

func (f agentsFlag) Set(text string) error {
	if strings.Contains(text, "=") {
		*f.kinds = strings.Split(text, ",")
		return nil
	}
	*f.kinds = nil
	if f.countFlag.Set(text) != nil {
		return errors.New("give a whole number above 0, or so many of each kind, as in soldier=4,worker=2")
	}
	return nil
}

// stepFlag is a number of seconds, or a time with its unit.
type stepFlag struct{ step **time.Duration }

func (stepFlag) Type() string   { return "seconds" }
func (stepFlag) String() string { return "" }

func (f stepFlag) Set(text string) error {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(seconds, 'f', 9, 64) + "s"
	}
	step, err := time.ParseDuration(text)
	if err != nil || step < 0 {
		return errors.New("give seconds, 0 or more, such as 0.1, or a time such as 16ms")
	}
	*f.step = &step
	return nil
}

// anyAddress is what --live has without a value, and what its help shows.
const anyAddress = "ADDR"

type liveFlag struct{ address **string }

func (liveFlag) Type() string   { return "" }
func (liveFlag) String() string { return "" }

func (f liveFlag) Set(text string) error {
	if text == anyAddress {
		text = ""
	}
	*f.address = &text
	return nil
}
