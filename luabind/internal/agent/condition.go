package agent

import (
	"cmp"
	"errors"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// query calls a function that may change nothing: a condition's or an operand's. The reading is
// Broken after an error, and otherwise Stable or 0.
//
// The engine does not ask again until the agent is woken, if the reading is Stable. That holds if the
// function read nothing but frozen constants and watched keys with scalar values, since a write to a
// watched key wakes the agent. Every other read sets Thread.Volatile.
func (w *Worker) query(s *mod.Site, c context) (value.Value, engine.Reading) {
	t := w.thread
	t.Volatile, t.ReadOnly = !w.program.mod.Frozen, true
	result, ok := w.call(s, &s.Tick, value.Value{}, c.Speculative())
	return result, w.endQuery(ok)
}

func (w *Worker) endQuery(ok bool) engine.Reading {
	t := w.thread
	t.ReadOnly = false
	if w.scratch != nil {
		w.scratch = nil
	}
	switch {
	case !ok:
		return engine.Broken
	case t.Volatile:
		return 0
	}
	return engine.Stable
}

// conditionReader returns the site's read function, with a fast path as actionTicker has.
//
//go:noinline
func (m nodeMaker) conditionReader(s *mod.Site) func(context, *Worker) engine.Reading {
	entry, isShared := s.Tick.Entry, !m.isolated
	return func(c context, w *Worker) engine.Reading {
		if !isShared || !w.isRoutine(s) {
			result, reading := w.query(s, c)
			return w.judgeCondition(s, c, result, reading)
		}
		t := w.thread
		t.Volatile, t.ReadOnly = !w.program.mod.Frozen, true
		w.beginInAccount(s)
		result, err := t.Run(entry, value.Value{})
		reading := w.endQuery(err == nil && t.Allocated() == w.charged || w.account(s, err, c.Speculative()))
		if reading != engine.Broken && !w.traced && result.Kind() != value.KindStatus {
			return readingOf(result.Truthy()) | reading
		}
		return w.judgeCondition(s, c, result, reading)
	}
}

// judgeCondition adds the truth of a condition's result to the reading of its query.
func (w *Worker) judgeCondition(s *mod.Site, c context, result value.Value, reading engine.Reading) engine.Reading {
	if reading == engine.Broken {
		return w.sensed(s, engine.Broken)
	}
	holds := result.Truthy()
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
	return func(c context, w *Worker) engine.Reading {
		reading := w.sensed(s, holds(c, w, w.agent.peek(index)))
		if reading == engine.Broken {
			return reading
		}
		return reading | engine.Stable
	}
}

// memberReader is bt.member.
func memberReader(s *mod.Site) func(context, *Worker) engine.Reading {
	holds, name := comparison(s), s.Subject()
	return func(c context, w *Worker) engine.Reading {
		w.begin(s)
		v, err := w.member(name)
		if err != nil {
			w.fail(s, asScriptError(err), c.Speculative())
			return w.sensed(s, engine.Broken)
		}
		w.clearFault(s)
		return w.sensed(s, holds(c, w, v))
	}
}

func (w *Worker) member(name string) (value.Value, error) {
	object := w.agent.Host()
	if object.IsNil() {
		return object, errors.New("bt.member needs the game's object for this agent, and there is none; with btlua run, give one in the world file")
	}
	if !object.IsTable() {
		return w.caller.Member(object, name)
	}
	return w.memberOfTable(object, name)
}

// memberOfTable reads a field or getter of the table that a test gives as its host.
func (w *Worker) memberOfTable(table value.Value, name string) (member value.Value, err error) {
	failure := w.thread.Try(func() {
		member = w.thread.Index(table, value.String(name))
		if member.IsFunction() {
			member = w.thread.CallOne(member, table)
		}
	})
	if failure != nil {
		return value.Value{}, &vm.Error{Message: failure.Message, Limit: failure.Limit}
	}
	return member, nil
}

// comparison returns the test of a compare or a member. Only two numbers or two strings are ordered.
func comparison(s *mod.Site) func(context, *Worker, value.Value) engine.Reading {
	operator, constant := tree.Text(s.Source.Value(1)), s.Source.Value(2)
	isEquality := operator == "==" || operator == "~="
	order := ordering{below: operator == "<" || operator == "<=", equal: operator == "==" || operator == "<=" || operator == ">="}
	return func(c context, w *Worker, v value.Value) engine.Reading {
		against := constant
		if s.From != nil {
			against = w.agent.peek(s.From.Index)
		}
		switch {
		case v.IsLongText() && against.IsLongText() && !w.payForText(s, v, c.Speculative()):
			return engine.Broken
		case isEquality:
			return readingOf(v.RawEqual(against) == order.equal)
		case v.IsNumber() && against.IsNumber():
			return readingOf(ordered(order, v.Float(), against.Float()))
		}
		x, isText := v.Text()
		y, isOtherText := against.Text()
		return readingOf(isText && isOtherText && ordered(order, x, y))
	}
}

// ordering is one of <, <=, > and >=.
type ordering struct{ below, equal bool }

func ordered[T cmp.Ordered](o ordering, x, y T) bool {
	return o.below && x < y || !o.below && x > y || o.equal && x == y
}
