package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func importCommand() command {
	return command{
		name: "import", operands: "FILE",
		summary:  "Turn a Mermaid flowchart, or a behavior3 or behavior3lua file, into a mod.",
		examples: []string{"btlua import sketch.mmd --out mymod", "btlua import project.b3 --out mymod --tree Boss --force"},
		define: func(flags *pflag.FlagSet) action {
			var options kit.ImportOptions
			flags.StringVar(&options.Out, "out", "", "write the mod into this `DIR` (required)")
			flags.StringVar(&options.Tree, "tree", "", "the main tree's `NAME`: a project's tree by title or id, or a flowchart's node by id")
			flags.BoolVar(&options.Force, "force", false, "overwrite files that are in the way")
			return func(_ context.Context, operands []string, out kit.Output) error {
				return kit.Import(operands[0], options, out)
			}
		},
	}
}
