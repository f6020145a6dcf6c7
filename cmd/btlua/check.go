package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func checkCommand() command {
	return command{
		name: "check", operands: "TREE.lua",
		summary:  "Report all of a tree's problems, and its contract, without running it.",
		examples: []string{"btlua check scripts/guard.lua", "btlua check mymod/main.lua --game btlua-game.json --json", "btlua check lich --with mods/necro --with mods/hardmode.zip"},
		define: func(flags *pflag.FlagSet) action {
			var options kit.CheckOptions
			defineGame(flags, &options.Game, &options.World)
			options.Source = defineWith(flags)
			flags.BoolVar(&options.JSON, "json", false, "write the report as one JSON object")
			return func(_ context.Context, operands []string, out kit.Output) error {
				return kit.Check(operands[0], options, out)
			}
		},
	}
}

// defineGame declares the flags that let a mod load without its game.
func defineGame(flags *pflag.FlagSet, game, world *string) {
	flags.StringVar(game, "game", "", "the `FILE` that describes the game (default btlua-game.json in the mod's folder)")
	flags.StringVar(world, "world", "", "without a description, take modules from this stand-in world's `FILE` (default TREE.world.lua)")
}

// defineWith declares --with, and returns the Source that it fills.
func defineWith(flags *pflag.FlagSet) *kit.Source {
	source := &kit.Source{}
	flags.StringArrayVar(&source.With, "with", nil, "apply the mod in this `FOLDER` or zip to the tree; may be repeated")
	return source
}
