package game

import (
	"maps"
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
	"github.com/btlua/btlua/luabind/internal/tool/graph"
)

// Where a mod's folder has the description, and the definitions.
const (
	DescriptionFile   = "btlua-game.json"
	DefinitionsFolder = "btlua-game"
)

const version = 1

// Description is all of a game that decides whether a mod fits it.
type Description struct {
	Version     int                     `json:"version"`
	Classes     []host.ClassDescription `json:"classes,omitempty"`
	Modules     []Module                `json:"modules,omitempty"`
	Services    []string                `json:"services,omitempty"`
	Nodes       []Node                  `json:"nodes,omitempty"`
	Inputs      []string                `json:"inputs,omitempty"`
	Isolate     bool                    `json:"isolate,omitempty"`
	RefuseTasks bool                    `json:"refuse_tasks,omitempty"`
}

// Module is one of the game's modules.
type Module struct {
	Name      string                 `json:"name"`
	Constants []Constant             `json:"constants,omitempty"`
	Functions []host.FuncDescription `json:"functions,omitempty"`
}

// Constant has its value as Lua source, since a mod may build its tree from it.
type Constant struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Node is a kind for bt.node.
type Node struct {
	Name     string   `json:"name"`
	Children string   `json:"children"` // a key of shapes
	Reads    []string `json:"reads,omitempty"`
	Writes   []string `json:"writes,omitempty"`
	Options  []Option `json:"options,omitempty"`
}

// Option is an option of a Node.
type Option struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func shapes() map[string]tree.Shape {
	return map[string]tree.Shape{"none": tree.NoChild, "one": tree.OneChild, "many": tree.Children}
}

// Describe describes the game that loaded p. The mod itself plays no part.
func Describe(p *agent.Program) *Description {
	options, exposed := p.Options(), p.Binding().Describe()
	d := &Description{
		Version: version, Classes: exposed.Classes, Services: slices.Sorted(maps.Keys(options.Services)),
		Inputs: slices.Compact(slices.Sorted(slices.Values(options.Inputs))), Isolate: options.Isolate, RefuseTasks: options.RefuseTasks,
	}
	speller := graph.NewSpeller()
	for _, m := range exposed.Modules {
		module := Module{Name: m.Name, Functions: m.Functions}
		table, _ := p.Binding().Module(m.Name)
		for _, c := range m.Constants {
			module.Constants = append(module.Constants, Constant{c.Name, c.Type, speller.Literal(table.GetString(c.Name)).String()})
		}
		d.Modules = append(d.Modules, module)
	}
	for _, kind := range options.Nodes {
		d.Nodes = append(d.Nodes, describeKind(kind))
	}
	return d
}

func describeKind(kind agent.NodeKind) Node {
	n := Node{Name: kind.Name, Reads: kind.Reads, Writes: kind.Writes}
	for name, shape := range shapes() {
		if shape == kind.Shape {
			n.Children = name
		}
	}
	for _, option := range kind.Options {
		n.Options = append(n.Options, Option{option.Name, option.Type})
	}
	return n
}

// Members tells, for each member of any class, whether one of them lets a mod assign it.
func (d *Description) Members() map[string]bool {
	writable := map[string]bool{}
	for _, class := range d.Classes {
		for _, field := range class.Fields {
			writable[field.Name] = writable[field.Name] || field.Writable
		}
		for _, method := range class.Methods {
			if _, ok := writable[method.Name]; !ok {
				writable[method.Name] = false
			}
		}
	}
	return writable
}
