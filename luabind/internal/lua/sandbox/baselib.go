package sandbox

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var (
	nextFunction   = builtin("next", baseNext)
	ipairsIterator = builtin("ipairs", nextPosition)
)

func baseLibrary() library {
	return library{"", []member{
		{"_VERSION", lua.LString("Lua 5.1")},
		function("assert", baseAssert),
		function("error", baseError),
		function("getmetatable", baseGetmetatable),
		function("ipairs", baseIpairs),
		{"next", nextFunction},
		function("pairs", basePairs),
		function("pcall", basePcall),
		function("print", basePrint),
		function("rawequal", baseRawequal),
		function("rawget", baseRawget),
		function("rawset", baseRawset),
		function("select", baseSelect),
		function("setmetatable", baseSetmetatable),
		function("tonumber", baseTonumber),
		function("tostring", baseTostring),
		function("type", baseType),
		function("unpack", baseUnpack),
		function("xpcall", baseXpcall),
	}}
}

func baseGetmetatable(L *lua.LState) int {
	t, ok := checkAny(L, 1).(*lua.LTable)
	if !ok {
		return pushAll(L, lua.LNil)
	}
	if shown := metamethod(t, "__metatable"); shown != lua.LNil {
		return pushAll(L, shown)
	}
	return pushAll(L, Metatable(t))
}

func baseSetmetatable(L *lua.LState) int {
	t, metatable := checkWritable(L, 1), L.Get(2)
	if L.GetTop() < 2 || metatable != lua.LNil && metatable.Type() != lua.LTTable {
		argError(L, 2, "nil or table expected")
	}
	if metamethod(t, "__metatable") != lua.LNil {
		Raisef(L, "cannot change a protected metatable")
	}
	if isSparse(t) {
		must(L, From(L).charge(hiddenBytes))
	}
	setMetatable(t, metatable)
	return pushAll(L, t)
}

// checkEntries returns a table argument, or the entries of an Object.
func checkEntries(L *lua.LState) *lua.LTable {
	if object, ok := L.Get(1).(enumerable); ok {
		return object.Entries(L)
	}
	return checkTable(L, 1)
}

func baseIpairs(L *lua.LState) int { return pushAll(L, ipairsIterator, checkEntries(L), intValue(0)) }
func basePairs(L *lua.LState) int  { return pushAll(L, nextFunction, checkEntries(L), lua.LNil) }

func nextPosition(L *lua.LState) int {
	index := checkInt(L, 2) + 1
	value := getInt(checkTable(L, 1), index)
	if value == lua.LNil {
		return 0
	}
	return pushAll(L, intValue(index), value)
}

// nextInstructions is the price of one step of a traversal.
const nextInstructions = 3

func baseNext(L *lua.LState) int {
	spend(L, nextInstructions)
	key, value := Next(checkEntries(L), L.Get(2))
	if key == lua.LNil {
		return pushAll(L, lua.LNil)
	}
	return pushAll(L, key, value)
}

// printInstructions is the price of a line, which keeps a loop from flooding the host's log.
const printInstructions = 100

func basePrint(L *lua.LState) int {
	line := textBuilder{L: L}
	for i := 1; i <= L.GetTop(); i++ {
		text := toText(L, L.Get(i))
		if !lua.LVCanConvToString(text) {
			Raisef(L, "'tostring' must return a string to 'print'")
		}
		if i > 1 {
			line.add("\t")
		}
		line.add(plainText(text))
	}
	spend(L, printInstructions+line.text.Len()/2)
	if hooks := From(L).Hooks; hooks != nil {
		hooks.Print(L, line.text.String())
	}
	return 0
}

func baseRawequal(L *lua.LState) int { return pushAll(L, lua.LBool(checkAny(L, 1) == checkAny(L, 2))) }
func baseRawget(L *lua.LState) int   { return pushAll(L, Get(checkTable(L, 1), checkAny(L, 2))) }
func baseTostring(L *lua.LState) int { return pushAll(L, toText(L, checkAny(L, 1))) }

func baseRawset(L *lua.LState) int {
	must(L, From(L).Store(checkTable(L, 1), checkAny(L, 2), checkAny(L, 3)))
	return pushAll(L, L.Get(1))
}

var typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
	for t := range names {
		names[t] = lua.LString(lua.LValueType(t).String())
	}
	return names
}()

func baseType(L *lua.LState) int { return pushAll(L, typeNames[checkAny(L, 1).Type()]) }

func baseSelect(L *lua.LState) int {
	count := L.GetTop() - 1
	if L.Get(1) == lua.LString("#") {
		return pushAll(L, intValue(count))
	}
	first := checkInt(L, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		argError(L, 1, "index out of range")
	}
	return max(count-first+1, 0)
}

func baseTonumber(L *lua.LState) int {
	base := optInt(L, 2, 10)
	if base == 10 {
		if f, ok := toNumber(L, checkAny(L, 1)); ok {
			return pushNumber(L, f)
		}
		return pushAll(L, lua.LNil)
	}
	digits := checkString(L, 1)
	if base < 2 || base > 36 {
		argError(L, 2, "base out of range")
	}
	spend(L, len(digits))
	digits = strings.ToLower(strings.Trim(digits, " \t\n\v\f\r"))
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return pushNumber(L, float64(n))
	}
	return pushAll(L, lua.LNil)
}

func baseUnpack(L *lua.LState) int {
	t := checkTable(L, 1)
	first, last := optInt(L, 2, 1), optInt(L, 3, t.Len())
	count := max(last-first+1, 0)
	if count > maxValues {
		Raisef(L, "too many results to unpack (the most is %d)", maxValues)
	}
	chargeValues(L, count)
	for i := first; i <= last; i++ {
		L.Push(getInt(t, i))
	}
	return count
}
