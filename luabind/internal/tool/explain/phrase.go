package explain

import "strings"

// Phrase is a text in which some parts stand for nodes, so that a page can link them.
type Phrase []Part

// Part is a piece of a Phrase.
type Part struct {
	Text string
	// Node is the index of the node that Text names, or -1.
	Node int
	// IsStatus says that Text is a status, as on a Card.
	IsStatus bool
}

func (p Phrase) String() string {
	var b strings.Builder
	for _, part := range p {
		b.WriteString(part.Text)
	}
	return b.String()
}

func plain(text string) Phrase { return Phrase{{Text: text, Node: -1}} }

// say puts the arguments in the places of format's %s, in order.
func say(format string, args ...Phrase) Phrase {
	p := make(Phrase, 0, 2*len(args)+1)
	for _, arg := range args {
		var before string
		before, format, _ = strings.Cut(format, "%s")
		p = append(p.then(before), arg...)
	}
	return p.then(format)
}

// then adds plain text to a phrase that nothing else shares.
func (p Phrase) then(text string) Phrase {
	if text == "" {
		return p
	}
	return append(p, Part{Text: text, Node: -1})
}

func join(phrases []Phrase, separator string) (joined Phrase) {
	for i, p := range phrases {
		if i > 0 {
			joined = joined.then(separator)
		}
		joined = append(joined, p...)
	}
	return joined
}
