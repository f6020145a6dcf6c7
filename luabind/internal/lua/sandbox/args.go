package sandbox

import (
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// builtin returns a library function. Its Env, which a Go function does not need, holds its name for errors.
func builtin(name string, fn lua.LGFunction) *lua.LFunction {
	f := goFunction(fn)
	f.Env = NewTable(1, 0)
	f.Env.Append(lua.LString(name))
	return f
}

func argError(L *lua.LState, n int, format string, args ...any) {
	name := L.Get(lua.EnvironIndex).(*lua.LTable).RawGetInt(1).String()
	Raisef(L, "bad argument #%d to '%s' (%s)", n, name[strings.IndexByte(name, '.')+1:], fmt.Sprintf(format, args...))
}

func typeError(L *lua.LState, n int, expected string) {
	got := "no value"
	if n <= L.GetTop() {
		got = TypeName(L.Get(n))
	}
	argError(L, n, "%s expected, got %s", expected, got)
}

func checkAny(L *lua.LState, n int) lua.LValue {
	if n > L.GetTop() {
		argError(L, n, "value expected")
	}
	return L.Get(n)
}

func checkTable(L *lua.LState, n int) *lua.LTable {
	t, ok := L.Get(n).(*lua.LTable)
	if !ok {
		typeError(L, n, "table")
	}
	return t
}

// checkWritable returns a table argument that is not frozen.
func checkWritable(L *lua.LState, n int) *lua.LTable {
	t := checkTable(L, n)
	must(L, From(L).writable(t, lua.LNil))
	return t
}

func checkNumber(L *lua.LState, n int) float64 {
	v := L.Get(n)
	if f, ok := v.(lua.LNumber); ok {
		return float64(f)
	}
	f, ok := toNumber(L, v)
	if !ok {
		typeError(L, n, "number")
	}
	return f
}

// largestInt bounds whole arguments, so that every platform converts and adds them alike.
const largestInt = 1<<30 - 1

func checkInt(L *lua.LState, n int) int {
	switch f := checkNumber(L, n); {
	case math.Abs(f) <= largestInt:
		return int(f)
	case f > 0:
		return largestInt
	}
	return -largestInt
}

func optInt(L *lua.LState, n, fallback int) int {
	if L.Get(n) == lua.LNil {
		return fallback
	}
	return checkInt(L, n)
}

func checkString(L *lua.LState, n int) string {
	v := L.Get(n)
	if !lua.LVCanConvToString(v) {
		typeError(L, n, "string")
	}
	return argText(L, v)
}

func optString(L *lua.LState, n int, fallback string) string {
	if L.Get(n) == lua.LNil {
		return fallback
	}
	return checkString(L, n)
}

// smallNumbers spares an allocation for the commonest results.
var smallNumbers = func() (numbers [1024]lua.LValue) {
	for i := range numbers {
		numbers[i] = lua.LNumber(i)
	}
	return numbers
}()

func intValue(i int) lua.LValue {
	if i >= 0 && i < len(smallNumbers) {
		return smallNumbers[i]
	}
	return lua.LNumber(i)
}

func pushNumber(L *lua.LState, f float64) int {
	if f >= 1 && f < float64(len(smallNumbers)) && f == float64(int(f)) {
		L.Push(smallNumbers[int(f)])
	} else {
		L.Push(lua.LNumber(f))
	}
	return 1
}
