package host

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// The limits on one crossing.
const (
	maxDepth          = 200
	maxValues         = 2_000_000 // in what the game gives, or asks for with Export
	maxArgumentValues = 100_000   // in what a mod gives
)

// slotsPerInstruction prices the scan of a table.
const slotsPerInstruction = 16

var (
	errTooDeep = fmt.Errorf("is nested more than %d deep, or contains itself", maxDepth)
	errCycle   = errors.New("contains itself")
)

// budget bounds one copy, and charges it to the VM if there is one.
type budget struct {
	vm         *sandbox.VM
	used, most int
}

// table pays in advance for a table with so many slots, or else so many keys.
func (b *budget) table(depth, slots, keys int) error {
	if depth >= maxDepth {
		return errTooDeep
	}
	if keys > 0 {
		return b.pay(keys, syntax.KeyBytes, syntax.TableBytes+syntax.HashBytes)
	}
	return b.pay(slots, syntax.SlotBytes, syntax.TableBytes)
}

func (b *budget) pay(values, bytesEach, bytesMore int) error {
	if values > b.most-b.used {
		return fmt.Errorf("holds more than %d values", b.most)
	}
	b.used += values
	return charge(b.vm, values, values*bytesEach+bytesMore)
}

// chargeText pays for a long string, of which the game may have made, or may make, a copy.
func chargeText(vm *sandbox.VM, text string) error {
	if len(text) <= cachedTextLen {
		return nil
	}
	return charge(vm, len(text)/cachedTextLen, len(text))
}

func charge(vm *sandbox.VM, instructions, bytes int) error {
	if vm == nil {
		return nil
	}
	if err := vm.Allocate(bytes); err != nil {
		return err
	}
	if err := vm.Spend(instructions); err != nil {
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
		if err := charge(r.vm, sandbox.ArrayLen(t)/slotsPerInstruction, 0); err != nil {
			return nil, err
		}
	}
	if s.open {
		return nil, errCycle
	}
	s.open = true
	return s, r.table(depth, 0, len(s.pairs))
}
