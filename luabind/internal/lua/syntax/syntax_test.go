package syntax

import (
	"math"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/btlua/btlua/luabind/internal/lua/scope"
)

// What repaired code computes is tested in package interp, which has the guards.

func compile(t *testing.T, source string) ([]ast.Stmt, *Unit) {
	t.Helper()
	body, fault := Parse(source, 200)
	if fault != nil {
		t.Fatal(fault)
	}
	g := lua.LTrue
	unit, fault := Compile("t.lua", body, 200, &Guards{g, g, g, g, g, g, g, g, g,
		func(*Function) lua.LValue { return g }, func(Layout) lua.LValue { return g }})
	if fault != nil {
		t.Fatal(fault)
	}
	return body, unit
}

func TestNumbersAreReadAsLuaReadsThem(t *testing.T) {
	for text, want := range map[string]float64{"010": 10, "0x1F": 31, " -1e3\r": -1000, ".5": 0.5, "5.": 5, "-0x10": -16, "1e999": math.Inf(1)} {
		if got := Number(text); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "-", "--1", "1e", "0x", "1_000", "0b1", "1 2", "inf", "nan"} {
		if got, ok := ParseNumber(text); ok {
			t.Errorf("%q is %v, want no number", text, got)
		}
	}
}

func TestTheTwoKindsOfLocalFunctionAreToldApart(t *testing.T) {
	body, _ := compile(t, "local function f() end local g = function() end")
	if !scope.IsLocalFunction(body[0].(*ast.LocalAssignStmt)) || scope.IsLocalFunction(body[1].(*ast.LocalAssignStmt)) {
		t.Error("they are not")
	}
}

func TestCompilingLeavesTheTreeAsWrittenAndEveryLineReal(t *testing.T) {
	const source = "local t = {1, [2] = ...}\nfunction t:m(...) return -(-1), ..., t.f() end\nfor i = 1, 2 do t.a, t.b = t.f(), i .. '' break end"
	body, unit := compile(t, source)
	if fresh, _ := Parse(source, 200); parse.Dump(body) != parse.Dump(fresh) {
		t.Error("the tree changed")
	}
	for _, p := range []*lua.FunctionProto{unit.Functions[0].Proto, unit.Functions[1].Proto} {
		if lines := p.DbgSourcePositions; slices.Min(lines) < 1 || slices.Max(lines) > 4 {
			t.Errorf("the lines are %v", lines)
		}
	}
}

func TestSuspectsAreAllNamedOrNoneIs(t *testing.T) {
	for _, c := range []struct {
		source  string
		failure Failure
		want    []string
	}{
		{`return a.b[i].x, c.y`, Failure{Op: "index", Key: "x"}, []string{"a.b[i]", "a.b"}},
		{`return a:m().hp + 1, 2 + b["c d"]`, Failure{Op: "+"}, []string{"a:m(...).hp"}},
		{`return a:m().hp + 1, 2 + b["c d"]`, Failure{Op: "+", Side: 1}, []string{`b["c d"]`}},
		{`return a.x, (b or c).x`, Failure{Op: "index", Key: "x"}, nil},
		{`a:m(f())`, Failure{Op: "call"}, []string{"a.m", "f"}},
	} {
		if _, unit := compile(t, c.source); !slices.Equal(unit.Operands.Suspects(1, c.failure), c.want) {
			t.Errorf("%s: got %q, want %q", c.source, unit.Operands.Suspects(1, c.failure), c.want)
		}
	}
}
