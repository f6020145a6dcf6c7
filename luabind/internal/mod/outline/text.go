package outline

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Text draws t for a terminal, one node a line, followed by its declarations.
func Text(t Tree) string {
	var b strings.Builder
	writeBranch(&b, t.Root, "")
	for i, line := range t.declarations() {
		if i == 0 {
			b.WriteByte('\n')
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

func writeBranch(b *strings.Builder, n *Node, indent string) {
	if title := n.title(); title != "" {
		b.WriteString(title + ": ")
	}
	b.WriteString(n.call())
	if n.Mod != "" {
		b.WriteString("  [" + n.Mod + "]")
	}
	b.WriteByte('\n')
	for i, child := range n.Children {
		branch, below := "├─ ", "│  "
		if i == len(n.Children)-1 {
			branch, below = "└─ ", "   "
		}
		b.WriteString(indent)
		b.WriteString(branch)
		writeBranch(b, child, indent+below)
	}
}

// title returns the printable name, or else the label marked as a function's, or else "".
func (n *Node) title() string {
	if n.Name == "" && n.Label != "" {
		return words.Printable(n.Label) + "()"
	}
	return words.Printable(n.Name)
}
