package explain

import (
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// wording turns one agent's events of one update into lines.
type wording struct {
	*story
	*Tree
	update     int
	started    map[int]int // the place among the lines of each node's start
	failed     map[int]bool
	lastFailed map[*node]*node   // the option of each utility
	happened   map[nodeStep]bool // filled when first needed
}

type nodeStep struct {
	step engine.EventType
	node int
}

// word turns the events that have come in into lines.
func (s *story) word(t *Tree, update int) {
	if len(s.events) == 0 {
		return
	}
	w := wording{story: s, Tree: t, update: update, started: map[int]int{}, failed: map[int]bool{}, lastFailed: map[*node]*node{}}
	for i, e := range s.events {
		if e.Kind == agent.Step {
			w.step(e, s.events[i+1:])
		} else {
			w.other(e)
		}
	}
	s.lines = slices.DeleteFunc(s.lines, func(l Line) bool { return l.Event == "" })
	s.events = s.events[:0]
}

func (w *wording) add(l Line) { w.lines = append(w.lines, l) }

func (w *wording) step(e agent.Event, later []agent.Event) {
	n := &w.nodes[e.Node]
	w.memory.touch()
	switch e.Type {
	case engine.Started:
		w.start(n)
	case engine.Finished:
		w.finish(n, e.Status)
	case engine.Aborted:
		w.interrupt(e.Event, later)
	case engine.Refused:
		w.refuse(n)
	case engine.Read:
		w.noteReading(e)
		w.read(n, e.Status == engine.Success)
	case engine.Observed:
		w.observe(n, e.Status == engine.Success)
	case engine.Spent:
		w.spend(n, e.Owner)
	case engine.Scored:
		w.noteScore(n, e.Event)
	case engine.Chosen:
		w.choose(n, e.Event)
	}
}

func (w *wording) start(n *node) {
	w.memory.started(n)
	delete(w.told, topic{n.Index, itsRefusal})
	delete(w.told, topic{n.Index, itsChoice})
	delete(w.lastFailed, n)
	if n.isShown() {
		w.started[n.Index] = len(w.lines)
		w.add(n.line(eventStart, "%s", n.label))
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
	why, hadNoChoice := w.noChoice(n, status)
	if !hadNoChoice {
		why = ending(n, status)
	}
	w.memory.finished(n, status, why)
	if n.kind == tree.KindOption {
		w.optionEnded(n, status)
	}
	w.dropStart(n)
	l := n.line(status.String(), "%s", n.label)
	switch last := len(w.lines) - 1; {
	case w.failed[n.Index]:
		l.Text += byAnError
	case hadNoChoice:
		l.Text += ": " + why.now().String()
	case n.kind == tree.KindRequest && last >= 0 && w.lines[last].Event == eventAnswer:
		answer := &w.lines[last]
		answer.Event, l.Name, l.Value = "", answer.Name, answer.Value
		if l.Value != "" {
			l.Text += ", with " + l.Value
		}
	case n.kind == tree.KindRequest && status == engine.Blocked:
		l.Text += noService(tree.Text(n.Source.Value(0)))
	case !n.isShown() && (n.parent != nil || n.kind == tree.KindKinds):
		return
	}
	l.Status = status.String()
	w.add(l)
}

func noService(name string) string {
	return ": there is no service " + words.Quote(name) + "; a world can offer it"
}

// interrupt adds a line for each leaf that an abort halts, with the named nodes halted above it.
func (w *wording) interrupt(e engine.Event, later []agent.Event) {
	var halted []*node // children first
	isHalted, isAbove := map[*node]bool{}, map[*node]bool{}
	for _, next := range later {
		if next.Kind != agent.Step {
			continue
		}
		if next.Type != engine.Halted {
			break
		}
		n := &w.nodes[next.Node]
		halted, isHalted[n], isAbove[n.parent] = append(halted, n), true, true
		if n.isChoice() {
			delete(w.told, topic{n.parent.Index, itsChoice}) // it may find no other
		}
	}
	var why reason
	if e.Cause >= 0 && w.nodes[e.Owner].kind.Is(tree.Chooses) {
		why = w.changeOfMind(e)
	} else {
		why = w.facts.interruption(w.Tree, e)
	}
	w.memory.interrupted(halted, e, why)
	for _, leaf := range halted {
		if isAbove[leaf] {
			continue
		}
		labels := []Phrase{leaf.label}
		for up := leaf.parent; isHalted[up]; up = up.parent {
			if up.Name != "" {
				labels = slices.Insert(labels, 0, up.label)
			}
		}
		l := leaf.line(eventInterrupt, "%s (%s): %s", join(labels, " > "), e.Reason, why.now())
		l.Reason = e.Reason.String()
		if e.Cause >= 0 {
			l.Cause = w.nodes[e.Cause].fullPath()
		}
		w.add(l)
	}
}

func (w *wording) refuse(gate *node) {
	why, fact := w.facts.refusal(gate)
	w.memory.refused(gate, why)
	if text := why.now().String(); w.isNews(topic{gate.Index, itsRefusal}, text) {
		l := gate.line("refuse", "%s: %s", gate.label, text)
		if fact != nil {
			l.Cause = fact.fullPath()
		}
		w.add(l)
	}
}

func (w *wording) noteReading(e agent.Event) {
	if !w.nodes[e.Node].kind.Is(tree.Test) {
		return
	}
	if w.facts == nil {
		w.facts = readings{}
	}
	if w.facts.note(e, w.update) {
		w.memory.touch()
	}
}

// read tells a whole fact that has changed. A gate's refusal tells its own.
func (w *wording) read(n *node, holds bool) {
	state := strconv.FormatBool(holds)
	if !holds {
		delete(w.told, topic{n.Index, itsSpending})
	}
	if n.isPart() {
		return
	}
	w.memory.read(n, holds, w.facts)
	if !w.isNews(topic{n.Index, itsReading}, state) || !holds && n.reader() != n {
		return
	}
	l := n.line("fact", "%s is %s", n.label, state)
	l.Value = state
	if !holds {
		if part := w.facts.blame(n); part != n {
			l.Text += ", as " + part.label.String() + " is"
		}
		l.Text += w.facts.falsehood(n).errorSuffix()
	}
	w.add(l)
}

func (w *wording) observe(n *node, fires bool) {
	fact := n.test()
	delete(w.told, topic{fact.Index, itsSpending})
	if fires {
		w.isNews(topic{fact.Index, itsReading}, "true")
		w.add(fact.line("fire", "%s", opening(n).now()))
	}
}

// spend points out an observer that was true when its branch failed. That is no news if one that
// depends on it can still fire, or if the priority goes on to fail altogether.
func (w *wording) spend(n *node, priority int) {
	if w.happened == nil {
		w.happened = map[nodeStep]bool{}
		for _, other := range w.events {
			w.happened[nodeStep{other.Type, other.Node}] = true
		}
	}
	if w.happened[nodeStep{engine.Finished, priority}] {
		return
	}
	for i := n.Index + 1; i < n.guardEnd(); i++ {
		if w.nodes[i].observer && !w.happened[nodeStep{engine.Spent, i}] {
			return
		}
	}
	branch := n
	for branch.parent.Index != priority {
		branch = branch.parent
	}
	if fact := n.test(); w.isNews(topic{fact.Index, itsSpending}, "spent") {
		w.add(fact.line("spent", "%s cannot fire: %s", branch.label, spent(n)))
	}
}

// guardEnd returns the index up to which the abort scan skips the nodes after a false observer.
func (n *node) guardEnd() int {
	if n.fact && n.parent.isSequence() {
		return n.parent.end
	}
	return n.end
}

func (w *wording) other(e agent.Event) {
	name := words.Printable(e.Text)
	switch e.Kind {
	case agent.Printed:
		l := Line{Event: eventPrint}
		if e.Agent != nil && e.Node >= 0 {
			l = w.nodes[e.Node].line(eventPrint, "")
		}
		l.Text = e.Text
		w.add(l)
	case agent.Sensed, agent.Ignored:
		w.noteReading(e)
	case agent.Failed:
		w.fail(e)
	case agent.Restored:
		w.forget()
	case agent.Delivered:
		w.add(Line{Event: "event", Name: e.Text, Text: name}.carrying(" = ", e.Value))
	case agent.Requested:
		n := &w.nodes[e.Node]
		if n.kind == tree.KindRequest {
			w.dropStart(n)
		}
		w.add(n.line("request", "%s: %s", n.label, name).named(e.Text).carrying(" ", e.Value))
	case agent.Answered:
		n := &w.nodes[e.Node]
		l := n.line(eventAnswer, "%s: %s gave %s", n.label, name, e.Status)
		l.Status = e.Status.String()
		w.add(l.named(e.Text).carrying(", with ", e.Value))
	case agent.Unserved:
		n := &w.nodes[e.Node]
		l := n.line(eventAnswer, "%s%s", n.label, noService(e.Text)).named(e.Text)
		l.Status = engine.Blocked.String()
		w.add(l)
	case agent.Awaits:
		n := &w.nodes[e.Node]
		w.add(n.line("wait", "%s: for the event %s", n.label, words.Quote(e.Text)).named(e.Text))
	case agent.Sent, agent.Broadcast:
		n, to := &w.nodes[e.Node], "the group"
		if e.Kind == agent.Sent {
			to = "agent " + strconv.Itoa(e.To)
		}
		w.add(n.line("send", "%s: %s to %s", n.label, name, to).named(e.Text).carrying(", with ", e.Value))
	case agent.Became:
		w.forget()
		w.add(Line{Event: "become", Name: e.Text, Text: name})
	case agent.Joined:
		w.add(Line{Event: "join", Name: e.Text, Text: words.Quote(e.Text)})
	case agent.Cancelled:
		n := &w.nodes[e.Node]
		l := n.line("cancel", "%s: %s", n.label, name).named(e.Text)
		l.Reason = e.Reason.String()
		w.add(l)
	}
}

// fail notes an error. Only a Witness gets a line for it, as a run reports errors by itself.
func (w *wording) fail(e agent.Event) {
	n := &w.nodes[e.Node]
	w.failed[e.Node] = true
	w.noteReading(e)
	if w.memory != nil {
		w.memory.raised(n, e.Err)
		w.add(n.line(statusError, "%s:%d: %s", words.Printable(e.Err.File), e.Err.Line, e.Err.Message))
	}
}

func (l Line) named(name string) Line {
	l.Name = name
	return l
}

// carrying adds a value that is not nil to the line and to its text.
func (l Line) carrying(separator string, v value.Value) Line {
	if !v.IsNil() {
		l = l.with(v)
		l.Text += separator + l.Value
	}
	return l
}
