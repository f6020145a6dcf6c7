package value

import (
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	describedBytes = 80
	describedItems = 12
	describedDepth = 3
)

// Type is what Lua's function type gives for v.
func (v Value) Type() string { return v.Kind().Type() }

// Type is what Lua's function type gives for a value of this kind.
func (k Kind) Type() string {
	switch k {
	case KindNil:
		return "nil"
	case KindBool:
		return "boolean"
	case KindNumber:
		return "number"
	case KindString:
		return "string"
	case KindTable:
		return "table"
	case KindFunction:
		return "function"
	}
	return "userdata"
}

// TypeName is Type, with a name of its own for each kind of userdata.
func (v Value) TypeName() string {
	switch v.Kind() {
	case KindVec:
		return "vec"
	case KindStatus:
		return "status"
	case KindObject:
		return v.Object().TypeName()
	case KindHost:
		if name := v.Class().Name; name != "" {
			return name
		}
		return v.GoValue().(interface{ TypeName() string }).TypeName()
	}
	return v.Type()
}

// String is tostring without __tostring. It shows no address.
func (v Value) String() string {
	switch v.Kind() {
	case KindBool:
		return strconv.FormatBool(v.Truthy())
	case KindNumber:
		return NumberText(v.Float())
	case KindString:
		return v.text()
	case KindVec:
		return "vec(" + NumberText(v.AsVec().X) + ", " + NumberText(v.AsVec().Y) + ", " + NumberText(v.AsVec().Z) + ")"
	case KindStatus:
		status, _ := v.Status()
		return status.String()
	case KindObject:
		return v.Object().String()
	}
	return v.TypeName()
}

// Describe writes v on one short line, much as Lua source would. It runs no script code, shows
// no address and escapes control characters.
func Describe(v Value) string { return describe(v, describedDepth) }

func describe(v Value, depth int) string {
	switch v.Kind() {
	case KindString:
		if text := v.text(); len(text) > describedBytes {
			return strconv.Quote(text[:describedBytes]) + "..."
		}
		return strconv.Quote(v.text())
	case KindFunction:
		return "a function"
	case KindTable:
		return describeTable(v.AsTable(), depth)
	}
	return v.String()
}

func describeTable(t *Table, depth int) string {
	var items []string
	for key, item := range t.All() {
		if depth == 0 || len(items) == describedItems {
			items = append(items, "...")
			break
		}
		text := describe(item, depth-1)
		if name, ok := key.Text(); ok && IsShortWord(name) {
			text = name + " = " + text
		} else if key != Int(len(items)+1) {
			text = "[" + describe(key, 0) + "] = " + text
		}
		items = append(items, text)
	}
	if items == nil {
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// IsShortWord reports whether a message can show the key s as it is, without quotes.
func IsShortWord(s string) bool { return len(s) <= describedBytes && words.IsWord(s) }
