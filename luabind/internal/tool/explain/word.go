package explain

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// wording turns one agent's events into lines.
type wording struct {
	*story
	nodes    []node
	started  map[int]int // the place among the lines of each node's start
	failed   map[int]bool
	happened map[mark]bool // filled when first needed
}

// mark is a step of a node, anywhere among the events.
type mark struct {
	step engine.EventType
	node int
}

func (n *Narrator) word(s *story) {
	if len(s.events) == 0 {
		return
	}
	w := wording{story: s, nodes: n.nodes, started: map[int]int{}, failed: map[int]bool{}}
	for i, e := range s.events {
		if e.Kind == agent.Step {
			w.step(e.Event, s.events[i+1:])
		} else {
			w.other(e)
		}
	}
	s.lines = slices.DeleteFunc(s.lines, func(l line) bool { return l.Event == "" })
	s.events = s.events[:0]
}

func (w *wording) add(l line) { w.lines = append(w.lines, l) }

func (w *wording) step(e engine.Event, later []agent.Event) {
	n := &w.nodes[e.Node]
	switch e.Type {
	case engine.Started:
		if delete(w.told, topic{e.Node, refusal}); n.isShown() {
			w.started[e.Node] = len(w.lines)
			w.add(n.line("start", "%s", n.label))
		}
	case engine.Finished:
		w.finish(n, e.Status)
	case engine.Aborted:
		w.interrupt(e, later)
	case engine.Refused:
		w.refuse(n)
	case engine.Read:
		w.read(n, e.Status == engine.Success)
	case engine.Observed:
		w.observe(e)
	case engine.Spent:
		w.spend(e)
	}
}

// dropStart takes back the line of a start that the next line implies.
func (w *wording) dropStart(n *node) {
	if at, ok := w.started[n.Index]; ok {
		w.lines[at].Event = ""
		delete(w.started, n.Index)
	}
}

func (w *wording) finish(n *node, status engine.Status) {
	w.dropStart(n)
	l := n.line(status.String(), "%s", n.label)
	switch last := len(w.lines) - 1; {
	case w.failed[n.Index]:
		l.Text += byAnError
	case n.Kind == "request" && last >= 0 && w.lines[last].Event == "answer":
		answer := &w.lines[last]
		if answer.Event, l.Name, l.Value = "", answer.Name, answer.Value; l.Value != "" {
			l.Text += ", with " + l.Value
		}
	case n.Kind == "request" && status == engine.Blocked:
		l.Text += noService(tree.Text(n.Source.Value(0)))
	case !n.isShown() && n.Parent != nil:
		return
	}
	l.Status = status.String()
	w.add(l)
}

func noService(name string) string {
	return ": there is no service " + value.Describe(lua.LString(name)) + "; a world can offer it"
}

// interrupt adds a line for each leaf that an abort halts, with the named nodes halted above it.
func (w *wording) interrupt(e engine.Event, later []agent.Event) {
	halted, isAbove := map[int]bool{}, map[int]bool{}
	var order []*node
	for _, next := range later {
		if next.Kind != agent.Step {
			continue
		}
		if next.Type != engine.Halted {
			break
		}
		n := &w.nodes[next.Node]
		if halted[n.Index], order = true, append(order, n); n.Parent != nil {
			isAbove[n.Parent.Index] = true
		}
	}
	for _, leaf := range order {
		if isAbove[leaf.Index] {
			continue
		}
		labels := []string{leaf.label}
		for up := leaf.Parent; up != nil && halted[up.Index]; up = up.Parent {
			if up.Name != "" {
				labels = slices.Insert(labels, 0, w.nodes[up.Index].label)
			}
		}
		l := leaf.line("interrupt", "%s (%s): %s", strings.Join(labels, " > "), e.Reason, w.because(e))
		if l.Reason = e.Reason.String(); e.Cause >= 0 {
			l.Cause = w.nodes[e.Cause].fullPath()
		}
		w.add(l)
	}
}

func (w *wording) because(e engine.Event) string {
	owner := &w.nodes[e.Owner]
	switch {
	case e.Reason == engine.HaltHost:
		return "the game halted the agent"
	case e.Reason == engine.HaltReload:
		return "the tree was replaced"
	case e.Reason == engine.HaltTimeLimit:
		return owner.label + " ran out"
	case e.Reason == engine.HaltRestart:
		return w.holds(owner) + " again"
	case e.Reason == engine.HaltParallel || e.Cause < 0:
		return owner.label + " ended"
	}
	cause := &w.nodes[e.Cause]
	switch {
	case e.Reason == engine.HaltLowerPriority && (cause.fact || owner.Source.Option("reactive") != lua.LTrue):
		return w.holds(cause)
	case e.Reason == engine.HaltSelf && cause.fact:
		if grace := tree.Seconds(owner.Source.Option("grace")); grace > 0 {
			return fmt.Sprintf("%s has been false for %s%s", w.factLabel(cause), grace, w.byError(cause))
		}
		return w.factLabel(cause) + " is false" + w.byError(cause)
	}
	return owner.label + " stopped at " + cause.label
}

func (w *wording) other(e agent.Event) {
	name := words.Printable(e.Text)
	switch e.Kind {
	case agent.Printed:
		l := line{Event: eventPrint}
		if e.Agent != nil && e.Node >= 0 {
			l = w.nodes[e.Node].line(eventPrint, "")
		}
		l.Text = e.Text
		w.add(l)
	case agent.Failed:
		w.failed[e.Node] = true
	case agent.Delivered:
		w.add(line{Event: "event", Name: e.Text, Text: name}.carrying(" = ", e.Value))
	case agent.Requested:
		n := &w.nodes[e.Node]
		if n.Kind == "request" {
			w.dropStart(n)
		}
		w.add(n.line("request", "%s: %s", n.label, name).named(e.Text).carrying(" ", e.Value))
	case agent.Answered:
		n := &w.nodes[e.Node]
		l := n.line("answer", "%s: %s gave %s", n.label, name, e.Status)
		l.Status = e.Status.String()
		w.add(l.named(e.Text).carrying(", with ", e.Value))
	case agent.Unserved:
		l := w.nodes[e.Node].line("answer", "%s%s", w.nodes[e.Node].label, noService(e.Text)).named(e.Text)
		l.Status = engine.Blocked.String()
		w.add(l)
	case agent.Awaits:
		w.add(w.nodes[e.Node].line("wait", "%s: for the event %s", w.nodes[e.Node].label, value.Describe(lua.LString(e.Text))).named(e.Text))
	case agent.Cancelled:
		l := w.nodes[e.Node].line("cancel", "%s: %s", w.nodes[e.Node].label, name).named(e.Text)
		l.Reason = e.Reason.String()
		w.add(l)
	}
}

func (l line) named(name string) line {
	l.Name = name
	return l
}

// carrying adds a value that is not nil to the line and to its text.
func (l line) carrying(separator string, v value.Value) line {
	if !v.IsNil() {
		l = l.with(v)
		l.Text += separator + l.Value
	}
	return l
}
