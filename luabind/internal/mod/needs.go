package mod

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/btlua/btlua/luabind/internal/lua/problem"
	"github.com/btlua/btlua/luabind/internal/lua/suggest"
	"github.com/btlua/btlua/luabind/internal/mod/source"
)

// sortLayers keeps the order of layers, except that each comes after those that earlier names. If
// some wait for each other, it also returns the first such cycle, from a layer to itself.
func sortLayers(layers []*layer, earlier func(*layer) []string) (sorted, cycle []*layer) {
	var path []*layer
	done := map[*layer]bool{}
	var visit func(l *layer)
	visit = func(l *layer) {
		if start := slices.Index(path, l); start >= 0 && cycle == nil {
			cycle = append(slices.Clone(path[start:]), l)
		}
		if done[l] {
			return
		}
		done[l], path = true, append(path, l)
		names := earlier(l)
		for _, other := range layers {
			if slices.Contains(names, other.name) {
				visit(other)
			}
		}
		path, sorted = path[:len(path)-1], append(sorted, l)
	}
	for _, l := range layers {
		visit(l)
	}
	return sorted, cycle
}

// order returns the layers in the order in which they apply.
func (s *stack) order() ([]*layer, *problem.Error) {
	var names []string
	for _, l := range s.layers {
		names = append(names, l.name)
	}
	for _, l := range s.layers {
		for _, need := range l.Needs {
			switch {
			case need == source.Base || slices.Contains(names, need):
			case slices.Contains(s.leftOut, need):
				return nil, l.problem(codeMissingNeed, "the mod %s needs %q, which was left out; mend that one first", l.name, need)
			default:
				return nil, l.problem(codeMissingNeed, "the mod %s needs %q, which is not among the mods%s", l.name, need, installHint(need, names))
			}
		}
	}
	sorted, cycle := sortLayers(s.layers, (*layer).earlier)
	if cycle == nil {
		return sorted, nil
	}
	var steps []string
	for _, l := range cycle {
		steps = append(steps, l.name)
	}
	return nil, cycle[0].problem(codeModCycle, "these mods must each come after the next: %s; take one name out of needs or after", strings.Join(steps, " -> "))
}

func installHint(need string, names []string) string {
	if hint := suggest.Hint(need, names); hint != "" {
		return hint
	}
	return "; add it, or leave this one out"
}

func (l *layer) earlier() []string { return slices.Concat(l.Needs, l.After) }

// precedence returns for each mod all those that it must come after, directly or not.
func precedence(sorted []*layer) map[string]map[string]bool {
	follows := map[string]map[string]bool{}
	for _, l := range sorted {
		all := map[string]bool{}
		for _, name := range l.earlier() {
			all[name] = true
			for indirect := range follows[name] {
				all[indirect] = true
			}
		}
		follows[l.name] = all
	}
	return follows
}

// otherFor returns what lets a layer require the files of the base and of the mods that it needs.
func (s *stack) otherFor(l *layer) func(string) (*source.Loader, error) {
	return func(name string) (*source.Loader, error) {
		needs := l.writtenNeeds
		if l.Declaration != nil {
			needs = l.Needs
		}
		i := slices.IndexFunc(s.layers, func(other *layer) bool { return other.name == name })
		switch {
		case name == source.Base:
			return s.base.Loader, nil
		case name != l.name && !slices.Contains(needs, name):
			return nil, fmt.Errorf("the mod %s can only require files of its own, of base and of the mods that it needs; write needs = { %q } in its bt.mod", l.name, name)
		case i < 0 && slices.Contains(s.leftOut, name):
			return nil, fmt.Errorf("the mod %s needs %q, which was left out; mend that one first", l.name, name)
		case i < 0:
			return nil, fmt.Errorf("the mod %s needs %q, which is not among the mods; add it, or leave this one out", l.name, name)
		}
		return s.layers[i].script.Loader, nil
	}
}

// writtenNeeds finds the names in a main file's `needs = { ... }`. They must be known before the file
// runs, as its requires stand above its bt.mod.
func writtenNeeds(body []ast.Stmt) (names []string) {
	locals := map[string]ast.Expr{}
	resolve := func(e ast.Expr) ast.Expr {
		if name, ok := e.(*ast.IdentExpr); ok {
			return locals[name.Value]
		}
		return e
	}
	fieldsOf := func(e ast.Expr) []*ast.Field {
		if table, ok := resolve(e).(*ast.TableExpr); ok {
			return table.Fields
		}
		return nil
	}
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *ast.LocalAssignStmt:
			for i := range min(len(s.Names), len(s.Exprs)) {
				locals[s.Names[i]] = s.Exprs[i]
			}
		case *ast.ReturnStmt:
			if len(s.Exprs) == 0 {
				return nil
			}
			call, ok := resolve(s.Exprs[0]).(*ast.FuncCallExpr)
			if !ok || len(call.Args) == 0 {
				return nil
			}
			for _, option := range fieldsOf(call.Args[0]) {
				if key, ok := option.Key.(*ast.StringExpr); !ok || key.Value != "needs" {
					continue
				}
				for _, item := range fieldsOf(option.Value) {
					if name, ok := resolve(item.Value).(*ast.StringExpr); ok {
						names = append(names, name.Value)
					}
				}
			}
		}
	}
	return names
}
