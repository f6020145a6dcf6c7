package mod

import (
	"sync"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// functionNames finds what a file calls the functions that it defines at its top level. It is safe on
// every worker at once, as any leaf may call bt.patch.
type functionNames struct {
	mu     sync.Mutex
	chunks map[*vm.Chunk]map[int]string // by the function's ordinal
}

func (f *functionNames) of(fn *value.Function) string {
	proto := vm.CodeOf(fn).Proto
	if proto == nil {
		return ""
	}
	return f.inChunk(proto.Chunk)[proto.Ordinal]
}

// inChunk remembers its result, which thus outlasts the chunk's syntax.
func (f *functionNames) inChunk(chunk *vm.Chunk) map[int]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.chunks == nil {
		f.chunks = map[*vm.Chunk]map[int]string{}
	}
	if f.chunks[chunk] == nil {
		f.chunks[chunk] = namesIn(chunk.Protos[0].Syntax)
	}
	return f.chunks[chunk]
}

func namesIn(main *scope.Function) map[int]string {
	names := map[int]string{}
	if main == nil {
		return names
	}
	note := func(name string, e ast.Expr) {
		if fn, ok := e.(*ast.FunctionExpr); ok && len(fn.Stmts) > 0 {
			names[main.File.ByExpr[fn].Ordinal] = name
		}
	}
	for _, stmt := range main.Expr.Stmts {
		switch s := stmt.(type) {
		case *ast.LocalAssignStmt:
			for i := range min(len(s.Names), len(s.Exprs)) {
				note(s.Names[i], s.Exprs[i])
			}
		case *ast.AssignStmt:
			for i := range min(len(s.Lhs), len(s.Rhs)) {
				note(lastName(s.Lhs[i]), s.Rhs[i])
			}
		case *ast.FuncDefStmt:
			note(s.Name.Method+lastName(s.Name.Func), s.Func)
		}
	}
	return names
}

// lastName returns the c of a.b.c.
func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return key.Value
		}
	}
	return ""
}
