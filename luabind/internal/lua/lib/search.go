package lib

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/pattern"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const (
	// A Thread remembers cachedPatterns patterns of at most cachedBytes each.
	cachedPatterns, cachedBytes = 64, 256
	// Each byte of a pattern costs readSteps, whether or not the pattern is remembered.
	readSteps = 16
	// replaceSteps is the price of one match or one % in a replacement, and callSteps of a call for it.
	replaceSteps, callSteps = 8, 16
)

type cachedPattern struct {
	text    value.Value
	caret   bool
	pattern *pattern.Pattern
}

// search is the search of one library call.
type search struct {
	t       *vm.Thread
	matcher *pattern.Matcher
	pattern *pattern.Pattern
	subject string
}

// newSearch reads a pattern. With caret, a leading ^ anchors it.
func newSearch(t *vm.Thread, subject string, source value.Value, caret bool) search {
	text, _ := source.Text()
	t.Spend(readSteps * (1 + min(len(text), pattern.MaxBytes)))
	w := workspaceOf(t)
	cached := &w.patterns[source.TextHash()%cachedPatterns]
	if cached.caret == caret && cached.text.EqualText(source) {
		return search{t, &w.matcher, cached.pattern, subject}
	}
	p, err := pattern.Compile(text, caret)
	if err != nil {
		t.Raisef("%v", err)
	}
	if len(text) <= cachedBytes {
		*cached = cachedPattern{source, caret, p}
	}
	return search{t, &w.matcher, p, subject}
}

// find looks for the first match at or after from. Its captures last until any script code runs.
func (s *search) find(from int) (pattern.Span, bool) {
	return s.matcher.Find(s.pattern, s.subject, from)
}

// span returns capture i of the latest match, or the whole match if the pattern has none.
func (s *search) span(i int, whole pattern.Span) pattern.Span {
	if captures := s.matcher.Captures(); i < len(captures) {
		return captures[i]
	}
	if i > 0 {
		s.t.Raisef("invalid capture index")
	}
	return whole
}

func (s *search) value(span pattern.Span) value.Value {
	if span.IsPosition() {
		return value.Int(span.Start + 1)
	}
	return piece(s.t, s.subject, span.Start, span.End)
}

func (s *search) appendCaptures(values []value.Value) []value.Value {
	for _, span := range s.matcher.Captures() {
		values = append(values, s.value(span))
	}
	return values
}

// results returns the captures, or the whole match if there are none.
func (s *search) results(whole pattern.Span) value.Value {
	if len(s.matcher.Captures()) <= 1 {
		return s.value(s.span(0, whole))
	}
	s.t.Results = s.appendCaptures(s.t.Results[:0])
	return vm.Many()
}

// searchArgs reads the arguments that find and match have in common.
func searchArgs(args vm.Args) (subject string, source value.Value, from int) {
	subject, source = args.String(1), textArg(args, 2)
	return subject, source, min(max(fromStart(args.OptInt(3, 1), subject)-1, 0), len(subject))
}

func isPlain(text string) bool {
	for _, c := range []byte(text) {
		switch c {
		case '^', '$', '*', '+', '?', '.', '(', '[', '%', '-':
			return false
		}
	}
	return true
}

func stringFind(t *vm.Thread, args vm.Args) value.Value {
	subject, source, from := searchArgs(args)
	text, _ := source.Text()
	t.Spend(len(text))
	if args.Get(4).Truthy() || isPlain(text) {
		offset := strings.Index(subject[from:], text)
		if offset < 0 {
			t.Spend(len(subject) - from)
			return value.Value{}
		}
		t.Spend(offset)
		return t.Return(value.Int(from+offset+1), value.Int(from+offset+len(text)))
	}
	s := newSearch(t, subject, source, true)
	span, found := s.find(from)
	if !found {
		return value.Value{}
	}
	t.Results = s.appendCaptures(append(t.Results[:0], value.Int(span.Start+1), value.Int(span.End)))
	return vm.Many()
}

func stringMatch(t *vm.Thread, args vm.Args) value.Value {
	subject, source, from := searchArgs(args)
	s := newSearch(t, subject, source, true)
	if span, found := s.find(from); found {
		return s.results(span)
	}
	return value.Value{}
}

// matchIterator is the code of what gmatch returns. Its upvalues are the subject, the pattern and a
// cell with the position, so it is frozen, copied and saved like any closure.
var matchIterator = vm.CodeOf(vm.NewBuiltin(&vm.Code{Name: "string.gmatch iterator", Native: nextMatch}).AsFunction())

func stringGmatch(t *vm.Thread, args vm.Args) value.Value {
	subject, text := textArg(args, 1), textArg(args, 2)
	t.Charge(vm.FunctionBytes + 3*vm.UpvalueBytes + vm.CellBytes)
	iterator := &struct { // one allocation
		value.Function
		upvalues [3]value.Value
		position value.Cell
	}{position: value.Cell{Held: value.Int(0)}}
	iterator.upvalues = [...]value.Value{subject, text, iterator.position.Value()}
	iterator.Code, iterator.Upvalues = matchIterator, iterator.upvalues[:]
	return iterator.Value()
}

func nextMatch(t *vm.Thread, args vm.Args) value.Value {
	upvalues := args.Callee().AsFunction().Upvalues
	if len(upvalues) != 3 || !upvalues[1].IsString() || upvalues[2].Cell() == nil { // from a forged save
		return value.None()
	}
	subject, _ := upvalues[0].Text()
	position := upvalues[2].AsCell()
	if position.Frozen {
		t.Raise(vm.FrozenError("the position of a gmatch iterator that was made while loading"))
	}
	s := newSearch(t, subject, upvalues[1], false)
	from, isNumber := position.Held.Number()
	if !isNumber || !(from >= 0 && from <= float64(len(subject))) {
		return value.None()
	}
	span, found := s.find(int(from))
	if !found {
		return value.None()
	}
	position.Held = value.Int(max(span.End, span.Start+1))
	return s.results(span)
}

func stringGsub(t *vm.Thread, args vm.Args) value.Value {
	subject, source, replacement := args.String(1), textArg(args, 2), args.Get(3)
	if isText(replacement) {
		replacement = textArg(args, 3)
	} else if !replacement.IsTable() && !replacement.IsFunction() {
		args.Raisef(3, "string/function/table expected")
	}
	most := args.OptInt(4, vm.LargestInt)
	if strings.HasPrefix(source.String(), "^") {
		most = min(most, 1)
	}
	if most <= 0 {
		return t.Return(textArg(args, 1), value.Int(0))
	}
	s, result := newSearch(t, subject, source, true), make([]byte, 0, textRoom)
	count, copied := 0, 0
	for from := 0; count < most; count++ {
		span, found := s.find(from)
		if !found {
			break
		}
		t.Spend(replaceSteps)
		result = addText(t, result, subject[copied:span.Start])
		result = s.replace(result, span, replacement)
		copied, from = span.End, max(span.End, span.Start+1)
	}
	if count == 0 {
		return t.Return(textArg(args, 1), value.Int(0))
	}
	return t.Return(finishText(t, addText(t, result, subject[copied:])), value.Int(count))
}

func (s *search) replace(result []byte, span pattern.Span, replacement value.Value) []byte {
	t := s.t
	if template, ok := replacement.Text(); ok {
		return s.expand(result, span, template)
	}
	t.Spend(callSteps)
	var v value.Value
	switch {
	case replacement.IsTable():
		v = t.Index(replacement, s.value(s.span(0, span)))
	case len(s.matcher.Captures()) <= 1:
		v = t.CallOne(replacement, s.value(s.span(0, span)))
	default:
		v = t.CallOne(replacement, t.All(s.results(span))...)
	}
	if !v.Truthy() {
		return addText(t, result, s.subject[span.Start:span.End])
	}
	if !isText(v) {
		t.Raisef("invalid replacement value (a %s)", v.TypeName())
	}
	return addValue(t, result, v)
}

// expand adds a replacement text, with %0 to %9 filled in.
func (s *search) expand(result []byte, whole pattern.Span, template string) []byte {
	t := s.t
	for {
		literal, rest, found := cutPercent(template)
		result = addText(t, result, literal)
		if !found {
			return result
		}
		t.Spend(replaceSteps)
		switch {
		case rest == "":
			t.Raisef("invalid use of '%%' in replacement string; write %%%% for a percent sign")
		case rest[0] == '0':
			result = addText(t, result, s.subject[whole.Start:whole.End])
		case rest[0] < '1' || rest[0] > '9':
			result = addText(t, result, rest[:1])
		default:
			if span := s.span(int(rest[0]-'1'), whole); span.IsPosition() {
				result = addValue(t, result, value.Int(span.Start+1))
			} else {
				result = addText(t, result, s.subject[span.Start:span.End])
			}
		}
		template = rest[1:]
	}
}

// cutPercent is strings.Cut at a %, for texts that are usually a few bytes long.
func cutPercent(text string) (before, after string, found bool) {
	for i := range len(text) {
		if text[i] == '%' {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
