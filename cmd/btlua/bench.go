package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func benchCommand() command {
	return command{
		name: "bench", operands: "TREE.lua",
		summary: "Measure the cost per agent and update, in all and by leaf.",
		examples: []string{
			"btlua bench scripts/guard.lua", "btlua bench guard.lua --set player_visible=true --interpret",
			"btlua bench guard.lua --agents 100000 --ticks 100 --workers 4 --json",
		},
		define: func(flags *pflag.FlagSet) action {
			var options kit.BenchOptions
			declareSetup(flags, &options.Setup)
			flags.Lookup("ticks").Usage += " in each round (default: the world's, or 200)"
			flags.Lookup("agents").Usage += " (default: up to 1000, as fit a short run)"
			flags.BoolVar(&options.JSON, "json", false, "write the result as one JSON object")
			flags.Bool("quiet", false, "accepted as by run; bench never shows what the scripts print")
			return func(ctx context.Context, operands []string, out kit.Output) error {
				return kit.Bench(ctx, operands[0], options, out)
			}
		},
	}
}
