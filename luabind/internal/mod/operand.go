package mod

import (
	"slices"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/mod/tree"
)

// Operand is a value that a node takes from the agent: a time, a count, a score or a switch's case.
type Operand struct {
	// Site is what runs the function: a condition with the node's own index and path. Its Tick has
	// no function if Key gives the value.
	Site
	// Option is the value's name, such as "seconds", and Range is nil unless it is a number.
	Option string
	Range  *tree.Range
	Key    *Slot
	// IsLast is true for the operand that its node reads last.
	IsLast bool
}

// origin says where a node holds a value: in an option, else in a positional value.
type origin struct {
	option string
	index  int // of the positional value, from 0; or of the item of the option's list, from 1
}

func (at origin) in(n *tree.Node) value.Value {
	switch {
	case at.option == "":
		return n.Value(at.index)
	case at.index > 0:
		return n.Option(at.option).AsTable().GetInt(at.index)
	}
	return n.Option(at.option)
}

// originsOf returns where n holds the value of param, or each item of it if that is a list.
func originsOf(n *tree.Node, param string) []origin {
	values := n.Kind.Constructor().Values
	if i := slices.IndexFunc(values, func(p tree.Param) bool { return p.Name == param }); i >= 0 {
		return []origin{{index: i}}
	}
	origins := []origin{{option: param}}
	if items := tree.List(n.Option(param)); len(items) > 0 {
		origins = make([]origin, len(items))
		for i := range items {
			origins[i] = origin{param, i + 1}
		}
	}
	return origins
}

// paramsFromAgent returns the values and options of n that a key or a function may give.
func paramsFromAgent(n *tree.Node) []tree.Param {
	c := n.Kind.Constructor()
	return slices.DeleteFunc(slices.Concat(c.Values, c.Options), func(p tree.Param) bool { return !p.Type.FromAgent })
}

// findOperands gives s its operands, and adds what they use to its own uses.
func (p *planner) findOperands(s *Site) {
	for _, param := range paramsFromAgent(s.Source) {
		for _, at := range originsOf(s.Source, param.Name) {
			fn, key := at.function(s.Source), param.Type.KeyIn(at.in(s.Source))
			if fn == nil && key == "" {
				continue
			}
			o := &Operand{Option: param.Name, Range: param.Type.Range, Site: Site{
				Index: s.Index, Source: s.Source, Kind: s.Kind, Name: s.Name, Parent: s.Parent, ordinal: s.ordinal,
				IsCondition: true, Tick: Function{Lua: fn, at: at},
			}}
			if fn != nil {
				p.surveyFunctions(&o.Site)
			} else {
				o.Key, o.Uses.Reads = p.mod.slotFor(key), s.useName(key)
			}
			for _, read := range o.Uses.Reads {
				p.mod.slotFor(read.Name)
			}
			if o.isScanned() {
				p.watch(o.Uses.Reads)
			}
			p.declareShared(&o.Site, o.isScanned())
			s.Uses = merged(s.Uses, o.Uses)
			s.Operands = append(s.Operands, o)
		}
	}
	if count := len(s.Operands); count > 0 {
		s.Operands[count-1].IsLast = true
	}
}

// OperandFor returns the first operand of an option, or nil if that is constant.
func (s *Site) OperandFor(option string) *Operand {
	for _, o := range s.Operands {
		if o.Option == option {
			return o
		}
	}
	return nil
}

// isScanned reports whether the abort scan reads the operand, and not only its node's start.
func (o *Operand) isScanned() bool {
	return o.Kind == tree.KindOption || o.Kind == tree.KindSwitch || o.Kind == tree.KindClaim
}

// withOperands hands the numbers that s takes from the agent to its node.
func (b *builder[B]) withOperands(s *Site, node engine.Node[B]) engine.Node[B] {
	for rest := s.Operands; len(rest) > 0 && !rest[0].isScanned(); {
		option := rest[0].Option
		var numbers []engine.Number[B]
		for _, at := range originsOf(s.Source, option) {
			if len(rest) > 0 && rest[0].Tick.at == at {
				numbers, rest = append(numbers, b.runtime.Number(rest[0])), rest[1:]
			} else {
				numbers = append(numbers, engine.Constant[B](tree.Number(at.in(s.Source))))
			}
		}
		node = node.With(option, numbers...)
	}
	return node
}
