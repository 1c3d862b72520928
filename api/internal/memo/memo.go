// Package memo remembers results, so that each is computed once however many
// ask for it at the same moment.
package memo

import (
	"context"

	"github.com/maypok86/otter/v2"
)

// entryOverhead is about what the bookkeeping for one result takes, in bytes.
const entryOverhead = 400

// Cache holds results up to a total size, and drops those that are least used.
type Cache[K comparable, V any] struct{ results *otter.Cache[K, V] }

// New returns a Cache of at most limit bytes.
func New[K comparable, V any](limit int, sizeOf func(V) int) *Cache[K, V] {
	return &Cache[K, V]{otter.Must(&otter.Options[K, V]{
		MaximumWeight: uint64(limit),
		Weigher:       func(_ K, v V) uint32 { return uint32(min(sizeOf(v), limit) + entryOverhead) },
		Executor:      func(evict func()) { evict() }, // so that it needs no goroutine
	})}
}

// Get returns the result for key, which callers share and must not change. An
// error goes to all who were waiting, and is not remembered.
func (c *Cache[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	return c.results.Get(context.Background(), key, otter.LoaderFunc[K, V](func(context.Context, K) (V, error) { return compute() }))
}
