package interp

import (
	"testing"

	"github.com/btlua/btlua/luabind/internal/lua/value"
	"github.com/btlua/btlua/luabind/internal/lua/vm"
)

func TestALargeIDCostsLittle(t *testing.T) {
	h := newHarness(t, vm.Limits{UpdateBytes: 16 << 10})
	h.expect(`local t = {} t[1000000] = "a" return t[1000000], rawget(t, 1000000), #t, getmetatable(t), next(t)`, "a a 0 nil 1000000 a")
	h.expect(`local t = {[5e7] = 1} rawset(t, 4e7, 2) table.insert(t, 3e7, 3) return table.maxn(t), t[4e7], unpack(t, 3e7, 3e7)`, "50000000 2 3")
	h.expect(`
		local mt = {__index = function(_, k) return -k end, __add = function() return "sum" end}
		local t = setmetatable({}, mt)
		t[1e6] = 1
		mt.__newindex = error
		t[1e6] = 2
		return t[1e6], t[7], t + 1, getmetatable(t) == mt, setmetatable(t, nil)[7], t[1e6]`, "2 -7 sum true nil 2")
}

func TestKeysThatComeAndGoDoNotPileUp(t *testing.T) {
	h := newHarness(t, vm.Limits{})
	table := h.load(`local t = {a = 1, b = 2} for i = 1, 5000 do t["k" .. i] = 1 t["k" .. i] = nil end return t`)
	if keys := table.AsTable().Shape().Len(); keys > 2*value.MaxSharedKeys {
		t.Errorf("it remembers %d keys", keys)
	}
	h.expect(`return next(...), next(..., "a")`, "a b 2", table)
}
