package agent

import (
	"fmt"
	"math"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// readOperand returns the value of an operand's key or function, with a reading as query gives it.
func (w *Worker) readOperand(o *mod.Operand, c context) (value.Value, engine.Reading) {
	if o.Key != nil {
		return w.agent.peek(o.Key.Index), engine.Stable
	}
	v, reading := w.query(&o.Site, c)
	return orNil(v), reading
}

// orNil turns the result of a function that returned nothing into nil.
func orNil(result value.Value) value.Value {
	if result.IsNone() {
		return value.Value{}
	}
	return result
}

// acceptOperand ends the node's run of errors, once all its operands have been read well.
func (w *Worker) acceptOperand(o *mod.Operand) {
	if o.IsLast && w.agent.hasFaults() {
		w.clearFault(&o.Site)
	}
}

// refuseOperand reports that v is not what the operand must be.
func (w *Worker) refuseOperand(o *mod.Operand, c context, wanted string, v value.Value) {
	found := "its function returned " + value.Describe(v)
	if o.Key != nil {
		found = fmt.Sprintf("bb.%s is %s; give the key such a value first, as in the blackboard of bt.tree", o.Key.Name, value.Describe(v))
	}
	w.fail(&o.Site, &vm.Error{Message: fmt.Sprintf("bt.%s: its %s must be %s, but %s", o.Kind, o.Option, wanted, found)}, c.Speculative())
}

// readNumber reads an operand that is a number. A score may also be nil or false, which count as 0.
func (w *Worker) readNumber(o *mod.Operand, c context) (float64, engine.Reading) {
	v, reading := w.readOperand(o, c)
	return w.checkNumber(o, c, v, reading)
}

func (w *Worker) checkNumber(o *mod.Operand, c context, v value.Value, reading engine.Reading) (float64, engine.Reading) {
	n, isNumber := v.Number()
	switch {
	case reading == engine.Broken:
	case isNumber && o.Range.Has(n):
		w.acceptOperand(o)
		return n, reading
	case !v.Truthy() && o.Kind == tree.KindOption:
		w.acceptOperand(o)
		return 0, reading
	default:
		w.refuseOperand(o, c, o.Range.Wanted, v)
	}
	return 0, engine.Broken
}

// Number makes an operand a number of the engine.
func (m nodeMaker) Number(o *mod.Operand) engine.Number[*Worker] {
	read := func(c context, w *Worker) (float64, engine.Reading) { return w.readNumber(o, c) }
	if o.Key == nil && o.Kind == tree.KindOption && o.Tick.Entry.Code != nil {
		read = scoreReader(o)
	}
	if m.profiled {
		read = timedPair(&o.Site, read)
	}
	return engine.Dynamic("number", read, func(c context, w *Worker, why string) {
		w.fail(&o.Site, &vm.Error{Message: fmt.Sprintf("bt.%s: %s", o.Kind, why)}, c.Speculative())
	})
}

// scoreReader is readNumber for a compiled score, with the calls below it written out. A utility asks for
// many scores that do next to nothing.
//
//go:noinline
func scoreReader(o *mod.Operand) func(context, *Worker) (float64, engine.Reading) {
	s, entry := &o.Site, o.Tick.Entry
	return func(c context, w *Worker) (float64, engine.Reading) {
		if !w.isRoutine(s) {
			return w.readNumber(o, c)
		}
		t := w.thread
		w.beginInAccount(s)
		t.Volatile, t.ReadOnly = false, true
		v, err := t.Run(entry, value.Value{})
		ok := err == nil && t.Allocated() == w.charged || w.account(s, err, c.Speculative())
		reading := w.endQuery(ok)
		if n := v.Float(); ok && v.IsNumber() && !math.IsNaN(n) {
			return n, reading
		}
		return w.checkNumber(o, c, orNil(v), reading)
	}
}

// caseReader gives a switch the name of its case. A value that is no string names none.
func (m nodeMaker) caseReader(s *mod.Site) func(context, *Worker) (string, engine.Reading) {
	read := func(c context, w *Worker) (string, engine.Reading) {
		v, reading := w.readOperand(s.Operands[0], c)
		if v.IsLongText() && !w.payForText(s, v, c.Speculative()) {
			return "", engine.Broken
		}
		if reading != engine.Broken {
			w.acceptOperand(s.Operands[0])
		}
		name, _ := v.Text()
		return name, reading
	}
	if m.profiled {
		return timedPair(s, read)
	}
	return read
}
