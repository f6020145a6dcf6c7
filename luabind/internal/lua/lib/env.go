package lib

import (
	"strings"

	"github.com/btlua/btlua/luabind/internal/lua/pattern"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// library lists the members of a table, in the order of pairs, which scripts can see. They have no
// state, so all Envs share them.
type library []member

type member struct {
	name  string
	value value.Value
}

// builtin makes a member of code, whose name is such as "math.floor".
func builtin(code *vm.Code) member {
	name, _, _ := strings.Cut(code.Name, " ")
	return member{name[strings.IndexByte(name, '.')+1:], vm.NewBuiltin(code)}
}

func function(name string, native vm.Native) member {
	return builtin(&vm.Code{Name: name, Native: native})
}

func (l library) table(spare int) *value.Table {
	table := value.NewTable(0, len(l)+spare)
	for _, m := range l {
		table.SetString(m.name, m.value)
	}
	return table
}

// NewEnv returns the allowed globals, without `require`.
func NewEnv() *vm.Env { return newEnv(mathLibrary) }

// NewFirstEnv is NewEnv with Go's own powers, logarithms and trigonometry, which recordings of format 1 need.
func NewFirstEnv() *vm.Env {
	env := newEnv(firstMathLibrary)
	env.FirstMaths = true
	return env
}

// NewBit returns a copy of the library bit.
func NewBit() *value.Table { return bitLibrary.table(0) }

func newEnv(maths library) *vm.Env {
	const spareGlobals = 12
	env := &vm.Env{Globals: baseLibrary.table(spareGlobals), Strings: stringLibrary.table(0), Bit: NewBit()}
	env.Globals.SetString("math", maths.table(0).Value())
	env.Globals.SetString("string", env.Strings.Value())
	env.Globals.SetString("table", tableLibrary.table(0).Value())
	env.Globals.SetString("_G", env.Globals.Value())
	env.Globals.SetString("bit", env.Bit.Value())
	protected := value.NewTable(0, 1)
	protected.Set(vm.EventMetatable, value.Bool(false))
	env.Globals.SetMetatable(protected)
	return env
}

// workspace is the memory that the libraries reuse on one Thread.
type workspace struct {
	matcher  pattern.Matcher
	patterns [cachedPatterns]cachedPattern
	sorting  []value.Value // all nil; a sort takes it away while it runs
}

func (*workspace) IsLibrary() {}

func workspaceOf(t *vm.Thread) *workspace {
	w, ok := t.Library.(*workspace)
	if !ok {
		w = &workspace{matcher: pattern.Matcher{Meter: t}}
		t.Library = w
	}
	return w
}
