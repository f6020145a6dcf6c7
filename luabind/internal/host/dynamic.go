package host

import "github.com/btlua/btlua/luabind/internal/lua/value"

// ObjectOf is Binding.Import for a Dynamic, which needs no Binding.
func ObjectOf(d Dynamic) value.Value { return value.FromLua(dynamicObject{d}) }
