package host

import (
	"errors"
	"fmt"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// The limits on one crossing.
const (
	maxDepth          = 200
	maxValues         = 2_000_000 // in what the game gives, or asks for with Export
	maxArgumentValues = 100_000   // in what a mod gives
)

// The prices in steps of a call, of a table that crosses, of each value in it, and of each in a slice
// from the game whose items are plain.
const callSteps, tableSteps, valueSteps, plainSteps = 16, 32, vm.StepsPerInstruction, 4

// freeText is the length up to which a string crosses at no charge, and textPerStep prices a longer one.
const freeText, textPerStep = 128, 4

var (
	errTooDeep = fmt.Errorf("is nested more than %d deep, or contains itself", maxDepth)
	errCycle   = errors.New("contains itself")
)

// budget bounds one copy, and charges it to the thread if there is one.
type budget struct {
	thread     *vm.Thread
	used, most int
}

// table pays in advance for a table of so many values.
func (b *budget) table(depth, values, stepsEach, bytesEach int) error {
	if depth >= maxDepth {
		return errTooDeep
	}
	if err := b.count(values); err != nil {
		return err
	}
	return charge(b.thread, tableSteps+values*stepsEach, value.TableBytes+values*bytesEach)
}

func (b *budget) count(values int) error {
	if values > b.most-b.used {
		return fmt.Errorf("holds more than %d values", b.most)
	}
	b.used += values
	return nil
}

// chargeText pays for a long string, of which the game may have made, or may make, a copy.
func chargeText(t *vm.Thread, v value.Value) error {
	if text, _ := v.Text(); len(text) > freeText {
		return charge(t, min(len(text)/textPerStep, 1<<30), len(text))
	}
	return nil
}

// charge returns the error of a limit, without a position, so that a Tap can be told before it is raised.
func charge(t *vm.Thread, steps, bytes int) error {
	if t == nil {
		return nil
	}
	if !t.TryAllocate(bytes) {
		exceeded := t.Guard(func() { t.Allocate(bytes) }).Err
		return &vm.Error{Message: exceeded.Message, Limit: exceeded.Limit}
	}
	t.Fuel -= steps
	if t.Fuel >= 0 {
		return nil
	}
	if err := t.Check(); err != nil {
		return err
	}
	return nil
}

// pairsOf also counts the holes and deleted keys that it passed.
func pairsOf(t *value.Table) (pairs []value.Pair, skipped int) {
	var cursor value.Cursor
	for {
		key, item, passed := t.Next(&cursor)
		skipped += passed
		if key.IsNil() {
			return pairs, skipped
		}
		pairs = append(pairs, value.Pair{Key: key, Value: item})
	}
}

// isList reports whether the keys are 1 to n.
func isList(pairs []value.Pair) bool {
	for i, p := range pairs {
		if p.Key != value.Int(i+1) {
			return false
		}
	}
	return true
}

// reader walks nested Lua tables within a budget. It scans each table once, since a table's
// empty slots cost time too, and one table can stand in many places.
type reader struct {
	budget
	tables map[*value.Table]*scanned
}

type scanned struct {
	pairs []value.Pair
	open  bool
}

// open returns t's pairs, and refuses to do so again until the caller clears the open flag.
func (r *reader) open(t *value.Table, depth int) (*scanned, error) {
	s := r.tables[t]
	if s == nil {
		if r.tables == nil {
			r.tables = map[*value.Table]*scanned{}
		}
		pairs, skipped := pairsOf(t)
		s = &scanned{pairs: pairs}
		r.tables[t] = s
		if err := charge(r.thread, skipped, 0); err != nil {
			return nil, err
		}
	}
	if s.open {
		return nil, errCycle
	}
	s.open = true
	return s, r.table(depth, len(s.pairs), valueSteps, 2*value.FieldBytes)
}
