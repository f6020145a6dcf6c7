package mermaid

import (
	"regexp"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// vertex is a node as the chart draws it.
type vertex struct {
	id      string
	label   string // with its entities and line breaks
	classes []string
	edges   []edge
	parents []*vertex
	line    int // of its label, or else of its first mention
}

type edge struct {
	to    *vertex
	label string
}

func (v *vertex) place() plan.Place {
	return plan.Place{Line: v.line, What: "node " + plan.Short(v.id)}
}

var (
	// metadataPattern matches the form @{ shape: rect, label: "text" }.
	metadataPattern = regexp.MustCompile(`^@\{((?:"[^"]*"|[^"}])*)\}`)
	labelField      = regexp.MustCompile(`(?:^|[\s,])label\s*:\s*(?:"([^"]*)"|'([^']*)'|([^,\n]*))`)
)

// vertex reads an id with its shape and classes. As in Mermaid, a later label replaces an earlier.
func (c *chart) vertex() (*vertex, error) {
	id := c.word()
	if id == "" {
		return nil, c.expected("a node's id")
	}
	v := c.byID[id]
	if v == nil {
		v = &vertex{id: id, line: c.line}
		c.byID[id] = v
		if !c.edgeIDs[id] {
			c.vertices = append(c.vertices, v)
		}
		if len(c.byID) > maxElements {
			return nil, c.tooLarge()
		}
	}
	c.skipSpaces()
	line := c.line
	label, err := c.shape()
	for c.skipSpaces(); err == nil; c.skipSpaces() {
		if c.take(":::") {
			class := c.word()
			v.classes = append(v.classes, class)
			if class == "" {
				err = c.expected("a kind such as sequence after :::")
			}
		} else if metadata := c.match(metadataPattern); metadata == nil {
			break
		} else if field := labelField.FindStringSubmatch(metadata[1]); field != nil {
			label = field[1] + field[2] + field[3]
		}
	}
	if label != "" {
		v.label, v.line = label, line
	}
	return v, err
}

// shape reads a label in any of Mermaid's brackets, and returns "" if none comes next.
func (s *scanner) shape() (string, error) {
	for _, brackets := range [...][2]string{
		{"(((", ")))"}, {"((", "))"}, {"([", "])"}, {"[[", "]]"}, {"[(", ")]"}, {"{{", "}}"},
		{"[/", "]"}, {`[\`, "]"}, {"[", "]"}, {"(", ")"}, {"{", "}"}, {">", "]"},
	} {
		if s.take(brackets[0]) {
			return s.text(brackets[1], strings.ContainsAny(brackets[0], `/\`))
		}
	}
	return "", nil
}

// text reads a label, quoted or not, and its closer. In a slanted shape a slash comes before that.
func (s *scanner) text(closer string, slanted bool) (string, error) {
	s.skipSpaces()
	if !s.take(`"`) {
		text, _, found := strings.Cut(s.rest, closer)
		if !found || strings.Contains(text, "\n") {
			return "", plan.Errorf(s.line, "the closing %s is missing after %s; add it", closer, plan.Short(s.restOfLine()))
		}
		s.advance(len(text) + len(closer))
		if slanted {
			text = strings.TrimRight(text, `/\`)
		}
		return text, nil
	}
	text, err := s.through(`"`)
	if err != nil {
		return "", err
	}
	s.skipSpaces()
	if slanted && !s.take("/") {
		s.take(`\`)
	}
	if !s.take(closer) {
		return "", s.expected(closer + " after the closing quote (write a quote inside a label as #quot;)")
	}
	if len(text) > 1 && text[0] == '`' && text[len(text)-1] == '`' {
		text = text[1 : len(text)-1]
	}
	return text, nil
}
