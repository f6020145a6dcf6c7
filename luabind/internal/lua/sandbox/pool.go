package sandbox

import (
	"slices"
	"sync"
)

// keptIdle is how many items a pool is sure to give back.
const keptIdle = 256

// pool holds a VM's idle items. Those past keptIdle, which a crowd leaves, last until they are collected.
type pool[T any] struct {
	kept  []*T
	spare sync.Pool
}

// take returns nil if there is none.
func (p *pool[T]) take() (item *T) {
	if last := len(p.kept) - 1; last >= 0 {
		item = p.kept[last]
		p.kept = slices.Delete(p.kept, last, last+1)
		return item
	}
	item, _ = p.spare.Get().(*T)
	return item
}

func (p *pool[T]) put(item *T) {
	if len(p.kept) < keptIdle {
		p.kept = append(p.kept, item)
	} else {
		p.spare.Put(item)
	}
}
