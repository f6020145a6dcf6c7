package vm

import (
	"math"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const (
	// longestShown is how much of a script's string a message quotes.
	longestShown = 60
	// fractionSteps is the price of printing a number that is not a small whole one.
	fractionSteps = 128
	// parseSteps, and as many again for each 4 bytes, is the price of reading a number.
	parseSteps = 32
)

// Quote shows a key or a name in a message.
func Quote(v Value) string {
	text, ok := v.Text()
	if !ok {
		return v.String()
	}
	if len(text) > longestShown {
		text = text[:longestShown] + "..."
	}
	quoted := strconv.Quote(text)
	return "'" + quoted[1:len(quoted)-1] + "'"
}

// ToNumber reads a number, or a string that spells one.
func (t *Thread) ToNumber(v Value) (float64, bool) {
	text, ok := v.Text()
	if !ok {
		return v.Number()
	}
	t.Spend(parseSteps + min(len(text), largestLimit/parseSteps)*(parseSteps/4))
	f, ok := syntax.ParseNumber(text)
	if ok && !(f >= 1e-19 && f <= 1e19) {
		t.chargeExtreme(text, f)
	}
	return f, ok
}

// chargeExtreme pays for a number that Go can only read by long arithmetic: one at the end of the
// range, or with many digits and a large exponent.
func (t *Thread) chargeExtreme(text string, f float64) {
	const usualDigits, lastExponent, exponentSteps = 19, 1000, 16
	_, exponent := math.Frexp(f)
	exponent = max(exponent, -exponent)
	if f == 0 && (len(text) > usualDigits || strings.ContainsAny(text, "eE")) || math.IsInf(f, 0) {
		exponent = lastExponent
	}
	if len(text) > usualDigits || exponent >= lastExponent {
		t.Spend(exponent * exponentSteps)
	}
}

// ToText returns a string, or prints a number.
func (t *Thread) ToText(v Value) (string, bool) {
	if !v.IsNumber() {
		return v.Text()
	}
	t.ChargeNumberText(v.Float())
	return value.NumberText(v.Float()), true
}

// ChargeNumberText pays for printing a number.
func (t *Thread) ChargeNumberText(f float64) {
	if !IsSmallWhole(f) {
		t.Spend(fractionSteps)
	}
}

// IsSmallWhole reports whether printing f costs nothing.
func IsSmallWhole(f float64) bool { return f > -1e9 && f < 1e9 && f == float64(int32(f)) }

// ToString is Lua's tostring. With a __tostring, the result may be any value.
func (t *Thread) ToString(v Value) Value {
	if v.IsString() {
		return v
	}
	if handler := Metamethod(v, EventToString); !handler.IsNil() {
		return t.CallHandler(handler, v)
	}
	if v.IsNumber() {
		t.ChargeNumberText(v.Float())
	} else if v.IsVec() {
		t.Spend(3 * fractionSteps)
	}
	text := v.String()
	t.ChargeString(len(text))
	return value.String(text)
}

func isText(v Value) bool { return v.IsNumber() || v.IsString() }

// Concat is the operator .. on two or more values, which it may overwrite. It works from the right,
// and joins each run of strings and numbers at once.
func (t *Thread) Concat(values []Value) Value {
	for len(values) > 1 {
		first := len(values)
		for first > 0 && isText(values[first-1]) {
			first--
		}
		if last := len(values) - 1; first < last {
			values[first] = t.join(values[first:])
		} else {
			first = last - 1
			values[first] = t.concatByHandler(values[first], values[last])
		}
		values = values[:first+1]
	}
	return values[0]
}

// join charges nothing for a short result: the price of the operator covers that.
func (t *Thread) join(parts []Value) Value {
	const longestNumber = 24
	size := 0
	for _, part := range parts {
		if text, ok := part.Text(); ok {
			size = min(size+len(text), largestLimit)
		} else {
			t.ChargeNumberText(part.Float())
		}
	}
	if size > t.limits.StringBytes {
		t.Raise(t.TooLong())
	}
	joined, short := t.text[:0], size <= value.ShortText && len(parts) <= value.ShortText
	if !short {
		joined = make([]byte, 0, size+longestNumber)
	}
	for _, part := range parts {
		if text, ok := part.Text(); ok {
			joined = append(joined, text...)
		} else {
			joined = value.AppendNumber(joined, part.Float())
		}
	}
	if len(joined) > min(value.ShortText, t.limits.StringBytes) {
		t.ChargeString(len(joined))
	}
	if !short {
		return value.Bytes(joined)
	}
	t.text = joined
	return value.String(string(joined))
}

func (t *Thread) concatByHandler(a, b Value) Value {
	for _, v := range [...]Value{a, b} {
		if handler := Metamethod(v, eventConcat); !handler.IsNil() {
			return t.CallHandler(handler, a, b)
		}
	}
	if isText(a) {
		a = b
	}
	message := t.attempt("concatenate", a, syntax.Failure{Op: ".."})
	if !a.IsNil() {
		message += "; wrap it in tostring()"
	}
	t.Raisef("%s", message)
	return Value{}
}
