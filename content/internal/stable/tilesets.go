package stable

import (
	"slices"

	"github.com/everacre/everacre/patch"
)

// pinTilesets pairs the tilesets about which there is no doubt: those whose
// definition has not changed, and all by name if no name has come or gone.
func (m *matcher) pinTilesets() {
	fresh, old := m.layout.Tilesets, m.previous.Layout.Tilesets
	m.pinUnique(func(ref patch.TilesetRef) string { return ref.Asset })
	names := func(refs []patch.TilesetRef) (list []string) {
		for _, ref := range refs {
			list = append(list, ref.Name)
		}
		slices.Sort(list)
		return list
	}
	if slices.Equal(names(fresh), names(old)) {
		m.pinUnique(func(ref patch.TilesetRef) string { return ref.Name })
	}
}

// pinUnique pairs tilesets whose key occurs once in each version.
func (m *matcher) pinUnique(key func(patch.TilesetRef) string) {
	group := func(refs []patch.TilesetRef) map[string][]patch.TilesetID {
		ids := map[string][]patch.TilesetID{}
		for _, ref := range refs {
			ids[key(ref)] = append(ids[key(ref)], ref.ID)
		}
		return ids
	}
	old := group(m.previous.Layout.Tilesets)
	for k, fresh := range group(m.layout.Tilesets) {
		if len(fresh) == 1 && len(old[k]) == 1 {
			m.tilesets.join(fresh[0], old[k][0])
		}
	}
}

// matchTilesets pairs the rest by how many tiles keep their place and index.
func (m *matcher) matchTilesets() {
	fresh, old := m.layout.Tilesets, m.previous.Layout.Tilesets
	if pinned := len(m.tilesets.old); pinned < len(fresh) && pinned < len(old) {
		scores := map[pair[patch.TilesetID]]float64{}
		count := func(a, b patch.Tile) {
			if a.Tileset != 0 && b.Tileset != 0 && a.Index == b.Index {
				scores[pair[patch.TilesetID]{a.Tileset, b.Tileset}]++
			}
		}
		m.compare(func(a, b *patch.Zone) { m.eachTilePair(a, b, count) })
		m.tilesets.joinBest(scores)
	}
	used := map[patch.TilesetID]bool{}
	for _, b := range old {
		used[b.ID] = true
		for _, a := range fresh {
			if a.Name == b.Name {
				m.tilesets.join(a.ID, b.ID)
			}
		}
	}
	for _, a := range fresh {
		m.tilesets.invent(a.ID, used)
	}
}

// eachTilePair visits the tiles that lie at the same place of the same layer.
func (m *matcher) eachTilePair(fresh, old *patch.Zone, visit func(a, b patch.Tile)) {
	for _, a := range fresh.Planes {
		id := m.layers.old[a.Layer]
		if i := slices.IndexFunc(old.Planes, func(b patch.Plane) bool { return b.Layer == id }); i >= 0 {
			for j, tile := range a.Cells {
				visit(tile, old.Planes[i].Cells[j])
			}
		}
	}
	eachLoosePair(fresh, old, func(a, b loose) {
		if m.layers.old[a.layer] == b.layer {
			visit(a.tile, b.tile)
		}
	})
}

// A loose thing is a decal or an entity.
type loose struct {
	layer patch.LayerID
	tile  patch.Tile
}

// eachLoosePair visits the entities that have the same id, and the decals that
// are the same but for their ids.
func eachLoosePair(fresh, old *patch.Zone, visit func(a, b loose)) {
	entities := make(map[string]loose, len(old.Entities))
	for _, e := range old.Entities {
		entities[e.ID] = loose{e.Layer, e.Tile}
	}
	for _, e := range fresh.Entities {
		if b, ok := entities[e.ID]; ok {
			visit(loose{e.Layer, e.Tile}, b)
		}
	}
	decals := make(map[patch.Decal][]loose, len(old.Decals))
	anonymous := func(d patch.Decal) patch.Decal {
		d.Layer, d.Tile.Tileset = 0, 0
		return d
	}
	for _, d := range old.Decals {
		decals[anonymous(d)] = append(decals[anonymous(d)], loose{d.Layer, d.Tile})
	}
	for _, d := range fresh.Decals {
		if same := decals[anonymous(d)]; len(same) > 0 {
			visit(loose{d.Layer, d.Tile}, same[0])
			decals[anonymous(d)] = same[1:]
		}
	}
}
