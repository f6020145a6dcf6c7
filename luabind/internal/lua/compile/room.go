package compile

import (
	"cmp"
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// A table is quickest when it is made with room for what it is about to get. That is guessed from
// the statements that follow its constructor. No script can tell whether the guess was right.

const (
	mostRoom      = 8
	guessedItems  = 4
	guessedFields = 4
)

// room is what is later stored in the table of a constructor.
type room struct {
	names []string
	items bool
	// object is set for an almost empty table with a metatable, whose class will give it its fields.
	object bool
}

// noteTable follows local t = {...} and local t = setmetatable({...}, class).
func (p *planner) noteTable(s *ast.LocalAssignStmt) {
	for i, e := range s.Exprs[:min(len(s.Exprs), len(s.Names))] {
		if call, ok := e.(*ast.FuncCallExpr); ok && len(call.Args) > 0 {
			e = call.Args[0]
		}
		if table, ok := e.(*ast.TableExpr); ok {
			p.room[table] = cmp.Or(p.room[table], &room{})
			p.tables[p.file.Declared[s][i]] = p.room[table]
		}
	}
}

func (p *planner) roomOf(object ast.Expr) *room {
	name, _ := object.(*ast.IdentExpr)
	return p.tables[p.file.Uses[name]]
}

func (p *planner) noteStore(object, key ast.Expr) {
	r := p.roomOf(object)
	if r == nil {
		return
	}
	switch key := key.(type) {
	case *ast.StringExpr:
		if len(r.names) < mostRoom && !slices.Contains(r.names, key.Value) {
			r.names = append(r.names, key.Value)
		}
	case *ast.NumberExpr, *ast.ArithmeticOpExpr:
		r.items = true
	case *ast.IdentExpr:
		r.items = r.items || len(key.Value) == 1 && key.Value != "k"
	}
}

// noteCall follows table.insert(t, ...) and setmetatable({...}, class).
func (p *planner) noteCall(e *ast.FuncCallExpr) {
	if callee, ok := e.Func.(*ast.IdentExpr); ok && callee.Value == "setmetatable" && len(e.Args) > 0 {
		if table, ok := e.Args[0].(*ast.TableExpr); ok && len(table.Fields) <= 1 {
			p.room[table] = &room{object: true}
		}
	}
	if callee, ok := e.Func.(*ast.AttrGetExpr); ok && len(e.Args) > 0 && p.roomOf(e.Args[0]) != nil {
		if key, ok := callee.Key.(*ast.StringExpr); ok && key.Value == "insert" {
			p.roomOf(e.Args[0]).items = true
		}
	}
}

// spare returns the room to add to a table that starts with these names and so many items.
func (r *room) spare(names []string, items int) (spareFields, spareItems int) {
	if r == nil {
		return 0, 0
	}
	for _, name := range r.names {
		if !slices.Contains(names, name) {
			spareFields++
		}
	}
	if r.object && !r.items {
		spareFields = max(spareFields, guessedFields-len(names))
	}
	if r.items {
		spareItems = max(0, guessedItems-items)
	}
	return spareFields, spareItems
}
