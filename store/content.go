package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// emptyZone is the hash of a zone that holds nothing.
var emptyZone, _ = (*patch.Zone)(nil).Hash()

// MapState is what the database knows of a map as a whole.
type MapState struct {
	Name      string `json:"name"`
	Revision  uint64 `json:"revision"`
	Oldest    uint64 `json:"oldest"` // the oldest revision that is kept
	Withdrawn bool   `json:"withdrawn,omitempty"`

	// Fingerprint is that of the files last published. Pinned is set from a
	// rollback until the map's own file changes.
	Fingerprint patch.Hash `json:"fingerprint"`
	Pinned      bool       `json:"pinned,omitempty"`
}

// mapRecord is what is stored of a map as a whole.
type mapRecord struct {
	MapState
	Identity string `json:"identity,omitempty"`
	Roster   string `json:"roster,omitempty"`
}

// Snapshot is one revision of a map, without the zones' content.
type Snapshot struct {
	Name     string
	Revision uint64
	Layout   []byte                      // canonical
	Zones    map[patch.Coord]patch.Stamp // with those that have been emptied
	Rules    world.Rules
	Roster   string // of the map's last Draft, whatever the revision
}

// Index names what a client holds of the revision.
func (m *Snapshot) Index() patch.Index {
	index := patch.Index{Layout: patch.Sum(m.Layout), Zones: make(map[patch.Coord]patch.Stamp, len(m.Zones))}
	for at, stamp := range m.Zones {
		if stamp.Hash != emptyZone {
			index.Zones[at] = stamp
		}
	}
	return index
}

// mapTx is one map within a transaction.
type mapTx struct {
	tx *txn
	slot
	mapRecord
}

// openMap finds a map. Its Revision is 0 if it was never published.
func openMap(tx *txn, name string) (*mapTx, error) {
	m := &mapTx{tx: tx, slot: readSlot(tx, name)}
	var err error
	if data := tx.Bucket(mapsBucket).Get(stateKey(name)); data != nil {
		err = damagedIf(json.Unmarshal(data, &m.mapRecord))
	}
	m.Name = name
	return m, err
}

func (s *Store) viewMap(name string, read func(*mapTx) error) error {
	return s.view(func(tx *txn) error {
		m, err := openMap(tx, name)
		if err != nil {
			return err
		}
		if m.Revision == 0 {
			return fmt.Errorf("map %.200q was %w", name, ErrNotFound)
		}
		return read(m)
	})
}

func damagedIf(err error) error {
	if err != nil {
		return fmt.Errorf("cannot read a map from the database: %w: %w", ErrDamaged, err)
	}
	return nil
}

func (m *mapTx) part(revision uint64, part byte) []byte {
	return m.tx.Bucket(revisionsBucket).Get(m.partKey(revision, part))
}

func (m *mapTx) changed(revision uint64) (patch.Index, error) {
	index, err := patch.DecodeIndex(m.part(revision, partChanged))
	return index, damagedIf(err)
}

// zoneRecord returns bytes that die with tx, or nil.
func zoneRecord(tx *txn, id patch.Hash, at patch.Coord, version uint64) (patch.Hash, []byte) {
	record := tx.Bucket(zonesBucket).Get(zoneKey(id, at, version))
	if len(record) <= hashSize {
		return patch.Hash{}, nil
	}
	return patch.Hash(record), record[hashSize:]
}

// readZone returns a copy of a zone's canonical bytes, or nil for version 0.
func readZone(tx *txn, id patch.Hash, at patch.Coord, version uint64) ([]byte, error) {
	if version == 0 {
		return nil, nil
	}
	hash, data := zoneRecord(tx, id, at, version)
	if data == nil {
		return nil, fmt.Errorf("version %d of zone (%d, %d) was %w", version, at.X, at.Y, ErrNotFound)
	}
	if patch.Sum(data) != hash {
		return nil, damagedIf(fmt.Errorf("zone (%d, %d) does not match its hash", at.X, at.Y))
	}
	return bytes.Clone(data), nil
}

func (m *mapTx) checkKept(revision uint64) error {
	if m.part(revision, partSummary) == nil {
		return fmt.Errorf("revision %d of map %q was %w; those kept are %d to %d", revision, m.Name, ErrNotFound, m.Oldest, m.Revision)
	}
	return nil
}

// snapshot starts from the newest revision and undoes those after the one wanted.
func (m *mapTx) snapshot(revision uint64) (*Snapshot, error) {
	if err := m.checkKept(revision); err != nil {
		return nil, err
	}
	newest, err := patch.DecodeIndex(m.tx.Bucket(mapsBucket).Get(taggedKey('i', m.id)))
	if err != nil {
		return nil, damagedIf(err)
	}
	s := &Snapshot{Name: m.Name, Revision: revision, Layout: bytes.Clone(m.part(revision, partLayout)), Zones: newest.Zones, Roster: m.Roster}
	for _, later := range slices.Backward(m.keptAfter(revision)) {
		changed, err := m.changed(later)
		if err != nil {
			return nil, err
		}
		for at, stamp := range changed.Zones {
			if stamp.Version = m.versionBefore(at, stamp.Version); stamp.Version == 0 {
				delete(s.Zones, at)
			} else {
				stamp.Hash, _ = zoneRecord(m.tx, m.id, at, stamp.Version)
				s.Zones[at] = stamp
			}
		}
	}
	s.Rules, _, err = m.rules(revision)
	return s, err
}

func (s *Store) eachMap(each func(mapRecord)) error {
	return s.view(func(tx *txn) error {
		c := tx.Bucket(mapsBucket).Cursor()
		for key, data := c.Seek([]byte{'s'}); key != nil && key[0] == 's'; key, data = c.Next() {
			var record mapRecord
			if err := json.Unmarshal(data, &record); err != nil {
				return damagedIf(err)
			}
			each(record)
		}
		return nil
	})
}

// Maps lists every map that was ever published, by name.
func (s *Store) Maps() (states []MapState, err error) {
	err = s.eachMap(func(r mapRecord) { states = append(states, r.MapState) })
	slices.SortFunc(states, func(a, b MapState) int { return strings.Compare(a.Name, b.Name) })
	return states, err
}

// Identities returns the Identity of each map's last Draft, by the map's name.
func (s *Store) Identities() (map[string]string, error) {
	identities := map[string]string{}
	return identities, s.eachMap(func(r mapRecord) { identities[r.Name] = r.Identity })
}

// Snapshot returns a kept revision of a map, or the newest for revision 0.
func (s *Store) Snapshot(name string, revision uint64) (snapshot *Snapshot, err error) {
	err = s.viewMap(name, func(m *mapTx) error {
		if revision == 0 {
			revision = m.Revision
		}
		snapshot, err = m.snapshot(revision)
		return err
	})
	return snapshot, err
}

// Zone returns the canonical bytes of a kept version of a zone. Version 0 is
// that of a zone before it is first published, and has none.
func (s *Store) Zone(name string, at patch.Coord, version uint64) (data []byte, err error) {
	err = s.view(func(tx *txn) error {
		data, err = readZone(tx, readSlot(tx, name).id, at, version)
		return err
	})
	return data, err
}

// HasZone reports whether a version of a zone is kept and has that hash.
func (s *Store) HasZone(name string, at patch.Coord, stamp patch.Stamp) (kept bool) {
	_ = s.view(func(tx *txn) error { // a closed store keeps nothing
		hash, data := zoneRecord(tx, readSlot(tx, name).id, at, stamp.Version)
		kept = data != nil && hash == stamp.Hash
		return nil
	})
	return kept
}

// Layout returns the canonical bytes of a kept revision's layout.
func (s *Store) Layout(name string, revision uint64) (data []byte, err error) {
	err = s.viewMap(name, func(m *mapTx) error {
		data = bytes.Clone(m.part(revision, partLayout))
		return m.checkKept(revision)
	})
	return data, err
}

// MapMark returns a hash that changes whenever a map must be served anew.
func (s *Store) MapMark(name string) (mark patch.Hash, err error) {
	err = s.viewMap(name, func(m *mapTx) error {
		mark = patch.Sum(append(numberKey(m.Revision), m.part(m.Revision, partRules)...))
		return nil
	})
	return mark, err
}
