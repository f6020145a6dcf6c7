package core

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/value"
)

func (m *mod) frozenSelf(t *lua.LTable) *lua.LTable {
	if m.isFrozen(t) {
		return t
	}
	return nil
}

// Unsavable is the error for a function, or the like, in the named place of an agent's state.
func Unsavable(place string, v lua.LValue) error {
	return fmt.Errorf("%s holds %s, which cannot be saved; keep only data in bb and c.mem", place, value.Describe(v))
}

// copier copies what is written in a tree.
type copier struct{ value.Copier }

func literalCopier() copier { return copier{value.LiteralCopier()} }

func (c *copier) copy(v value.Value) (value.Value, lua.LValue) { return c.Copy(v) }

func (c *copier) finish() { c.Finish() }
