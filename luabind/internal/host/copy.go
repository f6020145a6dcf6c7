package host

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/sandbox"
	"github.com/btlua/btlua/luabind/internal/value"
)

// Copy returns v with every table that it reaches copied, keeping order, cycles and sharing.
// A copy has the same metatable as its original.
func Copy(v value.Value) value.Value {
	root, ok := v.Table()
	if !ok {
		return v
	}
	type job struct {
		to    *lua.LTable
		pairs []pair
	}
	var jobs []job
	copies := map[*lua.LTable]*lua.LTable{}
	copyOf := func(v lua.LValue) lua.LValue {
		from, ok := v.(*lua.LTable)
		if !ok {
			return v
		}
		if copies[from] == nil {
			pairs, slots := pairsOf(from), sandbox.ArrayLen(from)
			to := sandbox.NewTable(slots, max(0, len(pairs)-slots))
			if to.Metatable = from.Metatable; slots > 0 {
				to.RawSetInt(slots, lua.LNil)
			}
			copies[from], jobs = to, append(jobs, job{to, pairs})
		}
		return copies[from]
	}
	result := copyOf(root)
	for i := 0; i < len(jobs); i++ {
		for _, p := range jobs[i].pairs {
			// Each value goes in the same part of the table as before, which keeps a sparse one so.
			to, key, item := jobs[i].to, copyOf(p.key), copyOf(p.value)
			if n, ok := key.(lua.LNumber); ok && n >= 1 && n <= lua.LNumber(sandbox.ArrayLen(to)) {
				to.RawSet(key, item)
			} else {
				to.RawSetH(key, item)
			}
		}
	}
	return value.FromLua(result)
}
