package game

import (
	"strings"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// Options returns options under which a mod loads as it would in the game. Its agents cannot run.
func (d *Description) Options() agent.Options {
	options := agent.Options{Modules: map[string]host.Module{}, Inputs: d.Inputs, Isolate: d.Isolate, RefuseTasks: d.RefuseTasks}
	for _, m := range d.Modules {
		module := host.Module{}
		for _, c := range m.Constants {
			literal, _ := outline.ParseLiteral(c.Value) // Parse has checked it
			module[c.Name] = literal.Value()
		}
		for _, f := range m.Functions {
			module[f.Name] = standInFunction(f.Results)
		}
		options.Modules[m.Name] = module
	}
	for _, n := range d.Nodes {
		kind := mod.NodeKind{Name: n.Name, Shape: shapes()[n.Children], Reads: n.Reads, Writes: n.Writes}
		for _, option := range n.Options {
			kind.Options = append(kind.Options, mod.NodeOption{Name: option.Name, Type: option.Type})
		}
		options.Nodes = append(options.Nodes, agent.StandIn(kind, nil, nil))
	}
	return options
}

// standInFunction answers a call during loading with a value of each result's type.
func standInFunction(results []string) host.DynamicFunc {
	return func([]value.Value) ([]value.Value, error) {
		samples := make([]value.Value, len(results))
		for i, typeName := range results {
			samples[i] = sample(typeName)
		}
		return samples, nil
	}
}

// sample returns a value that suits most uses: 1 is a time, a count, a chance and a weight.
func sample(typeName string) value.Value {
	switch typeName {
	case "number", "integer":
		return value.Number(1)
	case "boolean":
		return value.Bool(true)
	case "string":
		return value.String("text")
	case "bt.Vec":
		return value.Vector(value.Vec{})
	case "bt.Status":
		return value.Status(engine.Success)
	}
	table := value.NewTable(0, 0)
	if item, isList := strings.CutSuffix(typeName, "[]"); isList {
		table.Append(sample(strings.TrimRight(item, "[]")))
	}
	return table.Value()
}
