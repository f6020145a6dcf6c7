package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/pattern"
)

// matching is the search of one library call.
type matching struct {
	pattern.Matcher
	L       *lua.LState
	subject string
}

// stepsPerInstruction prices the matcher's work.
const stepsPerInstruction = 2

func newMatching(L *lua.LState, subject, text string) *matching {
	m := &matching{L: L, subject: subject}
	m.Pattern, m.Meter = text, m
	return m
}

// Step implements pattern.Meter.
func (m *matching) Step(steps int) { spend(m.L, 1+steps/stepsPerInstruction) }

// find looks for the first match at or after from. With caret, a leading ^ anchors it there.
func (m *matching) find(from int, caret bool) (pattern.Span, bool) {
	span, found, err := m.Find(m.subject, from, caret)
	if err != nil {
		Raisef(m.L, "%v", err)
	}
	return span, found
}

// capture returns capture i of the latest match, or the whole match if the pattern has none.
func (m *matching) capture(i int, whole pattern.Span) lua.LValue {
	span := whole
	if captures := m.Captures(); i < len(captures) {
		span = captures[i]
	} else if i > 0 {
		Raisef(m.L, "invalid capture index")
	}
	if span.IsPosition() {
		return intValue(span.Start + 1)
	}
	return part(m.L, m.subject[span.Start:span.End])
}

// pushCaptures pushes the captures, and at least so many values.
func (m *matching) pushCaptures(whole pattern.Span, least int) int {
	count := max(len(m.Captures()), least)
	for i := range count {
		m.L.Push(m.capture(i, whole))
	}
	return count
}

// search is string.find, or without positions string.match.
func search(L *lua.LState, positions bool) int {
	subject, text := checkString(L, 1), checkString(L, 2)
	from := min(max(fromStart(optInt(L, 3, 1), subject)-1, 0), len(subject))
	spend(L, len(text)/bytesPerStep)
	if positions && (lua.LVAsBool(L.Get(4)) || !strings.ContainsAny(text, "^$*+?.([%-")) {
		offset := strings.Index(subject[from:], text)
		if offset < 0 {
			spend(L, (len(subject)-from)/bytesPerStep)
			return pushAll(L, lua.LNil)
		}
		spend(L, offset/bytesPerStep)
		return pushAll(L, intValue(from+offset+1), intValue(from+offset+len(text)))
	}
	m := newMatching(L, subject, text)
	switch span, found := m.find(from, true); {
	case !found:
		return pushAll(L, lua.LNil)
	case positions:
		return pushAll(L, intValue(span.Start+1), intValue(span.End)) + m.pushCaptures(span, 0)
	default:
		return m.pushCaptures(span, 1)
	}
}

// stringGmatch keeps the iterator's state in upvalues, where freezing and sizing find it.
func stringGmatch(L *lua.LState) int {
	subject, text := lua.LString(checkString(L, 1)), lua.LString(checkString(L, 2))
	must(L, From(L).charge(functionBytes+3*upvalueBytes))
	var iterator *lua.LFunction
	iterator = L.NewClosure(func(L *lua.LState) int {
		position := iterator.Upvalues[0]
		if From(L).env.frozenUpvalues[position] {
			Raise(L, frozenError("the position of a gmatch iterator that was made while loading"))
		}
		m := newMatching(L, string(subject), string(text))
		span, found := m.find(int(position.Value().(lua.LNumber)), false)
		if !found {
			return 0
		}
		position.SetValue(intValue(max(span.End, span.Start+1)))
		return m.pushCaptures(span, 1)
	}, intValue(0), subject, text)
	return pushAll(L, iterator)
}

func stringGsub(L *lua.LState) int {
	subject, text, replacement := checkString(L, 1), checkString(L, 2), L.Get(3)
	if kind := replacement.Type(); kind == lua.LTNumber {
		replacement = lua.LString(plainText(replacement))
	} else if kind != lua.LTString && kind != lua.LTTable && kind != lua.LTFunction {
		argError(L, 3, "string/function/table expected")
	}
	most := optInt(L, 4, largestInt)
	if strings.HasPrefix(text, "^") {
		most = min(most, 1)
	}
	m, result := newMatching(L, subject, text), &textBuilder{L: L}
	count, copied := 0, 0
	for from := 0; count < most; count++ {
		span, found := m.find(from, true)
		if !found {
			break
		}
		result.add(subject[copied:span.Start])
		m.replace(result, span, replacement)
		copied, from = span.End, max(span.End, span.Start+1)
	}
	result.add(subject[copied:])
	return pushAll(L, result.value(), intValue(count))
}

func (m *matching) replace(result *textBuilder, span pattern.Span, replacement lua.LValue) {
	L := m.L
	var value lua.LValue
	switch replacement := replacement.(type) {
	case lua.LString:
		m.expand(result, span, string(replacement))
		return
	case *lua.LTable:
		spend(L, nextInstructions)
		value = L.GetTable(replacement, m.capture(0, span))
	default:
		spend(L, nextInstructions)
		L.Push(replacement)
		L.Call(m.pushCaptures(span, 1), 1)
		value = L.Get(-1)
		L.Pop(1)
	}
	switch {
	case !lua.LVAsBool(value):
		result.add(m.subject[span.Start:span.End])
	case lua.LVCanConvToString(value):
		result.add(argText(L, value))
	default:
		Raisef(L, "invalid replacement value (a %s)", TypeName(value))
	}
}

// expand adds a replacement text, with %0 to %9 filled in.
func (m *matching) expand(result *textBuilder, span pattern.Span, template string) {
	for {
		literal, rest, found := strings.Cut(template, "%")
		result.add(literal)
		if !found {
			return
		}
		spend(m.L, nextInstructions)
		switch {
		case rest == "":
			Raisef(m.L, "invalid use of '%%' in replacement string; write %%%% for a percent sign")
		case rest[0] == '0':
			result.add(m.subject[span.Start:span.End])
		case rest[0] >= '1' && rest[0] <= '9':
			result.add(plainText(m.capture(int(rest[0]-'1'), span)))
		default:
			result.add(rest[:1])
		}
		template = rest[1:]
	}
}
