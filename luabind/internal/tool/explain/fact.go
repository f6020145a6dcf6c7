package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// topic is something about a node that is told only when it changes.
type topic struct {
	node   int
	aspect aspect
}

type aspect uint8

const (
	reading aspect = iota
	refusal
	spending
)

// isNews notes what is true of a topic, and reports whether that differs from before.
func (w *wording) isNews(t topic, state string) bool {
	if w.told[t] == state {
		return false
	}
	if w.told == nil {
		w.told = map[topic]string{}
	}
	w.told[t] = state
	return true
}

// maxSpelled is the most nodes that an unnamed fact may have to be spelled out.
const maxSpelled = 10

// factLabel spells out an unnamed fact as Lua would.
func (w *wording) factLabel(n *node) string {
	switch source := n.Source; {
	case n.Name != "" || n.end-n.Index > maxSpelled:
	case isComparison(n):
		return fmt.Sprintf("%s %s %s", words.Printable(tree.Text(source.Value(0))), tree.Text(source.Value(1)), value.Describe(source.Value(2)))
	case n.Kind == "invert":
		if part := &w.nodes[n.Index+1]; isComparison(part) && part.Name == "" {
			return "not (" + w.factLabel(part) + ")"
		}
		return "not " + w.factLabel(&w.nodes[n.Index+1])
	case len(n.Children) > 0:
		parts, operator := make([]string, len(n.Children)), " or "
		for i, part := range n.Children {
			parts[i] = w.factLabel(&w.nodes[part.Index])
		}
		if n.Kind == "sequence" {
			operator = " and "
		}
		return "(" + strings.Join(parts, operator) + ")"
	}
	return n.label
}

func isComparison(n *node) bool { return n.Kind == "compare" || n.Kind == "member" }

const byAnError = ", by an error"

// byError returns what to add to "is false" if a part of the fact has raised in this update.
func (w *wording) byError(fact *node) string {
	for failed := range w.failed {
		if fact.Index <= failed && failed < fact.end {
			return byAnError
		}
	}
	return ""
}

// factOf returns a gate's fact, or else the node itself.
func (w *wording) factOf(n *node) *node {
	if hasFact(n.Site) {
		return &w.nodes[n.Index+1]
	}
	return n
}

// holds words that an observer reads true.
func (w *wording) holds(n *node) string {
	switch n = w.factOf(n); {
	case n.fact:
		return w.factLabel(n) + " is true"
	case n.Kind == "on":
		return "the event " + value.Describe(n.Source.Value(0)) + " came"
	}
	return n.label + " is ready"
}

// read tells a whole fact that has changed. A gate's refusal tells its own.
func (w *wording) read(n *node, holds bool) {
	state := strconv.FormatBool(holds)
	if !holds {
		delete(w.told, topic{n.Index, spending})
	}
	isPart := n.Parent != nil && w.nodes[n.Parent.Index].fact
	refuses := !holds && n.Parent != nil && hasFact(n.Parent) && n.Parent.Children[0] == n.Site
	if w.isNews(topic{n.Index, reading}, state) && !isPart && !refuses {
		l := n.line("fact", "%s is %s", w.factLabel(n), state)
		if l.Value = state; !holds && w.blame(n) != n {
			l.Text += ", as " + w.factLabel(w.blame(n)) + " is"
		}
		l.Text += w.byError(n)
		w.add(l)
	}
}

// blame returns the part of a false fact that made it so.
func (w *wording) blame(fact *node) *node {
	if fact.Kind == "sequence" {
		for _, part := range fact.Children {
			if w.told[topic{part.Index, reading}] == "false" {
				return w.blame(&w.nodes[part.Index])
			}
		}
	}
	return fact
}

func (w *wording) refuse(gate *node) {
	var why, cause string
	switch gate.Kind {
	case "on":
		why = "no event " + value.Describe(gate.Source.Value(0))
	case "cooldown":
		why = w.guarded(gate) + " is cooling"
	case "limit":
		why = w.guarded(gate) + " is used up"
	default:
		fact := w.blame(w.factOf(gate))
		why, cause = w.factLabel(fact)+" is false"+w.byError(fact), fact.fullPath()
	}
	if w.isNews(topic{gate.Index, refusal}, why) {
		l := gate.line("refuse", "%s: %s", gate.label, why)
		l.Cause = cause
		w.add(l)
	}
}

// guarded names what a cooldown or a limit without a name stands above. One line of a helper
// function often makes several of them.
func (w *wording) guarded(gate *node) string {
	if child := &w.nodes[gate.Index+1]; gate.Name == "" && child.Name != "" {
		return child.label
	}
	return "it"
}

func (w *wording) observe(e engine.Event) {
	n := &w.nodes[e.Node]
	fact := w.factOf(n)
	if delete(w.told, topic{fact.Index, spending}); e.Status == engine.Success {
		w.isNews(topic{fact.Index, reading}, "true")
		w.add(fact.line("fire", "%s", w.holds(n)))
	}
}

// spend points out an observer that was true when its branch failed. That is no news if one that
// depends on it can still fire, or if the priority goes on to fail altogether.
func (w *wording) spend(e engine.Event) {
	if w.happened == nil {
		w.happened = map[mark]bool{}
		for _, other := range w.events {
			w.happened[mark{other.Type, other.Node}] = true
		}
	}
	if w.happened[mark{engine.Finished, e.Owner}] {
		return
	}
	n := &w.nodes[e.Node]
	end := n.end
	if n.fact && (n.Parent.Kind == "sequence" || n.Parent.Kind == "random_sequence") {
		end = w.nodes[n.Parent.Index].end
	}
	for i := n.Index + 1; i < end; i++ {
		if w.nodes[i].observer && !w.happened[mark{engine.Spent, i}] {
			return
		}
	}
	fact, branch := w.factOf(n), n
	for branch.Parent.Index != e.Owner {
		branch = &w.nodes[branch.Parent.Index]
	}
	if w.isNews(topic{fact.Index, spending}, "spent") {
		what := w.factLabel(fact) + " was already true"
		if !fact.fact {
			what = fact.label + " was already open"
		}
		w.add(fact.line("spent", "%s cannot fire: %s when it failed, and must be false first", branch.label, what))
	}
}
