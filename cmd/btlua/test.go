package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/btlua/btlua/luabind/kit"
)

func testCommand() command {
	return command{
		name:     "test",
		operands: "[PATH...]",
		summary:  "Run the *_test.lua files in the given folders, or in this one.",
		examples: []string{"btlua test", "btlua test mymod --cover", "btlua test mymod/main_test.lua"},
		define: func(flags *pflag.FlagSet) action {
			var options kit.TestOptions
			flags.BoolVar(&options.Cover, "cover", false, "list the nodes that never ran")
			flags.BoolVar(&options.Strict, "strict", false, "fail a case in which a leaf had an error that the case did not check")
			options.Source = defineWith(flags)
			return func(ctx context.Context, paths []string, out kit.Output) error {
				if len(paths) == 0 {
					paths = []string{"."}
				}
				return kit.Test(ctx, paths, options, out)
			}
		},
	}
}
