package host

import (
	"hash/maphash"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/btlua/btlua/luabind/internal/lua/value"
)

const (
	cacheBits     = 7
	cacheWays     = 4
	cachedTextLen = 128
)

// cache remembers the boxed form of recent strings and pointers, so that meeting one again
// allocates nothing. No script can tell a hit from a miss. A nil cache keeps nothing.
type cache struct {
	seed maphash.Seed
	sets [1 << cacheBits]cacheSet
}

// cacheSet holds values of one hash, the newest first.
type cacheSet [cacheWays]value.Cell

func (s *cacheSet) add(v value.Value) value.Value {
	copy(s[1:], s[:])
	s[0].Put(v)
	return v
}

func (c *cache) set(hash uint64) *cacheSet {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &c.sets[hash*goldenRatio>>(64-cacheBits)]
}

func (c *cache) text(s string) value.Value {
	if c == nil || len(s) > cachedTextLen {
		return value.String(s)
	}
	set := c.set(maphash.String(c.seed, s))
	for i := range set {
		if known, ok := set[i].Value().Text(); ok && known == s {
			return set[i].Value()
		}
	}
	return set.add(value.String(strings.Clone(s))) // s may be a slice of something large
}

// object returns the host object for a pointer, or nil for a nil pointer.
func (c *cache) object(pointer any, class *class) value.Value {
	address := reflect.ValueOf(pointer).Pointer()
	if address == 0 {
		return value.Value{}
	}
	if c == nil {
		return value.FromLua(object{pointer, class})
	}
	set := c.set(uint64(address))
	for i := range set {
		if known, _ := set[i].Value().Boxed().(object); known.class == class && known.pointer == pointer {
			return set[i].Value()
		}
	}
	return set.add(value.FromLua(object{pointer, class}))
}

// fromLua is value.FromLua through the cache.
func (c *cache) fromLua(v lua.LValue) value.Value {
	switch v := v.(type) {
	case lua.LString:
		return c.text(string(v))
	case object:
		return c.object(v.pointer, v.class)
	}
	return value.FromLua(v)
}
