package record

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/agent/core"
	"github.com/btlua/btlua/luabind/internal/agent/save"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// maxMarkBytes bounds the words of a mark.
const maxMarkBytes = 200

// mark is a deed as it is stored: a digest to compare, and words to show, as in "it printed ...".
type mark struct {
	sum  uint32
	text string
}

func (m mark) String() string { return outline.Printable(m.text) }

// marker turns records into marks. It remembers the digest of each agent's keys, so that only a
// key that a script changed costs a mark.
type marker struct{ boards map[int]map[string]uint32 }

func (m *marker) marks(scope save.Scope, r *core.Record) (marks []mark) {
	switch r.Kind {
	case core.RecordSpawn:
		if m.boards == nil {
			m.boards = map[int]map[string]uint32{}
		}
		m.boards[r.Agent] = map[string]uint32{}
	case core.RecordClose:
		delete(m.boards, r.Agent)
	case core.RecordInput:
		if board := m.boards[r.Agent]; r.Value.IsNil() {
			delete(board, r.Name)
		} else if board != nil {
			board[r.Name] = digest(scope, written(r.Name, r.Value))
		}
	case core.RecordUpdate, core.RecordHalt:
		for _, deed := range r.Deeds {
			marks = append(marks, mark{digest(scope, deed), describe(deed)})
		}
		marks = append(marks, m.changes(scope, r)...)
	}
	return marks
}

func (m *marker) changes(scope save.Scope, r *core.Record) (marks []mark) {
	before, after := m.boards[r.Agent], make(map[string]uint32, len(r.Board))
	for _, e := range r.Board {
		deed := written(e.Name, e.Value)
		after[e.Name] = digest(scope, deed)
		if sum, had := before[e.Name]; !had || sum != after[e.Name] {
			marks = append(marks, mark{after[e.Name], describe(deed)})
		}
		delete(before, e.Name)
	}
	for _, cleared := range slices.Sorted(maps.Keys(before)) {
		deed := written(cleared, value.Value{})
		marks = append(marks, mark{digest(scope, deed), describe(deed)})
	}
	m.boards[r.Agent] = after
	return marks
}

func written(key string, v value.Value) core.Deed {
	return core.Deed{Kind: core.DeedWrite, Name: key, Values: []value.Value{v}}
}

// digest leaves out an error's place, which an edit moves, and values that cannot be saved.
func digest(scope save.Scope, deed core.Deed) uint32 {
	e := save.Encoder{Scope: scope, AnyTree: true}
	if e.Fields.Int(int(deed.Kind)); deed.Kind != core.DeedError {
		e.Fields.Text(deed.Name)
	}
	e.Value(deed.Name, deed.Object)
	for _, v := range deed.Values {
		e.Value(deed.Name, v)
	}
	body, err := e.Body()
	if err != nil {
		body = e.Fields.Bytes
	}
	return crc32.ChecksumIEEE(body)
}

func describe(deed core.Deed) (text string) {
	var values []string
	for _, v := range deed.Values[:min(len(deed.Values), maxMarkBytes)] {
		values = append(values, value.Describe(v.Lua()))
	}
	switch list := strings.Join(values, ", "); deed.Kind {
	case core.DeedPrint:
		text = "printed " + list
	case core.DeedError:
		text = "raised an error at " + deed.Name
	case core.DeedRequest:
		text = fmt.Sprintf("requested %q with %s", deed.Name, list)
	case core.DeedCall:
		text = fmt.Sprintf("called %s(%s)", deed.Name, list)
	case core.DeedAssign:
		text = fmt.Sprintf("set the game's %s = %s", deed.Name, list)
	default:
		text = fmt.Sprintf("left bb.%s = %s", deed.Name, list)
	}
	return words.Cut(text, maxMarkBytes)
}
