package view

import (
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

const (
	maxLabelBytes = 200
	maxValueBytes = 1000
	maxValueDepth = 8
)

// clip cuts text to a size, between two characters, and marks the cut.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

// label makes a name fit for one line. One with invisible characters is quoted.
func label(name string) string { return words.Printable(clip(name, maxLabelBytes)) }

// shown is a value as Lua source. Unless it is inexact, parseValue reads it back.
type shown struct {
	text    string
	inexact bool
}

// show runs no script code, and its work is bounded whatever the value's size.
func show(v value.Value) shown { return showWithin(v, maxValueBytes) }

func showWithin(v value.Value, size int) shown {
	w := valueWriter{size: size}
	w.write(v)
	return shown{clip(w.String(), size), w.inexact || w.Len() > size}
}

type valueWriter struct {
	strings.Builder
	size    int            // past which it may stop
	open    []*value.Table // the tables around the current item
	inexact bool
}

func (w *valueWriter) write(v value.Value) {
	if t, ok := v.Table(); ok {
		w.writeTable(t)
	} else if literal, ok := scalar(v); ok {
		w.WriteString(literal.String())
	} else {
		w.standIn("<" + label(value.Describe(v)) + ">")
	}
}

func (w *valueWriter) standIn(text string) {
	w.WriteString(text)
	w.inexact = true
}

func (w *valueWriter) writeTable(t *value.Table) {
	if slices.Contains(w.open, t) {
		w.standIn("<cycle>")
		return
	}
	if len(w.open) == maxValueDepth {
		w.standIn("{ … }")
		return
	}
	w.open = append(w.open, t)
	w.inexact = w.inexact || t.Metatable() != nil
	w.WriteString("{")
	separator, closer, position := " ", "}", 1
	for key, item := range t.All() {
		if w.Len() > w.size {
			break
		}
		w.WriteString(separator)
		if key == value.Int(position) {
			position++
		} else {
			w.writeKey(key)
		}
		w.write(item)
		separator, closer = ", ", " }"
	}
	w.WriteString(closer)
	w.open = w.open[:len(w.open)-1]
}

func (w *valueWriter) writeKey(key value.Value) {
	text, isExact := keyText(key)
	w.WriteString(text + " = ")
	w.inexact = w.inexact || !isExact
}

// keyText spells a key as it stands before the = of a table's entry.
func keyText(key value.Value) (text string, isExact bool) {
	if literal, ok := scalar(key); ok {
		return literal.AsKey(), true
	}
	return "[<" + key.Type() + ">]", false
}

// scalar converts what is no table, function or object. Of a long string it keeps more than is shown.
func scalar(v value.Value) (outline.Literal, bool) {
	if b, ok := v.Bool(); ok {
		return outline.Bool(b), true
	}
	if n, ok := v.Number(); ok {
		return outline.Number(n), true
	}
	if text, ok := v.Text(); ok {
		return outline.String(text[:min(len(text), maxValueBytes+4)]), true
	}
	if vec, ok := v.Vec(); ok {
		return outline.Vec(vec.X, vec.Y, vec.Z), true
	}
	if status, ok := v.Status(); ok {
		return outline.Status(status.String()), true
	}
	return outline.Literal{}, v.IsNil()
}
