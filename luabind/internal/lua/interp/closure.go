package interp

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/syntax"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

// An interpreted function has two faces: a value.Function, and a function of gopher-lua with copies of
// the same upvalues. The copies never go stale, because a variable that changes is a cell. The Code
// of the first is a closure, which holds the second, whose last upvalue leads back.

type closure struct {
	*vm.Code
	function lua.LFunction
	places   []int // see syntax.Function
}

func functionOf(fn *lua.LFunction) *value.Function {
	return fn.Upvalues[len(fn.Upvalues)-1].Value().(opaqueFunction).function
}

// prepare gives fn its second face, whose upvalues are still empty.
func (f *file) prepare(fn *value.Function, compiled *syntax.Function) *closure {
	c := &closure{Code: f.codes[compiled.Ordinal], places: compiled.Places}
	upvalues := make([]lua.Upvalue, len(compiled.Places)+1)
	c.function = lua.LFunction{Env: f.env, Proto: compiled.Proto, Upvalues: make([]*lua.Upvalue, len(upvalues))}
	for i := range upvalues {
		c.function.Upvalues[i] = &upvalues[i]
	}
	upvalues[len(upvalues)-1].SetValue(opaqueFunction{function: fn})
	fn.Code = c
	return c
}

// closureGuard returns the guard that turns what gopher-lua makes of a function into both faces.
func closureGuard(compiled *syntax.Function) lua.LValue {
	return guard(func(f *fiber) int {
		made := f.L.Get(1).(*lua.LFunction)
		f.t.Charge(vm.FunctionBytes + vm.UpvalueBytes*len(compiled.Places))
		fn := value.NewFunction(nil, len(compiled.Places))
		c := fileOf(made).prepare(fn, compiled)
		for i, place := range compiled.Places {
			upvalue := made.Upvalues[place].Value()
			if i == compiled.Itself {
				upvalue = &c.function
			}
			c.function.Upvalues[place].SetValue(upvalue)
			fn.Upvalues[i] = f.toValue(upvalue).Keep()
		}
		f.L.Push(&c.function)
		return 1
	})
}

// luaFunction returns fn as gopher-lua sees it.
func (s *state) luaFunction(fn *value.Function) lua.LValue {
	if c, ok := fn.Code.(*closure); ok {
		return &c.function
	}
	if vm.CodeOf(fn).Prepare == nil {
		return opaqueFunction{function: fn}
	}
	s.adopt(fn)
	return &fn.Code.(*closure).function
}

// adopt prepares a function that a copy or a restore has made, and all such that it holds.
func (s *state) adopt(first *value.Function) {
	vm.CodeOf(first).Prepare(first)
	for pending := []*value.Function{first}; len(pending) > 0; pending = pending[1:] {
		c := pending[0].Code.(*closure)
		for i, upvalue := range pending[0].Upvalues {
			if fn := upvalue.Function(); fn != nil {
				if code, ok := fn.Code.(*vm.Code); ok && code.Prepare != nil {
					code.Prepare(fn)
					pending = append(pending, fn)
				}
			}
			c.function.Upvalues[c.places[i]].SetValue(s.toLua(upvalue))
		}
	}
}
