package lib

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// directive is one % item of string.format.
type directive struct {
	left, plus, space, alternate, zeros bool // the flags - + space # 0

	verb      byte
	width     int
	precision int // or -1
}

const (
	// directiveSteps is the price of one item.
	directiveSteps = 32
	// Printing a fraction in general costs this for each digit, and for each bit of its exponent.
	digitSteps, exponentSteps = 32, 16
	// digitRoom holds the digits of any usual number.
	digitRoom = 32
)

func stringFormat(t *vm.Thread, args vm.Args) value.Value {
	rest, result, arg := args.String(1), make([]byte, 0, textRoom), 1
	for {
		literal, after, found := cutPercent(rest)
		result = addText(t, result, literal)
		if !found {
			return finishText(t, result)
		}
		t.Spend(directiveSteps)
		if strings.HasPrefix(after, "%") {
			result, rest = addText(t, result, "%"), after[1:]
			continue
		}
		var d directive
		rest = d.read(t, after)
		arg++
		longer := d.add(t, result, args, arg)
		payForMore(t, len(result), len(longer)-len(result))
		result = longer
	}
}

// read returns what follows the directive at the start of text.
func (d *directive) read(t *vm.Thread, text string) (rest string) {
	const mostFlags = 5
	flags := 0
	for flags < len(text) && d.setFlag(text[flags]) {
		flags++
		if flags > mostFlags {
			t.Raisef("invalid format (repeated flags)")
		}
	}
	d.width, rest = readCount(t, text[flags:])
	d.precision = -1
	if strings.HasPrefix(rest, ".") {
		d.precision, rest = readCount(t, rest[1:])
	}
	if rest == "" {
		t.Raisef("invalid option '%%' to 'format'; write %%%% for a percent sign")
	}
	d.verb = rest[0]
	return rest[1:]
}

func (d *directive) setFlag(c byte) bool {
	switch c {
	case '-':
		d.left = true
	case '+':
		d.plus = true
	case ' ':
		d.space = true
	case '#':
		d.alternate = true
	case '0':
		d.zeros = true
	default:
		return false
	}
	return true
}

func readCount(t *vm.Thread, text string) (count int, rest string) {
	for digits := 0; text != "" && text[0] >= '0' && text[0] <= '9'; digits++ {
		if digits == 2 {
			t.Raisef("invalid format (width or precision too long)")
		}
		count, text = 10*count+int(text[0]-'0'), text[1:]
	}
	return count, text
}

// add appends an argument. Its caller pays for the bytes.
func (d *directive) add(t *vm.Thread, text []byte, args vm.Args, arg int) []byte {
	switch d.verb {
	case 'c':
		return pad(d, text, "", []byte{byte(args.Int(arg))}, false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return d.addWhole(text, args.Number(arg))
	case 'e', 'E', 'f', 'g', 'G':
		return d.addFraction(t, text, args.Number(arg))
	case 'q':
		s := args.String(arg)
		spendEach(t, len(s), 2)
		return append(append(append(text, '"'), quoteEscapes.Replace(s)...), '"')
	case 's':
		s := args.String(arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return pad(d, text, "", s, false)
	}
	t.Raisef("invalid option %s to 'format'", vm.Quote(value.Bytes([]byte{'%', d.verb})))
	return nil
}

var quoteEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

// pad fills to the width, with zeros after the prefix if the flags ask for that and zeros allows it.
func pad[Body string | []byte](d *directive, text []byte, prefix string, body Body, zeros bool) []byte {
	missing := d.width - len(prefix) - len(body)
	switch {
	case d.left:
		return fill(append(append(text, prefix...), body...), ' ', missing)
	case zeros && d.zeros:
		return append(fill(append(text, prefix...), '0', missing), body...)
	}
	return append(append(fill(text, ' ', missing), prefix...), body...)
}

func fill(text []byte, c byte, count int) []byte {
	for range count {
		text = append(text, c)
	}
	return text
}

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.plus:
		return "+"
	case d.space:
		return " "
	}
	return ""
}

func toUpper(text []byte) {
	for i, c := range text {
		if c >= 'a' && c <= 'z' {
			text[i] -= 'a' - 'A'
		}
	}
}

// addWhole formats as C does on 64-bit x86, on every platform.
func (d *directive) addWhole(text []byte, f float64) []byte {
	signed, n := d.verb == 'd' || d.verb == 'i', uint64(1<<63)
	if math.Abs(f) < 1<<63 {
		n = uint64(int64(f))
	} else if !signed && f > 0 && f < 1<<64 {
		n = uint64(f)
	}
	prefix, base := "", 10
	switch {
	case signed:
		prefix = d.sign(int64(n) < 0)
		if int64(n) < 0 {
			n = -n
		}
	case d.verb == 'o':
		base = 8
	case d.verb != 'u':
		base = 16
		if d.alternate && n != 0 {
			prefix = "0" + string(d.verb)
		}
	}
	digits := make([]byte, 0, digitRoom)
	if n != 0 || d.precision != 0 {
		digits = strconv.AppendUint(digits, n, base)
	}
	zeros := d.precision - len(digits)
	if d.verb == 'o' && d.alternate && (n != 0 || d.precision == 0) {
		zeros = max(zeros, 1)
	}
	if zeros > 0 {
		digits = append(fill(make([]byte, 0, digitRoom), '0', zeros), digits...)
	}
	if d.verb == 'X' {
		toUpper(digits)
	}
	return pad(d, text, prefix, digits, d.precision < 0)
}

func (d *directive) addFraction(t *vm.Thread, text []byte, f float64) []byte {
	precision, size := d.precision, math.Abs(f)
	if precision < 0 {
		precision = 6
	} else if d.verb == 'g' || d.verb == 'G' {
		precision = max(precision, 1)
	}
	finite := size <= math.MaxFloat64
	digits := make([]byte, 0, digitRoom)
	switch {
	case !finite:
		digits = value.AppendNumber(digits, size)
		if d.verb < 'a' {
			toUpper(digits)
		}
	case d.verb == 'f' && !d.alternate && precision < len(powersOfTen) && size < 1e9:
		digits = appendFixed(digits, size, precision)
	default:
		_, exponent := math.Frexp(size)
		t.Spend(digitSteps*precision + exponentSteps*max(exponent, -exponent))
		if d.alternate {
			digits = append(digits, fmt.Sprintf("%#.*"+string(d.verb), precision, size)...)
		} else {
			digits = strconv.AppendFloat(digits, size, d.verb, precision, 64)
		}
	}
	return pad(d, text, d.sign(math.Signbit(f) && !math.IsNaN(f)), digits, finite)
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// appendFixed is "%.*f" for a size from 0 up to 1e9. It rounds the exact value, half to even.
func appendFixed(text []byte, size float64, precision int) []byte {
	unit, scaled := powersOfTen[precision], uint64(0)
	if size > 1e-11 {
		// size is a mantissa of 53 bits, shifted right by 23 to 89 places.
		raw := math.Float64bits(size)
		high, low := bits.Mul64(raw&(1<<52-1)|1<<52, unit)
		shift := 1075 - uint(raw>>52)
		var dropped uint64 // the first bits after the point, and in the lowest whether there are more
		if shift < 64 {
			scaled, dropped = high<<(64-shift)|low>>shift, low<<(64-shift)
		} else {
			scaled, dropped = high>>(shift-64), high<<(128-shift)|low>>(shift-64)|min(low<<(128-shift), 1)
		}
		if dropped|scaled&1 > 1<<63 {
			scaled++
		}
	}
	text = strconv.AppendUint(text, scaled/unit, 10)
	if precision == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendUint(text, unit+scaled%unit, 10) // a 1 keeps the leading zeros
	text[point] = '.'
	return text
}
