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
	program *agent.Program
	nodes   []node
	stories []*story // by agent ID, from 1
	latest  *story   // that of the last event
	update  int
}

// story is what is remembered of one agent.
type story struct {
	agent   *agent.Agent
	events  []agent.Event // not worded yet
	lines   []line        // not written yet
	board   []entry
	told    map[topic]string // what was last said of a fact or a gate
	streaks []*streak
	bySaid  map[subject]*streak
}

// New returns a Narrator that writes to w.
func New(w io.Writer, style Style) *Narrator { return &Narrator{writer: writer{to: w, Style: style}} }

// Begin starts the story, once the agents exist. Their defaults are not news.
func (n *Narrator) Begin(p *agent.Program) {
	n.program, n.nodes, n.several = p, nodesOf(p), p.Population() > 1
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
		n.nodes = nodesOf(n.program)
		for _, s := range n.stories {
			s.told = nil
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
		n.word(s)
		s.noteChanges(eventInput)
	}
}

// Updated tells the update that has just run.
func (n *Narrator) Updated() {
	ended := make([][]line, len(n.stories))
	for i, s := range n.stories {
		n.word(s)
		s.noteChanges(eventSet)
		s.fold(n.update)
		ended[i] = s.endStreaks(n.update, false)
	}
	n.writeAll(n.update-1, ended)
	n.Flush(false)
}

// Finish tells what is still being folded for the agents that isOver picks.
func (n *Narrator) Finish(isOver func(*agent.Agent) bool) {
	ended := make([][]line, len(n.stories))
	for i, s := range n.stories {
		if isOver(s.agent) {
			ended[i] = s.endStreaks(n.update, true)
		}
	}
	n.writeAll(n.update, ended)
}

// Flush tells what has happened since the last update, or only what was printed.
func (n *Narrator) Flush(printsOnly bool) {
	all := make([][]line, len(n.stories))
	for i, s := range n.stories {
		if n.word(s); printsOnly {
			s.lines = slices.DeleteFunc(s.lines, func(l line) bool { return l.Event != eventPrint })
		}
		all[i], s.lines = s.lines, s.lines[:0]
	}
	n.writeAll(n.update, all)
	n.latest = nil
}

// Say tells something that is about no one agent.
func (n *Narrator) Say(event, text string) {
	n.write(line{Update: n.update, Event: event, Text: text}, "")
}

// Ending is how a run ended.
type Ending struct {
	// Statuses counts the agents by their root's last status.
	Statuses        map[engine.Status]int
	Updates, Errors int
	// Remark, if set, is added to the text.
	Remark string
}

// End writes the last line.
func (n *Narrator) End(e Ending) {
	l := line{Update: e.Updates, Event: "end", Errors: e.Errors, Statuses: map[string]int{}}
	var parts []string
	for _, status := range []engine.Status{engine.Success, engine.Failure, engine.Blocked, engine.Running, 0} {
		if count := e.Statuses[status]; count > 0 {
			l.Status, l.Statuses[status.String()] = status.String(), count
			parts = append(parts, fmt.Sprint(count, " ", status))
		}
	}
	if l.Text = l.Status; n.several {
		l.Text = strings.Join(parts, ", ")
	}
	if len(parts) > 1 {
		l.Status = "mixed"
	}
	if l.Text += " after " + words.Count(e.Updates, "update"); e.Errors > 0 {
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
