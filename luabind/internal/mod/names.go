package mod

import (
	"sync"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// functionNames finds what a file calls the functions that it defines at its top level.
type functionNames struct {
	folder *source.Folder
	files  map[string]map[ast.Stmt]string // by the function's first statement, which copies of it share
}

func (f *functionNames) of(env *vm.Env, fn *value.Function) string {
	body := env.Source(fn)
	if body == nil || len(body.Stmts) == 0 {
		return ""
	}
	file := fn.Proto.SourceName
	if f.files == nil {
		f.files = map[string]map[ast.Stmt]string{}
	}
	if f.files[file] == nil {
		f.files[file] = namesIn(f.folder.Compiled(file))
	}
	return f.files[file][body.Stmts[0]]
}

// sharedFunctionNames is safe on every worker at once, as any leaf may call bt.patch.
func sharedFunctionNames(folder *source.Folder, env *vm.Env) func(*value.Function) string {
	var mu sync.Mutex
	names := functionNames{folder: folder}
	return func(fn *value.Function) string {
		mu.Lock()
		defer mu.Unlock()
		return names.of(env, fn)
	}
}

func namesIn(chunk *sandbox.Chunk) map[ast.Stmt]string {
	names := map[ast.Stmt]string{}
	if chunk == nil {
		return names
	}
	note := func(name string, e ast.Expr) {
		if fn, ok := e.(*ast.FunctionExpr); ok && len(fn.Stmts) > 0 {
			names[fn.Stmts[0]] = name
		}
	}
	for _, stmt := range chunk.Body {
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
