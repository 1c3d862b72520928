package store

import (
	"cmp"
	"sync"
	"time"
)

// probeAfter is how long after a failed write the store tries the disk itself,
// so that it gets well again even when nobody else writes.
const probeAfter = 2 * time.Second

type health struct {
	mu    sync.Mutex
	write error            // of the latest commit
	saves map[string]error // of each shard's latest checkpoint, which may not fit where small writes do
	probe *time.Timer
	ended bool
}

// Health returns nil, or why the database cannot be written at present.
func (s *Store) Health() error {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	if s.log != nil {
		return cmp.Or(s.health.write, s.log.Fault())
	}
	for _, err := range s.health.saves {
		return err
	}
	return s.health.write
}

func (h *health) noteSave(shard string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.saves == nil {
		h.saves = map[string]error{}
	}
	if h.saves[shard] = err; err == nil {
		delete(h.saves, shard)
	}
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
	_ = s.commit(func(*txn) error { return nil }) // it notes the outcome
}

func (h *health) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ended = true
	if h.probe != nil {
		h.probe.Stop()
	}
}

// forgetSaves is for when the shards that failed to save are no more.
func (h *health) forgetSaves() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.saves)
}
