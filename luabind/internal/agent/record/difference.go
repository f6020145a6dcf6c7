package record

import (
	"fmt"

	"github.com/btlua/btlua/luabind/internal/agent"
)

// Difference is the first update that did not go as recorded.
type Difference struct {
	Agent  int
	Update int // of that agent, from 1; 0 before its first
	What   string
}

func (d *Difference) Error() string {
	if d.Agent == 0 {
		return "loading differs: " + d.What
	}
	return fmt.Sprintf("update %d of agent %d differs: %s", d.Update, d.Agent, d.What)
}

func (p *Player) compare(recorded step) string {
	what, got := p.game.end(), p.latest
	switch {
	case what != "" || recorded.Kind != agent.RecordUpdate && recorded.Kind != agent.RecordHalt:
		return what
	case recorded.Kind == agent.RecordUpdate && got.Status != recorded.Status:
		return fmt.Sprintf("the root is %s, and was %s", got.Status, recorded.Status)
	}
	return firstDifference(got.marks, recorded.marks)
}

func firstDifference(got, had []mark) string {
	alike := func(a, b []mark) bool { return len(a) > 0 && len(b) > 0 && a[0].matches(b[0]) }
	for alike(got, had) || len(got) > 0 && got[0].optional {
		if alike(got, had) {
			had = had[1:]
		}
		got = got[1:]
	}
	switch {
	case len(got) == 0 && len(had) == 0:
		return ""
	case len(had) == 0 || len(got) > len(had) && alike(got[1:], had):
		return fmt.Sprintf("it %s, which it had not", got[0])
	case len(got) == 0 || len(had) > len(got) && alike(got, had[1:]):
		return fmt.Sprintf("it had %s, but now has not", had[0])
	case got[0].text == had[0].text:
		return fmt.Sprintf("it %s, but with another object, or a difference past what is shown", got[0])
	}
	return fmt.Sprintf("it %s, where it had %s", got[0], had[0])
}

// observer is a Player as its program's journal.
type observer Player

func (o *observer) Write(_ *agent.Program, r *agent.Record) error {
	if o.playing == agent.RecordLoad && r.Kind == agent.RecordHalt {
		return nil // the steps before have halted every agent, so the recording has no such halt
	}
	marks := o.marker.marks((*Player)(o).scope(), r)
	if r.Kind == agent.RecordUpdate || r.Kind == agent.RecordHalt {
		o.latest = step{*r, marks}
	}
	return nil
}
