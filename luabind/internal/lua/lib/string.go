package lib

import (
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

var stringLibrary = library{
	function("string.byte", stringByte),
	function("string.char", stringChar),
	function("string.find", stringFind),
	function("string.format", stringFormat),
	function("string.gmatch", stringGmatch),
	function("string.gsub", stringGsub),
	function("string.len", func(_ *vm.Thread, args vm.Args) value.Value { return value.Int(len(args.String(1))) }),
	function("string.lower", func(t *vm.Thread, args vm.Args) value.Value { return changeCase(t, args, 'A', 'Z') }),
	function("string.match", stringMatch),
	function("string.rep", stringRep),
	function("string.reverse", stringReverse),
	function("string.sub", stringSub),
	function("string.upper", func(t *vm.Thread, args vm.Args) value.Value { return changeCase(t, args, 'a', 'z') }),
}

// fromStart turns a position that may count from the end into one that counts from 1.
func fromStart(position int, s string) int {
	if position < 0 {
		return max(position+len(s)+1, 0)
	}
	return position
}

// bounds returns the offsets of the bytes of s from first to last, as string.sub counts them.
func bounds(s string, first, last int) (start, end int) {
	first, last = max(fromStart(first, s), 1), min(fromStart(last, s), len(s))
	if first > last {
		return 0, 0
	}
	return first - 1, last
}

// byteAt finds the byte that a string has at a place. It is not ok for any other values.
func byteAt(text, place value.Value) (b byte, ok bool) {
	s, _ := text.Text()
	if at := place.Float(); place.IsNumber() && at >= 1 && at <= float64(len(s)) {
		return s[int(at)-1], true
	}
	return 0, false
}

func stringSub(t *vm.Thread, args vm.Args) value.Value {
	if place := args.Get(2); place == args.Get(3) {
		if b, ok := byteAt(args.Get(1), place); ok {
			return tinyTexts[b]
		}
	}
	s := args.String(1)
	start, end := bounds(s, args.Int(2), args.OptInt(3, -1))
	return piece(t, s, start, end)
}

func stringByte(t *vm.Thread, args vm.Args) value.Value {
	if b, ok := byteAt(args.Get(1), args.Get(2)); ok && args.Len() == 2 {
		return value.Int(int(b))
	}
	s, first := args.String(1), args.OptInt(2, 1)
	start, end := bounds(s, first, args.OptInt(3, first))
	if end-start == 1 {
		return value.Int(int(s[start]))
	}
	if end-start > vm.MaxValues {
		t.Raisef("string slice too long (the most is %d bytes)", vm.MaxValues)
	}
	t.ChargeValues(end - start)
	results := t.Results[:0]
	for _, c := range []byte(s[start:end]) {
		results = append(results, value.Int(int(c)))
	}
	t.Results = results
	return t.Return(results...)
}

func stringChar(t *vm.Thread, args vm.Args) value.Value {
	payForMore(t, 0, args.Len())
	text := make([]byte, 0, textRoom)
	for n := 1; n <= args.Len(); n++ {
		code := args.Int(n)
		if code < 0 || code > 255 {
			args.Raisef(n, "invalid value")
		}
		text = append(text, byte(code))
	}
	return finishText(t, text)
}

// editableCopy returns the bytes of s, and pays for a pass over them.
func editableCopy(t *vm.Thread, s string) []byte {
	t.ChargeString(len(s))
	t.Spend(len(s))
	text := make([]byte, len(s))
	copy(text, s)
	return text
}

// changeCase flips the case of the ASCII letters from first to last.
func changeCase(t *vm.Thread, args vm.Args, first, last byte) value.Value {
	s := args.String(1)
	if len(s) == 1 && s[0] >= first && s[0] <= last {
		return tinyTexts[s[0]^('a'-'A')]
	}
	text := editableCopy(t, s)
	for i, c := range text {
		if c >= first && c <= last {
			text[i] ^= 'a' - 'A'
		}
	}
	return value.Bytes(text)
}

func stringReverse(t *vm.Thread, args vm.Args) value.Value {
	text := editableCopy(t, args.String(1))
	slices.Reverse(text)
	return value.Bytes(text)
}

func stringRep(t *vm.Thread, args vm.Args) value.Value {
	s, count := args.String(1), max(args.Int(2), 0)
	t.ChargeString(int(min(int64(len(s))*int64(count), vm.LargestInt)))
	if len(s) == 0 || len(s)*count > value.ShortText {
		return value.String(strings.Repeat(s, count))
	}
	text := make([]byte, 0, len(s)*count)
	for range count {
		text = append(text, s...)
	}
	return value.Bytes(text)
}
