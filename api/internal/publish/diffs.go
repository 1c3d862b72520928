package publish

import "github.com/everacre/everacre/patch"

// patchCacheBytes bounds the computed patches that are kept.
const patchCacheBytes = 64 << 20

// patchKey names a patch by what it joins, so no save can make an entry stale.
// from is zero for a snapshot.
type patchKey struct {
	of       byte
	from, to patch.Hash
}

// DiffsComputed counts the patches that were computed and not found ready.
func (p *Publisher) DiffsComputed() uint64 { return p.computed.Load() }

func (p *Publisher) once(key patchKey, compute func() ([]byte, error)) ([]byte, error) {
	return p.patches.Get(key, func() ([]byte, error) {
		p.computed.Add(1)
		return compute()
	})
}

// ZoneBase returns have if a diff can start there, and otherwise the zero Stamp.
func (p *Publisher) ZoneBase(m *Map, at patch.Coord, have patch.Stamp) patch.Stamp {
	if have.Version == 0 || have.Version >= m.Stamp(at).Version || !p.store.HasZone(m.Name, at, have) {
		return patch.Stamp{}
	}
	return have
}

// Zones returns a zone as it was at what ZoneBase returned, and as it is.
func (p *Publisher) Zones(m *Map, at patch.Coord, base patch.Stamp) (old, newest *patch.Zone, err error) {
	if old, err = readZone(p.store, m.Name, at, base); err == nil {
		newest, err = readZone(p.store, m.Name, at, m.Stamp(at))
	}
	return old, newest, err
}

// ZonePatch returns the patch from what ZoneBase returned to the newest version.
func (p *Publisher) ZonePatch(m *Map, at patch.Coord, base patch.Stamp) ([]byte, error) {
	return p.once(patchKey{'z', base.Hash, m.Stamp(at).Hash}, func() ([]byte, error) {
		old, newest, err := p.Zones(m, at, base)
		if err != nil {
			return nil, err
		}
		return patch.Diff(old, newest)
	})
}

// LayoutPatch returns the patch from a layout to the newest: a snapshot, if no
// kept revision has that layout.
func (p *Publisher) LayoutPatch(m *Map, have patch.Hash) ([]byte, error) {
	revision := m.byLayout[have]
	if revision == 0 {
		have = patch.Hash{}
	}
	return p.once(patchKey{'l', have, m.Index.Layout}, func() (old []byte, err error) {
		if revision != 0 {
			if old, err = p.store.Layout(m.Name, revision); err != nil {
				return nil, err
			}
			if patch.Sum(old) != have {
				return nil, errRenamed
			}
		}
		return patch.DiffLayout(old, m.layout)
	})
}

// Kept returns the kept revision that has a hash, or 0.
func (m *Map) Kept(hash patch.Hash) uint64 { return m.byHash[hash] }

// HashOf returns the hash of a revision, if it is kept.
func (m *Map) HashOf(revision uint64) (patch.Hash, bool) {
	for hash, kept := range m.byHash {
		if kept == revision {
			return hash, true
		}
	}
	return patch.Hash{}, false
}

// MapPatch returns the patch from the kept revision with a hash to the newest,
// or the whole map for the zero hash.
func (p *Publisher) MapPatch(m *Map, have patch.Hash) ([]byte, error) {
	return p.once(patchKey{'m', have, m.Hash}, func() ([]byte, error) {
		var old patch.Map
		if revision := m.Kept(have); revision != 0 {
			snapshot, err := p.store.Snapshot(m.Name, revision)
			if err != nil {
				return nil, err
			}
			index := snapshot.Index()
			if index.Hash() != have {
				return nil, errRenamed
			}
			old = p.readable(m.Name, snapshot.Layout, index)
		} else {
			// A whole map can take seconds, and the tick needs a core.
			p.mapDiffs <- struct{}{}
			defer func() { <-p.mapDiffs }()
		}
		return patch.DiffMap(old, p.readable(m.Name, m.layout, m.Index))
	})
}

func (p *Publisher) readable(name string, layout []byte, index patch.Index) patch.Map {
	return patch.Map{Layout: layout, Zones: index.Zones, Read: func(at patch.Coord) ([]byte, error) {
		return zoneBytes(p.store, name, at, index.Zones[at])
	}}
}
