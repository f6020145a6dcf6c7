package record

import (
	"fmt"
	"strings"

	"github.com/btlua/btlua/luabind/internal/core"
	"github.com/btlua/btlua/luabind/internal/value"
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

func (p *Player) compare(a *core.Agent, recorded step) string {
	what, got := p.game.end(), p.latest
	switch {
	case what != "" || recorded.Kind != core.RecordUpdate:
		return what
	case got.Status != recorded.Status:
		return fmt.Sprintf("the root is %s, and was %s", got.Status, recorded.Status)
	case got.Output != recorded.Output:
		return "it printed, requested or raised something else"
	case got.board != recorded.board:
		return "the blackboard is another: " + describe(a.Blackboard())
	}
	return ""
}

func describe(board []core.Entry) string {
	var entries []string
	for _, e := range board[:min(len(board), 20)] {
		entries = append(entries, fmt.Sprintf("%q = %s", e.Name, value.Describe(e.Value.Lua())))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// observer is a Player as its program's journal.
type observer Player

func (o *observer) Write(_ *core.Program, r *core.Record) {
	if r.Kind == core.RecordUpdate {
		o.latest = step{*r, digest((*Player)(o).scope(), r.Board)}
	}
}
