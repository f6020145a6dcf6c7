package explain

import "fmt"

// Line is one event as it is shown. Its exported fields are those of the JSON.
type Line struct {
	Update int    `json:"update"`
	Agent  int    `json:"agent,omitempty"`
	Event  string `json:"event"`
	Text   string `json:"text"`

	Node   string `json:"node,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Mod    string `json:"mod,omitempty"`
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
	eventPrint     = "print"
	eventSet       = "set"
	eventInput     = "input"
	eventStart     = "start"
	eventInterrupt = "interrupt"
	eventAnswer    = "answer"
	eventRepeat    = "repeat"
)

// IsAlarming reports whether the line tells an error or an interruption.
func (l Line) IsAlarming() bool { return l.Event == statusError || l.Event == eventInterrupt }

func (n *node) line(event, format string, args ...any) Line {
	return Line{Event: event, Text: fmt.Sprintf(format, args...), Node: n.fullPath(), File: n.Source.File, Line: n.Source.Line, Mod: n.Mod, index: n.Index + 1}
}

// isShown reports whether the node's start and end are worth a line.
func (n *node) isShown() bool { return n.Name != "" || len(n.children) == 0 }
