package vm

import (
	"reflect"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// A value.Object may have any of these methods, which may raise.
type (
	// Indexable has fields.
	Indexable interface {
		Index(t *Thread, key Value) Value
	}
	// Settable has fields that scripts may set.
	Settable interface {
		SetIndex(t *Thread, key, v Value)
	}
	// Callable can be called. It is the Callee of args, and not one of them.
	Callable interface {
		Call(t *Thread, args Args) Value
	}
	// Enumerable gives pairs a table to walk.
	Enumerable interface {
		Entries(t *Thread) *value.Table
	}
)

// The names of metamethods.
var (
	EventIndex     = value.String("__index")
	EventNewIndex  = value.String("__newindex")
	EventCall      = value.String("__call")
	EventToString  = value.String("__tostring")
	EventMetatable = value.String("__metatable")

	eventConcat = value.String("__concat")
	eventLength = value.String("__len")
	eventEqual  = value.String("__eq")
	eventLess   = value.String("__lt")
	eventAtMost = value.String("__le")
)

// Events lists those names. A key that shares its bytes with one is found sooner.
func Events() []Value {
	events := []Value{EventIndex, EventNewIndex, EventCall, EventToString, EventMetatable, eventConcat, eventLength, eventEqual, eventLess, eventAtMost}
	for _, operator := range operators {
		events = append(events, operator.event)
	}
	return events
}

// Metamethod returns a table's handler for an event, or nil.
func Metamethod(v, event Value) Value {
	if v.IsTable() {
		if meta := v.AsTable().Metatable(); meta != nil {
			return meta.GetName(event)
		}
	}
	return Value{}
}

// handlerSteps is the price of calling a metamethod, besides what it runs.
const handlerSteps = 16

// CallHandler calls a metamethod for its first result.
func (t *Thread) CallHandler(handler Value, args ...Value) Value {
	t.Spend(handlerSteps)
	if len(args) == 2 {
		return t.First(t.CallWithTwo(handler, args[0], args[1]))
	}
	return t.CallOne(handler, args...)
}

// Member is a field or a method of one of the game's classes, which compiled code reaches without
// asking the Host, unless the Thread is Observed. Using a field makes the Thread Volatile.
type Member struct {
	Class *value.Class
	// Method is what looking the member up gives, or nil for a field.
	Method Value
	// Get and Set never raise. Where they are nil, or give None or false, the Host is to be asked.
	// Set is not for a Thread that is ReadOnly.
	Get func(t *Thread, object Value) Value
	Set func(object, v Value) bool
	// A field that is a plain number has its kind and its place here, for value.FieldOf.
	Number reflect.Kind
	Offset uintptr
}
