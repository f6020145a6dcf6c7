package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func newCommand() command {
	return command{
		name: "new", operands: "DIR",
		summary:  "Start a mod, with its world, a test and editor settings.",
		examples: []string{"btlua new mymod", "btlua new .", "btlua new mods/hardmode --for lich"},
		define: func(flags *pflag.FlagSet) action {
			var options kit.NewOptions
			flags.StringVar(&options.For, "for", "", "start a mod that patches the tree in this `FILE` or folder")
			return func(_ context.Context, operands []string, out kit.Output) error {
				return kit.New(operands[0], options, out)
			}
		},
	}
}
