package syntax

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Layout describes a constructor. Its guard is called with the first batch of operands. Until the
// last batch it returns something to call with the next, so the chain reuses its registers. Any
// operands beyond the Fields are items.
type Layout struct {
	Fields  []Field
	Batches int
}

// Field is a field of a constructor.
type Field struct {
	Kind FieldKind
	Name string // of a Named field
}

// FieldKind says what operands a field has.
type FieldKind byte

// The kinds of field.
const (
	Item  FieldKind = iota // a value
	Named                  // a value, whose key is a constant string
	Keyed                  // a key and a value
)

const (
	// batchValues bounds the registers that a constructor holds.
	batchValues = 16
	// maxFields bounds the recursion of the compiler, which descends once for each batch.
	maxFields = 250000
	// A function with more locals than crowdedLocals has few registers to spare, so a constructor of
	// up to frugalFields holds none for its named fields.
	crowdedLocals, frugalFields = 100, 5000
)

func (r *repairer) table(e *ast.TableExpr) ast.Expr {
	line := e.Line()
	if len(e.Fields) > maxFields {
		refuse(line, "the table has over %d fields written out; split it", maxFields)
	}
	r.tables++
	var layout Layout
	batches, holdsNamed := [][]ast.Expr{nil}, false
	for i := range e.Fields {
		tables := r.tables
		field, operands := r.field(e, i)
		// A constructor inside this one may be nested deeply, and needs the registers.
		frugal := len(e.Fields) <= frugalFields && (r.tables > tables || r.locals-r.function.firstLocal > crowdedLocals)
		if len(batches[len(batches)-1]) >= batchValues || holdsNamed && frugal {
			batches, holdsNamed = append(batches, nil), false
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], operands...)
		holdsNamed = holdsNamed || field.Kind == Named
		layout.Fields = append(layout.Fields, field)
	}
	for len(layout.Fields) > 0 && layout.Fields[len(layout.Fields)-1].Kind == Item {
		layout.Fields = layout.Fields[:len(layout.Fields)-1]
	}
	layout.Batches = len(batches)
	chain := r.hiddenConstant(r.constructor(layout), line)
	for _, operands := range batches {
		chain = at(line, &ast.FuncCallExpr{Func: chain, Args: operands, AdjustRet: true})
	}
	return chain
}

func (r *repairer) field(e *ast.TableExpr, i int) (Field, []ast.Expr) {
	field := e.Fields[i]
	switch key := field.Key.(type) {
	case nil:
		if i == len(e.Fields)-1 {
			return Field{Kind: Item}, []ast.Expr{r.open(field.Value)}
		}
		return Field{Kind: Item}, []ast.Expr{r.single(field.Value)}
	case *ast.StringExpr:
		r.nodes++
		return Field{Named, key.Value}, []ast.Expr{r.single(field.Value)}
	}
	return Field{Kind: Keyed}, []ast.Expr{r.single(field.Key), r.single(field.Value)}
}

// constructor returns the guard for a layout. Equal layouts share one.
func (r *repairer) constructor(layout Layout) lua.LValue {
	signature := strconv.AppendInt(nil, int64(layout.Batches), 10)
	for _, field := range layout.Fields {
		signature = strconv.AppendQuote(append(signature, byte(field.Kind)), field.Name)
	}
	guard, known := r.layouts[string(signature)]
	if !known {
		guard = r.guards.Construct(layout)
		r.layouts[string(signature)] = guard
	}
	return guard
}
