package store

import (
	"cmp"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
)

// probeAfter is how long after a failed write the store tries the disk itself,
// so that it gets well again even when nobody else writes.
const probeAfter = 2 * time.Second

type health struct {
	mu    sync.Mutex
	write error // of the latest commit
	save  error // of the latest checkpoint, which may not fit where small writes do
	probe *time.Timer
	ended bool
}

// Health returns nil, or why the database cannot be written at present.
func (s *Store) Health() error {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	return cmp.Or(s.health.save, s.health.write)
}

func (s *Store) noteWrite(err error) {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	h.write = err
	if h.probe != nil {
		h.probe.Stop()
		h.probe = nil
	}
	if err != nil && !h.ended {
		h.probe = time.AfterFunc(probeAfter, s.probe)
	}
}

// probe finds out whether a small write works.
func (s *Store) probe() {
	_ = s.update(func(*bolt.Tx) error { return nil }) // update notes the outcome
}

func (h *health) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ended = true
	if h.probe != nil {
		h.probe.Stop()
	}
}
