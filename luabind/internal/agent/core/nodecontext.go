package core

import (
	"fmt"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/lua/value"
)

// NodeContext is a host node's view of the update. What the node does through it goes on the tape.
type NodeContext struct {
	engine context
	worker *Worker
}

func (c NodeContext) site() *Site { return c.worker.program.mod.sites[c.engine.Node()] }

// Agent returns the agent.
func (c NodeContext) Agent() *Agent { return c.worker.agent }

// Key returns the key that one of the kind's Reads or Writes stands for here. Any other name is
// the key of that name.
func (c NodeContext) Key(name string) *Key {
	s := c.site()
	for _, port := range s.ports {
		if port.name == name {
			return port.key
		}
	}
	return c.worker.program.Key(name)
}

// Dt returns the update's time step.
func (c NodeContext) Dt() time.Duration { return c.engine.Dt() }

// Entering reports whether this is the first tick of the run.
func (c NodeContext) Entering() bool { return c.engine.Entering() }

// Children returns the number of children.
func (c NodeContext) Children() int { return c.engine.Children() }

// Random draws from the agent's generator.
func (c NodeContext) Random() float64 {
	c.worker.tape.add(TapeEntry{Kind: TapeDraw})
	return c.engine.Random()
}

// TickChild starts or resumes child k.
func (c NodeContext) TickChild(k int) engine.Status {
	c.needChild(k)
	c.worker.tape.add(TapeEntry{Kind: TapeTickChild, Number: k})
	return c.engine.TickChild(k, c.worker)
}

// HaltChild halts child k if it is Running.
func (c NodeContext) HaltChild(k int, why engine.Reason) {
	c.needChild(k)
	if why < engine.HaltLowerPriority || why > engine.HaltReload {
		why = engine.HaltHost
	}
	c.worker.tape.add(TapeEntry{Kind: TapeHaltChild, Number: k, Reason: why})
	c.engine.HaltChild(k, c.worker, why)
}

func (c NodeContext) needChild(k int) {
	if k < 0 || k >= c.Children() {
		panic(fmt.Errorf("it has no child %d; it has %d, counted from 0", k, c.Children()))
	}
}

// guard is deferred around a call of the node: a panic becomes the node's error and a Failure.
func (c NodeContext) guard(status *engine.Status) {
	end := TapeEntry{Kind: TapeReturn}
	if cause := recovered(recover()); cause != nil {
		*status, end.Err = engine.Failure, cause.Error()
		s := c.site()
		c.worker.fail(s, &sandbox.Error{Message: fmt.Sprintf("the game's node %q failed: %v", s.subject(), cause), Cause: cause}, false)
	}
	end.Number = int(*status)
	c.worker.tape.add(end)
}

// StandIn makes a kind that accepts the given options and lets run do its work, for tools that
// have a description of the game in place of the game. halt may be nil.
func StandIn(kind NodeKind, run func(NodeContext) engine.Status, halt func(NodeContext)) NodeKind {
	kind.standIn = &standIn{run, halt}
	kind.make = func(given map[string]value.Value, children []node) (node, error) {
		for _, option := range kind.Options {
			if v, ok := given[option.Name]; ok {
				if err := option.check(v); err != nil {
					return node{}, err
				}
			}
		}
		return NewNodeKind[NodeContext](kind.Name, kind.Shape, standInNode{}).make(nil, children)
	}
	return kind
}

type standIn struct {
	run  func(NodeContext) engine.Status
	halt func(NodeContext)
}

type standInNode struct{}

func (c NodeContext) standIn() *standIn { return c.worker.program.kinds[c.site().subject()].standIn }

func (*standInNode) Tick(c NodeContext) engine.Status { return c.standIn().run(c) }

func (*standInNode) Halt(c NodeContext, _ engine.Reason) {
	if halt := c.standIn().halt; halt != nil {
		halt(c)
	}
}
