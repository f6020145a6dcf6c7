package core

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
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
	Limit    string // that Err is for
	Charged  Charge // for converting what crossed
	Number   int
	Reason   engine.Reason
}

// Charge is an amount of a script's budgets.
type Charge struct{ Instructions, Bytes int }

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
	caller  *host.Caller
	before  Charge // what was used when the crossing in progress began
}

func (p *Program) newTape(caller *host.Caller) *tape {
	if p.options.Journal == nil {
		return nil
	}
	t := &tape{caller: caller}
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
	switch t.before = t.used(); op {
	case host.OpSet:
		t.did(DeedAssign, name, object, args...)
	case host.OpCall:
		t.did(DeedCall, name, object, args...)
	}
}

func (t *tape) Crossed(op host.Op, _ value.Value, name string, results []value.Value, isMethod bool, err error) {
	e, after := TapeEntry{Kind: TapeCrossing, Op: op, Name: name, Values: clones(results), IsMethod: isMethod}, t.used()
	e.Charged = Charge{max(0, after.Instructions-t.before.Instructions), max(0, after.Bytes-t.before.Bytes)}
	if err != nil {
		e.Err, e.Limit = err.Error(), asSandboxError(err).Limit
	}
	t.add(e)
}

func (t *tape) used() Charge {
	if vm := t.caller.VM; vm != nil {
		return Charge{vm.Spent(), vm.Allocated()}
	}
	return Charge{}
}

func clones(values []value.Value) (copies []value.Value) {
	for _, v := range values {
		copies = append(copies, v.Clone())
	}
	return copies
}
