package value

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// Tables numbers the tables that values reach, in an order that depends only on their contents.
// Copies and saves are made from it. Deleted keys are not followed.
type Tables struct {
	// Skip, if set, names the tables to leave out and not to look into.
	Skip func(*lua.LTable) bool
	// Shallow leaves metatables out and accepts functions.
	Shallow bool
	// Found holds each table's contents, by number.
	Found []sandbox.Contents

	tables  []*lua.LTable
	numbers map[*lua.LTable]int
}

// Add finds the tables that v reaches. If it meets a function, or another value that is not data,
// it adds nothing and returns that.
func (ts *Tables) Add(v lua.LValue) (refused lua.LValue) {
	first := len(ts.Found)
	visit := func(v lua.LValue) {
		if t, ok := v.(*lua.LTable); ok {
			ts.note(t)
		} else if refused == nil && !ts.Shallow && KindOf(v) == KindOther {
			refused = v
		}
	}
	visit(v)
	for next := first; next < len(ts.Found) && refused == nil; next++ {
		contents := ts.Found[next]
		for _, item := range contents.Array {
			visit(item)
		}
		for _, pair := range contents.Hashed {
			if pair.Value != lua.LNil {
				visit(pair.Key)
				visit(pair.Value)
			}
		}
		if !ts.Shallow {
			visit(contents.Metatable)
		}
	}
	if refused != nil {
		for _, t := range ts.tables[first:] {
			delete(ts.numbers, t)
		}
		ts.tables, ts.Found = ts.tables[:first], ts.Found[:first]
	}
	return refused
}

func (ts *Tables) note(t *lua.LTable) {
	if _, known := ts.numbers[t]; known || ts.Skip != nil && ts.Skip(t) {
		return
	}
	if ts.numbers == nil {
		ts.numbers = map[*lua.LTable]int{}
	}
	ts.numbers[t] = len(ts.Found)
	ts.tables, ts.Found = append(ts.tables, t), append(ts.Found, sandbox.ContentsOf(t))
}

// Number returns the number of a table that was found.
func (ts *Tables) Number(t *lua.LTable) (int, bool) {
	number, ok := ts.numbers[t]
	return number, ok
}
