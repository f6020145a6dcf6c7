package kit

import (
	"fmt"
	"io"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/tool/check"
	"github.com/btlua/btlua/luabind/internal/tool/graph"
)

// GraphOptions configure Graph.
type GraphOptions struct {
	// Format is "text", which is the default, "mermaid" or "dot".
	Format string
	// Game and World are as in CheckOptions.
	Game, World string
	// Source may be nil.
	Source *Source
}

// Graph draws the tree in a Lua file. It needs no description of the game to draw a bt.node.
func Graph(path string, options GraphOptions, out Output) error {
	draw := map[string]func(outline.Tree) string{"": outline.Text, "text": outline.Text, "mermaid": outline.Mermaid, "dot": outline.DOT}[options.Format]
	if draw == nil {
		return UsageError(fmt.Sprintf("--format is text, mermaid or dot, not %q", options.Format))
	}
	mod, err := modWithoutGame(options.Source, path, options.Game, options.World)
	if err != nil {
		return err
	}
	program, faults, err := mod.Examine()
	if err != nil {
		return err
	}
	if !check.Drawable(faults) {
		return faults
	}
	_, err = io.WriteString(out.Stdout, draw(graph.Outline(program)))
	return err
}
