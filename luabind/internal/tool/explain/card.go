package explain

import (
	"slices"
	"strconv"

	"github.com/btlua/btlua/engine"
)

// Tone says what sort of remark a card's Why is.
type Tone string

// The tones.
const (
	Aside        Tone = ""        // too ordinary to show unasked
	Plain        Tone = "plain"   // a refusal or a failure
	Warning      Tone = "warning" // easily overlooked
	Interruption Tone = "interrupted"
	Fault        Tone = "error"
)

// Card is the state of one node. docs/live.md explains the statuses.
type Card struct {
	Status string
	// Why says why the node does not run, or what it gave. If it is empty, the reason is that of the
	// nearest node above that has one.
	Why  Phrase
	Tone Tone
	// Faded says that the status is history: a node above has started again, or a fact is not being read.
	Faded bool
	// Reading is an observer's last: true, false, error or unread. Watched says that it can interrupt.
	Reading string
	Watched bool
	// IsCause says that the node caused an interruption in the latest update.
	IsCause bool
	// Score is an option's last, with its inertia. Share is its part of 1, or of a sibling's that is higher.
	Score string
	Share float64
}

// Equal reports whether two cards show the same.
func (c Card) Equal(o Card) bool {
	return c.Status == o.Status && c.Tone == o.Tone && c.Faded == o.Faded && c.Reading == o.Reading &&
		c.Watched == o.Watched && c.IsCause == o.IsCause && c.Score == o.Score && c.Share == o.Share && slices.Equal(c.Why, o.Why)
}

// IsBlank reports whether the card is that of a node of which nothing is known.
func (c Card) IsBlank() bool { return c.Equal(Card{Status: statusIdle, Faded: true}) }

func (m *moment) cards() []Card {
	cards := make([]Card, len(m.at))
	for i := range cards {
		n := &m.tree.nodes[i]
		if n.fact {
			cards[i] = m.factCard(n)
		} else {
			cards[i] = m.nodeCard(n)
		}
		if n.observer {
			cards[i].Reading, cards[i].Watched = m.readingOf(n), m.isLive(n) && m.of(n).watched
		}
	}
	m.addScores(cards)
	if last := m.memory.abort; last != nil && last.by >= 0 && m.isNow(last.update) {
		cards[last.by].IsCause = true
	}
	return cards
}

func (m *moment) nodeCard(n *node) Card {
	here, last := m.of(n), m.memory.marks[n]
	c := Card{Status: statusIdle, Faded: m.current(n) == nil}
	switch {
	case here.running:
		c.Status, c.Faded = engine.Running.String(), false
		c.Why, c.Tone = m.whileRunning(n)
		return c
	case n.observer && here.barrier != nil && (c.Faded || last.status == statusRefused):
		return Card{Status: statusUnread, Why: behind(here.barrier), Tone: Plain, Faded: true}
	case m.isClosed(n) && (c.Faded || !m.isLatestAbort(last)):
		c.Status, c.Faded = statusRefused, false
	case last != nil && last.err != nil:
		c.Status = statusError
	case last != nil && last.status != engine.Running.String():
		c.Status = last.status
	}
	c.Why, c.Tone = m.whyNot(n)
	for i, part := range c.Why {
		if part.Text == pronoun && part.Node >= 0 && part.Node != n.Index {
			c.Why[i].Text = m.tree.nodes[part.Node].label.String() // the reason is that of a gate below
		}
	}
	return c
}

func behind(barrier *node) Phrase { return say("behind %s", barrier.title()) }

// factCard is that of a whole fact or a part of one.
func (m *moment) factCard(n *node) Card {
	whole := n
	for whole.isPart() {
		whole = whole.parent
	}
	reader := whole.reader()
	if barrier := m.of(reader).barrier; barrier != nil && reader.observer {
		return Card{Status: statusUnread, Why: behind(barrier), Tone: Plain, Faded: true}
	}
	if lastRead := m.facts.skippedAfter(n); lastRead != nil {
		return Card{Status: statusUnread, Why: say("not needed after %s", lastRead.label), Tone: Plain, Faded: true}
	}
	result, leaf := m.facts.evaluate(n)
	isLive := m.isLive(reader) || result != unknown && m.isTried(reader)
	if n == whole && isLive && result == unknown {
		result = map[bool]truth{true: isTrue, false: isFalse}[m.of(reader).reading]
	}
	if result == unknown {
		c := Card{Status: statusIdle, Faded: true}
		if n == reader {
			c.Why, c.Tone = m.whyNot(n)
		}
		return c
	}
	c := Card{Status: m.truthOf(n, result)}
	why := cause{reason: firing(n), update: m.memory.update}
	if result.failed() {
		why.reason, _ = m.facts.refusal(n)
	}
	if !isLive {
		why.update = m.facts[leaf.Index].update
		if last := m.memory.marks[whole]; last != nil {
			why.update = max(why.update, last.update)
		}
		c.Faded = !m.isNow(why.update)
	}
	c.Why = m.tell(why)
	if result == isBroken || c.Faded || result == isFalse && len(n.children) > 0 {
		c.Tone = toneOf(why)
	}
	if n == reader && !isLive && m.current(n) != nil && m.isPassedOver(n) {
		c.Why, c.Tone = why.dated().then(m.lookingAgain(n.parent)), toneOf(why)
	}
	return c
}

// truthOf names what a fact gave.
func (m *moment) truthOf(fact *node, result truth) string {
	if result == isBroken && !m.facts.fault(fact).early {
		return statusError
	}
	return strconv.FormatBool(result == isTrue)
}

// readingOf names an observer's last reading.
func (m *moment) readingOf(n *node) string {
	here, last := m.of(n), m.memory.marks[n]
	var result truth
	if fact := n.test(); fact.fact {
		result, _ = m.facts.evaluate(fact)
	}
	switch {
	case here.barrier != nil:
		return statusUnread
	case m.isLive(n) && (result != isBroken || n.isChoice()):
		return strconv.FormatBool(here.reading)
	case result != unknown:
		return m.truthOf(n.test(), result)
	case here.running || last != nil:
		return strconv.FormatBool(here.running || last.status != statusRefused)
	}
	return statusUnread
}
