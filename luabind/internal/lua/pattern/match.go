package pattern

import "strings"

// Meter is told of the work done, in steps of about a nanosecond. It stops a search by panicking.
type Meter interface{ Spend(steps int) }

const (
	// itemSteps is the price of trying one item. Passing a byte costs one step.
	itemSteps = 4
	// stepsPerReport is how much work may gather before the Meter is told.
	stepsPerReport = 1024
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// IsPosition reports whether the span is a capture "()", which has only a Start.
func (s Span) IsPosition() bool { return s.End < 0 }

// Matcher is the working memory of searches, one at a time. Set Meter before the first.
type Matcher struct {
	Meter Meter

	pattern  *Pattern
	captures [MaxCaptures]Span
	choices  []choice
	steps    int
}

// choice is a point to backtrack to: the repetition at index item has matched the bytes from least up to at, and
// could match fewer or more.
type choice struct{ item, least, at int }

// Captures returns those of the latest match.
func (m *Matcher) Captures() []Span { return m.captures[:m.pattern.captures] }

// Find returns the first match that starts at or after from.
func (m *Matcher) Find(p *Pattern, subject string, from int) (match Span, found bool) {
	m.pattern, m.steps = p, 0
	for start := from; start <= len(subject); start++ {
		if p.first != nil && !p.anchored {
			passed := start
			for start < len(subject) && !p.first.has(subject[start]) {
				start++
			}
			m.steps += start - passed
		}
		match.Start = start
		match.End, found = m.matchAt(subject, start)
		if found || p.anchored {
			break
		}
	}
	m.report()
	return match, found
}

func (m *Matcher) report() {
	m.Meter.Spend(m.steps)
	m.steps = 0
}

// matchAt returns the end of the match that starts at at. Each item is first matched in its preferred way.
func (m *Matcher) matchAt(subject string, at int) (int, bool) {
	m.choices = m.choices[:0]
	items := m.pattern.items
	for i := 0; i < len(items); i++ {
		m.steps += itemSteps
		if m.steps > stepsPerReport {
			m.report()
		}
		ok := true
		switch it := &items[i]; it.kind {
		case one:
			ok = at < len(subject) && it.set.has(subject[at])
			at++
		case optional, longest:
			least, most := at, len(subject)
			if it.kind == optional {
				most = min(most, at+1)
			}
			for at < most && it.set.has(subject[at]) {
				at++
			}
			m.steps += at - least
			if at > least && !it.final {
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
			at, ok = m.repeat(subject, m.captures[it.capture], at)
		case balanced:
			at, ok = m.balance(subject, it, at)
		case frontier:
			ok = !it.set.has(byteAt(subject, at-1)) && it.set.has(byteAt(subject, at))
		case end:
			ok = at == len(subject)
		}
		if !ok {
			i, at, ok = m.backtrack(subject)
		}
		if !ok {
			return 0, false
		}
	}
	return at, true
}

// repeat matches the text of a capture again.
func (m *Matcher) repeat(subject string, span Span, at int) (int, bool) {
	if span.IsPosition() {
		return at, false
	}
	m.steps += (span.End - span.Start) / 8
	return at + span.End - span.Start, strings.HasPrefix(subject[at:], subject[span.Start:span.End])
}

// backtrack takes the next way of the latest repetition that has one, and returns its item and end.
func (m *Matcher) backtrack(subject string) (i, at int, ok bool) {
	for ; len(m.choices) > 0; m.choices = m.choices[:len(m.choices)-1] {
		c := &m.choices[len(m.choices)-1]
		switch it := &m.pattern.items[c.item]; {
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
	m.steps += at - start
	return at, depth == 0
}

// byteAt treats both ends of the subject as zero bytes.
func byteAt(subject string, at int) byte {
	if at < 0 || at >= len(subject) {
		return 0
	}
	return subject[at]
}
