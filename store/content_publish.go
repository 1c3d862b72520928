package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

var errOvertaken = errors.New("another change to the maps came first; try again")

// Draft is a map as its files have it.
type Draft struct {
	Name        string
	Fingerprint patch.Hash
	Layout      []byte                 // canonical
	Zones       map[patch.Coord][]byte // canonical; Publish empties it, to save memory
	Rules       world.Rules

	// Assets are all that the layout refers to. ReadAsset is called for new ones.
	Assets    []patch.Hash
	ReadAsset func(patch.Hash) (mediaType string, data []byte, err error)
}

// A publication is all the writing that a draft calls for. It is worked out
// before the write starts, so that checkpoints do not wait for it.
type publication struct {
	before, after MapState
	rules         []byte // nil if they stay

	// These are set only for a new revision.
	summary  *Revision
	snapshot *Snapshot
	changed  map[patch.Coord]patch.Stamp
	zones    map[patch.Coord][]byte // records
	uses     []patch.Hash
	assets   map[patch.Hash][]byte // records
}

// Outcome says what publishing a map did.
type Outcome struct {
	// Revision is the new one, or nil if players see no difference.
	Revision *Revision
	// Changed is also set if only the rules differ, or the map was withdrawn.
	Changed bool
}

// Publish makes a draft the map's newest state in one transaction, and keeps
// the last keep revisions; all, if keep is 0. Only what players see makes a new
// revision. A map that was rolled back stays so while the fingerprint is the same.
func (s *Store) Publish(d *Draft, keep int) (Outcome, error) {
	var p *publication
	err := s.view(func(tx *bolt.Tx) error {
		m, err := openMap(tx, d.Name)
		if err != nil {
			return err
		}
		if m.Pinned && m.Fingerprint == d.Fingerprint {
			p = &publication{before: m.MapState, after: m.MapState}
		} else if p, err = m.prepare(d); err != nil {
			return err
		} else {
			p.after.Fingerprint, p.after.Pinned = d.Fingerprint, false
		}
		p.after.Withdrawn = false
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	return s.commitPublication(p, keep)
}

// Rollback publishes a kept revision again, and pins the map to it until its
// files next change.
func (s *Store) Rollback(name string, revision uint64, keep int) (Outcome, error) {
	var p *publication
	err := s.viewMap(name, func(m *mapTx) error {
		old, err := m.snapshot(revision)
		if err != nil {
			return err
		}
		d := &Draft{
			Layout: old.Layout, Zones: map[patch.Coord][]byte{}, Rules: old.Rules,
			Assets: splitHashes(m.part(revision, partAssets)),
			ReadAsset: func(hash patch.Hash) (string, []byte, error) {
				return "", nil, damagedIf(fmt.Errorf("asset %s is missing", hash))
			},
		}
		for at, stamp := range old.Zones {
			if d.Zones[at], err = readZone(m.tx, m.id, at, stamp.Version); err != nil {
				return err
			}
		}
		p, err = m.prepare(d)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	if p.after.Pinned = true; p.summary != nil {
		p.summary.RollbackOf = revision
	}
	return s.commitPublication(p, keep)
}

// Withdraw marks a map as not served. All that is stored of it stays.
func (s *Store) Withdraw(name string) error {
	var p publication
	if err := s.viewMap(name, func(m *mapTx) error {
		p.before, p.after = m.MapState, m.MapState
		return nil
	}); err != nil {
		return err
	}
	p.after.Withdrawn = true
	_, err := s.commitPublication(&p, 0)
	return err
}

func (m *mapTx) prepare(d *Draft) (*publication, error) {
	p := &publication{before: m.MapState, after: m.MapState, changed: map[patch.Coord]patch.Stamp{}, zones: map[patch.Coord][]byte{}}
	old := &Snapshot{Zones: map[patch.Coord]patch.Stamp{}}
	var err error
	if m.Revision > 0 {
		if old, err = m.snapshot(m.Revision); err != nil {
			return nil, err
		}
	}
	put := func(at patch.Coord, data []byte) {
		hash, was := patch.Sum(data), old.Zones[at]
		if hash != was.Hash && (hash != emptyZone || was.Version > 0) {
			p.changed[at], p.zones[at] = patch.Stamp{Version: was.Version + 1, Hash: hash}, slices.Concat(hash[:], data)
		}
	}
	nothing, _ := (*patch.Zone)(nil).Bytes()
	for at := range old.Zones {
		if d.Zones[at] == nil {
			put(at, nothing)
		}
	}
	for at, data := range d.Zones {
		put(at, data)
		delete(d.Zones, at)
	}

	if p.rules, err = json.Marshal(d.Rules); err != nil {
		return nil, err
	}
	if len(p.changed) == 0 && bytes.Equal(d.Layout, old.Layout) {
		if bytes.Equal(p.rules, m.part(m.Revision, partRules)) {
			p.rules = nil
		}
		return p, nil
	}

	p.after.Revision, p.after.Oldest = m.Revision+1, max(m.Oldest, 1)
	p.snapshot = &Snapshot{Layout: d.Layout, Zones: maps.Clone(old.Zones)}
	maps.Copy(p.snapshot.Zones, p.changed)
	index := p.snapshot.Index()
	p.summary = &Revision{
		Revision: p.after.Revision, Time: time.Now().UTC().Truncate(time.Second),
		Hash: index.Hash(), LayoutHash: index.Layout, Zones: len(p.changed), Layout: !bytes.Equal(d.Layout, old.Layout),
	}
	if m.Revision > 0 {
		if err := m.measure(old, p); err != nil {
			return nil, err
		}
	}
	p.uses = d.Assets
	p.assets, err = readNewAssets(m.tx, d)
	return p, err
}

func (s *Store) commitPublication(p *publication, keep int) (Outcome, error) {
	if keep > 0 && p.after.Revision > uint64(keep) {
		p.after.Oldest = max(p.after.Oldest, p.after.Revision-uint64(keep)+1)
	}
	if p.after == p.before && p.rules == nil {
		return Outcome{}, nil
	}
	err := s.update(func(tx *bolt.Tx) error {
		m, err := openMap(tx, p.before.Name)
		if err != nil {
			return err
		}
		if m.MapState != p.before {
			return errOvertaken
		}
		return m.write(p)
	})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Revision: p.summary, Changed: p.rules != nil || p.before.Withdrawn != p.after.Withdrawn}, nil
}

func (m *mapTx) write(p *publication) (err error) {
	put := func(bucket, key, value []byte) {
		if err == nil {
			err = m.tx.Bucket(bucket).Put(key, value)
		}
	}
	state, err := json.Marshal(p.after)
	put(mapsBucket, taggedKey('s', m.id), state)
	revision := p.after.Revision
	if p.rules != nil {
		put(revisionsBucket, m.partKey(revision, partRules), p.rules)
	}
	if p.summary != nil && err == nil {
		var summary []byte
		summary, err = json.Marshal(p.summary)
		put(revisionsBucket, m.partKey(revision, partSummary), summary)
		put(revisionsBucket, m.partKey(revision, partChanged), patch.Index{Layout: p.summary.LayoutHash, Zones: p.changed}.Bytes())
		put(revisionsBucket, m.partKey(revision, partLayout), p.snapshot.Layout)
		put(revisionsBucket, m.partKey(revision, partAssets), joinHashes(p.uses))
		put(mapsBucket, taggedKey('i', m.id), patch.Index{Layout: p.summary.LayoutHash, Zones: p.snapshot.Zones}.Bytes())

		// bbolt takes quadratic time over many keys that are not in order.
		records := make([][2][]byte, 0, len(p.zones))
		for at, record := range p.zones {
			records = append(records, [2][]byte{zoneKey(m.id, at, p.changed[at].Version), record})
		}
		slices.SortFunc(records, func(a, b [2][]byte) int { return bytes.Compare(a[0], b[0]) })
		for _, record := range records {
			put(zonesBucket, record[0], record[1])
		}
		for hash, record := range p.assets {
			put(assetsBucket, taggedKey('d', hash), record)
		}
		if err == nil {
			err = countUses(m.tx, p.uses, 1)
		}
	}
	for oldest := max(m.Oldest, 1); oldest < p.after.Oldest && err == nil; oldest++ {
		err = m.prune(oldest)
	}
	return err
}

// prune deletes the oldest revision, and the versions that only it holds.
func (m *mapTx) prune(revision uint64) error {
	replaced, err := m.changed(revision + 1)
	if err != nil {
		return err
	}
	for at, stamp := range replaced.Zones {
		if err := m.tx.Bucket(zonesBucket).Delete(zoneKey(m.id, at, stamp.Version-1)); err != nil {
			return err
		}
	}
	err = countUses(m.tx, splitHashes(m.part(revision, partAssets)), -1)
	for _, part := range []byte{partSummary, partChanged, partLayout, partRules, partAssets} {
		err = errors.Join(err, m.tx.Bucket(revisionsBucket).Delete(m.partKey(revision, part)))
	}
	return err
}
