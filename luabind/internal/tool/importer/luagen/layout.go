package luagen

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	// A table goes on one line if it is within this width and this nesting.
	lineWidth, lineNesting = 100, 3
	// Any other table becomes a statement of its own past this nesting, or once the constructors around
	// it hold this many registers. Lua has 200, and keeps up to 50 for each open constructor.
	maxNesting   = 12
	maxRegisters = 80
	pendingItems = 50
	callOverhead = 4
	// Every further table is split off a statement of this size, since compiled code can jump only so far.
	maxStatementBytes = 64 << 10
)

// expr is a piece of source: an atom, or a table constructor after an optional function.
type expr struct {
	text     string // the atom, or what stands before the brace
	isTable  bool
	items    []item
	leading  int    // how many items share the line of the opening brace
	flat     string // the one-line form, or "" if it has none
	nesting  int    // of the one-line form
	comments []string
	partName string // what to call it if it becomes a statement
	isShared bool
	part     string // the expression that names it, once it is a statement
}

// item is an entry of a constructor; key is "" or ends in " = ".
type item struct {
	key string
	*expr
}

func atom(text string) *expr { return &expr{text: text, flat: text} }

// table returns a constructor that goes on one line if it fits.
func table(head string, items []item) *expr {
	e := &expr{text: head, isTable: true, items: items, partName: "values"}
	var pieces []string
	width := len(head)
	for _, it := range items {
		width += len(it.key) + len(it.flat) + len(", ")
		e.nesting = max(e.nesting, it.nesting+1)
		if width > lineWidth || e.nesting > lineNesting || it.flat == "" || len(it.comments) > 0 {
			return e
		}
		pieces = append(pieces, it.key+it.flat)
	}
	e.flat = head + "{}"
	if pieces != nil {
		e.flat = head + "{ " + strings.Join(pieces, ", ") + " }"
	}
	return e
}

// printer lays out one file's expressions.
type printer struct {
	parts strings.Builder // the statements that were split off, each after those that it uses
	names namer
}

// print writes e, which starts inside depth constructors that hold registers.
func (p *printer) print(b *strings.Builder, e *expr, depth, registers int) {
	if e.isTable && (e.isShared || b.Len() > maxStatementBytes) || e.flat == "" && (depth > maxNesting || registers > maxRegisters) {
		b.WriteString(p.split(e))
	} else {
		p.printInPlace(b, e, depth, registers)
	}
}

func (p *printer) printInPlace(b *strings.Builder, e *expr, depth, registers int) {
	if e.flat != "" {
		b.WriteString(e.flat)
		return
	}
	b.WriteString(e.text + "{")
	indent := strings.Repeat("  ", depth)
	for i, it := range e.items {
		if i >= e.leading {
			b.WriteByte('\n')
			writeComments(b, indent+"  ", it.comments)
			b.WriteString(indent + " ")
		}
		b.WriteString(" " + it.key)
		p.print(b, it.expr, depth+1, registers+callOverhead+min(i, pendingItems))
		b.WriteByte(',')
	}
	b.WriteString("\n" + indent + "}")
}

// split makes e a statement of its own, once, and returns its name.
func (p *printer) split(e *expr) string {
	if e.part == "" {
		var b strings.Builder
		p.printInPlace(&b, e, 0, 0)
		e.part = field("parts", p.names.fresh(e.partName))
		p.parts.WriteString(e.part + " = " + b.String() + "\n\n")
	}
	return e.part
}

func writeComments(b *strings.Builder, indent string, comments []string) {
	for _, comment := range comments {
		for _, line := range strings.Split(comment, "\n") {
			line = words.Printable(strings.TrimSpace(line))
			if strings.HasPrefix(line, "luacheck") {
				line = words.LuaQuote(line)
			}
			if line != "" {
				b.WriteString(indent + "-- " + line + "\n")
			}
		}
	}
}
