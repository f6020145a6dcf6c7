package sandbox

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// directive is one % item of string.format.
type directive struct {
	flags     string
	width     int
	precision int // or -1
	verb      byte
}

// directiveInstructions is the price of one item.
const directiveInstructions = 16

func stringFormat(L *lua.LState) int {
	rest, result, arg := checkString(L, 1), textBuilder{L: L}, 1
	for {
		literal, after, found := strings.Cut(rest, "%")
		result.add(literal)
		if !found {
			return pushAll(L, result.value())
		}
		spend(L, directiveInstructions)
		if rest, found = strings.CutPrefix(after, "%"); found {
			result.add("%")
			continue
		}
		var d directive
		d, rest = readDirective(L, after)
		arg++
		result.add(d.format(L, arg))
	}
}

func readDirective(L *lua.LState, text string) (d directive, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	if d.flags = text[:len(text)-len(rest)]; len(d.flags) > 5 {
		Raisef(L, "invalid format (repeated flags)")
	}
	number := func() int {
		after := strings.TrimLeft(rest, "0123456789")
		if len(rest)-len(after) > 2 {
			Raisef(L, "invalid format (width or precision too long)")
		}
		n, _ := strconv.Atoi(rest[:len(rest)-len(after)])
		rest = after
		return n
	}
	d.width, d.precision = number(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = number()
	}
	if rest == "" {
		Raisef(L, "invalid option '%%' to 'format'; write %%%% for a percent sign")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d directive) format(L *lua.LState, arg int) string {
	switch d.verb {
	case 'c':
		return d.pad("", string([]byte{byte(checkInt(L, arg))}), false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return d.whole(checkNumber(L, arg))
	case 'e', 'E', 'f', 'g', 'G':
		spend(L, 2*max(d.precision, 0))
		return d.fraction(checkNumber(L, arg))
	case 'q':
		s := checkString(L, arg)
		spend(L, len(s)/bytesPerStep)
		return `"` + quoteEscapes.Replace(s) + `"`
	case 's':
		s := checkString(L, arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return d.pad("", s, false)
	}
	Raisef(L, "invalid option %s to 'format'", describe(lua.LString([]byte{'%', d.verb})))
	return ""
}

var quoteEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

// pad fills to the width, with zeros after the prefix if the flags ask for that and zeros allows it.
func (d directive) pad(prefix, body string, zeros bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && d.has("0"):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// whole formats as C does on 64-bit x86, on every platform.
func (d directive) whole(f float64) string {
	signed, n := d.verb == 'd' || d.verb == 'i', uint64(1<<63)
	if math.Abs(f) < 1<<63 {
		n = uint64(int64(f))
	} else if !signed && f > 0 && f < 1<<64 {
		n = uint64(f)
	}
	prefix, base := "", 10
	switch {
	case signed:
		if prefix = d.sign(int64(n) < 0); int64(n) < 0 {
			n = -n
		}
	case d.verb == 'o':
		base = 8
	case d.verb != 'u':
		if base = 16; d.has("#") && n != 0 {
			prefix = "0" + string(d.verb)
		}
	}
	digits := strconv.FormatUint(n, base)
	if n == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if d.verb == 'o' && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	} else if d.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d directive) fraction(f float64) string {
	precision, size := d.precision, math.Abs(f)
	if precision < 0 {
		precision = 6
	} else if d.verb == 'g' || d.verb == 'G' {
		precision = max(precision, 1)
	}
	finite := size <= math.MaxFloat64
	var digits string
	switch {
	case !finite && d.verb < 'a':
		digits = strings.ToUpper(NumberText(size))
	case !finite:
		digits = NumberText(size)
	case d.has("#"):
		digits = fmt.Sprintf("%#.*"+string(d.verb), precision, size)
	default:
		digits = strconv.FormatFloat(size, d.verb, precision, 64)
	}
	return d.pad(d.sign(math.Signbit(f) && !math.IsNaN(f)), digits, finite)
}
