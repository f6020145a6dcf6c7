package outline

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// dotPiece is the length after which a quoted string is continued with +, since Graphviz
// refuses a single one of more than 16,384 bytes.
const dotPiece = 4000

// DOT draws t for Graphviz. A node's tooltip is its file and line.
func DOT(t Tree) string {
	var b strings.Builder
	b.WriteString("digraph tree {\n  ordering=out;\n  node [fontname=\"Helvetica\"];\n")
	if lines := t.declarations(); lines != nil {
		fmt.Fprintf(&b, "  label=%s;\n", dotString(strings.Join(lines, "\n")))
	}
	t.walk(func(p occurrence) {
		label := strings.TrimPrefix(p.title()+"\n"+p.call(), "\n")
		fmt.Fprintf(&b, "  n%d [label=%s, %s", p.id, dotString(label), p.shape().dot)
		if p.File != "" {
			fmt.Fprintf(&b, ", tooltip=%s", dotString(fmt.Sprintf("%s:%d", words.Printable(p.File), p.Line)))
		}
		b.WriteString("];\n")
		if p.isFact {
			fmt.Fprintf(&b, "  n%d -> n%d [style=dashed];\n", p.parent, p.id)
		} else if p.parent != 0 {
			fmt.Fprintf(&b, "  n%d -> n%d;\n", p.parent, p.id)
		}
	})
	for _, arrow := range t.transitions() {
		fmt.Fprintf(&b, "  n%d -> n%d [style=bold, constraint=false, label=%s];\n", arrow.from, arrow.to, dotString(arrow.label))
	}
	b.WriteString("}\n")
	return b.String()
}

// dotString quotes printable lines so that Graphviz expands neither escapes nor entities.
func dotString(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	pieceStart := 0
	for i := range len(s) {
		if b.Len()-pieceStart > dotPiece && utf8.RuneStart(s[i]) {
			b.WriteString(`" + "`)
			pieceStart = b.Len()
		}
		switch c := s[i]; c {
		case '"', '\\':
			b.WriteByte('\\')
			b.WriteByte(c)
		case '\n':
			b.WriteString(`\n`)
		case '&':
			b.WriteString("&amp;")
		default:
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}
