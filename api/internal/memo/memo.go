// Package memo remembers results, so that each is computed once however many
// ask for it at the same moment.
package memo

import (
	"container/list"
	"errors"
	"sync"
)

// entryOverhead is about what the bookkeeping for one result takes, in bytes.
const entryOverhead = 400

var errPanicked = errors.New("the computation panicked")

// Cache holds results up to a total size, and drops the least recently used.
type Cache[K comparable, V any] struct {
	limit  int
	sizeOf func(V) int

	mu      sync.Mutex
	size    int
	entries map[K]*entry[K, V]
	recent  list.List // of finished entries, the latest used in front
}

type entry[K comparable, V any] struct {
	key   K
	ready sync.WaitGroup
	value V
	err   error
	size  int
	place *list.Element // nil until finished
}

// New returns a Cache of at most limit bytes.
func New[K comparable, V any](limit int, sizeOf func(V) int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, sizeOf: sizeOf, entries: map[K]*entry[K, V]{}}
}

// Get returns the result for key, which callers share and must not change. An
// error goes to all who were waiting, and is not remembered.
func (c *Cache[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	c.mu.Lock()
	if e := c.entries[key]; e != nil {
		if e.place != nil {
			c.recent.MoveToFront(e.place)
		}
		c.mu.Unlock()
		e.ready.Wait()
		return e.value, e.err
	}
	e := &entry[K, V]{key: key, err: errPanicked}
	e.ready.Add(1)
	c.entries[key] = e
	c.mu.Unlock()

	defer c.finish(e)
	e.value, e.err = compute()
	return e.value, e.err
}

func (c *Cache[K, V]) finish(e *entry[K, V]) {
	defer e.ready.Done()
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.err == nil {
		e.size = c.sizeOf(e.value) + entryOverhead
	}
	if e.err != nil || e.size > c.limit {
		delete(c.entries, e.key)
		return
	}
	e.place, c.size = c.recent.PushFront(e), c.size+e.size
	for c.size > c.limit {
		oldest := c.recent.Remove(c.recent.Back()).(*entry[K, V])
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}
