package agent

import (
	"fmt"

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
	if v.IsNone() {
		v = value.Value{}
	}
	return v, reading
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
	n, isNumber := v.Number()
	switch {
	case reading == engine.Broken:
	case isNumber && o.Range.Has(n):
		w.acceptOperand(o)
		return n, reading
	case !v.Truthy() && tree.Kind(o.Kind) == tree.KindOption:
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
	if m.profiled {
		read = timedPair(&o.Site, read)
	}
	return engine.Dynamic("number", read, func(c context, w *Worker, why string) {
		w.fail(&o.Site, &vm.Error{Message: fmt.Sprintf("bt.%s: %s", o.Kind, why)}, c.Speculative())
	})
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
