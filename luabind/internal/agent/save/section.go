package save

import (
	"math"

	"github.com/btlua/btlua/luabind/internal/agent/wire"
)

// section is a part of a T that most saves do not have. It is stored after its tag, which is its
// place in its list, counted from 1. So a list may only grow at its end.
type section[T any] struct {
	isIn  func(*T) bool
	write func(*Encoder, *T)
	read  func(*Decoder, *T)
}

// writeSections writes those that from has, and then a zero.
func writeSections[T any](e *Encoder, sections []section[T], from *T) {
	for i, s := range sections {
		if s.isIn(from) {
			e.Fields.Int(i + 1)
			s.write(e, from)
		}
	}
	e.Fields.Int(0)
}

func readSections[T any](d *Decoder, sections []section[T], into *T) {
	for previous := 0; ; {
		tag := d.Int(len(sections))
		if tag == 0 {
			return
		}
		if tag <= previous {
			d.Fail(wire.Errorf("its sections are out of order"))
		}
		previous = tag
		sections[tag-1].read(d, into)
	}
}

// origin is what a save says of the program that wrote it.
type origin struct {
	mods       []string
	nextInLine int // only in the save of a program
}

var originSections = []section[origin]{{
	isIn: func(o *origin) bool { return len(o.mods) > 0 },
	write: func(e *Encoder, o *origin) {
		e.Fields.Int(len(o.mods))
		for _, name := range o.mods {
			e.Fields.Text(name)
		}
	},
	read: func(d *Decoder, o *origin) { d.Each(func() { o.mods = append(o.mods, d.Text()) }) },
}, {
	isIn:  func(o *origin) bool { return o.nextInLine != 0 },
	write: func(e *Encoder, o *origin) { e.Fields.Int(o.nextInLine) },
	read:  func(d *Decoder, o *origin) { o.nextInLine = d.Int(math.MaxInt32) },
}}

func (e *Encoder) origin(nextInLine int) {
	writeSections(e, originSections, &origin{e.Program.Mods(), nextInLine})
}

func (d *Decoder) origin() (o origin) {
	if !d.First {
		readSections(d, originSections, &o)
	}
	return o
}
