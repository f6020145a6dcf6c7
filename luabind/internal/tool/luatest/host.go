package luatest

import (
	"slices"

	"github.com/btlua/btlua/luabind/internal/agent"
	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
	"github.com/btlua/btlua/luabind/internal/tool/luahost"
)

// Call, Hook, Import, Export and Agent make a crowd the luahost.Host of its agents.

func (s *crowd) Call(fn value.Value, args ...value.Value) ([]value.Value, error) {
	results, raised := s.script.Thread.Protect(fn, args...)
	if raised != nil {
		return nil, raised
	}
	return luahost.ImportAll(s, slices.Clone(results))
}

func (s *crowd) Hook(fn value.Value, args ...value.Value) error {
	if _, raised := s.script.Thread.Protect(fn, args...); raised != nil {
		return raised
	}
	return nil
}

// Import copies data. A table that stands for an object of the game goes by reference.
func (s *crowd) Import(v value.Value) (value.Value, error) {
	copier := vm.Copier{Literal: true, Replace: func(v value.Value) (value.Value, bool) {
		t, ok := v.Table()
		return v, ok && (s.hosts[t] || luahost.HasMethods(t))
	}}
	copied := copier.Copy(v)
	if failure := s.script.Thread.Try(func() { s.script.Thread.Allocate(copier.Bytes()) }); failure != nil {
		return value.Value{}, failure
	}
	return copied, nil
}

func (s *crowd) Export(v value.Value) (value.Value, error) { return v, nil }

func (s *crowd) Agent(a *agent.Agent) *luahost.Agent { return s.member(a).handle }
