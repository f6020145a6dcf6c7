package luatest

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// Call, Hook, Import, Export and Agent make a testAgent the luahost.Host of its agent.

func (s *testAgent) Call(fn lua.LValue, args ...value.Value) ([]value.Value, error) {
	given := make([]lua.LValue, len(args))
	for i, arg := range args {
		given[i] = arg.Lua()
	}
	results, raised := s.script.VM.Call(fn, given...)
	if raised != nil {
		return nil, raised
	}
	return luahost.ImportAll(s, slices.Clone(results))
}

func (s *testAgent) Hook(fn lua.LValue, args ...lua.LValue) error {
	if _, raised := s.script.VM.Call(fn, args...); raised != nil {
		return raised
	}
	return nil
}

// Import copies data. A table that stands for an object of the game goes by reference.
func (s *testAgent) Import(v lua.LValue) (value.Value, error) {
	copied, err := luahost.Copier{VM: s.script.VM, Metatables: true, Replace: func(v lua.LValue) (lua.LValue, error) {
		if t, ok := v.(*lua.LTable); ok && (s.hosts[t] || luahost.HasMethods(t)) {
			return t, nil
		}
		return nil, nil
	}}.Copy(v)
	if err != nil {
		return value.Value{}, err
	}
	return value.FromLua(copied), nil
}

func (s *testAgent) Export(v value.Value) (lua.LValue, error) { return v.Lua(), nil }

func (s *testAgent) Agent(*agent.Agent) *luahost.Agent { return s.handle }
