package game

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/host"
	"github.com/btlua/btlua/luabind/internal/lua/words"
	"github.com/btlua/btlua/luabind/internal/mod/outline"
)

// Notice is the second line of each file of definitions, by which an outdated one is known.
const Notice = "-- Written by the game for the Lua language server. Changes are lost when it writes them again."

var (
	moduleName = regexp.MustCompile(`^\w[\w.-]*$`)
	notInName  = regexp.MustCompile(`\W`)
)

// Definitions returns files for the Lua language server, by name: one for the classes, services
// and kinds of node, and one for each module, as that is how the server resolves require.
func (d *Description) Definitions() map[string][]byte {
	files := map[string][]byte{"types.d.lua": d.defineTypes()}
	taken := map[string]bool{}
	for _, m := range d.Modules {
		if name := strings.ReplaceAll(m.Name, "/", "."); moduleName.MatchString(name) {
			files[uniqueName("module_"+strings.ToLower(name), taken)+".d.lua"] = defineModule(name, m)
		}
	}
	return files
}

// uniqueName returns a name of letters, digits and underscores that is not taken yet.
func uniqueName(preferred string, taken map[string]bool) string {
	name := notInName.ReplaceAllString(preferred, "_")
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

// definitions is a file being written.
type definitions struct{ strings.Builder }

func newDefinitions(module string) *definitions {
	f := &definitions{}
	f.line("---@meta %s\n%s", module, Notice)
	return f
}

func (f *definitions) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

func (f *definitions) field(name, optional, typeName, comment string) {
	f.line("---@field %s%s %s%s", outline.String(name).AsKey(), optional, typeName, comment)
}

// defineTypes declares the game's classes, and adds to the classes of bt's own definitions.
func (d *Description) defineTypes() []byte {
	f := newDefinitions("_")
	f.line("---@diagnostic disable: duplicate-doc-field")
	var classes []string
	for _, class := range d.Classes {
		classes = append(classes, class.Name)
		f.line("\n---@class %s", class.Name)
		f.members(class, class.Name)
	}
	if classes != nil {
		// The members are repeated because bt.Agent allows any name, which would hide inherited ones.
		f.line("\n---@class bt.Agent: %s", strings.Join(classes, ", "))
		for _, class := range d.Classes {
			f.members(class, "bt.Agent")
		}
	}
	if len(d.Services) > 0 {
		f.line("\n---@class bt.Context\n---@field request fun(self: bt.Context, service: %s, arg?: any): bt.Status, any", oneOf(d.Services))
	}
	if len(d.Inputs) > 0 {
		f.line("\n---@class bt.Blackboard")
	}
	for _, key := range d.Inputs {
		f.field(key, "", "any", " # An input: only the game writes it.")
	}
	d.defineNodes(f)
	return []byte(f.String())
}

func (f *definitions) members(class host.ClassDescription, self string) {
	for _, field := range class.Fields {
		f.field(field.Name, "", field.Type, map[bool]string{false: " # Read-only."}[field.Writable])
	}
	for _, method := range class.Methods {
		f.field(method.Name, "", signature(method, "self: "+self), "")
	}
}

func oneOf(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = words.LuaQuote(name)
	}
	return strings.Join(quoted, "|")
}

func (d *Description) defineNodes(f *definitions) {
	if len(d.Nodes) > 0 {
		f.line("\n---@class bt.NodeOptions")
	}
	for _, n := range d.Nodes {
		for _, option := range n.Options {
			f.field(option.Name, "?", option.Type, " # An option of "+words.LuaQuote(n.Name)+".")
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.Reads, n.Writes)))) {
			f.field(key, "?", "string", " # The key that "+words.LuaQuote(n.Name)+" uses in place of this one.")
		}
	}
}

func defineModule(name string, m Module) []byte {
	f := newDefinitions(name)
	f.line("\n---@class game.module.%s", name)
	for _, c := range m.Constants {
		f.field(c.Name, "", c.Type, "")
	}
	for _, function := range m.Functions {
		f.field(function.Name, "", signature(function), "")
	}
	f.line("local module = {}\n\nreturn module")
	return []byte(f.String())
}

// signature numbers the parameters, since Go does not keep their names.
func signature(f host.FuncDescription, params ...string) string {
	for i, typeName := range f.Params {
		name := fmt.Sprintf("arg%d", i+1)
		if f.Variadic && i == len(f.Params)-1 {
			name = "..."
		}
		params = append(params, name+": "+typeName)
	}
	text := "fun(" + strings.Join(params, ", ") + ")"
	if len(f.Results) > 0 {
		text += ": " + strings.Join(f.Results, ", ")
	}
	return text
}
