package value

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

const (
	describedBytes = 80
	describedItems = 12
	describedDepth = 3
)

// Describe writes v on one short line, much as Lua source would. It runs no script code, shows
// no address and escapes control characters.
func Describe(v lua.LValue) string { return describe(v, describedDepth) }

func describe(v lua.LValue, depth int) string {
	switch v := v.(type) {
	case lua.LString:
		if len(v) > describedBytes {
			return words.Quote(string(v[:describedBytes])) + "..."
		}
		return words.Quote(string(v))
	case lua.LNumber:
		return sandbox.NumberText(float64(v))
	case *lua.LFunction:
		return "a function"
	case *lua.LTable:
		return describeTable(v, depth)
	}
	return v.String()
}

func describeTable(t *lua.LTable, depth int) string {
	var items []string
	for key, item := sandbox.Next(t, lua.LNil); key != lua.LNil; key, item = sandbox.Next(t, key) {
		if depth == 0 || len(items) == describedItems {
			items = append(items, "...")
			break
		}
		text := describe(item, depth-1)
		if name, ok := key.(lua.LString); ok && IsShortWord(string(name)) {
			text = string(name) + " = " + text
		} else if key != lua.LNumber(len(items)+1) {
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
