package agent

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// NodeKind is a node written in Go: its description, and the means to make one.
type NodeKind struct {
	mod.NodeKind
	// make builds the node from options whose names have been checked.
	make    func(options map[string]value.Value, children []node) (node, error)
	adapter reflect.Type // of the engine node that wraps the game's struct
	standIn *standIn
}

// Behavior is what a pointer to the struct of a NodeKind implements, for the host's own name C of
// NodeContext. It may also have Halt(C, engine.Reason) and Validate() error.
type Behavior[C, T any] interface {
	*T
	Tick(c C) engine.Status
}

type anyContext interface {
	~struct {
		engine context
		worker *Worker
	}
}

// NewNodeKind makes a kind of a pointer-free struct, whose exported fields are its options.
func NewNodeKind[C anyContext, T any, P Behavior[C, T]](name string, shape tree.Shape, defaults T) NodeKind {
	options := mod.OptionsOf(reflect.TypeFor[T]())
	kind := NodeKind{NodeKind: mod.NodeKind{Name: name, Shape: shape, Options: options}, adapter: reflect.TypeFor[adapter[C, T, P]]()}
	kind.make = func(given map[string]value.Value, children []node) (node, error) {
		authored := adapter[C, T, P]{defaults}
		for _, option := range options {
			if v, ok := given[option.Name]; ok {
				if err := option.Set(reflect.ValueOf(&authored.fields).Elem(), v); err != nil {
					return node{}, err
				}
			}
		}
		switch shape {
		case tree.NoChild:
			return engine.Leaf[*Worker]("node "+name, authored), nil
		case tree.OneChild:
			return engine.Decorator("node "+name, authored, children[0]), nil
		default:
			return engine.Composite("node "+name, authored, children...), nil
		}
	}
	return kind
}

// adapter runs the host's struct as an engine node.
type adapter[C anyContext, T any, P Behavior[C, T]] struct{ fields T }

func (a *adapter[C, T, P]) Tick(c context, w *Worker) (status engine.Status) {
	nc := NodeContext{c, w}
	defer nc.guard(&status)
	status = P(&a.fields).Tick(C(nc))
	if status < engine.Success || status > engine.Blocked {
		panic(fmt.Errorf("its Tick returned %d, which is no status", status))
	}
	return status
}

func (a *adapter[C, T, P]) Halt(c context, w *Worker, why engine.Reason) {
	nc := NodeContext{c, w}
	defer nc.guard(new(engine.Status))
	if halter, ok := any(P(&a.fields)).(interface{ Halt(C, engine.Reason) }); ok {
		halter.Halt(C(nc), why)
	}
}

func (a *adapter[C, T, P]) Validate() error {
	if validator, ok := any(P(&a.fields)).(interface{ Validate() error }); ok {
		return validator.Validate()
	}
	return nil
}

// indexKinds refuses a kind that no tree could use.
func indexKinds(kinds []NodeKind) (map[string]*NodeKind, error) {
	index := map[string]*NodeKind{}
	for _, kind := range kinds {
		if kind.Name == "" || kind.make == nil || index[kind.Name] != nil {
			return nil, fmt.Errorf("node kind %q: each kind needs a name of its own", kind.Name)
		}
		index[kind.Name] = &kind
		for _, key := range slices.Concat(kind.Reads, kind.Writes) {
			if key == "name" || slices.ContainsFunc(kind.Options, func(o mod.NodeOption) bool { return o.Name == key }) {
				return nil, fmt.Errorf("node kind %q: %q is both a key and an option; rename one", kind.Name, key)
			}
		}
		if err := kind.checkStruct(); err != nil {
			return nil, err
		}
	}
	return index, nil
}

// codeUnfitStruct is the engine's code for a struct that cannot lie in an agent's buffer.
const codeUnfitStruct = "BT108"

// checkStruct asks the engine whether the kind's struct can be a node.
func (k *NodeKind) checkStruct() error {
	sample, _ := k.make(nil, []node{engine.Idle[*Worker]()}) // only an option can be refused
	_, err := engine.Compile(sample)
	var refusal *engine.CompileError
	if !errors.As(err, &refusal) || refusal.Problems[0].Code != codeUnfitStruct {
		return nil
	}
	// The engine names our adapter, which means nothing to the game's author.
	rename := strings.NewReplacer(k.adapter.String()+".fields", "its struct", k.adapter.String(), "its struct")
	return fmt.Errorf("node kind %q: %s", k.Name, rename.Replace(refusal.Problems[0].Message))
}

// NodeContext is a host node's view of the update. What the node does through it goes on the log.
type NodeContext struct {
	engine context
	worker *Worker
}

func (c NodeContext) site() *mod.Site { return c.worker.program.mod.Sites[c.engine.Node()] }

// Agent returns the agent.
func (c NodeContext) Agent() *Agent { return c.worker.agent }

// Key returns the key that one of the kind's Reads or Writes stands for here. Any other name is
// the key of that name.
func (c NodeContext) Key(name string) *Key {
	s := c.site()
	for _, port := range s.Ports {
		if port.Name == name {
			return c.worker.program.portKeys[port.Slot.Index]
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
	c.worker.log.add(LogEntry{Kind: LogDraw})
	return c.engine.Random()
}

// TickChild starts or resumes child k.
func (c NodeContext) TickChild(k int) engine.Status {
	c.needChild(k)
	c.worker.log.add(LogEntry{Kind: LogTickChild, Number: k})
	c.worker.Visited(1)
	return c.engine.TickChild(k, c.worker)
}

// HaltChild halts child k if it is Running.
func (c NodeContext) HaltChild(k int, why engine.Reason) {
	c.needChild(k)
	if why < engine.HaltLowerPriority || why > engine.HaltReload {
		why = engine.HaltHost
	}
	c.worker.log.add(LogEntry{Kind: LogHaltChild, Number: k, Reason: why})
	c.engine.HaltChild(k, c.worker, why)
}

func (c NodeContext) needChild(k int) {
	if k < 0 || k >= c.Children() {
		panic(fmt.Errorf("it has no child %d; it has %d, counted from 0", k, c.Children()))
	}
}

// guard is deferred around a call of the node: a panic becomes the node's error and a Failure.
func (c NodeContext) guard(status *engine.Status) {
	end := LogEntry{Kind: LogReturn}
	if cause := panicError(recover()); cause != nil {
		*status, end.Err = engine.Failure, cause.Error()
		s := c.site()
		c.worker.fail(s, &vm.Error{Message: fmt.Sprintf("the game's node %q failed: %v", s.Subject(), cause), Cause: cause}, false)
	}
	end.Number = int(*status)
	c.worker.log.add(end)
}

// StandIn makes a kind that accepts the given options and lets run do its work, for tools that
// have a description of the game in place of the game. halt may be nil.
func StandIn(described mod.NodeKind, run func(NodeContext) engine.Status, halt func(NodeContext)) NodeKind {
	kind := NodeKind{NodeKind: described, standIn: &standIn{run, halt}}
	kind.make = func(given map[string]value.Value, children []node) (node, error) {
		for _, option := range kind.Options {
			if v, ok := given[option.Name]; ok {
				if err := option.Check(v); err != nil {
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

func (c NodeContext) standIn() *standIn { return c.worker.program.kinds[c.site().Subject()].standIn }

func (*standInNode) Tick(c NodeContext) engine.Status { return c.standIn().run(c) }

func (*standInNode) Halt(c NodeContext, _ engine.Reason) {
	if halt := c.standIn().halt; halt != nil {
		halt(c)
	}
}
