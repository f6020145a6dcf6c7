package host

import (
	"reflect"
	"strings"
)

// describedDepth is how far the types inside a table's type are spelled out.
const describedDepth = 4

// Description is what mods can see, for editors and checks. Types have the Lua language server's
// names. Classes are in the game's order; everything else is sorted by name.
type Description struct {
	Classes []ClassDescription  `json:"classes,omitempty"`
	Modules []ModuleDescription `json:"modules,omitempty"`
}

// ClassDescription describes a class.
type ClassDescription struct {
	Name    string             `json:"name"`
	Fields  []FieldDescription `json:"fields,omitempty"`
	Methods []FuncDescription  `json:"methods,omitempty"`
}

// ModuleDescription describes a module.
type ModuleDescription struct {
	Name      string             `json:"name"`
	Constants []FieldDescription `json:"constants,omitempty"`
	Functions []FuncDescription  `json:"functions,omitempty"`
}

// FieldDescription describes a field or a constant.
type FieldDescription struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Writable bool   `json:"writable,omitempty"`
}

// FuncDescription describes a function, or a method without its receiver.
type FuncDescription struct {
	Name   string   `json:"name"`
	Params []string `json:"params,omitempty"`
	// Variadic means that the last parameter may be given any number of times.
	Variadic bool     `json:"variadic,omitempty"`
	Results  []string `json:"results,omitempty"`
}

// Describe returns what mods can see.
func (b *Binding) Describe() Description {
	var d Description
	for _, c := range b.classes {
		class := ClassDescription{Name: c.name}
		for _, name := range c.memberNames() {
			if m := c.members[name]; m.method != nil {
				class.Methods = append(class.Methods, b.describeFunc(m.method))
			} else {
				class.Fields = append(class.Fields, FieldDescription{name, b.outputName(m.field.typ), m.field.writable})
			}
		}
		d.Classes = append(d.Classes, class)
	}
	for _, name := range b.ModuleNames() {
		module := ModuleDescription{Name: name}
		for _, e := range b.modules[name] {
			if e.fn != nil {
				module.Functions = append(module.Functions, b.describeFunc(e.fn))
			} else {
				module.Constants = append(module.Constants, FieldDescription{Name: e.name, Type: e.typeName})
			}
		}
		d.Modules = append(d.Modules, module)
	}
	return d
}

func (b *Binding) describeFunc(f *function) FuncDescription {
	if f.isDynamic {
		return FuncDescription{Name: f.name, Params: []string{"any"}, Variadic: true, Results: []string{"any"}}
	}
	d := FuncDescription{Name: f.name, Variadic: f.variadic}
	for _, s := range f.params[f.receivers():] {
		if f.takesNil || s.form == formHandle {
			d.Params = append(d.Params, b.outputName(s.typ))
		} else {
			d.Params = append(d.Params, b.typeName(s.typ, describedDepth))
		}
	}
	for _, s := range f.results {
		d.Results = append(d.Results, b.outputName(s.typ))
	}
	return d
}

// outputName marks the pointers and handles that may be nil.
func (b *Binding) outputName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer || b.shapeOf(t).alone.takesNil {
		return b.typeName(t, describedDepth) + "?"
	}
	return b.typeName(t, describedDepth)
}

func (b *Binding) typeName(t reflect.Type, depth int) string {
	if t == nil || depth == 0 {
		return "any"
	}
	s := b.shapeOf(t)
	if s.class != nil && s.class != b.unlisted {
		return s.class.name
	}
	switch s.form {
	case formFloat, formDuration:
		return "number"
	case formInt, formUint:
		return "integer"
	case formBool:
		return "boolean"
	case formString:
		return "string"
	case formStatus:
		return "bt.Status"
	case formVec:
		return "bt.Vec"
	case formPointer:
		return "userdata"
	case formList:
		return b.typeName(t.Elem(), depth-1) + "[]"
	case formMap:
		return "table<" + b.typeName(t.Key(), depth-1) + ", " + b.typeName(t.Elem(), depth-1) + ">"
	case formRecord:
		var fields []string
		for _, f := range s.fields {
			if isLuaName(f.name) {
				fields = append(fields, f.name+": "+b.typeName(f.typ, depth-1))
			}
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	return "any"
}
