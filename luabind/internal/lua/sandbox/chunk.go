package sandbox

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/syntax"
)

// Chunk is a compiled file. It is immutable, and any number of Envs may share it.
type Chunk struct {
	Name, Source string
	Body         []ast.Stmt // as written
	unit         *syntax.Unit
}

// Compile parses, repairs and compiles a file.
func Compile(name string, source []byte, limits Limits) (*Chunk, *Error) {
	limits = limits.WithDefaults()
	if len(source) > limits.SourceBytes {
		err := exceeded("SourceBytes", limits.SourceBytes, "the file is too large", "split it with require")
		err.File, err.Line = name, 1
		return nil, err
	}
	c := &Chunk{Name: name}
	var fault *problem.Error
	if c.Source, fault = syntax.Text(source); fault == nil {
		c.Body, fault = syntax.Parse(c.Source, limits.Nesting)
	}
	if fault == nil {
		c.unit, fault = syntax.Compile(name, c.Body, limits.Nesting, guards)
	}
	if fault == nil {
		return c, nil
	}
	return nil, &Error{File: name, Line: fault.Line, Message: fault.Message, Limit: fault.Limit}
}
