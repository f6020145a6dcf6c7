package host

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/sandbox"
)

// The limits on one crossing.
const (
	maxDepth          = 200
	maxValues         = 2_000_000 // in what the game gives, or asks for with Export
	maxArgumentValues = 100_000   // in what a mod gives
)

// Estimates of what a copy allocates.
const (
	tableBytes = 128
	itemBytes  = 32
	entryBytes = 128
)

var (
	errTooDeep = fmt.Errorf("is nested more than %d deep, or contains itself", maxDepth)
	errCycle   = errors.New("contains itself")
)

// budget bounds one copy, and charges it to the VM if there is one.
type budget struct {
	vm         *sandbox.VM
	used, most int
}

// table pays in advance for a table with so many values.
func (b *budget) table(depth, values, bytesEach int) error {
	if depth >= maxDepth {
		return errTooDeep
	}
	if values > b.most-b.used {
		return fmt.Errorf("holds more than %d values", b.most)
	}
	b.used += values
	if b.vm == nil {
		return nil
	}
	if err := b.vm.Allocate(tableBytes + values*bytesEach); err != nil {
		return err
	}
	if err := b.vm.Spend(1 + values); err != nil {
		return err
	}
	return nil
}

type pair struct{ key, value lua.LValue }

func pairsOf(t *lua.LTable) []pair {
	var pairs []pair
	for key, item := t.Next(lua.LNil); key != lua.LNil; key, item = t.Next(key) {
		pairs = append(pairs, pair{key, item})
	}
	return pairs
}

// isList reports whether the keys are 1 to n.
func isList(pairs []pair) bool {
	for i, p := range pairs {
		if p.key != lua.LNumber(i+1) {
			return false
		}
	}
	return true
}

// reader walks nested Lua tables within a budget. It scans each table once, since a table's
// empty slots cost time too, and one table can stand in many places.
type reader struct {
	budget
	tables map[*lua.LTable]*scanned
}

type scanned struct {
	pairs []pair
	open  bool
}

// open returns t's pairs, and refuses to do so again until the caller clears the open flag.
func (r *reader) open(t *lua.LTable, depth int) (*scanned, error) {
	s := r.tables[t]
	if s == nil {
		if r.tables == nil {
			r.tables = map[*lua.LTable]*scanned{}
		}
		s = &scanned{pairs: pairsOf(t)}
		r.tables[t] = s
	}
	if s.open {
		return nil, errCycle
	}
	s.open = true
	return s, r.table(depth, len(s.pairs), entryBytes)
}
