package syntax

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// markerName is a global that no script can spell.
const markerName = "(marker)"

// mark is what a marker stands for: a constant, or the end of a function.
type mark struct {
	line     int
	value    lua.LValue
	function *function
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

// Decode returns the lua.OP_ constant of an instruction, and its operands.
func Decode(instruction uint32) (op, a, b, c int) {
	return int(instruction >> opShift), int(instruction >> aShift & aMask), int(instruction & bMask), int(instruction >> cShift & bMask)
}

func encode(op, a, bx int) uint32 { return uint32(op)<<opShift | uint32(a)<<aShift | uint32(bx) }

// link resolves the markers of p and of the functions inside it, and drops their spare capacity.
func (r *repairer) link(p *lua.FunctionProto, f *function) {
	p.Code, p.DbgSourcePositions = slices.Clone(p.Code), slices.Clone(p.DbgSourcePositions)
	p.DbgLocals, p.DbgCalls = nil, nil
	p.IsVarArg &^= lua.VarArgNeedsArg
	p.LastLineDefined = f.source.Expr.LastLine()
	added := map[lua.LValue]int{}
	for pc, instruction := range p.Code {
		line := p.DbgSourcePositions[pc]
		p.DbgSourcePositions[pc] = r.realLine(line)
		switch op, a, _, _ := Decode(instruction); {
		case op == lua.OP_GETGLOBAL && line < 0:
			p.Code[pc] = resolveMarker(p, added, r.markAt(line), a)
		case op == lua.OP_GETTABLEKS:
			// The general form hands a metamethod the key without allocating it again.
			p.Code[pc] = encode(lua.OP_GETTABLE, a, int(instruction&bxMask))
		}
	}
	p.Constants, f.Proto = slices.Clone(p.Constants), p
	for _, v := range f.source.Upvalues {
		place := slices.Index(p.DbgUpvalues, v.Name)
		if place < 0 {
			panic("an outer variable was lost")
		}
		f.Places, f.FirstPlaces = append(f.Places, place), append(f.FirstPlaces, f.upvalues[v])
	}
	for _, inner := range p.FunctionPrototypes {
		r.link(inner, r.markAt(inner.LastLineDefined).function)
	}
}

// resolveMarker returns the instruction that replaces the read of a marker into register a.
func resolveMarker(p *lua.FunctionProto, added map[lua.LValue]int, m mark, a int) uint32 {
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
