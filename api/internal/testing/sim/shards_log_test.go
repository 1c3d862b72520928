package sim

import (
	"errors"
	"fmt"

	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

var (
	errFenced     = errors.New("another node has claimed the role")
	errUnanswered = errors.New("the log did not answer")
)

// stream is a cluster's log. Like JetStream, it takes an entry only from a writer that
// knows the sequence of its role's last.
type stream struct {
	entries [][]byte
	last    map[string]int // by role
}

// machine has a database. In a cluster, it is that database's store.Log.
type machine struct {
	realm     *shardedRealm
	path      string
	db        *store.Store
	directory world.Directory

	applied  int
	expected map[string]int // by role
}

func (m *machine) open() {
	var err error
	m.db, err = store.Open(m.path)
	m.realm.must(err)
	if m.expected = map[string]int{}; m.realm.stream != nil {
		m.db.UseLog(m)
	}
	m.directory, err = m.db.Directory(names.Key)
	m.realm.must(err)
}

func (m *machine) claim(role string) {
	if log := m.realm.stream; log != nil {
		log.entries = append(log.entries, nil)
		log.last[role], m.expected[role] = len(log.entries), len(log.entries)
		m.realm.must(m.catchUp())
	}
}

// catchUp applies all that is new, and returns the refusal of the last entry.
func (m *machine) catchUp() error {
	log := m.realm.stream
	if log == nil || m.applied == len(log.entries) {
		return nil
	}
	refusals, err := m.db.Apply(log.entries[m.applied:], fmt.Append(nil, len(log.entries)))
	m.realm.must(err)
	m.applied = len(log.entries)
	return refusals[len(refusals)-1]
}

func (m *machine) Fault() error { return nil }

func (m *machine) Append(role string, entry []byte) error {
	r, log, expected := m.realm, m.realm.stream, m.expected[role]
	land := func() bool {
		if log.last[role] != expected && r.planted != "no fence" {
			r.see("a former holder's write is refused")
			return false
		}
		log.entries = append(log.entries, entry)
		log.last[role] = len(log.entries)
		return true
	}
	if role != store.PublisherRole && r.troubled(40) {
		r.After(r.Random.Int64N(150), func() {
			if land() {
				r.see("a write lands unknown to its writer")
			}
		})
		return errUnanswered
	}
	if !land() {
		return errFenced
	}
	m.expected[role] = len(log.entries)
	return m.catchUp()
}
