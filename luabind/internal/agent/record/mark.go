package record

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
)

// maxMarkBytes bounds the words of a mark.
const maxMarkBytes = 200

// mark is an effect as it is stored: a digest to compare, and words to show, as in "it printed ...".
type mark struct {
	sum  uint32
	text string
	// A recording of version 1 has digests of how its release laid tables out. So a mark of a table is
	// compared with it byWords, and is optional if the words cannot tell whether it had one.
	byWords, optional bool
}

func (m mark) String() string { return words.Printable(m.text) }

// of gives a digest the words of its effect.
func (m mark) of(effect agent.Effect) mark {
	m.text = describe(effect)
	return m
}

func (m mark) matches(recorded mark) bool {
	return m.sum == recorded.sum || m.byWords && m.text == recorded.text
}

// marker turns records into marks. It remembers the digest of each agent's keys, so that only a
// key that a script changed costs a mark.
type marker struct{ boards map[int]map[string]uint32 }

func (m *marker) marks(scope save.Scope, r *agent.Record) (marks []mark) {
	switch r.Kind {
	case agent.RecordSpawn:
		if m.boards == nil {
			m.boards = map[int]map[string]uint32{}
		}
		m.boards[r.Agent] = map[string]uint32{}
	case agent.RecordClose:
		delete(m.boards, r.Agent)
	case agent.RecordInput:
		board := m.boards[r.Agent]
		if r.Value.IsNil() {
			delete(board, r.Name)
		} else if board != nil {
			board[r.Name] = digest(scope, written(r.Name, r.Value)).sum
		}
	case agent.RecordUpdate, agent.RecordHalt:
		for _, effect := range r.Effects {
			marks = append(marks, digest(scope, effect).of(effect))
		}
		marks = append(marks, m.changes(scope, r)...)
	}
	return marks
}

func (m *marker) changes(scope save.Scope, r *agent.Record) (marks []mark) {
	before, after := m.boards[r.Agent], make(map[string]uint32, len(r.Board))
	for _, e := range r.Board {
		effect := written(e.Name, e.Value)
		now := digest(scope, effect)
		after[e.Name] = now.sum
		if sum, had := before[e.Name]; !had || sum != now.sum || now.byWords {
			now.optional = now.byWords && (had && sum == now.sum || !holdsOnlyData(e.Value))
			marks = append(marks, now.of(effect))
		}
		delete(before, e.Name)
	}
	for _, cleared := range slices.Sorted(maps.Keys(before)) {
		effect := written(cleared, value.Value{})
		marks = append(marks, digest(scope, effect).of(effect))
	}
	m.boards[r.Agent] = after
	return marks
}

// holdsOnlyData reports whether version 1 could see changes in v.
func holdsOnlyData(v value.Value) bool {
	other, _ := agent.Search(v,
		func(v value.Value) bool { return !v.IsTable() && !v.IsHost() },
		func(v value.Value) bool { return v.IsTable() && v.AsTable().Frozen() })
	return other.IsNil()
}

func written(key string, v value.Value) agent.Effect {
	return agent.Effect{Kind: agent.EffectWrite, Name: key, Values: []value.Value{v}}
}

// digest hashes an effect. It leaves out an error's position, which an edit moves, and values that
// cannot be saved.
func digest(scope save.Scope, effect agent.Effect) mark {
	if scope.First && slices.ContainsFunc(effect.Values, func(v value.Value) bool { return v.Mutable() && !v.IsHost() }) {
		return mark{sum: crc32.ChecksumIEEE([]byte(describe(effect))), byWords: true}
	}
	e := save.Encoder{Scope: scope, AnyTree: true}
	e.Fields.Int(int(effect.Kind))
	if effect.Kind != agent.EffectError {
		e.Fields.Text(effect.Name)
	}
	e.Value(agent.Place{}, effect.Object)
	for _, v := range effect.Values {
		e.Value(agent.Place{}, v)
	}
	body, err := e.Body()
	if err != nil {
		body = e.Fields.Bytes
	}
	return mark{sum: crc32.ChecksumIEEE(body)}
}

func describe(effect agent.Effect) (text string) {
	var values []string
	for _, v := range effect.Values[:min(len(effect.Values), maxMarkBytes)] {
		values = append(values, value.Describe(v))
	}
	list := strings.Join(values, ", ")
	switch effect.Kind {
	case agent.EffectPrint:
		text = "printed " + list
	case agent.EffectError:
		text = "raised an error at " + effect.Name
	case agent.EffectRequest:
		text = fmt.Sprintf("requested %q with %s", effect.Name, list)
	case agent.EffectCall:
		text = fmt.Sprintf("called %s(%s)", effect.Name, list)
	case agent.EffectAssign:
		text = fmt.Sprintf("set the game's %s = %s", effect.Name, list)
	case agent.EffectSend:
		text = fmt.Sprintf("sent %q with %s", effect.Name, list)
	case agent.EffectBecome:
		text = fmt.Sprintf("asked to become %q", effect.Name)
	case agent.EffectJoin:
		text = fmt.Sprintf("asked to join %q", effect.Name)
	default:
		key := effect.Name
		if !strings.HasPrefix(key, agent.SharedPrefix) {
			key = "bb." + key
		}
		text = fmt.Sprintf("left %s = %s", key, list)
	}
	return words.Cut(text, maxMarkBytes)
}
