package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func replayCommand() command {
	return command{
		name: "replay", operands: "FILE",
		summary: "Run a recording again without the game, and name the first update that differs.",
		examples: []string{
			"btlua run scripts/guard.lua --record bug.rec", "btlua replay bug.rec",
			"btlua replay bug.rec --tree mended/guard.lua", "btlua replay bug.rec --live",
		},
		define: func(flags *pflag.FlagSet) action {
			var options kit.ReplayOptions
			flags.StringVar(&options.Tree, "tree", "", "run this Lua `FILE` in place of the recorded mod")
			flags.VarPF(liveFlag{&options.Live}, "live", "", "play it in real time, and show it in a browser").NoOptDefVal = anyAddress
			return func(ctx context.Context, operands []string, out kit.Output) error {
				return kit.Replay(ctx, operands[0], options, out)
			}
		},
	}
}
