package publish

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/everacre/everacre/api/internal/memo"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// Map is the newest revision of a served map. Nobody writes to it.
type Map struct {
	Name     string
	Revision uint64
	Hash     patch.Hash
	Index    patch.Index
	Layout   *patch.Layout

	layout []byte
	data   *world.MapData
	mark   patch.Hash // as the database gave it before the rest was read
	// These find a kept revision by the hash of the map, or of its layout.
	byHash, byLayout map[patch.Hash]uint64
}

// Stamp names a zone's newest state. Its version is 0 if it was never published.
func (m *Map) Stamp(at patch.Coord) patch.Stamp {
	zone := m.data.Zones[at]
	return patch.Stamp{Version: zone.Version, Hash: zone.Hash}
}

// servedMaps holds the maps by name.
type servedMaps struct {
	mu     sync.RWMutex
	byName map[string]*Map

	rules *memo.Cache[patch.Hash, []byte] // only the writer uses it
}

// rulesCacheBytes bounds the tilesets' rules that are kept for maps to share.
const rulesCacheBytes = 64 << 20

// tilesetRules reads the rules of a map's tilesets.
func (s *servedMaps) tilesetRules(db *store.Store, m *world.MapData) (map[patch.Hash][]byte, error) {
	if s.rules == nil {
		s.rules = memo.New[patch.Hash](rulesCacheBytes, func(data []byte) int { return cap(data) })
	}
	rules := map[patch.Hash][]byte{}
	for _, listed := range m.Tilesets() {
		data, err := s.rules.Get(listed.Rules, func() (data []byte, err error) {
			if _, data, err = db.ServerAsset(listed.Rules); isNotFound(err) {
				_, data, err = db.Asset(listed.Rules)
			}
			return data, err
		})
		if err != nil && !isNotFound(err) {
			return nil, err
		}
		rules[listed.Rules] = data
	}
	return rules, nil
}

func (s *servedMaps) swap(out, in []*Map) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range out {
		delete(s.byName, m.Name)
	}
	for _, m := range in {
		s.byName[m.Name] = m
	}
}

// Map returns a served map, or nil.
func (p *Publisher) Map(name string) *Map {
	p.served.mu.RLock()
	defer p.served.mu.RUnlock()
	return p.served.byName[name]
}

// Maps returns the served maps, by name.
func (p *Publisher) Maps() []*Map {
	p.served.mu.RLock()
	all := slices.Collect(maps.Values(p.served.byName))
	p.served.mu.RUnlock()
	slices.SortFunc(all, func(a, b *Map) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Store returns the database, for assets and history.
func (p *Publisher) Store() *store.Store { return p.store }

// With calls use with a served map, or with nil. If that revision is pruned or
// renamed while use is reading it, use is called again with the newest.
func (p *Publisher) With(name string, use func(*Map) error) error {
	for m := p.Map(name); ; {
		err := use(m)
		if !isNotFound(err) {
			return err
		}
		p.writing.Lock()
		newest := p.Map(name)
		p.writing.Unlock()
		if newest == m {
			return err
		}
		m = newest
	}
}

// load reads a map's newest revision, taking from old the zones that stayed.
func (p *Publisher) load(name string, old *Map) (*Map, error) {
	mark, err := p.store.MapMark(name)
	if err != nil {
		return nil, err
	}
	snapshot, err := p.store.Snapshot(name, 0)
	if err != nil {
		return nil, err
	}
	history, err := p.store.History(name)
	if err != nil {
		return nil, err
	}
	m := &Map{
		Name: name, Revision: snapshot.Revision, Index: snapshot.Index(), layout: snapshot.Layout, mark: mark,
		byHash: map[patch.Hash]uint64{}, byLayout: map[patch.Hash]uint64{},
	}
	m.Hash = m.Index.Hash()
	if m.Layout, err = patch.DecodeLayout(m.layout); err != nil {
		return nil, err
	}
	for _, r := range slices.Backward(history.Revisions) {
		m.byHash[r.Hash], m.byLayout[r.LayoutHash] = r.Revision, r.Revision
	}
	m.data = &world.MapData{
		Name: name, Revision: m.Revision, Oldest: max(history.Oldest, 1), ZoneSize: m.Layout.ZoneSize, Bounds: m.Layout.Bounds, Rules: snapshot.Rules,
		Zones: make(map[patch.Coord]world.ZoneData, len(snapshot.Zones)), Layout: m.Layout, Collision: m.Layout.Collision,
	}
	if m.data.TilesetRules, err = p.served.tilesetRules(p.store, m.data); err != nil {
		return nil, err
	}
	for at, stamp := range snapshot.Zones {
		if old != nil && old.Stamp(at) == stamp {
			m.data.Zones[at] = old.data.Zones[at]
			continue
		}
		data, err := zoneBytes(p.store, name, at, stamp)
		if err != nil {
			return nil, err
		}
		zone, err := patch.DecodeZone(data)
		if err != nil {
			return nil, err
		}
		m.data.Zones[at] = world.ZoneData{Version: stamp.Version, Hash: stamp.Hash, Bytes: data, Solid: zone.Solid, Blocks: zone.Blocks}
	}
	return m, nil
}

// errRenamed is for reading by a name that has meanwhile gone to another map.
var errRenamed = fmt.Errorf("that revision was %w", store.ErrNotFound)

func zoneBytes(db *store.Store, name string, at patch.Coord, stamp patch.Stamp) ([]byte, error) {
	data, err := db.Zone(name, at, stamp.Version)
	if data != nil && patch.Sum(data) != stamp.Hash {
		return nil, errRenamed
	}
	return data, err
}

func readZone(db *store.Store, name string, at patch.Coord, stamp patch.Stamp) (*patch.Zone, error) {
	data, err := zoneBytes(db, name, at, stamp)
	if err != nil {
		return nil, err
	}
	return patch.DecodeZone(data)
}

func isNotFound(err error) bool { return errors.Is(err, store.ErrNotFound) }
