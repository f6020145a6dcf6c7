package outline

import (
	"math"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Type says which kind of value a Literal holds.
type Type uint8

// The types of a Literal.
const (
	TypeNil Type = iota
	TypeBool
	TypeNumber
	TypeString
	TypeStatus
	TypeVec
	TypeTable
	TypeKey      // a bt.key
	TypeFunction // stands for a function, whose code is not kept
	TypeOpaque   // stands for a value that source cannot spell, such as a host object or a cycle
)

// Literal is a Lua value as data. The zero Literal is nil.
type Literal struct {
	Type   Type
	Bool   bool
	Number float64
	Text   string    // a string, a key's name, a status in lower case, or what an opaque value was
	List   []Literal // a table's positional items, or a vector's three numbers
	Fields []Field   // a table's other entries, in order
}

// Field is a keyed entry of a table.
type Field struct{ Key, Value Literal }

// Bool returns a boolean.
func Bool(b bool) Literal { return Literal{Type: TypeBool, Bool: b} }

// Number returns a number.
func Number(f float64) Literal { return Literal{Type: TypeNumber, Number: f} }

// String returns a string, which may hold any bytes.
func String(s string) Literal { return Literal{Type: TypeString, Text: s} }

// Status returns the status called "success", "failure", "running" or "blocked".
func Status(name string) Literal { return Literal{Type: TypeStatus, Text: strings.ToLower(name)} }

// Key returns a bt.key.
func Key(name string) Literal { return Literal{Type: TypeKey, Text: name} }

// Vec returns a bt.vec.
func Vec(x, y, z float64) Literal {
	return Literal{Type: TypeVec, List: []Literal{Number(x), Number(y), Number(z)}}
}

// Table returns a table.
func Table(list []Literal, fields []Field) Literal {
	return Literal{Type: TypeTable, List: list, Fields: fields}
}

// Record returns a table whose keys are the options' names.
func Record(list []Literal, options []Option) Literal {
	var fields []Field
	for _, option := range options {
		fields = append(fields, Field{String(option.Name), option.Value})
	}
	return Table(list, fields)
}

// Function returns the stand-in for a function.
func Function() Literal { return Literal{Type: TypeFunction} }

// Opaque returns the stand-in for a value that has no source, with a few words on what it was.
func Opaque(what string) Literal { return Literal{Type: TypeOpaque, Text: what} }

// IsData reports whether l is free of stand-ins, at any depth.
func (l Literal) IsData() bool {
	data := l.Type != TypeFunction && l.Type != TypeOpaque
	for _, item := range l.List {
		data = data && item.IsData()
	}
	for _, field := range l.Fields {
		data = data && field.Key.IsData() && field.Value.IsData()
	}
	return data
}

// String returns l as Lua source on one line, free of control characters. The two stand-ins,
// which are not Lua, read `function` and `opaque("what")`.
func (l Literal) String() string {
	var b strings.Builder
	l.write(&b)
	return b.String()
}

func (l Literal) write(b *strings.Builder) {
	switch l.Type {
	case TypeNil:
		b.WriteString("nil")
	case TypeBool:
		b.WriteString(strconv.FormatBool(l.Bool))
	case TypeNumber:
		b.WriteString(numberSource(l.Number))
	case TypeString:
		b.WriteString(words.LuaQuote(l.Text))
	case TypeStatus:
		b.WriteString("bt." + strings.ToUpper(l.Text))
	case TypeVec:
		b.WriteString("bt.vec(")
		l.writeItems(b)
		b.WriteString(")")
	case TypeTable:
		if len(l.List)+len(l.Fields) == 0 {
			b.WriteString("{}")
			return
		}
		b.WriteString("{ ")
		l.writeItems(b)
		b.WriteString(" }")
	case TypeKey:
		b.WriteString("bt.key(" + words.LuaQuote(l.Text) + ")")
	case TypeFunction:
		b.WriteString("function")
	case TypeOpaque:
		b.WriteString("opaque(" + words.LuaQuote(l.Text) + ")")
	}
}

func (l Literal) writeItems(b *strings.Builder) {
	separator := ""
	for _, item := range l.List {
		b.WriteString(separator)
		item.write(b)
		separator = ", "
	}
	for _, field := range l.Fields {
		b.WriteString(separator + field.Key.AsKey() + " = ")
		field.Value.write(b)
		separator = ", "
	}
}

// AsKey returns l as it stands before the = of a table entry.
func (l Literal) AsKey() string {
	if l.Type == TypeString && words.IsName(l.Text) {
		return l.Text
	}
	return "[" + l.String() + "]"
}

// numberSource keeps every bit of f but a NaN's payload.
func numberSource(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "0/0"
	case math.IsInf(f, 1):
		return "math.huge"
	case math.IsInf(f, -1):
		return "-math.huge"
	case size == 0 || 1e-6 <= size && size < 1e16:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strconv.FormatFloat(f, 'e', -1, 64)
}
