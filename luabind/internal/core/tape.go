package core

import (
	"hash/crc32"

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

// tape collects the entries of one Record. A nil tape ignores them.
type tape struct {
	entries []TapeEntry
	output  uint32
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

// note adds to the digest of what the update showed.
func (t *tape) note(text string) {
	if t != nil {
		t.output = crc32.Update(t.output, crc32.IEEETable, []byte(text+"\n"))
	}
}

// Crossed copies the results, which the script may go on to change.
func (t *tape) Crossed(op host.Op, _ value.Value, name string, results []value.Value, isMethod bool, err error) {
	e := TapeEntry{Kind: TapeCrossing, Op: op, Name: name, IsMethod: isMethod}
	if err != nil {
		e.Err = err.Error()
	}
	for _, result := range results {
		e.Values = append(e.Values, result.Clone())
	}
	t.add(e)
}
