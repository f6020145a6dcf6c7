package syntax

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// markerName is a global that no script can spell.
const markerName = "(marker)"

// mark is what a marker stands for: a constant, the end of a function, or else the closing of locals.
type mark struct {
	line   int
	value  lua.LValue
	source *ast.FunctionExpr
	closes int // how many of the latest locals
}

func (r *repairer) marker(m mark) ast.Expr {
	r.marks = append(r.marks, m)
	return name(markerName, -len(r.marks))
}

// hiddenConstant returns a marker for a constant, so that gopher-lua's compiler cannot fold it or look it up.
func (r *repairer) hiddenConstant(value lua.LValue, line int) ast.Expr {
	return r.marker(mark{line: line, value: value})
}

func (r *repairer) markAt(line int) mark { return r.marks[-line-1] }

func (r *repairer) realLine(line int) int {
	if line < 0 {
		return r.markAt(line).line
	}
	return line
}

// The layout of an instruction: operation, A, C and B, or operation, A and Bx.
const (
	opShift, aShift, cShift = 26, 18, 9
	aMask, bMask, bxMask    = 1<<8 - 1, 1<<9 - 1, 1<<18 - 1
)

// Operation returns the lua.OP_ constant of an instruction.
func Operation(instruction uint32) int { return int(instruction >> opShift) }

func encode(op, a, bx int) uint32 { return uint32(op)<<opShift | uint32(a)<<aShift | uint32(bx) }

// link resolves the markers of p and of the functions inside it, and drops their spare capacity.
func (r *repairer) link(p *lua.FunctionProto, source *ast.FunctionExpr) {
	p.Code, p.DbgSourcePositions = slices.Clone(p.Code), slices.Clone(p.DbgSourcePositions)
	p.DbgLocals = nil // the compiler's ranges are wrong
	p.DbgCalls = append([]lua.DbgCall(nil), p.DbgCalls...)
	p.IsVarArg &^= lua.VarArgNeedsArg
	p.LastLineDefined = source.LastLine()
	added := map[lua.LValue]int{}
	for pc, instruction := range p.Code {
		line := p.DbgSourcePositions[pc]
		p.DbgSourcePositions[pc] = r.realLine(line)
		a, bx := int(instruction>>aShift&aMask), int(instruction&bxMask)
		switch op := Operation(instruction); {
		case op == lua.OP_GETGLOBAL && line < 0:
			p.Code[pc] = resolveMarker(p, added, r.markAt(line), a)
		case op == lua.OP_GETTABLEKS:
			// The general form hands a metamethod the key without allocating it again.
			p.Code[pc] = encode(lua.OP_GETTABLE, a, bx)
		case op == lua.OP_NEWTABLE && bx == 0:
			// A part whose size is 0 gets room for 32 entries on its first use.
			p.Code[pc] = encode(op, a, 1<<cShift|2)
		case op == lua.OP_NEWTABLE && bx&bMask == bx:
			p.Code[pc] = encode(op, a, 1<<cShift|bx)
		}
	}
	p.Constants = slices.Clone(append(p.Constants, origin{source}))
	for _, inner := range p.FunctionPrototypes {
		r.link(inner, r.markAt(inner.LastLineDefined).source)
	}
}

// resolveMarker returns the instruction that replaces the read of a marker into register a.
func resolveMarker(p *lua.FunctionProto, added map[lua.LValue]int, m mark, a int) uint32 {
	if m.value == nil {
		return encode(lua.OP_CLOSE, a-m.closes, 0)
	}
	key := m.value
	if f, ok := key.(lua.LNumber); ok && f == 0 && math.Signbit(float64(f)) {
		key = nil // as a key it would equal 0
	}
	index, known := added[key]
	if !known {
		index = len(p.Constants)
		added[key], p.Constants = index, append(p.Constants, m.value)
	}
	if index > bxMask {
		refuse(m.line, "one function or file holds over %d different numbers and strings; split it", bxMask)
	}
	return encode(lua.OP_LOADK, a, index)
}

// origin is the last constant of every linked function. No instruction loads it.
type origin struct{ source *ast.FunctionExpr }

func (origin) String() string       { return "origin" }
func (origin) Type() lua.LValueType { return lua.LTUserData }

// Source returns the function as written, with `self` first among a method's parameters,
// or nil if Compile did not make p.
func Source(p *lua.FunctionProto) *ast.FunctionExpr {
	if p == nil || len(p.Constants) == 0 {
		return nil
	}
	o, _ := p.Constants[len(p.Constants)-1].(origin)
	return o.source
}
