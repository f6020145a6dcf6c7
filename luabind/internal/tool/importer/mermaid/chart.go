package mermaid

import (
	"regexp"
	"strings"

	"github.com/btlua/btlua/luabind/internal/mod/outline"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// maxElements bounds the nodes and the edges of a chart, since & multiplies edges.
const maxElements = 2 * plan.MaxNodes

// chart is a parsed flowchart.
type chart struct {
	*scanner
	vertices  []*vertex // in the order of their first mention
	byID      map[string]*vertex
	edges     int
	classes   [][2]string // the id and class of each class statement
	subgraphs map[string]bool
	edgeIDs   map[string]bool
}

// keywordPattern matches a statement's keyword. Followed by a link or a shape, the word is an id.
var keywordPattern = regexp.MustCompile(
	`^(?:(subgraph|direction|classDef|class|style|linkStyle|click)[ \t]+[^-=&~ \t]|(subgraph|end)[ \t]*(?:[;\n%]|$)|(accTitle|accDescr)[ \t]*[:{])`)

func parseChart(s *scanner) (*chart, error) {
	c := &chart{scanner: s, byID: map[string]*vertex{}, subgraphs: map[string]bool{}, edgeIDs: map[string]bool{}}
	for {
		if err := c.skipBlank(); err != nil {
			return nil, err
		}
		if c.rest == "" {
			break
		}
		if c.take(";") {
			continue
		}
		if err := c.statement(); err != nil {
			return nil, err
		}
	}
	for _, pair := range c.classes {
		if v := c.byID[pair[0]]; v != nil {
			v.classes = append(v.classes, pair[1])
		}
	}
	for _, v := range c.vertices {
		if c.subgraphs[v.id] && v.label == "" && v.classes == nil {
			return nil, v.place().Errorf("this is a subgraph, which only groups the picture; link a node inside it instead")
		}
	}
	return c, nil
}

func (c *chart) statement() error {
	groups := keywordPattern.FindStringSubmatch(c.rest)
	if groups == nil {
		return c.chain()
	}
	keyword := c.word()
	c.skipSpaces()
	switch {
	case keyword == "class":
		return c.classStatement()
	case keyword == "subgraph":
		c.subgraphs[c.word()] = true
	case groups[3] != "" && c.take("{"):
		_, err := c.through("}")
		return err
	case groups[3] != "":
		c.advance(len(c.restOfLine()))
	}
	c.skipStatement()
	return nil
}

// classStatement reads `a,b sequence`.
func (c *chart) classStatement() error {
	ids := c.words()
	classes := c.words()
	if classes[0] == "" {
		return c.expected(`node ids and a class, as in "class a,b sequence",`)
	}
	for _, id := range ids {
		for _, class := range classes {
			c.classes = append(c.classes, [2]string{id, class})
			if len(c.classes) > maxElements {
				return c.tooLarge()
			}
		}
	}
	return nil
}

// words reads a list with commas.
func (c *chart) words() (list []string) {
	for more := true; more; more = c.take(",") {
		c.skipSpaces()
		list = append(list, c.word())
		c.skipSpaces()
	}
	return list
}

// chain reads groups of nodes with links between them: a --> b & c --> d.
func (c *chart) chain() error {
	from, err := c.group()
	for err == nil {
		c.skipSpaces()
		ended := c.rest == "" || strings.ContainsAny(c.rest[:1], ";\n%")
		if err := c.skipBlank(); err != nil {
			return err
		}
		var l link
		l, err = c.link(ended)
		switch {
		case err != nil:
			return err
		case !l.found && ended:
			return nil
		case !l.found:
			return c.expected(`a link such as -->, or the end of the line,`)
		}
		var to []*vertex
		to, err = c.group()
		if err == nil && !l.invisible {
			err = c.connect(from, to, l.label)
		}
		from = to
	}
	return err
}

func (c *chart) group() (vertices []*vertex, err error) {
	for more := true; more; more = c.take("&") {
		if err := c.skipBlank(); err != nil {
			return nil, err
		}
		v, err := c.vertex()
		if err != nil {
			return nil, err
		}
		vertices = append(vertices, v)
		c.skipSpaces()
	}
	return vertices, nil
}

// isTransition reports whether a link is an arrow between states that btlua graph drew. The label of
// its node says the same.
func (c *chart) isTransition(from *vertex, label string) bool {
	return len(c.declarations) > 0 && label != "" && len(from.classes) == 1 && outline.TransitionOption(tree.Kind(from.classes[0])) == label
}

func (c *chart) connect(parents, children []*vertex, label string) error {
	for _, parent := range parents {
		if c.isTransition(parent, label) {
			continue
		}
		for _, child := range children {
			c.edges++
			if c.edges > maxElements {
				return c.tooLarge()
			}
			parent.edges = append(parent.edges, edge{child, label})
			child.parents = append(child.parents, parent)
		}
	}
	return nil
}

func (c *chart) tooLarge() error {
	return plan.Errorf(c.line, "the chart has more than %d nodes, links or classes; split it", maxElements)
}
