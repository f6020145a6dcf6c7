package pattern

import "strings"

// Meter is told of the work done, in small amounts. It stops a search by panicking.
type Meter interface{ Step(steps int) }

// stepsPerReport is how much work may gather before the Meter is told.
const stepsPerReport = 256

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// IsPosition reports whether the span is a capture "()", which has only a Start.
func (s Span) IsPosition() bool { return s.End < 0 }

// Matcher searches for one pattern. Set Pattern and Meter before the first Find.
type Matcher struct {
	Pattern string
	Meter   Meter

	prepared bool
	anchored bool
	items    []item
	captures []Span
	choices  []choice
	steps    int

	fewItems    [8]item
	fewCaptures [4]Span
	fewChoices  [4]choice
}

// choice is a point to backtrack to: the repetition at index item has matched the bytes from least up to at, and
// could match fewer or more.
type choice struct{ item, least, at int }

// Captures returns those of the latest match.
func (m *Matcher) Captures() []Span { return m.captures }

// Find returns the first match that starts at or after from. With caret, which must be the
// same in every call, a leading ^ anchors the match at from; without it, ^ is a plain byte.
func (m *Matcher) Find(subject string, from int, caret bool) (match Span, found bool, err error) {
	if !m.prepared {
		if err := m.prepare(caret); err != nil {
			return Span{}, false, err
		}
	}
	for start := from; start <= len(subject) && !found && (start == from || !m.anchored); start++ {
		match.Start = start
		match.End, found = m.matchAt(subject, start)
	}
	m.report()
	return match, found, nil
}

func (m *Matcher) prepare(caret bool) error {
	text := m.Pattern
	if caret {
		text, m.anchored = strings.CutPrefix(text, "^")
	}
	m.Meter.Step(16 + 8*min(len(text), maxBytes))
	items, captures, err := read(m.fewItems[:0], text)
	m.items, m.choices, m.prepared = items, m.fewChoices[:0], err == nil
	m.captures = append(m.fewCaptures[:0], make([]Span, captures)...)
	return err
}

func (m *Matcher) report() {
	m.Meter.Step(m.steps)
	m.steps = 0
}

// matchAt returns the end of the match that starts at at.
func (m *Matcher) matchAt(subject string, at int) (int, bool) {
	m.choices = m.choices[:0]
	for i := 0; i < len(m.items); i++ {
		m.steps++
		if m.steps > stepsPerReport {
			m.report()
		}
		var ok bool
		if at, ok = m.advance(subject, i, at); !ok {
			if i, at, ok = m.backtrack(subject); !ok {
				return 0, false
			}
		}
	}
	return at, true
}

// advance matches item i at at in its preferred way, and returns where that ends.
func (m *Matcher) advance(subject string, i, at int) (int, bool) {
	switch it := &m.items[i]; it.kind {
	case one:
		return at + 1, at < len(subject) && it.set.has(subject[at])
	case optional, longest:
		least, most := at, len(subject)
		if it.kind == optional {
			most = min(most, at+1)
		}
		for at < most && it.set.has(subject[at]) {
			at++
		}
		if at > least {
			m.steps += (at - least) / 4
			m.choices = append(m.choices, choice{i, least, at})
		}
	case shortest:
		m.choices = append(m.choices, choice{i, at, at})
	case opening:
		m.captures[it.capture].Start = at
	case closing:
		m.captures[it.capture].End = at
	case position:
		m.captures[it.capture] = Span{at, -1}
	case repeated:
		span := m.captures[it.capture]
		if span.IsPosition() {
			return at, false
		}
		m.steps += (span.End - span.Start) / 32
		return at + span.End - span.Start, strings.HasPrefix(subject[at:], subject[span.Start:span.End])
	case balanced:
		return m.balance(subject, it, at)
	case frontier:
		return at, !it.set.has(byteAt(subject, at-1)) && it.set.has(byteAt(subject, at))
	case end:
		return at, at == len(subject)
	}
	return at, true
}

// backtrack takes the next way of the latest repetition that has one, and returns its item and end.
func (m *Matcher) backtrack(subject string) (i, at int, ok bool) {
	for ; len(m.choices) > 0; m.choices = m.choices[:len(m.choices)-1] {
		c := &m.choices[len(m.choices)-1]
		switch it := &m.items[c.item]; {
		case it.kind != shortest && c.at > c.least:
			c.at--
			return c.item, c.at, true
		case it.kind == shortest && c.at < len(subject) && it.set.has(subject[c.at]):
			c.at++
			return c.item, c.at, true
		}
	}
	return 0, 0, false
}

func (m *Matcher) balance(subject string, it *item, start int) (int, bool) {
	if start == len(subject) || subject[start] != it.open {
		return start, false
	}
	at, depth := start+1, 1
	for ; at < len(subject) && depth > 0; at++ {
		switch subject[at] {
		case it.close:
			depth--
		case it.open:
			depth++
		}
	}
	m.steps += (at - start) / 4
	return at, depth == 0
}

// byteAt treats both ends of the subject as zero bytes.
func byteAt(subject string, at int) byte {
	if at < 0 || at >= len(subject) {
		return 0
	}
	return subject[at]
}
