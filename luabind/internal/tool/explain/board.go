package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// entry is a blackboard key as it was last seen. A table is known by its text.
type entry struct {
	agent.Entry
	table string
}

// boardOf returns the agent's keys, and those of c.shared if its kind has that, sorted.
func boardOf(a *agent.Agent) []entry {
	keys, p := a.Blackboard(), a.Program()
	if !a.Closed() && p.Mod().Kinds[a.KindIndex()].HasShared {
		for _, key := range p.Group(a.Group()).Board() {
			keys = append(keys, agent.Entry{Name: agent.SharedPrefix + key.Name, Value: key.Value})
		}
		slices.SortStableFunc(keys, func(a, b agent.Entry) int { return strings.Compare(a.Name, b.Name) })
	}
	board := make([]entry, len(keys))
	for i, key := range keys {
		board[i].Entry = key
		if key.Value.Kind() == value.KindTable {
			board[i].table = value.Describe(key.Value)
		}
	}
	return board
}

// noteChanges adds a line for each key that differs from when it last looked. Both boards are sorted.
func (s *story) noteChanges(event string) {
	if s.agent.Closed() {
		return
	}
	before, after := s.board, boardOf(s.agent)
	s.board = after
	note := func(name string, v value.Value) {
		l := Line{Event: event, Name: name}.with(v)
		l.Text = words.Printable(name) + " = " + l.Value
		s.lines = append(s.lines, l)
	}
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			note(before[0].Name, value.Value{})
			before = before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			note(after[0].Name, after[0].Value)
			after = after[1:]
		default:
			if old, now := before[0], after[0]; old.table != now.table || now.table == "" && !old.Value.Same(now.Value) {
				note(now.Name, now.Value)
			}
			before, after = before[1:], after[1:]
		}
	}
}

func (l Line) with(v value.Value) Line {
	kind := v.Kind()
	l.Value, l.counts = value.Describe(v), kind == value.KindNumber || kind == value.KindVec || kind == value.KindTable
	if vec, ok := v.Vec(); ok {
		l.Value = value.Describe(value.Vector(value.Vec{X: rounded(vec.X), Y: rounded(vec.Y), Z: rounded(vec.Z)}))
	}
	return l
}

// rounded keeps three decimals, which is enough to follow a position.
func rounded(f float64) float64 {
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'f', 3, 64), 64)
	return f + 0 // which turns -0 into 0
}
