package core

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// NodeKind is a node written in Go that Lua trees can use through bt.node.
type NodeKind struct {
	Name  string
	Shape tree.Shape // NoChild, OneChild or Children
	// Reads and Writes are its keys. An option of the same name points one at another key.
	Reads, Writes []string
	Options       []NodeOption
	// make builds the node from checked options.
	make    func(options map[string]value.Value, children []node) (node, error)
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
	options := optionsOf(reflect.TypeFor[T]())
	return NodeKind{Name: name, Shape: shape, Options: options, make: func(given map[string]value.Value, children []node) (node, error) {
		authored := adapter[C, T, P]{defaults}
		for _, option := range options {
			if v, ok := given[option.Name]; ok {
				if err := option.set(reflect.ValueOf(&authored.fields).Elem(), v); err != nil {
					return node{}, err
				}
			}
		}
		switch kind := "node " + name; shape {
		case tree.NoChild:
			return engine.Leaf[*Worker](kind, authored), nil
		case tree.OneChild:
			return engine.Decorator(kind, authored, children[0]), nil
		default:
			return engine.Composite(kind, authored, children...), nil
		}
	}}
}

// adapter runs the host's struct as an engine node.
type adapter[C anyContext, T any, P Behavior[C, T]] struct{ fields T }

func (a *adapter[C, T, P]) Tick(c context, w *Worker) (status engine.Status) {
	nc := NodeContext{c, w}
	defer nc.guard(&status)
	if status = P(&a.fields).Tick(C(nc)); status < engine.Success || status > engine.Blocked {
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
			if key == "name" || slices.ContainsFunc(kind.Options, func(o NodeOption) bool { return o.Name == key }) {
				return nil, fmt.Errorf("node kind %q: %q is both a key and an option; rename one", kind.Name, key)
			}
		}
		sample, _ := kind.make(nil, []node{engine.Idle[*Worker]()})
		var refusal *engine.CompileError
		if _, err := engine.Compile(sample); errors.As(err, &refusal) {
			if _, field, ok := strings.Cut(refusal.Problems[0].Message, "].fields"); ok {
				return nil, fmt.Errorf("node kind %q: its struct%s", kind.Name, field)
			}
		}
	}
	return index, nil
}
