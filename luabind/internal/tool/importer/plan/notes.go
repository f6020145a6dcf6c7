package plan

import (
	"fmt"
	"strings"
)

const (
	listedPlaces = 3
	listedNames  = 20
)

// note is one message with the places that it applies to.
type note struct {
	text   string
	places []string // the first few
	count  int
	seen   map[Place]bool
}

// Note records something that the user should know. Equal texts merge into one note.
// The zero Place stands for the whole file.
func (p *Project) Note(at Place, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	i, seen := p.noteAt[text]
	if !seen {
		if p.noteAt == nil {
			p.noteAt = map[string]int{}
		}
		i = len(p.notes)
		p.noteAt[text] = i
		p.notes = append(p.notes, note{text: text, seen: map[Place]bool{}})
	}
	n := &p.notes[i]
	if at == (Place{}) || n.seen[at] {
		return
	}
	n.seen[at] = true
	n.count++
	if n.count <= listedPlaces {
		n.places = append(n.places, fmt.Sprintf("%s on line %d", at.What, at.Line))
	}
}

// Notes returns the notes, one line each, in the order of their first mention.
func (p *Project) Notes() []string {
	var lines []string
	for _, n := range p.notes {
		if n.count > 0 {
			n.text += " (" + join(n.places, n.count) + ")"
		}
		lines = append(lines, n.text)
	}
	return lines
}

// List joins the first names for a message, and counts the rest.
func List(names []string) string { return join(names[:min(len(names), listedNames)], len(names)) }

func join(shown []string, count int) string {
	if count > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), count-len(shown))
	}
	return strings.Join(shown, ", ")
}
