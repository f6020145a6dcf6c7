package outline

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// MaxNesting is how deeply tables may nest in a parsed Literal.
const MaxNesting = 32

// ParseLiteral reads what Literal.String writes. It evaluates nothing.
func ParseLiteral(source string) (Literal, error) {
	p := parser{rest: source}
	l, err := p.value()
	if err == nil && !p.closes("") {
		err = p.expected("nothing more")
	}
	return l, err
}

// ParseArguments reads what Node.Summary writes.
func ParseArguments(source string) ([]Literal, []Option, error) {
	p := parser{rest: source}
	table, err := p.items("")
	if err != nil {
		return nil, nil, err
	}
	options, err := table.Options()
	return table.List, options, err
}

// Options returns a table's fields, whose keys must be strings.
func (l Literal) Options() ([]Option, error) {
	var options []Option
	for _, field := range l.Fields {
		if field.Key.Type != TypeString {
			return nil, fmt.Errorf("the key %s is not a name", field.Key.AsKey())
		}
		options = append(options, Option{field.Key.Text, field.Value})
	}
	return options, nil
}

type parser struct {
	rest  string
	depth int
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t") }

// take consumes token if it comes next.
func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// closes consumes closer if it comes next; "" stands for the end of the text.
func (p *parser) closes(closer string) bool {
	return p.take(closer) && (closer != "" || p.rest == "")
}

func (p *parser) expected(what string) error {
	if p.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.20q", what, p.rest)
}

func (p *parser) value() (Literal, error) {
	switch {
	case p.take("{"):
		return p.items("}")
	case p.take(`"`):
		return p.text('"')
	case p.take("'"):
		return p.text('\'')
	case p.take("bt.vec("), p.take("vec("):
		return p.vec()
	case p.take("opaque("):
		return p.textCall("opaque", Opaque)
	case p.take("bt.key("):
		return p.textCall("bt.key", Key)
	}
	word := p.rest
	if end := strings.IndexAny(word, " \t,;})]"); end >= 0 {
		word = word[:end]
	}
	l, ok := constant(word)
	if !ok {
		return l, p.expected(`a value such as 2, true or "text"`)
	}
	p.rest = p.rest[len(word):]
	return l, nil
}

// textCall reads the rest of a call that takes one string.
func (p *parser) textCall(name string, literal func(string) Literal) (Literal, error) {
	call, err := p.items(")")
	if err != nil {
		return Literal{}, err
	}
	if len(call.List) != 1 || call.List[0].Type != TypeString {
		return Literal{}, fmt.Errorf("%s takes one string", name)
	}
	return literal(call.List[0].Text), nil
}

func constant(word string) (Literal, bool) {
	switch word {
	case "nil":
		return Literal{}, true
	case "true", "false":
		return Bool(word == "true"), true
	case "function":
		return Function(), true
	case "bt.SUCCESS", "bt.FAILURE", "bt.RUNNING", "bt.BLOCKED":
		return Status(word[len("bt."):]), true
	case "0/0":
		return Number(math.NaN()), true
	case "math.huge":
		return Number(math.Inf(1)), true
	case "-math.huge":
		return Number(math.Inf(-1)), true
	}
	f, err := strconv.ParseFloat(word, 64)
	return Number(f), err == nil && strings.Trim(word, "0123456789+-.eE") == ""
}

func (p *parser) vec() (Literal, error) {
	call, err := p.items(")")
	if err != nil {
		return call, err
	}
	var axes [3]float64
	for i, item := range call.List {
		if i == len(axes) || item.Type != TypeNumber {
			return Literal{}, fmt.Errorf("bt.vec takes up to three numbers")
		}
		axes[i] = item.Number
	}
	return Vec(axes[0], axes[1], axes[2]), nil
}

// items reads a table's entries and its closer. Only a table or a summary may have keys.
func (p *parser) items(closer string) (Literal, error) {
	p.depth++
	if p.depth > MaxNesting {
		return Literal{}, fmt.Errorf("tables nest more than %d deep", MaxNesting)
	}
	table := Table(nil, nil)
	seen := map[string]bool{}
	for !p.closes(closer) {
		key, err := p.key()
		if err != nil {
			return table, err
		}
		item, err := p.value()
		switch {
		case err != nil:
			return table, err
		case key.Type == TypeNil:
			table.List = append(table.List, item)
		case closer == ")":
			return table, fmt.Errorf("a call takes no key such as %s", key.AsKey())
		case key.Type < TypeFunction && seen[key.AsKey()]:
			return table, fmt.Errorf("%s is given twice", key.AsKey())
		default:
			seen[key.AsKey()] = true
			table.Fields = append(table.Fields, Field{key, item})
		}
		if !p.take(",") && !p.take(";") {
			if !p.closes(closer) {
				return table, p.expected("a comma")
			}
			break
		}
	}
	p.depth--
	return table, nil
}

// key reads `name =` or `[value] =`, and returns nil if neither comes next.
func (p *parser) key() (Literal, error) {
	if p.take("[") {
		key, err := p.value()
		if err == nil && (key.Type == TypeNil || math.IsNaN(key.Number)) {
			err = fmt.Errorf("%s cannot be a key", key)
		}
		if err == nil && (!p.take("]") || !p.take("=")) {
			err = p.expected("] =")
		}
		return key, err
	}
	name := p.rest[:words.Length(p.rest)]
	if after := (parser{rest: p.rest[len(name):]}); words.IsName(name) && after.take("=") {
		p.rest = after.rest
		return String(name), nil
	}
	return Literal{}, nil
}

// text reads a string up to its closing quote.
func (p *parser) text(quote byte) (Literal, error) {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	var b strings.Builder
	for p.rest != "" {
		c := p.rest[0]
		p.rest = p.rest[1:]
		if c == quote {
			return String(b.String()), nil
		}
		if c == '\\' && p.rest != "" {
			digits := 0
			for digits < min(3, len(p.rest)) && words.IsDigit(p.rest[digits]) {
				digits++
			}
			if code, err := strconv.ParseUint(p.rest[:digits], 10, 8); err == nil {
				c = byte(code)
			} else if i := strings.IndexByte(letters, p.rest[0]); i >= 0 {
				c = meanings[i]
			} else {
				return Literal{}, p.expected("a Lua escape after the backslash")
			}
			p.rest = p.rest[max(1, digits):]
		}
		b.WriteByte(c)
	}
	return Literal{}, p.expected("a closing quote")
}
