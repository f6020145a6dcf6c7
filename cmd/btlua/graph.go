package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func graphCommand() command {
	return command{
		name: "graph", operands: "TREE.lua",
		summary:  "Draw a tree as text, Mermaid or DOT.",
		examples: []string{"btlua graph scripts/guard.lua", "btlua graph scripts/guard.lua --format dot | dot -Tsvg > guard.svg"},
		define: func(flags *pflag.FlagSet) action {
			var options kit.GraphOptions
			flags.StringVar(&options.Format, "format", "text", "the `FORMAT`: text, mermaid or dot")
			defineGame(flags, &options.Game, &options.World)
			options.Source = defineWith(flags)
			return func(_ context.Context, operands []string, out kit.Output) error {
				return kit.Graph(operands[0], options, out)
			}
		},
	}
}
