package mermaid

import (
	"regexp"
	"strings"

	"github.com/btlua/btlua/luabind/internal/tool/importer/plan"
)

// link is an arrow of any style.
type link struct {
	found, invisible bool
	label            string
}

// In both patterns the groups are the link's id, a head at its start, and its label.
var (
	plainLink    = regexp.MustCompile(`^(?:(\w+)@)?([<xo]?)(?:--+[->xo]|==+[=>xo]|-?\.+-[>xo]?|~~~+)()`)
	labelledLink = regexp.MustCompile(`^(?:(\w+)@)?([<xo]?)(?:--|==|-\.)[ \t]*("[^"]*"|[^"\n]+?)[ \t]*(?:--+[->xo]|==+[=>xo]|\.+-[>xo]?)`)
	// linkAsID tells a statement about a node called x or o from a link that starts with that head.
	linkAsID = regexp.MustCompile(`^[xo](?:--|==|-\.)`)
)

func (c *chart) link(onNewLine bool) (link, error) {
	if onNewLine && linkAsID.MatchString(c.rest) {
		return link{}, nil
	}
	groups := c.match(plainLink)
	if groups == nil {
		groups = c.match(labelledLink)
		if groups == nil {
			return link{}, nil
		}
	}
	if groups[2] != "" {
		return link{}, plan.Errorf(c.line, "the link %s points both ways; draw --> from the parent to the child", plan.Short(groups[0]))
	}
	c.edgeIDs[groups[1]] = true
	l := link{found: true, invisible: strings.HasSuffix(groups[0], "~"), label: strings.Trim(groups[3], `"`)}
	var err error
	c.skipSpaces()
	if c.take("|") {
		l.label, err = c.text("|", false)
	}
	l.label = strings.TrimSpace(l.label)
	return l, err
}
