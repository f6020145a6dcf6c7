package syntax

import "github.com/yuin/gopher-lua/ast"

// The letters of the layout that Guards.Build takes, one for each field that follows it.
// Unless the layout ends with Finish, Build returns a function that takes the next layout and fields.
const (
	Positional = 'p' // one value
	Keyed      = 'k' // a key and a value
	Finish     = '.' // all remaining values are positional; return the table
)

// Estimates of what gopher-lua's tables take, in bytes.
const (
	TableBytes = 160 // an empty table
	SlotBytes  = 24  // a positional value
	HashBytes  = 560 // the two maps that the first key brings
	KeyBytes   = 96  // a key and its value
)

// batchValues bounds the registers that a constructor holds. It is
// below 50, where the compiler starts to lose and repeat values.
const batchValues = 16

// maxFields bounds the recursion of the compiler, which descends once for each batch.
const maxFields = 250000

func (r *repairer) table(e *ast.TableExpr) ast.Expr {
	positional, keyed := 0, 0
	for _, field := range e.Fields {
		switch field.Key.(type) {
		case nil:
			positional++
		case *ast.StringExpr:
			keyed++
		default:
			return r.builtTable(e)
		}
	}
	if positional > batchValues {
		return r.builtTable(e)
	}
	table, nodes := at(e.Line(), &ast.TableExpr{Fields: make([]*ast.Field, len(e.Fields))}), r.nodes
	for i := range e.Fields {
		key, value := r.field(e, i)
		table.Fields[i] = &ast.Field{Key: key, Value: value}
	}
	return r.withAllocation(TableBytes+positional*SlotBytes+min(keyed, 1)*HashBytes+keyed*KeyBytes, table, r.nodes-nodes)
}

func (r *repairer) field(e *ast.TableExpr, i int) (key, value ast.Expr) {
	switch field := e.Fields[i]; {
	case field.Key != nil:
		return r.single(field.Key), r.single(field.Value)
	case i == len(e.Fields)-1:
		return nil, r.open(field.Value)
	default:
		return nil, r.single(field.Value)
	}
}

// builtTable writes a constructor as Build(layout, ...)(layout, ...), a chain that reuses its registers.
func (r *repairer) builtTable(e *ast.TableExpr) ast.Expr {
	line := e.Line()
	if len(e.Fields) > maxFields {
		refuse(line, "the table has over %d fields written out; split it", maxFields)
	}
	chain := r.hiddenConstant(r.guards.Build, line)
	var layout []byte
	var values []ast.Expr
	flush := func() {
		args := append([]ast.Expr{r.text(string(layout), line)}, values...)
		chain = at(line, &ast.FuncCallExpr{Func: chain, Args: args, AdjustRet: true})
		layout, values = nil, nil
	}
	for i := range e.Fields {
		if len(values) >= batchValues {
			flush()
		}
		switch key, value := r.field(e, i); {
		case key != nil:
			layout, values = append(layout, Keyed), append(values, key, value)
		case i < len(e.Fields)-1:
			layout, values = append(layout, Positional), append(values, value)
		default:
			values = append(values, value)
		}
	}
	layout = append(layout, Finish)
	flush()
	return chain
}
