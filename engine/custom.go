package engine

import (
	"reflect"

	"github.com/btlua/btlua/engine/internal/raw"
)

// kind is the code behind a custom node, known by a stable name.
type kind[B any] struct {
	name  string
	op    op // of the nodes that use it
	tick  func(Context[B], B) Status
	read  func(Context[B], B) Reading
	holds func(B) bool
	enter func(Context[B], B)
	halt  func(Context[B], B, Reason)
	reset func(Context[B], B)
	check func(data []uint64) error

	hooks   Hooks[B]
	number  func(Context[B], B) (float64, Reading)
	refuse  func(Context[B], B, string)
	text    func(Context[B], B) (string, Reading)
	setText func(Context[B], B, string)

	structType reflect.Type // nil for a function
	fields     []field
	refusal    error // why structType cannot be a node
}

// Behavior is what a pointer to a custom node's struct implements. Writes to the struct last for
// the run; then it returns to its authored value. It may also have any of these methods:
//
//	Halt(c Context[B], bb B, why Reason) // it was Running and is halted, after its children
//	Reset(c Context[B], bb B)            // its run is over, finished or halted
//	Validate() error                     // refuses an authored or a loaded value
type Behavior[B, T any] interface {
	*T
	Tick(c Context[B], bb B) Status
}

// Leaf makes a leaf of a pointer-free struct, as in Leaf[*Guard]("walk", Walk{Steps: 10}). The kind
// names its type in stored layouts.
func Leaf[B, T any, P Behavior[B, T]](kind string, authored T) Node[B] {
	return fromStruct[B, T, P](opLeaf, kind, authored, nil)
}

// Decorator is like Leaf for a node with one child, which it runs with Context.TickChild.
func Decorator[B, T any, P Behavior[B, T]](kind string, authored T, child Node[B]) Node[B] {
	return fromStruct[B, T, P](opDecorator, kind, authored, []Node[B]{child})
}

// Composite is like Leaf for a node with one or more children. Those that are still Running when
// it finishes are halted with HaltParallel.
func Composite[B, T any, P Behavior[B, T]](kind string, authored T, children ...Node[B]) Node[B] {
	return fromStruct[B, T, P](opComposite, kind, authored, children)
}

// Action makes a leaf of a function that keeps its state in the blackboard. If halt is not nil,
// it is called when the leaf is halted while Running.
func Action[B any](kind string, tick func(c Context[B], bb B) Status, halt func(c Context[B], bb B, why Reason)) Node[B] {
	if tick == nil {
		return Node[B]{}
	}
	n := withKind(build[B](opLeaf, settings{}), kind)
	n.spec.kind.tick, n.spec.kind.halt = tick, halt
	return n
}

// newData returns the words for one value of the kind's struct. A function has none.
func (k *kind[B]) newData() []uint64 {
	if k.structType == nil {
		return nil
	}
	return make([]uint64, max(1, (k.structType.Size()+7)/8))
}

func withKind[B any](n Node[B], name string) Node[B] {
	n.spec.kind = &kind[B]{name: name, op: n.spec.op}
	return n
}

func fromStruct[B, T any, P Behavior[B, T]](o op, name string, authored T, children []Node[B]) Node[B] {
	n := withKind(build(o, settings{}, children...), name)
	k := n.spec.kind
	k.structType = reflect.TypeFor[T]()
	k.fields, k.refusal = fieldsOf(k.structType, k.structType.String(), 0)
	if k.refusal != nil {
		return n
	}
	n.spec.data = k.newData()
	*raw.As[T](&n.spec.data[0]) = authored

	self := func(c Context[B]) P { return raw.As[T](raw.Index(c.data, c.node.data)) }
	k.tick = func(c Context[B], bb B) Status { return self(c).Tick(c, bb) }
	type halter interface{ Halt(Context[B], B, Reason) }
	if _, ok := any(P(nil)).(halter); ok {
		k.halt = func(c Context[B], bb B, why Reason) { any(self(c)).(halter).Halt(c, bb, why) }
	}
	type resetter interface{ Reset(Context[B], B) }
	if _, ok := any(P(nil)).(resetter); ok {
		k.reset = func(c Context[B], bb B) { any(self(c)).(resetter).Reset(c, bb) }
	}
	type validator interface{ Validate() error }
	if _, ok := any(P(nil)).(validator); ok {
		k.check = func(data []uint64) error { return any(P(raw.As[T](&data[0]))).(validator).Validate() }
	}
	return n
}

// answered takes the answer of a custom node, and returns the node's status. An answer that is no
// status is a Failure.
func (u *update[B]) answered(n *node[B], result Status) Status {
	if result == Running {
		status := u.status(n)
		if *status&flagSleeping == 0 {
			u.header().tickDue = 0
		}
		*status = Running
		return Running
	}
	if n.op != opLeaf {
		u.haltChildren(n, n, HaltParallel)
	}
	if n.kind.reset != nil {
		n.kind.reset(u.context(n), u.bb)
		u.haltChildren(n, n, HaltParallel) // Reset may have started a child
	}
	if result != Success && result != Blocked {
		result = Failure
	}
	return u.finish(n, result)
}
