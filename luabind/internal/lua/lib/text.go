package lib

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// textRoom is how much of a string is built on Go's stack.
const textRoom = 128

// spendEach charges steps for each of count things, however many they are.
func spendEach(t *vm.Thread, count, steps int) {
	const most = 1 << 30
	for total := int64(count) * int64(steps); total > 0; total -= most {
		t.Spend(int(min(total, most)))
	}
}

func isText(v value.Value) bool { return v.IsString() || v.IsNumber() }

// tinyTexts has each string of one byte.
var tinyTexts = func() (texts [256]value.Value) {
	for c := range texts {
		texts[c] = value.String(string([]byte{byte(c)}))
	}
	return texts
}()

// textArg returns an argument that must be a string or a number, as a string.
func textArg(args vm.Args, n int) value.Value {
	if v := args.Get(n); v.IsString() {
		return v
	}
	return value.String(args.String(n))
}

// piece returns a part of whole. It is copied unless whole is short, or it would keep all of that alive.
func piece(t *vm.Thread, whole string, start, end int) value.Value {
	if end-start == 1 {
		return tinyTexts[whole[start]]
	}
	t.ChargeString(end - start)
	if len(whole) <= value.ShortText {
		return value.String(whole[start:end])
	}
	return value.String(strings.Clone(whole[start:end]))
}

// payForMore pays for adding size bytes to a string that has length so far.
func payForMore(t *vm.Thread, length, size int) {
	if size > t.Limits().StringBytes-length {
		t.Raise(t.TooLong())
	}
	t.Charge(size)
}

// addText appends to a string that is being built, within the limits.
func addText(t *vm.Thread, text []byte, part string) []byte {
	if part == "" {
		return text
	}
	payForMore(t, len(text), len(part))
	return append(text, part...)
}

// addValue is addText for a string or a number.
func addValue(t *vm.Thread, text []byte, v value.Value) []byte {
	const numberSteps = 16
	if part, ok := v.Text(); ok {
		return addText(t, text, part)
	}
	t.Spend(numberSteps)
	t.ChargeNumberText(v.Float())
	longer := value.AppendNumber(text, v.Float())
	payForMore(t, len(text), len(longer)-len(text))
	return longer
}

// finishText returns a copy of what has been built and paid for.
func finishText(t *vm.Thread, text []byte) value.Value {
	if len(text) == 1 {
		return tinyTexts[text[0]]
	}
	t.ChargeString(0)
	return value.String(string(text))
}
