package agent

import (
	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// LogKind tells which fields of a LogEntry are set. The values are stored: add to the end only.
type LogKind uint8

// The kinds of log entry.
const (
	LogAccess    LogKind = iota + 1 // the script did Op on the member Name, which gave Values, IsMethod and Err
	LogInput                        // the host set the key Name to Values[0]
	LogReturn                       // a host node returned the status Number or failed with Err
	LogDraw                         // a host node drew a random number
	LogTickChild                    // it ticked child Number
	LogHaltChild                    // it halted child Number for Reason
	LogService                      // a request was started or cancelled
)

// LogEntry is one thing that the host did in the middle of a Record.
type LogEntry struct {
	Kind     LogKind
	Op       host.Op
	Name     string
	Values   []value.Value
	IsMethod bool
	Err      string
	Limit    string // that Err is for
	Charged  Charge // for converting what was passed
	Number   int
	Reason   engine.Reason
}

// Charge is an amount of a script's budgets.
type Charge struct{ Steps, Bytes int }

// EffectKind tells which fields of a Effect are set. Digests of the values are stored: add to the end only.
type EffectKind uint8

// The kinds of effect.
const (
	EffectPrint   EffectKind = iota + 1 // the line Values[0]
	EffectError                         // at the place Name
	EffectRequest                       // of the service Name, for Values[0]
	EffectCall                          // of the method Name of Object, or the module function Name, with Values
	EffectAssign                        // of Values[0] to the field Name of Object
	EffectWrite                         // of Values[0] to the key Name; a journal works these out from Record.Board
	EffectSend                          // of the event Name with Values[0], to the ID Object or, for 0, the group
	EffectBecome                        // of the kind Name
	EffectJoin                          // of the group Name
)

// Effect is one thing that a script did which shows outside it.
type Effect struct {
	Kind   EffectKind
	Name   string
	Object value.Value
	Values []value.Value
}

// hostLog collects two lists for one Record. Its entries are all that the game told the script, which a
// replay feeds back in place of the game. Its effects are all that the script did, which a replay
// compares. It is the host.Caller's Tap, and so sees each access to the game. A nil log ignores
// everything.
type hostLog struct {
	entries []LogEntry
	effects []Effect
	thread  *vm.Thread // nil while loading
	// What was used when the access in progress began.
	steps int64
	bytes int

	// isSpare marks the log of a load without a journal, which a fork may yet need. It has no effects,
	// and isCut is set once it has given up its entries.
	isSpare, isCut bool
}

// maxLoadEntries bounds a spare log.
const maxLoadEntries = 10_000

// newLoadLog returns the log for an isolated agent's run of the files, and that as a Tap. Both are nil without a journal.
func (p *Program) newLoadLog() (*hostLog, host.Tap) {
	if p.options.Journal == nil {
		return nil, nil
	}
	log := &hostLog{}
	return log, log
}

func (t *hostLog) add(e LogEntry) {
	if t != nil {
		t.entries = append(t.entries, e)
	}
}

// addEffect copies the values, which the script may go on to change.
func (t *hostLog) addEffect(kind EffectKind, name string, object value.Value, values ...value.Value) {
	if t != nil {
		t.effects = append(t.effects, Effect{kind, name, object, clones(values)})
	}
}

func (t *hostLog) Asked(op host.Op, object value.Value, name string, args []value.Value) {
	if t.isSpare {
		return
	}
	t.steps, t.bytes = t.used()
	switch op {
	case host.OpSet:
		t.addEffect(EffectAssign, name, object, args...)
	case host.OpCall:
		t.addEffect(EffectCall, name, object, args...)
	}
}

func (t *hostLog) Crossed(op host.Op, _ value.Value, name string, results []value.Value, isMethod bool, err error) {
	if t.isSpare && (t.isCut || len(t.entries) == maxLoadEntries) {
		t.entries, t.isCut = nil, true
		return
	}
	e := LogEntry{Kind: LogAccess, Op: op, Name: name, Values: clones(results), IsMethod: isMethod}
	steps, bytes := t.used()
	e.Charged = Charge{int(max(0, steps-t.steps)), max(0, bytes-t.bytes)}
	if err != nil {
		e.Err, e.Limit = err.Error(), asScriptError(err).Limit
	}
	t.add(e)
}

func (t *hostLog) used() (steps int64, bytes int) {
	if t.thread == nil {
		return 0, 0
	}
	return t.thread.Spent(), t.thread.Allocated()
}

// clone copies a value that may be borrowed or go on to change.
func clone(v value.Value) value.Value {
	copied, _ := vm.Copy(v)
	return copied
}

func clones(values []value.Value) (copies []value.Value) {
	for _, v := range values {
		copies = append(copies, clone(v))
	}
	return copies
}
