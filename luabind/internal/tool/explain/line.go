package explain

import (
	"fmt"
	"path"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod"
)

// line is one event as it is shown. Its exported fields are those of the JSON.
type line struct {
	Update int    `json:"update"`
	Agent  int    `json:"agent,omitempty"`
	Event  string `json:"event"`
	Text   string `json:"text"`

	Node   string `json:"node,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Name   string `json:"name,omitempty"`
	Value  string `json:"value,omitempty"`
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
	Cause  string `json:"cause,omitempty"`
	Count  int    `json:"count,omitempty"`

	Statuses map[string]int `json:"statuses,omitempty"`
	Errors   int            `json:"errors,omitempty"`

	index  int  // of the node, from 1
	counts bool // Value is a number or the like, which may well change in every update
}

// The events that are treated apart from the others.
const (
	eventPrint = "print"
	eventSet   = "set"
	eventInput = "input"
)

// node is what the lines need to know of a node. It outlasts a reload.
type node struct {
	*mod.Site
	label, path    string
	end            int
	fact, observer bool
}

func nodesOf(p *agent.Program) []node {
	nodes := make([]node, len(p.Sites()))
	for i, site := range p.Sites() {
		info := p.Node(i)
		nodes[i] = node{Site: site, label: labelOf(site), end: info.End, fact: info.Fact, observer: info.Observer}
	}
	return nodes
}

func labelOf(site *mod.Site) string {
	if site.Name != "" {
		return words.Printable(site.Name)
	}
	return words.Printable(fmt.Sprintf("%s (%s:%d)", site.Kind, path.Base(site.Source.File), site.Source.Line))
}

func (n *node) fullPath() string {
	if n.path == "" {
		n.path = n.Path()
	}
	return n.path
}

func (n *node) line(event, format string, args ...any) line {
	return line{Event: event, Text: fmt.Sprintf(format, args...), Node: n.fullPath(), File: n.Source.File, Line: n.Source.Line, index: n.Index + 1}
}

// isShown reports whether the node's start and end are worth a line.
func (n *node) isShown() bool { return n.Name != "" || len(n.Children) == 0 }

// hasFact reports whether the node is a gate whose first child is its fact.
func hasFact(site *mod.Site) bool { return site.Kind == "when" || site.Kind == "conditional" }
