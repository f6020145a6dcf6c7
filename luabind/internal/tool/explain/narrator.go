package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// Style says how lines are written.
type Style struct{ JSON, Colour bool }

// Narrator tells the story of one program. Its methods belong to the program's goroutine.
type Narrator struct {
	writer
	filter  Filter
	program *agent.Program
	tree    *Tree
	stories []*story // by agent ID, from 1
	latest  *story   // that of the last event
	update  int
}

// New returns a Narrator that writes to w.
func New(w io.Writer, style Style, filter Filter) *Narrator {
	return &Narrator{writer: writer{to: w, Style: style}, filter: filter}
}

// Begin starts the story, once the agents exist. Their defaults are not news.
func (n *Narrator) Begin(p *agent.Program) {
	n.program, n.tree, n.several = p, NewTree(p), p.Population() > 1
	for a := range p.EachAgent() {
		n.stories = append(n.stories, &story{agent: a, board: boardOf(a)})
	}
}

// Observe is the program's Options.Trace.
func (n *Narrator) Observe(e agent.Event) {
	if e.Agent != nil {
		n.latest = n.stories[e.Agent.ID()-1]
	}
	switch {
	case e.Kind == agent.Reloaded:
		n.Flush(false)
		n.tree = NewTree(n.program)
		for _, s := range n.stories {
			s.forget()
		}
	case n.latest == nil:
		n.Say(eventPrint, e.Text)
	default:
		n.latest.events = append(n.latest.events, e)
	}
}

// Prepared notes what the game has changed before the given update.
func (n *Narrator) Prepared(update int) {
	n.update = update
	for _, s := range n.stories {
		s.word(n.tree, n.update)
		s.noteChanges(eventInput)
	}
}

// Updated tells the update that has just run.
func (n *Narrator) Updated() {
	ended := make([][]Line, len(n.stories))
	for i, s := range n.stories {
		s.word(n.tree, n.update)
		s.noteChanges(eventSet)
		n.filter.apply(s, n.tree)
		s.fold(n.update)
		ended[i] = s.endStreaks(n.update, false)
	}
	n.writeAll(n.update-1, ended)
	n.Flush(false)
}

// Finish tells what is still being folded for the agents that isOver picks.
func (n *Narrator) Finish(isOver func(*agent.Agent) bool) {
	ended := make([][]Line, len(n.stories))
	for i, s := range n.stories {
		if isOver(s.agent) {
			ended[i] = s.endStreaks(n.update, true)
		}
	}
	n.writeAll(n.update, ended)
}

// Flush tells what has happened since the last update, or only what was printed.
func (n *Narrator) Flush(printsOnly bool) {
	all := make([][]Line, len(n.stories))
	for i, s := range n.stories {
		s.word(n.tree, n.update)
		n.filter.apply(s, n.tree)
		if printsOnly {
			s.lines = slices.DeleteFunc(s.lines, func(l Line) bool { return l.Event != eventPrint })
		}
		all[i], s.lines = s.lines, s.lines[:0]
	}
	n.writeAll(n.update, all)
	n.latest = nil
}

// Say tells something that is about no one agent.
func (n *Narrator) Say(event, text string) {
	n.write(Line{Update: n.update, Event: event, Text: text}, "")
}

// Ending is how a run ended.
type Ending struct {
	// Statuses counts the agents by their root's last status.
	Statuses        map[engine.Status]int
	Updates, Errors int
	// Remark, if set, is added to the text.
	Remark string
}

// End writes the last Line.
func (n *Narrator) End(e Ending) {
	l := Line{Update: e.Updates, Event: "end", Errors: e.Errors, Statuses: map[string]int{}}
	var parts []string
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Blocked, engine.Running, 0} {
		if count := e.Statuses[status]; count > 0 {
			l.Status, l.Statuses[status.String()] = status.String(), count
			parts = append(parts, fmt.Sprint(count, " ", status))
		}
	}
	l.Text = l.Status
	if n.several {
		l.Text = strings.Join(parts, ", ")
	}
	if len(parts) > 1 {
		l.Status = "mixed"
	}
	l.Text += " after " + words.Count(e.Updates, "update")
	if e.Errors > 0 {
		l.Text += ", with " + words.Count(e.Errors, "error")
	}
	if e.Remark != "" {
		l.Text += "; " + e.Remark
	}
	if n.JSON {
		n.write(l, "")
	} else {
		fmt.Fprintln(n.to, l.Text)
	}
}
