package pattern

import (
	"errors"
	"strings"
)

// The bounds of a pattern.
const (
	MaxCaptures = 32
	MaxBytes    = 8192
)

type kind uint8

const (
	one      kind = iota // a byte of the set
	optional             // ?
	longest              // *, and + after its first byte
	shortest             // -
	opening              // (
	closing              // )
	position             // ()
	repeated             // %1 to %9
	balanced             // %b
	frontier             // %f
	end                  // $
)

type item struct {
	kind        kind
	capture     uint8
	open, close byte
	final       bool // a repetition that gains nothing by giving bytes back
	set         byteSet
}

// reader turns a pattern into items.
type reader struct {
	rest       string
	items      []item
	captures   int
	unfinished []uint8
	finished   uint32 // a bit for each capture
}

// Pattern is a pattern that has been read. It is immutable.
type Pattern struct {
	items    []item
	captures int
	anchored bool
	first    *byteSet // the bytes with which a match can start, or nil if that is not known
}

// Compile reads a pattern. With caret, a leading ^ anchors the match; without it, ^ is a plain byte.
func Compile(text string, caret bool) (*Pattern, error) {
	p := &Pattern{}
	if caret {
		text, p.anchored = strings.CutPrefix(text, "^")
	}
	if len(text) > MaxBytes {
		return nil, errors.New("pattern too long (the most is 8192 bytes)")
	}
	r := reader{rest: text, items: make([]item, 0, min(len(text), 8))}
	for r.rest != "" {
		if err := r.item(); err != nil {
			return nil, err
		}
	}
	if len(r.unfinished) > 0 {
		return nil, errors.New("unfinished capture; write %( to match a bracket")
	}
	p.items, p.captures, p.first = r.items, r.captures, firstBytes(r.items)
	for i := range p.items {
		if it := &p.items[i]; it.kind == longest {
			next := firstBytes(p.items[i+1:])
			it.final = next != nil && !it.set.meets(next)
		}
	}
	return p, nil
}

// firstBytes returns the set that the first byte of a match of items must be in, or nil.
func firstBytes(items []item) *byteSet {
	for i := range items {
		switch items[i].kind {
		case opening, closing, position:
		case one:
			return &items[i].set
		default:
			return nil
		}
	}
	return nil
}

func (r *reader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *reader) item() error {
	switch {
	case r.take("("):
		return r.capture()
	case r.take(")"):
		last := len(r.unfinished) - 1
		if last < 0 {
			return errors.New("invalid pattern capture; write %) to match a bracket")
		}
		r.items = append(r.items, item{kind: closing, capture: r.unfinished[last]})
		r.finished |= 1 << r.unfinished[last]
		r.unfinished = r.unfinished[:last]
	case r.rest == "$":
		r.items, r.rest = append(r.items, item{kind: end}), ""
	case r.take("%b"):
		if len(r.rest) < 2 {
			return errors.New("unbalanced pattern")
		}
		r.items, r.rest = append(r.items, item{kind: balanced, open: r.rest[0], close: r.rest[1]}), r.rest[2:]
	case r.take("%f"):
		if !strings.HasPrefix(r.rest, "[") {
			return errors.New("missing '[' after '%f' in pattern")
		}
		set, err := r.set()
		r.items = append(r.items, item{kind: frontier, set: set})
		return err
	case len(r.rest) > 1 && r.rest[0] == '%' && isDigit(r.rest[1]):
		capture := r.rest[1] - '1'
		if r.finished>>capture&1 == 0 {
			return errors.New("invalid capture index")
		}
		r.items, r.rest = append(r.items, item{kind: repeated, capture: capture}), r.rest[2:]
	default:
		return r.repetition()
	}
	return nil
}

func (r *reader) capture() error {
	if r.captures == MaxCaptures {
		return errors.New("too many captures")
	}
	it := item{kind: opening, capture: uint8(r.captures)}
	r.captures++
	if r.take(")") {
		it.kind = position
		r.finished |= 1 << it.capture
	} else {
		r.unfinished = append(r.unfinished, it.capture)
	}
	r.items = append(r.items, it)
	return nil
}

func (r *reader) repetition() error {
	set, err := r.set()
	it := item{kind: one, set: set}
	switch {
	case r.take("?"):
		it.kind = optional
	case r.take("*"):
		it.kind = longest
	case r.take("-"):
		it.kind = shortest
	case r.take("+"):
		r.items = append(r.items, it)
		it.kind = longest
	}
	r.items = append(r.items, it)
	return err
}

// set reads what one byte may be.
func (r *reader) set() (set byteSet, err error) {
	switch {
	case r.take("."):
		return set.inverse(), nil
	case r.take("["):
		return r.brackets()
	case r.rest == "%":
		return set, errors.New("malformed pattern (ends with '%')")
	case r.take("%"):
		set = class(r.rest[0])
	default:
		set.add(r.rest[0], r.rest[0])
	}
	r.rest = r.rest[1:]
	return set, nil
}

func (r *reader) brackets() (set byteSet, err error) {
	inverted, length := r.take("^"), 0
	for ; length < len(r.rest) && (length == 0 || r.rest[length] != ']'); length++ {
		if r.rest[length] == '%' {
			length++
		}
	}
	if length >= len(r.rest) {
		return set, errors.New("malformed pattern (missing ']')")
	}
	for i, body := 0, r.rest; i < length; i++ {
		switch {
		case body[i] == '%':
			i++
			set = set.union(class(body[i]))
		case i+2 < length && body[i+1] == '-':
			set.add(body[i], body[i+2])
			i += 2
		default:
			set.add(body[i], body[i])
		}
	}
	r.rest = r.rest[length+1:]
	if inverted {
		return set.inverse(), nil
	}
	return set, nil
}
