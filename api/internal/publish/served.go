package publish

import (
	"errors"
	"maps"
	"slices"
	"strings"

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
	// These find a kept revision by the hash of the map, or of its layout.
	byHash, byLayout map[patch.Hash]uint64
}

// Stamp names a zone's newest state. Its version is 0 if it was never published.
func (m *Map) Stamp(at patch.Coord) patch.Stamp {
	zone := m.data.Zones[at]
	return patch.Stamp{Version: zone.Version, Hash: zone.Hash}
}

// Map returns a served map, or nil.
func (p *Publisher) Map(name string) *Map { return (*p.served.Load())[name] }

// Maps returns the served maps, by name.
func (p *Publisher) Maps() []*Map {
	return slices.SortedFunc(maps.Values(*p.served.Load()), func(a, b *Map) int { return strings.Compare(a.Name, b.Name) })
}

// Store returns the database, for assets and history.
func (p *Publisher) Store() *store.Store { return p.store }

// With calls use with a served map, or with nil. If saves prune that revision
// while use is reading it, use is called again with the newest.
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
	snapshot, err := p.store.Snapshot(name, 0)
	if err != nil {
		return nil, err
	}
	history, err := p.store.History(name)
	if err != nil {
		return nil, err
	}
	m := &Map{
		Name: name, Revision: snapshot.Revision, Index: snapshot.Index(), layout: snapshot.Layout,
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
		Zones: make(map[patch.Coord]world.ZoneData, len(snapshot.Zones)),
	}
	for at, stamp := range snapshot.Zones {
		if old != nil && old.Stamp(at) == stamp {
			m.data.Zones[at] = old.data.Zones[at]
			continue
		}
		zone, err := p.zone(name, at, stamp.Version)
		if err != nil {
			return nil, err
		}
		m.data.Zones[at] = world.ZoneData{Version: stamp.Version, Hash: stamp.Hash, Solid: zone.Solid}
	}
	return m, nil
}

func (p *Publisher) zone(name string, at patch.Coord, version uint64) (*patch.Zone, error) {
	data, err := p.store.Zone(name, at, version)
	if err != nil {
		return nil, err
	}
	return patch.DecodeZone(data)
}

func isNotFound(err error) bool { return errors.Is(err, store.ErrNotFound) }
