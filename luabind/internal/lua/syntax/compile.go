package syntax

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

// Guards are the functions that repaired code calls.
//
// A variable that closures share is a cell, and `-cell` reads it. Where Lua reads such a variable only
// after the other operands, the cell itself is the operand: of arithmetic, indexing, Store, Power and Compare.
type Guards struct {
	Store   lua.LValue // (object, key, value) does object[key] = value
	NewCell lua.LValue // (value) makes a cell
	SetCell lua.LValue // (cell, name, value)
	Concat  lua.LValue // (a, b, ...) is a .. b .. ...
	Mod     lua.LValue // (a, b) is a % b
	Power   lua.LValue // (a, b) is a ^ b
	Compare lua.LValue // (operator, a, b)
	Spread  lua.LValue // (...) returns its arguments
	Arg     lua.LValue // (...) makes the implicit table `arg`

	// Closure returns the guard that takes gopher-lua's closure of f, and gives the one that scripts see.
	Closure func(f *Function) lua.LValue
	// Construct returns the guard that makes tables of that layout.
	Construct func(layout Layout) lua.LValue
}

// Repaired code reads these two globals of gopher-lua, and no others. It indexes Globals for a
// script's global, or Probes where the script only asks whether that exists.
const (
	Globals = "(globals)"
	Probes  = "(probes)"
)

// Unit is a compiled file. It is immutable.
type Unit struct {
	Scope *scope.File
	// Functions are in the order of Scope.Functions.
	Functions []*Function
	Operands  *Operands
}

// Function is a compiled function.
type Function struct {
	Ordinal int
	Proto   *lua.FunctionProto
	// Places has the index among gopher-lua's upvalues for each of those in package scope, and
	// FirstPlaces the index that it had in the first release.
	Places, FirstPlaces []int
	// Itself is the upvalue that holds a `local function` itself and is not a cell, or -1.
	Itself int
	// SetsIndex is set if it runs `self.__index = self` on its first parameter.
	SetsIndex bool
}

// Compile repairs, compiles and links body, which it leaves as it is.
func Compile(name string, body []ast.Stmt, nesting int, guards *Guards) (unit *Unit, fault *problem.Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *problem.Error:
			unit, fault = nil, cause
		default:
			unit, fault = nil, &problem.Error{Line: 1, Message: fmt.Sprint("the file is too complex to compile: ", cause)}
		}
	}()
	r := newRepairer(scope.Resolve(body), nesting, guards)
	main := r.enter(r.file.Functions[0])
	proto, err := lua.Compile(r.block(body), name)
	if err != nil {
		return nil, r.compilerFault(err)
	}
	r.link(proto, main)
	return &Unit{Scope: r.file, Functions: r.compiled, Operands: newOperands(r.operations)}, nil
}

// refuse abandons the compilation.
func refuse(line int, format string, args ...any) {
	panic(&problem.Error{Line: max(line, 1), Message: fmt.Sprintf(format, args...)})
}

func (r *repairer) compilerFault(err error) *problem.Error {
	var cause *lua.CompileError
	if !errors.As(err, &cause) {
		return &problem.Error{Line: 1, Message: err.Error()}
	}
	message := "the function or file that starts here is too long; split it"
	if strings.Contains(cause.Message, "local variables") || strings.Contains(cause.Message, "register") {
		message = "the function or file that starts here needs more than 200 local variables and pending values at once;" +
			" it has too many locals, or is nested too deeply: move parts of it into functions or tables"
	}
	return &problem.Error{Line: max(r.realLine(cause.Line), 1), Message: message}
}
