package outline

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// strayByte plus a byte that is not UTF-8 is that byte's entity. It is a surrogate, which no
// text contains and a browser shows as the replacement character.
const strayByte = 0xDC00

// joiner names an invisible character that breaks up markup. It is not part of the text.
const joiner = "NoBreak"

// Mermaid draws t as a flowchart. A node's class is its kind. Its label has its name, or its
// function's name and "()", above the kind and the summary. Comments hold the declarations.
func Mermaid(t Tree) string {
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	if len(t.Blackboard) > 0 {
		writeDeclaration(&b, "blackboard", Record(nil, t.Blackboard))
	}
	if len(t.Kinds) > 0 {
		writeDeclaration(&b, "kinds", Record(nil, t.Kinds))
	}
	if t.Shared != nil {
		writeDeclaration(&b, "shared", *t.Shared)
	}
	writeDeclaration(&b, "inputs", t.inputs())
	t.walk(func(p occurrence) {
		label := escapeMermaid(p.call())
		if p.Name != "" {
			label = strings.ReplaceAll(escapeMermaid(p.Name), "(", "#40;") + "<br/>" + label
		} else if p.Label != "" {
			label = escapeMermaid(p.Label) + "()<br/>" + label
		}
		shape := p.shape()
		fmt.Fprintf(&b, "  n%d%s\"%s\"%s:::%s\n", p.id, shape.open, label, shape.close, p.Kind)
		if p.isFact {
			fmt.Fprintf(&b, "  n%d -.-> n%d\n", p.parent, p.id)
		} else if p.parent != 0 {
			fmt.Fprintf(&b, "  n%d --> n%d\n", p.parent, p.id)
		}
	})
	for _, arrow := range t.transitions() {
		fmt.Fprintf(&b, "  n%d ==>|%s| n%d\n", arrow.from, arrow.label, arrow.to)
	}
	return b.String()
}

// writeDeclaration spells % as a Lua escape, because Mermaid obeys %%{...}%% even in a comment.
func writeDeclaration(b *strings.Builder, name string, value Literal) {
	fmt.Fprintf(b, "  %%%% btlua %s = %s\n", name, strings.ReplaceAll(value.String(), "%", `\037`))
}

// escapeMermaid writes as an entity whatever Mermaid, Markdown or HTML could take for markup.
func escapeMermaid(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "#%d;", strayByte+int(s[i]))
		case r == '"':
			b.WriteString("#quot;")
		case isPlain(s[:i], r, s[i+size:]):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
		if startsLateMarkup(s[i:]) {
			b.WriteString("#" + joiner + ";")
		}
		i += size
	}
	return b.String()
}

// startsLateMarkup finds what Mermaid acts on even after decoding entities: a line break, a
// formula, an icon, and its own marks for entities.
func startsLateMarkup(s string) bool {
	for _, markup := range [...]string{`\n`, "$$", ":fa-", "ﬂ°", "¶ß"} {
		if strings.HasPrefix(s, markup) {
			return true
		}
	}
	return false
}

// isPlain reports whether r means only itself between before and after.
func isPlain(before string, r rune, after string) bool {
	inside := before != "" && after != ""
	switch r {
	case ' ': // Mermaid finds "direction TB" even inside quotes.
		return inside && after[0] != ' ' && !strings.HasSuffix(before, "direction")
	case '_': // Emphasis starts or ends at the edge of a word.
		return inside && isAlphanumeric(before[len(before)-1]) && isAlphanumeric(after[0])
	case '.', ')': // "1. " and "1) " start a list, and "www.a" a link.
		return before != "" && strings.TrimLeft(before[:min(len(before), 10)], "0123456789") != "" &&
			!strings.HasSuffix(before, "www")
	case '-', '+', '=':
		return before != ""
	case ',', '?', '!', '\'', '/', '(', '{', '}':
		return true
	}
	if r < utf8.RuneSelf {
		return isAlphanumeric(byte(r))
	}
	return unicode.IsPrint(r)
}

func isAlphanumeric(c byte) bool { return words.IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// UnescapeMermaid replaces the entities in a label: #35; and #quot;, and HTML's &#35; and &quot;.
func UnescapeMermaid(s string) string {
	var b strings.Builder
	for {
		start := strings.IndexAny(s, "#&")
		if start < 0 {
			return b.String() + s
		}
		b.WriteString(s[:start])
		body := strings.TrimPrefix(strings.TrimPrefix(s[start:], "&"), "#")
		name := body[:words.Length(body)]
		if text, ok := entity(name); ok && strings.HasPrefix(body[len(name):], ";") {
			b.WriteString(text)
			s = body[len(name)+1:]
		} else {
			b.WriteByte(s[start])
			s = s[start+1:]
		}
	}
}

func entity(name string) (string, bool) {
	code, err := strconv.ParseInt(name, 10, 32)
	switch {
	case name == joiner:
		return "", true
	case err != nil:
		text := html.UnescapeString("&" + name + ";")
		return text, text == ";" || !strings.HasSuffix(text, ";")
	case strayByte+utf8.RuneSelf <= code && code <= strayByte+0xFF:
		return string([]byte{byte(code - strayByte)}), true
	}
	return string(rune(code)), true
}
