package sandbox

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// bytesPerStep prices work that goes through a string byte by byte.
const bytesPerStep = 8

func stringLibrary() library {
	return library{"string", []member{
		function("byte", stringByte),
		function("char", stringChar),
		function("find", func(L *lua.LState) int { return search(L, true) }),
		function("format", stringFormat),
		function("gmatch", stringGmatch),
		function("gsub", stringGsub),
		function("len", func(L *lua.LState) int { return pushAll(L, intValue(len(checkString(L, 1)))) }),
		function("lower", func(L *lua.LState) int { return changeCase(L, 'A', 'Z') }),
		function("match", func(L *lua.LState) int { return search(L, false) }),
		function("rep", stringRep),
		function("reverse", stringReverse),
		function("sub", stringSub),
		function("upper", func(L *lua.LState) int { return changeCase(L, 'a', 'z') }),
	}}
}

// fromStart turns a position that may count from the end into one that counts from 1.
func fromStart(position int, s string) int {
	if position < 0 {
		return max(position+len(s)+1, 0)
	}
	return position
}

// slice returns the bytes of s from first to last, as string.sub counts them.
func slice(s string, first, last int) string {
	first, last = max(fromStart(first, s), 1), min(fromStart(last, s), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

// part copies a piece of a string, which would otherwise keep the whole alive.
func part(L *lua.LState, s string) lua.LValue {
	chargeString(L, len(s))
	return lua.LString(strings.Clone(s))
}

func stringSub(L *lua.LState) int {
	return pushAll(L, part(L, slice(checkString(L, 1), checkInt(L, 2), optInt(L, 3, -1))))
}

func stringByte(L *lua.LState) int {
	s, first := checkString(L, 1), optInt(L, 2, 1)
	s = slice(s, first, optInt(L, 3, first))
	if len(s) > maxValues {
		Raisef(L, "string slice too long (the most is %d bytes)", maxValues)
	}
	chargeValues(L, len(s))
	for _, c := range []byte(s) {
		L.Push(intValue(int(c)))
	}
	return len(s)
}

func stringChar(L *lua.LState) int {
	chargeString(L, L.GetTop())
	text := make([]byte, L.GetTop())
	for i := range text {
		code := checkInt(L, i+1)
		if code < 0 || code > 255 {
			argError(L, i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return pushAll(L, lua.LString(text))
}

// editableCopy returns the first argument's bytes, and pays for a pass over them.
func editableCopy(L *lua.LState) []byte {
	s := checkString(L, 1)
	chargeString(L, len(s))
	spend(L, len(s)/bytesPerStep)
	return []byte(s)
}

// changeCase flips the case of the ASCII letters from first to last.
func changeCase(L *lua.LState, first, last byte) int {
	text := editableCopy(L)
	for i, c := range text {
		if c >= first && c <= last {
			text[i] ^= 'a' - 'A'
		}
	}
	return pushAll(L, lua.LString(text))
}

func stringReverse(L *lua.LState) int {
	text := editableCopy(L)
	slices.Reverse(text)
	return pushAll(L, lua.LString(text))
}

func stringRep(L *lua.LState) int {
	s, count := checkString(L, 1), max(checkInt(L, 2), 0)
	chargeString(L, int(min(int64(len(s))*int64(count), largestLimit)))
	return pushAll(L, lua.LString(strings.Repeat(s, count)))
}
