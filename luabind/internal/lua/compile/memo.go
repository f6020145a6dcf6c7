package compile

import "sync/atomic"

// memo remembers up to maxPairs pairs for good. Any number of workers may use it at once.
type memo[K comparable, V any] struct {
	first atomic.Pointer[pair[K, V]]
}

const maxPairs = 16

type pair[K comparable, V any] struct {
	key   K
	value V
	next  atomic.Pointer[pair[K, V]]
}

// find returns the pair for key, or else a free place for it, or else neither.
func (m *memo[K, V]) find(key K) (found *pair[K, V], free *atomic.Pointer[pair[K, V]]) {
	place := &m.first
	for range maxPairs {
		p := place.Load()
		if p == nil {
			return nil, place
		}
		if p.key == key {
			return p, nil
		}
		place = &p.next
	}
	return nil, nil
}
