package syntax

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
)

// Guards are the functions that repaired code calls.
type Guards struct {
	Store     lua.LValue // (object, key, value) does object[key] = value
	GetGlobal lua.LValue // (name) reads a global of its caller
	SetGlobal lua.LValue // (name, value) writes one
	Upvalue   lua.LValue // (name) runs before its caller writes that upvalue
	Concat    lua.LValue // (a, b, ...) is a .. b .. ...
	Mod       lua.LValue // (a, b) is a % b
	Allocate  lua.LValue // (bytes[, value]) pays for a table or closure, and returns the value if it is given
	Spread    lua.LValue // (...) returns its arguments
	Arg       lua.LValue // (...) makes the implicit table `arg`
	Build     lua.LValue // (layout, values...) makes a table; see Positional
}

// Unit is a compiled file. It is immutable.
type Unit struct {
	Main *lua.FunctionProto
	// operations lists, by line, the expressions as written that can fail on a wrong operand.
	operations map[int][]ast.Expr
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
	r := &repairer{guards: guards, nesting: nesting, declared: map[string][]int{}, operations: map[int][]ast.Expr{}}
	main := &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: body}
	r.function = newFunction(main, 0)
	proto, err := lua.Compile(r.block(body), name)
	if err != nil {
		return nil, r.compilerFault(err)
	}
	r.link(proto, main)
	return &Unit{Main: proto, operations: r.operations}, nil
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
