package explain

import (
	"cmp"
	"math"
	"strconv"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// This file words the choices of a switch, a utility and a state machine.

// score is the last engine.Scored of an option.
type score struct {
	engine.Event
	update int
}

func (w *wording) noteScore(option *node, e engine.Event) {
	if w.scores == nil {
		w.scores = map[*node]score{}
	}
	w.scores[option] = score{e, w.update}
}

// A score has usualDigits, and up to mostDigits beside a close rival.
const (
	usualDigits = 2
	mostDigits  = 9
)

func formatScore(score float64, digits int) string {
	if size := math.Abs(score); size != 0 && size < 0.005 || size >= 1e9 {
		return strconv.FormatFloat(score, 'g', digits, 64)
	}
	return strconv.FormatFloat(score, 'f', digits, 64)
}

// amount spells a score, with the inertia that it was given.
func (s score) amount(digits int) Phrase {
	if s.Inertia > 0 {
		return plain(formatScore(s.Score, digits) + " + " + formatScore(s.Inertia, digits))
	}
	return plain(formatScore(s.Score, digits))
}

// shownTotal is the sum that a reader gets from amount.
func (s score) shownTotal(digits int) float64 {
	round := func(x float64) float64 {
		rounded, _ := strconv.ParseFloat(formatScore(x, digits), 64) // it is a number
		return rounded
	}
	return round(round(s.Score) + round(s.Inertia))
}

// digitsApart returns how many digits show which of two scores is higher.
func digitsApart(a, b score) int {
	order := cmp.Compare(a.Score+a.Inertia, b.Score+b.Inertia)
	for digits := usualDigits; digits <= mostDigits; digits++ {
		if cmp.Compare(a.shownTotal(digits), b.shownTotal(digits)) == order {
			return digits
		}
	}
	return usualDigits
}

func (s *story) scored(option *node, digits int) Phrase {
	return say("%s %s", option.namesake().label, s.scores[option].amount(digits))
}

// victory says that an option has beaten a rival, which is nil if there was none.
func (s *story) victory(winner, rival *node) reason {
	if rival == nil {
		return happened("%s was the only option above 0", s.scored(winner, usualDigits))
	}
	digits := digitsApart(s.scores[winner], s.scores[rival])
	return happened("%s beat %s", s.scored(winner, digits), s.scored(rival, digits))
}

// runnerUp returns the best other option of the scoring that has just picked winner, or nil. That
// scoring left out the options that have failed.
func (w *wording) runnerUp(winner *node) (best *node) {
	for _, option := range winner.parent.children {
		s := w.scores[option]
		if option != winner && s.update == w.update && s.Status == engine.Success && s.Score > w.scores[best].Score {
			best = option
		}
	}
	return best
}

// optionChosen says why a utility has picked an option while none was running.
func (w *wording) optionChosen(winner *node) Phrase {
	rival := w.runnerUp(winner)
	failed := w.lastFailed[winner.parent]
	switch {
	case failed == nil:
		return w.victory(winner, rival).now()
	case rival == nil:
		return say("%s, as %s failed", w.scored(winner, usualDigits), failed.namesake().label)
	}
	return say("%s, as %s failed", w.victory(winner, rival).now(), failed.namesake().label)
}

// optionEnded notes that an option has finished, so that its score counts no more.
func (w *wording) optionEnded(option *node, status engine.Status) {
	delete(w.scores, option)
	if status != engine.Success {
		w.lastFailed[option.parent] = option
	}
}

// subjectOf names what a switch or a state machine goes by.
func subjectOf(n *node) Phrase {
	if key := tree.KeyOrText(n.Source.Value(0)); key != "" {
		return n.link(words.Printable(key))
	}
	return say("the value of %s", n.label)
}

// picking says that a switch picks one of its cases.
func picking(picked *node) reason {
	if picked.Name == "default" {
		return because("%s names no other case", "%s named no other case", subjectOf(picked.parent))
	}
	return because("%s is %s", "%s was %s", subjectOf(picked.parent), picked.link(words.Quote(picked.Name)))
}

// transition says why a machine moves from one state to another. cause is as in engine.Chosen.
func transition(from, to, cause *node) reason {
	var why reason
	switch {
	case cause.kind == tree.KindStates:
		why = happened("%s was set", subjectOf(cause))
	case cause.kind == tree.KindState:
		why = happened("%s ended", cause.namesakeOfBody().label)
	case len(cause.children) == 0:
		why = happened("the event %s came", cause.link(words.Quote(cause.Subject())))
	default:
		why = firing(cause)
	}
	return because("%s to %s: "+why.present, "%s to %s: "+why.past, append([]Phrase{from.label, to.label}, why.args...)...)
}

// namesakeOfBody returns what a person would call the child that a state runs.
func (n *node) namesakeOfBody() *node {
	for _, child := range n.children {
		if child.kind != tree.KindGo && child.namesake().Name != "" {
			return child.namesake()
		}
	}
	return n
}

// stateNamed returns a state of a machine. The engine has checked that there is one.
func (n *node) stateNamed(name string) *node {
	for _, child := range n.children {
		if child.kind == tree.KindState && child.Name == name {
			return child
		}
	}
	return n
}

// childAbove returns the child of n that contains another node.
func (n *node) childAbove(below *node) *node {
	for below.parent != n {
		below = below.parent
	}
	return below
}

// changeOfMind says why a switch, a utility or a machine has halted its child.
func (w *wording) changeOfMind(e engine.Event) reason {
	owner, cause := &w.nodes[e.Owner], &w.nodes[e.Cause]
	running := owner.childAbove(&w.nodes[e.Node])
	switch cause.kind {
	case tree.KindOption:
		return w.victory(cause, running)
	case tree.KindGo:
		return transition(running, owner.stateNamed(tree.Text(cause.Source.Option("to"))), cause)
	}
	return happened("%s changed", subjectOf(owner))
}

// choose tells an engine.Chosen.
func (w *wording) choose(chosen *node, e engine.Event) {
	owner := chosen.parent
	w.isNews(topic{owner.Index, itsChoice}, "made")
	var text Phrase
	switch {
	case owner.kind == tree.KindSwitch:
		text = say("%s: %s", chosen.label, picking(chosen).now())
	case owner.kind == tree.KindUtility && e.From >= 0:
		text = w.victory(chosen, &w.nodes[e.From]).now()
	case owner.kind == tree.KindUtility:
		text = w.optionChosen(chosen)
	case e.From >= 0:
		why := transition(&w.nodes[e.From], chosen, &w.nodes[e.Cause])
		w.memory.moved(chosen, &w.nodes[e.Cause], why)
		text = why.now()
	default:
		return // the start of the state says as much
	}
	l := chosen.line("choose", "%s", text).named(chosen.namesake().Name)
	if e.Cause >= 0 {
		l.Cause = w.nodes[e.Cause].fullPath()
	}
	w.add(l)
}

// noChoice says why a switch or a utility has failed without running a child. It is not ok otherwise.
func (w *wording) noChoice(n *node, status engine.Status) (why reason, ok bool) {
	switch {
	case status != engine.Failure || w.failed[n.Index] || w.told[topic{n.Index, itsChoice}] != "":
		return why, false
	case n.kind == tree.KindSwitch:
		return because("%s names no case", "%s named no case", subjectOf(n)), true
	}
	return because("no option scores above 0", "no option scored above 0"), n.kind == tree.KindUtility
}

// isChoice reports whether the node is a case of a switch, or an option.
func (n *node) isChoice() bool {
	return n.kind == tree.KindOption || n.parent != nil && n.parent.kind == tree.KindSwitch
}

// opening is firing for any observer, which may also be a case or an option.
func opening(observer *node) reason {
	switch {
	case observer.kind == tree.KindOption:
		return because("%s scores above 0", "%s scored above 0", observer.namesake().label)
	case observer.isChoice():
		return picking(observer)
	}
	return firing(observer)
}

// closing says why a priority reads a case or an option as false.
func closing(choice *node) reason {
	if choice.kind == tree.KindOption {
		return because("%s does not score above 0", "%s did not score above 0", choice.namesake().label)
	}
	return because("%s is not %s", "%s was not %s", subjectOf(choice.parent), choice.link(words.Quote(choice.Name)))
}
