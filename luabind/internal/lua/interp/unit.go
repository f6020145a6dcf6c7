package interp

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// Unit is a compiled file. It is immutable, and any number of Envs may load it.
type Unit struct {
	Name, Source string
	Body         []ast.Stmt // as written
	Scope        *scope.File
	// LastLine is where the last statement starts, or 1.
	LastLine int

	functions []*syntax.Function
	upvalues  [][]vm.Upvalue // of each function
	operands  *syntax.Operands
}

// Compile parses, repairs and compiles a file.
func Compile(name string, source []byte, limits vm.Limits) (*Unit, *vm.Error) {
	u := &Unit{Name: name, LastLine: 1}
	if fault := u.compile(source, limits.WithDefaults()); fault != nil {
		fault.File, fault.Line = name, max(fault.Line, 1)
		return nil, fault
	}
	return u, nil
}

func (u *Unit) compile(source []byte, limits vm.Limits) (fault *vm.Error) {
	if len(source) > limits.SourceBytes {
		return vm.Exceeded("SourceBytes", limits.SourceBytes, "the file is too large", "split it with require")
	}
	fault = checkGopherLua()
	if fault != nil {
		return fault
	}
	u.Source, fault = syntax.Text(source)
	if fault != nil {
		return fault
	}
	u.Body, fault = syntax.Parse(u.Source, limits.Nesting)
	if fault != nil {
		return fault
	}
	compiled, fault := syntax.Compile(u.Name, u.Body, limits.Nesting, guards)
	if fault != nil {
		return fault
	}
	u.Scope, u.functions, u.operands = compiled.Scope, compiled.Functions, compiled.Operands
	if len(u.Body) > 0 {
		u.LastLine = u.Body[len(u.Body)-1].Line()
	}
	u.upvalues = make([][]vm.Upvalue, len(u.functions))
	for i, f := range u.Scope.Functions {
		for j, v := range f.Upvalues {
			u.upvalues[i] = append(u.upvalues[i], vm.Upvalue{Name: v.Name, Shared: v.Shared(), FirstPlace: u.functions[i].FirstPlaces[j]})
		}
	}
	return nil
}

// checkGopherLua refuses what a game may have done to gopher-lua that would change results. No other
// variable of that package matters, because scripts never use its tables.
func checkGopherLua() *vm.Error {
	switch {
	case !framesAreKnown:
		return &vm.Error{Message: "the game is built with a version of gopher-lua that btlua does not know; use the one in btlua's go.mod"}
	case lua.MaxTableGetLoop < 1:
		return &vm.Error{Message: fmt.Sprintf("the game has set gopher-lua's MaxTableGetLoop to %d; it must be at least 1", lua.MaxTableGetLoop)}
	}
	return nil
}

// file is a Unit that an Env has loaded. To gopher-lua it is the table of globals.
type file struct {
	userdata
	chunk *vm.Chunk
	codes []*vm.Code // by ordinal
	// env is what gopher-lua takes for the globals. Its Metatable leads back here.
	env *lua.LTable
}

// probes is the table of globals where a script only asks whether one exists.
type probes struct{ *file }

func fileOf(fn *lua.LFunction) *file { return fn.Env.Metatable.(*file) }

// Load adds the file to env, and returns its main function.
func (u *Unit) Load(env *vm.Env) value.Value {
	chunk := &vm.Chunk{Name: u.Name, Env: env, Suspects: u.operands.Suspects}
	f := &file{chunk: chunk, env: newMetatable()}
	f.env.Metatable = f
	f.env.RawSetString(syntax.Globals, f)
	f.env.RawSetString(syntax.Probes, probes{f})
	for i, source := range u.Scope.Functions {
		compiled := u.functions[i]
		proto := &vm.Proto{
			Chunk: chunk, Ordinal: i, Line: source.Expr.Line(), LastLine: source.Expr.LastLine(),
			Upvalues: u.upvalues[i], Syntax: source, SetsIndex: compiled.SetsIndex,
		}
		proto.Code = &vm.Code{Proto: proto, Native: callClosure, NewCoroutine: newCoroutine}
		proto.Code.Prepare = func(fn *value.Function) { f.prepare(fn, compiled) }
		chunk.Protos, f.codes = append(chunk.Protos, proto), append(f.codes, proto.Code)
	}
	env.Chunks = append(env.Chunks, chunk)
	main := value.NewFunction(f.codes[0], 0)
	f.prepare(main, u.functions[0])
	return main.Value()
}
