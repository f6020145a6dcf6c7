package luabind

import (
	"slices"
	"time"

	"github.com/btlua/btlua/engine"
	core "github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// NodeKind is a node written in Go, which a tree uses as bt.node { "kind", option = value }.
// Its methods return changed copies.
type NodeKind struct{ kind core.NodeKind }

// Behavior is what a pointer to a NodeKind's struct implements. The struct must hold no pointers:
// it lies in the agent's buffer, is saved with it, and returns to its options' values after each
// run. A panic becomes the node's error. It may also have these methods:
//
//	Halt(c NodeContext, why engine.Reason) // it was Running and is halted
//	Validate() error                       // refuses options, or a value from a save
type Behavior[T any] interface {
	*T
	Tick(c NodeContext) engine.Status
}

// Leaf makes a kind without children. The struct's exported numbers, booleans, Vec and
// time.Duration fields are its options, in snake case; defaults gives those that a tree leaves out.
func Leaf[T any, P Behavior[T]](name string, defaults T) NodeKind {
	return NodeKind{core.NewNodeKind[NodeContext, T, P](name, tree.NoChild, defaults)}
}

// Decorator is like Leaf for a kind with one child.
func Decorator[T any, P Behavior[T]](name string, defaults T) NodeKind {
	return NodeKind{core.NewNodeKind[NodeContext, T, P](name, tree.OneChild, defaults)}
}

// Composite is like Leaf for a kind with one child or more.
func Composite[T any, P Behavior[T]](name string, defaults T) NodeKind {
	return NodeKind{core.NewNodeKind[NodeContext, T, P](name, tree.Children, defaults)}
}

// Reads declares keys that the kind reads. A tree can point one at another key with an option of
// the same name, as in target = "player".
func (k NodeKind) Reads(keys ...string) NodeKind {
	k.kind.Reads = slices.Concat(k.kind.Reads, keys)
	return k
}

// Writes is like Reads for keys that the kind writes. Load refuses a tree in which one is an input.
func (k NodeKind) Writes(keys ...string) NodeKind {
	k.kind.Writes = slices.Concat(k.kind.Writes, keys)
	return k
}

// NodeContext is a Go node's view of the update. It is valid until the call that received it returns.
type NodeContext core.NodeContext

// Agent returns the agent.
func (c NodeContext) Agent() *Agent { return (*Agent)(core.NodeContext(c).Agent()) }

// Key returns the key that a name of Reads or Writes stands for in this node.
func (c NodeContext) Key(name string) Key { return Key{core.NodeContext(c).Key(name)} }

// Dt returns the update's time step.
func (c NodeContext) Dt() time.Duration { return core.NodeContext(c).Dt() }

// Entering reports whether this is the first tick of the node's run.
func (c NodeContext) Entering() bool { return core.NodeContext(c).Entering() }

// Random draws a number in [0, 1) from the agent's generator.
func (c NodeContext) Random() float64 { return core.NodeContext(c).Random() }

// Children returns the number of the node's children.
func (c NodeContext) Children() int { return core.NodeContext(c).Children() }

// TickChild starts or resumes child k, counted from 0. Children that are still Running when the
// node finishes are halted.
func (c NodeContext) TickChild(k int) engine.Status { return core.NodeContext(c).TickChild(k) }

// HaltChild halts child k if it is Running.
func (c NodeContext) HaltChild(k int, why engine.Reason) { core.NodeContext(c).HaltChild(k, why) }
