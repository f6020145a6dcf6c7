package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Number returns the value of a number literal, or NaN if it is malformed.
func Number(literal string) float64 {
	if f, ok := ParseNumber(literal); ok {
		return f
	}
	return math.NaN()
}

// ParseNumber reads a decimal or hexadecimal number, with an optional sign and spaces around it.
func ParseNumber(text string) (float64, bool) {
	if f, ok := smallWhole(text); ok {
		return f, true
	}
	text = strings.Trim(text, " \t\n\v\f\r")
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || digits[0] != '.' && (digits[0] < '0' || digits[0] > '9') || strings.Contains(digits, "_") {
		return 0, false
	}
	if strings.ContainsAny(digits, "xX") && !strings.ContainsAny(digits, "pP") {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// smallWhole reads the commonest numbers: a few digits and nothing else.
func smallWhole(text string) (float64, bool) {
	if text == "" || len(text) > 9 {
		return 0, false
	}
	n := 0
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return float64(n), true
}

// fold computes a op b for constants, unless op is ^, whose result depends on the Env. gopher-lua
// drops the sign of a zero result, so this does too.
func fold(op string, a, b float64) (result float64, ok bool) {
	switch op {
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	case "/":
		result = a / b
	case "%":
		result = a - float64(math.Floor(a/b)*b)
	}
	if result == 0 {
		result = 0
	}
	return result, op != "^"
}
