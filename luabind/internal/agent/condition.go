package agent

import (
	"cmp"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// query calls a function that may change nothing: a condition's or an operand's. The reading is
// Broken after an error, and otherwise Stable or 0.
//
// The engine does not ask again until the agent is woken, if the reading is Stable. That holds if the
// function read nothing but frozen constants and watched keys with scalar values, since a write to a
// watched key wakes the agent. Every other read sets Frame.Volatile or Caller.Touched.
func (w *Worker) query(s *mod.Site, c context) (value.Value, engine.Reading) {
	caller := w.frame.Caller
	w.frame.Volatile, caller.Touched, caller.ReadOnly = !w.program.mod.Frozen, false, true
	result, ok := w.call(s, &s.Tick, value.Value{}, c.Speculative())
	caller.ReadOnly = false
	if w.scratch != nil {
		w.scratch = nil
	}
	switch {
	case !ok:
		return result, engine.Broken
	case w.frame.Volatile || caller.Touched:
		return result, 0
	}
	return result, engine.Stable
}

func (w *Worker) readCondition(s *mod.Site, c context) engine.Reading {
	result, reading := w.query(s, c)
	if reading == engine.Broken {
		return w.sensed(s, engine.Broken)
	}
	holds := result.Truthy() && !result.IsNone()
	if status, isStatus := result.Status(); isStatus {
		holds = status == engine.Success
		if !holds && status != engine.Failure {
			w.fail(s, resultError(s, result), c.Speculative())
			return w.sensed(s, engine.Broken)
		}
	}
	return w.sensed(s, readingOf(holds)) | reading
}

func readingOf(holds bool) engine.Reading {
	if holds {
		return engine.True
	}
	return engine.False
}

// sensed traces a test's reading, and returns it. The engine traces only those of the cursor, and a
// tool needs the abort scan's too, to say which part of a compound fact is false.
func (w *Worker) sensed(s *mod.Site, reading engine.Reading) engine.Reading {
	if w.traced {
		w.traceReading(s, reading)
	}
	return reading
}

func (w *Worker) traceReading(s *mod.Site, reading engine.Reading) {
	status := [...]engine.Status{engine.False: engine.Failure, engine.True: engine.Success, engine.Broken: engine.Blocked}[reading]
	w.emit(Event{Kind: Sensed, Event: engine.Event{Node: s.Index, Status: status}})
}

// comparer is bt.compare.
func comparer(s *mod.Site) func(context, *Worker) engine.Reading {
	holds, index := comparison(s), s.Into.Index
	return func(_ context, w *Worker) engine.Reading {
		return w.sensed(s, readingOf(holds(w, w.agent.self.Slots.Get(index)))) | engine.Stable
	}
}

// memberReader is bt.member.
func memberReader(s *mod.Site) func(context, *Worker) engine.Reading {
	holds, name := comparison(s), s.Subject()
	return func(c context, w *Worker) engine.Reading {
		w.site = s
		v, err := w.member(name)
		if err != nil {
			w.fail(s, &sandbox.Error{Message: err.Error(), Cause: err}, c.Speculative())
			return w.sensed(s, engine.Broken)
		}
		w.clearFault(s)
		return w.sensed(s, readingOf(holds(w, v)))
	}
}

func (w *Worker) member(name string) (value.Value, error) {
	object := w.agent.Host()
	if object.IsNil() {
		return object, errors.New("bt.member needs the game's object for this agent, and there is none; with btlua run, give one in the world file")
	}
	table, isTable := object.Table()
	if !isTable {
		return w.frame.Caller.Member(object, name)
	}
	w.vm.BeginCall()
	results, err := w.vm.Call(memberOfTable, table, lua.LString(name))
	if err != nil {
		return value.Value{}, errors.New(err.Message)
	}
	return value.FromLua(results[0]), nil
}

// memberOfTable reads a field or getter of the table that a test gives as its host.
var memberOfTable = tree.GoFunction(func(L *lua.LState) int {
	member := L.GetTable(L.Get(1), L.Get(2))
	L.Push(member)
	if member.Type() == lua.LTFunction {
		L.Push(L.Get(1))
		L.Call(1, 1)
	}
	return 1
})

// comparison returns the test of a compare or a member. Only two numbers or two strings are ordered.
func comparison(s *mod.Site) func(*Worker, value.Value) bool {
	operator, constant := tree.Text(s.Source.Value(1)), value.FromLua(s.Source.Value(2))
	isEquality := operator == "==" || operator == "~="
	order := ordering{below: operator == "<" || operator == "<=", equal: operator == "==" || operator == "<=" || operator == ">="}
	return func(w *Worker, v value.Value) bool {
		against := constant
		if s.From != nil {
			against = w.agent.self.Slots.Get(s.From.Index)
		}
		if isEquality {
			return v.RawEqual(against) == order.equal
		}
		if x, y, ok := value.Numbers(v, against); ok {
			return ordered(order, x, y)
		}
		x, isText := v.Text()
		y, isOtherText := against.Text()
		return isText && isOtherText && ordered(order, x, y)
	}
}

// ordering is one of <, <=, > and >=.
type ordering struct{ below, equal bool }

func ordered[T cmp.Ordered](o ordering, x, y T) bool {
	return o.below && x < y || !o.below && x > y || o.equal && x == y
}
