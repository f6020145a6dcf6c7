package core

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/value"
)

// TapeKind tells which fields of a TapeEntry are set. The values are stored: add to the end only.
type TapeKind uint8

// The kinds of tape entry.
const (
	TapeCrossing  TapeKind = iota + 1 // the script did Op on the member Name, which gave Values, IsMethod and Err
	TapeInput                         // the host set the key Name to Values[0]
	TapeReturn                        // a host node returned the status Number or failed with Err
	TapeDraw                          // a host node drew a random number
	TapeTickChild                     // it ticked child Number
	TapeHaltChild                     // it halted child Number for Reason
	TapeService                       // a request was started or cancelled
)

// TapeEntry is one thing that the host did in the middle of a Record.
type TapeEntry struct {
	Kind     TapeKind
	Op       host.Op
	Name     string
	Values   []value.Value
	IsMethod bool
	Err      string
	Number   int
	Reason   engine.Reason
}

// DeedKind tells which fields of a Deed are set. Digests of the values are stored: add to the end only.
type DeedKind uint8

// The kinds of deed.
const (
	DeedPrint   DeedKind = iota + 1 // the line Values[0]
	DeedError                       // at the place Name
	DeedRequest                     // of the service Name, for Values[0]
	DeedCall                        // of the method Name of Object, or the module function Name, with Values
	DeedAssign                      // of Values[0] to the field Name of Object
	DeedWrite                       // of Values[0] to the key Name; a journal works these out from Record.Board
)

// Deed is one thing that a script did which shows outside it.
type Deed struct {
	Kind   DeedKind
	Name   string
	Object value.Value
	Values []value.Value
}

// tape collects the entries and deeds of one Record. A nil tape ignores them.
type tape struct {
	entries []TapeEntry
	deeds   []Deed
}

func (p *Program) newTape(caller *host.Caller) *tape {
	if p.options.Journal == nil {
		return nil
	}
	t := &tape{}
	caller.Tap = t
	return t
}

func (t *tape) add(e TapeEntry) {
	if t != nil {
		t.entries = append(t.entries, e)
	}
}

// did copies the values, which the script may go on to change.
func (t *tape) did(kind DeedKind, name string, object value.Value, values ...value.Value) {
	if t != nil {
		t.deeds = append(t.deeds, Deed{kind, name, object, clones(values)})
	}
}

func (t *tape) Asked(op host.Op, object value.Value, name string, args []value.Value) {
	if op == host.OpSet {
		t.did(DeedAssign, name, object, args...)
	} else {
		t.did(DeedCall, name, object, args...)
	}
}

func (t *tape) Crossed(op host.Op, _ value.Value, name string, results []value.Value, isMethod bool, err error) {
	e := TapeEntry{Kind: TapeCrossing, Op: op, Name: name, Values: clones(results), IsMethod: isMethod}
	if err != nil {
		e.Err = err.Error()
	}
	t.add(e)
}

func clones(values []value.Value) (copies []value.Value) {
	for _, v := range values {
		copies = append(copies, v.Clone())
	}
	return copies
}
