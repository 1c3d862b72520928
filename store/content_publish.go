package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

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

	// Identity is kept for whoever reads the files, to know the map again by.
	Identity string
	// Roster is kept likewise, to number its layers and tilesets by.
	Roster string
	// Unedited says that the map's own file is as it was, whatever the Fingerprint.
	Unedited bool

	// Assets are all that the layout refers to, and ServerAssets all that only the
	// rules do. ReadAsset is called for new ones.
	Assets       []patch.Hash
	ServerAssets []patch.Hash
	ReadAsset    func(patch.Hash) (mediaType string, data []byte, err error)
}

// A publication is all the writing that a draft calls for. It is worked out
// before the write starts, so that checkpoints do not wait for it.
type publication struct {
	before, after mapRecord

	// These are set only if the rules are written.
	rules  []byte
	uses   []patch.Hash
	assets map[patch.Hash][]byte // records

	// These are set only for a new revision.
	summary  *Revision
	snapshot *Snapshot
	changed  map[patch.Coord]patch.Stamp
	zones    map[patch.Coord][]byte // records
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
// revision. A map that was rolled back stays so while its draft is Unedited, or
// the fingerprint is the same.
func (s *Store) Publish(d *Draft, keep int) (Outcome, error) {
	return s.PublishContext(context.Background(), d, keep)
}

// PublishContext is Publish, but gives up if ctx ends before the write begins.
func (s *Store) PublishContext(ctx context.Context, d *Draft, keep int) (Outcome, error) {
	var p *publication
	err := s.view(func(tx *txn) error {
		m, err := openMap(tx, d.Name)
		if err != nil {
			return err
		}
		if m.Pinned && (d.Unedited || m.Fingerprint == d.Fingerprint) {
			p = &publication{before: m.mapRecord, after: m.mapRecord}
		} else if p, err = m.prepare(ctx, d); err != nil {
			return err
		} else {
			p.after.Fingerprint, p.after.Pinned, p.after.Roster = d.Fingerprint, false, d.Roster
		}
		p.after.Identity, p.after.Withdrawn = d.Identity, false
		m.limitHistory(p, keep)
		return ctx.Err()
	})
	if err != nil {
		return Outcome{}, err
	}
	return s.commitPublication(p)
}

// Rollback publishes a kept revision again, and pins the map to it until its
// own file next changes.
func (s *Store) Rollback(name string, revision uint64, keep int) (Outcome, error) {
	var p *publication
	err := s.viewMap(name, func(m *mapTx) error {
		d, err := m.draftOf(revision)
		if err != nil {
			return err
		}
		if p, err = m.prepare(context.Background(), d); err != nil {
			return err
		}
		m.limitHistory(p, keep)
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	if p.after.Pinned = true; p.summary != nil {
		p.summary.RollbackOf = revision
	}
	return s.commitPublication(p)
}

// draftOf returns a kept revision as a draft.
func (m *mapTx) draftOf(revision uint64) (*Draft, error) {
	old, err := m.snapshot(revision)
	if err != nil {
		return nil, err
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
			return nil, err
		}
	}
	return d, nil
}

// Withdraw marks a map as not served. All that is stored of it stays.
func (s *Store) Withdraw(name string) error {
	var p publication
	if err := s.viewMap(name, func(m *mapTx) error {
		p.before, p.after = m.mapRecord, m.mapRecord
		return nil
	}); err != nil {
		return err
	}
	p.after.Withdrawn = true
	_, err := s.commitPublication(&p)
	return err
}

func (m *mapTx) prepare(ctx context.Context, d *Draft) (*publication, error) {
	p := &publication{before: m.mapRecord, after: m.mapRecord, changed: map[patch.Coord]patch.Stamp{}, zones: map[patch.Coord][]byte{}}
	old := &Snapshot{Zones: map[patch.Coord]patch.Stamp{}}
	var err error
	if m.Revision > 0 {
		if old, err = m.snapshot(m.Revision); err != nil {
			return nil, err
		}
	}
	put := func(at patch.Coord, data []byte) {
		hash, was := patch.Sum(data), old.Zones[at]
		if (hash != was.Hash || was.Version <= m.floor) && (hash != emptyZone || was.Version > 0) {
			p.changed[at], p.zones[at] = patch.Stamp{Version: max(was.Version, m.floor) + 1, Hash: hash}, slices.Concat(hash[:], data)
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
	if len(p.changed) == 0 && bytes.Equal(d.Layout, old.Layout) && m.Revision > m.floor {
		_, renamed, err := m.rules(m.Revision)
		if !renamed && bytes.Equal(p.rules, m.part(m.Revision, partRules)) {
			p.rules = nil
		} else if err == nil {
			p.uses, p.assets, err = readNewAssets(m.tx, d)
		}
		return p, err
	}

	p.after.Revision = max(m.Revision, m.floor) + 1
	p.after.Oldest = cmp.Or(m.Oldest, p.after.Revision)
	p.snapshot = &Snapshot{Layout: d.Layout, Zones: maps.Clone(old.Zones)}
	maps.Copy(p.snapshot.Zones, p.changed)
	index := p.snapshot.Index()
	p.summary = &Revision{
		Revision: p.after.Revision, Time: time.Now().UTC().Truncate(time.Second),
		Hash: index.Hash(), LayoutHash: index.Layout, Zones: len(p.changed), Layout: !bytes.Equal(d.Layout, old.Layout),
	}
	if m.Revision > 0 {
		if err := m.measure(ctx, old, p); err != nil {
			return nil, err
		}
	}
	p.uses, p.assets, err = readNewAssets(m.tx, d)
	return p, err
}

// limitHistory has a publication keep the last keep revisions; all, if that is 0.
func (m *mapTx) limitHistory(p *publication, keep int) {
	if keep <= 0 || p.after.Revision-p.after.Oldest < uint64(keep) {
		return
	}
	kept := m.keptAfter(0)
	if p.summary != nil {
		kept = append(kept, p.after.Revision)
	}
	if len(kept) > keep {
		p.after.Oldest = kept[len(kept)-keep]
	}
}

func (s *Store) commitPublication(p *publication) (Outcome, error) {
	if p.after == p.before && p.rules == nil {
		return Outcome{}, nil
	}
	err := s.write(PublisherRole, func(tx *txn) error {
		m, err := openMap(tx, p.before.Name)
		if err != nil {
			return err
		}
		if m.mapRecord != p.before {
			return errOvertaken
		}
		return m.write(p)
	})
	if errors.Is(err, ErrWrite) {
		s.probe() // a map that does not fit should not stop players' writes
	}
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
	put(mapsBucket, stateKey(m.Name), state)
	revision := p.after.Revision
	if p.rules != nil {
		put(revisionsBucket, m.partKey(revision, partRules), p.rules)
		if renamings := m.tx.Bucket(renamingsBucket).Sequence(); renamings > 0 {
			put(revisionsBucket, m.partKey(revision, partRenamings), numberKey(renamings))
		}
		if err == nil {
			err = m.writeAssets(p)
		}
	}
	if p.summary != nil && err == nil {
		var summary []byte
		summary, err = json.Marshal(p.summary)
		put(revisionsBucket, m.partKey(revision, partSummary), summary)
		put(revisionsBucket, m.partKey(revision, partChanged), patch.Index{Layout: p.summary.LayoutHash, Zones: p.changed}.Bytes())
		put(revisionsBucket, m.partKey(revision, partLayout), p.snapshot.Layout)
		put(mapsBucket, taggedKey('i', m.id), patch.Index{Layout: p.summary.LayoutHash, Zones: p.snapshot.Zones}.Bytes())
		if err == nil {
			err = m.writeZones(p)
		}
	}
	if err != nil || p.after.Oldest <= m.Oldest {
		return err
	}
	m.Revision = revision
	kept := m.keptAfter(0)
	for i := 1; i < len(kept) && kept[i] <= p.after.Oldest && err == nil; i++ {
		err = m.prune(kept[i-1], kept[i])
	}
	return err
}

func (m *mapTx) writeZones(p *publication) error {
	records := make(map[string][]byte, len(p.zones))
	for at, record := range p.zones {
		records[string(zoneKey(m.id, at, p.changed[at].Version))] = record
	}
	return writeInOrder(m.tx.Bucket(zonesBucket), records)
}

// writeAssets gives a revision its assets, in place of any that its earlier rules had.
func (m *mapTx) writeAssets(p *publication) error {
	replaced := splitHashes(m.part(p.after.Revision, partAssets))
	if err := putAssets(m.tx, p.assets); err != nil {
		return err
	}
	if err := countUses(m.tx, p.uses, 1); err != nil {
		return err
	}
	if err := countUses(m.tx, replaced, -1); err != nil {
		return err
	}
	return m.tx.Bucket(revisionsBucket).Put(m.partKey(p.after.Revision, partAssets), joinHashes(p.uses))
}

// prune deletes the oldest revision, and the versions that the next one replaced.
func (m *mapTx) prune(revision, next uint64) error {
	replaced, err := m.changed(next)
	if err != nil {
		return err
	}
	zones := m.tx.Bucket(zonesBucket)
	for at, stamp := range replaced.Zones {
		first := zoneKey(m.id, at, 0)
		key, _ := zones.Cursor().Seek(first)
		if oldest, ok := numberAfter(key, first[:len(first)-8]); ok && oldest < stamp.Version {
			if err := zones.Delete(zoneKey(m.id, at, oldest)); err != nil {
				return err
			}
		}
	}
	err = countUses(m.tx, splitHashes(m.part(revision, partAssets)), -1)
	for _, part := range []byte{partSummary, partChanged, partLayout, partRules, partRenamings, partAssets} {
		err = errors.Join(err, m.tx.Bucket(revisionsBucket).Delete(m.partKey(revision, part)))
	}
	return err
}
