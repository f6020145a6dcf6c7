package value

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/engine"
	"github.com/btlua/btlua/luabind/internal/lua/sandbox"
)

// luaStatus is a status as the interpreter sees it.
type luaStatus engine.Status

func (s luaStatus) String() string     { return engine.Status(s).String() }
func (luaStatus) Type() lua.LValueType { return lua.LTUserData }
func (luaStatus) TypeName() string     { return "status" }
func (s luaStatus) Index(L *lua.LState, _ lua.LValue) lua.LValue {
	sandbox.Raisef(L, "the status %s has no fields; compare it with bt.SUCCESS and its kin", s)
	return lua.LNil
}
