package agent

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

const (
	// maxEvents is how many differently named events may wait for one agent. A script's message brings
	// a new name only below maxScriptEvents, so that the game always has room.
	maxEvents, maxScriptEvents = 256, 192
	// maxPayloads is how many of the latest payloads are kept under one name.
	maxPayloads = 256
)

// inbox holds events by name, in the order in which each name first came. It keeps its storage when it
// is emptied.
type inbox struct {
	queues []queue
	bytes  int // the sum of the events' Bytes
}

// queue is the events of one name, oldest first. There is at least one.
type queue []Entry

func (b *inbox) find(name string) int {
	return slices.IndexFunc(b.queues, func(q queue) bool { return q[0].Name == name })
}

// named returns the events of one name.
func (b *inbox) named(name string) queue {
	if i := b.find(name); i >= 0 {
		return b.queues[i]
	}
	return nil
}

// add reports whether the event fits among so many names.
func (b *inbox) add(e Entry, mostNames int) bool {
	i := b.find(e.Name)
	if i < 0 {
		i = len(b.queues)
		if i >= mostNames {
			return false
		}
		b.queues = slices.Grow(b.queues, 1)[:i+1]
	}
	q := b.queues[i]
	if len(q) == maxPayloads {
		b.bytes -= q[0].Bytes
		q[0], q = Entry{}, q[1:]
	}
	b.queues[i], b.bytes = append(q, e), b.bytes+e.Bytes
	return true
}

func (b *inbox) addAll(later *inbox) {
	for _, q := range later.queues {
		for _, e := range q {
			b.add(e, maxEvents)
		}
	}
}

func (b *inbox) appendTo(events []Entry) []Entry {
	for _, q := range b.queues {
		events = append(events, q...)
	}
	return events
}

func (b *inbox) empty() {
	for i, q := range b.queues {
		clear(q)
		b.queues[i] = q[:0]
	}
	b.queues, b.bytes = b.queues[:0], 0
}

// fitInInbox reports whether the events of a save could have waited for one agent.
func fitInInbox(events []Entry) bool {
	var b inbox
	return len(events) <= maxEvents*maxPayloads && !slices.ContainsFunc(events, func(e Entry) bool { return !b.add(e, maxEvents) })
}

// listEvents is c:events.
func listEvents(t *vm.Thread, args vm.Args) value.Value {
	w, name := workerOf(t), nameArgument(t, args, "events", "an event")
	var events queue
	if extra := w.agent.extra; extra != nil {
		events = extra.events.named(name)
	}
	t.Volatile = t.Volatile || len(events) > 0
	t.Charge(value.TableBytes)
	t.ChargeValues(len(events))
	list := value.NewTable(len(events), 0)
	for _, e := range events {
		if e.Value.IsNil() {
			e.Value = value.Bool(true)
		}
		list.Append(e.Value)
	}
	return list.Value()
}
