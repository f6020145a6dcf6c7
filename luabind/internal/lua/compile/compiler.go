package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// spareNodes bounds the statements and expressions that are compiled for particular constants. Past
// it, functions share the code that works for any, which is a little slower.
const spareNodes = 1_000_000

// Compiler compiles the functions of one mod.
type Compiler struct {
	config Config
	env    *vm.Env
	envs   []*vm.Env

	plans    map[*scope.Function]*plan
	variants map[variantKey]*variant
	queue    []*variant
	leaves   map[leafKey]*Leaf
	spare    int
	hasTasks bool

	neverInlined   map[*value.Function]bool
	functionsIn    map[*value.Table][]*value.Function
	functionsNamed map[Value][]*value.Function
	flows          map[*value.Function]*flow

	texts       map[string]Value
	ids         map[Value]int
	otherFields map[otherFieldKey]*otherField
	typeNames   *typeNames
}

// variant is a function with what is known about it.
type variant struct {
	proto *vm.Proto
	code  *vm.Code
	// function is the one closure that the code is for, or nil if it finds its own in register 0.
	function *value.Function
	// upvalues and params hold None for each that is not known.
	upvalues, params []Value
	// leaf is the one that is running, if the code is for that alone.
	leaf *Leaf
	// inAction is set if the code never runs in a condition.
	inAction bool
	// nesting counts the calls with constant arguments that first led to it.
	nesting int
}

type variantKey struct {
	proto    *vm.Proto
	function *value.Function
	known    string
	leaf     *Leaf
	inAction bool
}

type leafKey struct {
	args Value
	task bool
	mem  string
}

// New returns a compiler for all that env has frozen. others are the Envs of further mods.
func New(config Config, env *vm.Env, others ...*vm.Env) *Compiler {
	c := &Compiler{
		config: config, env: env, envs: append([]*vm.Env{env}, others...), spare: spareNodes, neverInlined: map[*value.Function]bool{},
		plans: map[*scope.Function]*plan{}, variants: map[variantKey]*variant{}, leaves: map[leafKey]*Leaf{},
		flows: map[*value.Function]*flow{}, texts: map[string]Value{}, ids: map[Value]int{}, otherFields: map[otherFieldKey]*otherField{},
	}
	c.functionsIn, c.functionsNamed = map[*value.Table][]*value.Function{}, map[Value][]*value.Function{}
	for _, event := range vm.Events() {
		c.texts[event.String()] = event
	}
	c.typeNames = c.newTypeNames()
	return c
}

// Leaf returns the entry of a leaf. It may be run once Finish has returned.
func (c *Compiler) Leaf(leaf Leaf) *vm.Entry {
	c.hasTasks = c.hasTasks || leaf.Task
	entry := &vm.Entry{Function: leaf.Function, Board: c.config.Board, Context: c.config.Context}
	fn := leaf.Function.Function()
	if !c.isCompiled(fn) {
		return entry
	}
	key := leafKey{leaf.Args, leaf.Task, fmt.Sprint(leaf.Mem == nil, leaf.Mem)}
	if c.leaves[key] == nil {
		c.leaves[key] = &leaf
	}
	if v := c.forArguments(fn, []Value{entry.Board, entry.Context}, c.leaves[key], !leaf.Condition, 0); v != nil {
		entry.Code, entry.Direct = v.code, v.code.Fixed && !slices.Contains(v.params, value.None())
	}
	return entry
}

// Finish compiles every function of the Envs. None is interpreted afterwards.
func (c *Compiler) Finish() {
	for _, frozen := range c.env.FrozenTables() {
		frozen.Table.Intern(c.intern)
		c.findFunctions(frozen.Table)
	}
	codes := map[*value.Function]*vm.Code{}
	for _, fn := range c.env.FrozenFunctions() {
		if c.isCompiled(fn) {
			codes[fn] = c.forFunction(fn).code
		}
	}
	for i := 0; i < len(c.queue); i++ {
		compileVariant(c, c.queue[i])
	}
	for fn, code := range codes {
		fn.Code = code
	}
	for _, env := range c.envs {
		for _, chunk := range env.Chunks {
			for _, proto := range chunk.Protos {
				proto.Code = nil
				if v := c.variants[variantKey{proto: proto}]; v != nil {
					proto.Code = v.code
				}
			}
		}
	}
}

// isCompiled reports whether fn is a frozen Lua function of the mod.
func (c *Compiler) isCompiled(fn *value.Function) bool {
	if fn == nil {
		return false
	}
	proto := vm.CodeOf(fn).Proto
	return proto != nil && c.env.IsFrozen(fn.Value()) && slices.Contains(c.envs, proto.Chunk.Env)
}

// forAnyClosure returns the variant that knows nothing.
func (c *Compiler) forAnyClosure(proto *vm.Proto) *variant {
	key := variantKey{proto: proto}
	if c.variants[key] == nil {
		c.add(key, &variant{proto: proto})
	}
	return c.variants[key]
}

// forFunction returns the variant that a frozen function runs when it is called as a value.
func (c *Compiler) forFunction(fn *value.Function) *variant {
	proto := vm.CodeOf(fn).Proto
	if v := c.request(&variant{proto: proto, function: fn, upvalues: fn.Upvalues}); v != nil {
		return v
	}
	return c.forAnyClosure(proto)
}

// forUpvalues returns the variant for a closure that is made with some constant upvalues.
func (c *Compiler) forUpvalues(proto *vm.Proto, upvalues []Value) *variant {
	general := c.forAnyClosure(proto) // a save may hold such a closure
	if !slices.ContainsFunc(upvalues, isKnown) {
		return general
	}
	if v := c.request(&variant{proto: proto, upvalues: upvalues}); v != nil {
		return v
	}
	return general
}

// forArguments returns the variant of a frozen function for some constant arguments, or nil.
func (c *Compiler) forArguments(fn *value.Function, args []Value, leaf *Leaf, inAction bool, nesting int) *variant {
	proto := vm.CodeOf(fn).Proto
	v := &variant{proto: proto, function: fn, upvalues: fn.Upvalues, inAction: inAction, nesting: nesting}
	for i, param := range proto.Syntax.Params {
		known := value.None()
		if i < len(args) && !param.Assigned {
			known = args[i]
		}
		if known == c.config.Context || known == c.config.Memory {
			v.leaf = leaf
		}
		v.params = append(v.params, known)
	}
	return c.request(v)
}

func isKnown(v Value) bool { return !v.IsNone() }

// request returns the variant that is like v, or nil if there is no room for another.
func (c *Compiler) request(v *variant) *variant {
	values := v.params
	if v.function == nil {
		values = v.upvalues
	}
	ids := make([]int, len(values))
	for i, known := range values {
		known = c.intern(known)
		if c.ids[known] == 0 {
			c.ids[known] = len(c.ids) + 1
		}
		ids[i] = c.ids[known]
	}
	key := variantKey{v.proto, v.function, fmt.Sprint(ids), v.leaf, v.inAction}
	if nodes := c.planOf(v.proto.Syntax).nodes; c.variants[key] == nil && nodes <= c.spare {
		c.spare -= nodes
		c.add(key, v)
	}
	return c.variants[key]
}

func (c *Compiler) add(key variantKey, v *variant) {
	source := v.proto.Syntax
	v.code = &vm.Code{Proto: v.proto, Params: len(source.Params), Fixed: !source.Vararg(), Cost: c.planOf(source).entrySteps}
	c.variants[key], c.queue = v, append(c.queue, v)
}

func (c *Compiler) planOf(source *scope.Function) *plan {
	if c.plans[source] == nil {
		c.plans[source] = newPlan(source)
	}
	return c.plans[source]
}

// intern returns the one copy of a string, so that equal keys are mostly told by their address.
func (c *Compiler) intern(v Value) Value {
	text, ok := v.Text()
	if !ok || v.IsLongText() {
		return v
	}
	if _, known := c.texts[text]; !known {
		c.texts[text] = value.String(strings.Clone(text))
	}
	return c.texts[text]
}
