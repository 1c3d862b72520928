package stable

import (
	"slices"

	"github.com/everacre/everacre/patch"
)

// pinTilesets pairs the tilesets about which there is no doubt: those whose
// definition has not changed, and a last one that still has its name.
func (m *matcher) pinTilesets() {
	fresh, old := m.layout.Tilesets, m.previous.Layout.Tilesets
	byAsset := func(refs []patch.TilesetRef) map[string][]patch.TilesetID {
		ids := map[string][]patch.TilesetID{}
		for _, ref := range refs {
			ids[ref.Asset] = append(ids[ref.Asset], ref.ID)
		}
		return ids
	}
	oldIDs := byAsset(old)
	for asset, ids := range byAsset(fresh) {
		if len(ids) == 1 && len(oldIDs[asset]) == 1 {
			m.tilesets.join(ids[0], oldIDs[asset][0])
		}
	}
	if freshLeft, oldLeft := m.unpairedTilesets(); freshLeft == 1 && oldLeft == 1 {
		m.joinTilesetsByName()
	}
}

// unpairedTilesets counts those of both layouts.
func (m *matcher) unpairedTilesets() (fresh, old int) {
	for _, ref := range m.layout.Tilesets {
		if _, paired := m.tilesets.old[ref.ID]; !paired {
			fresh++
		}
	}
	for _, ref := range m.previous.Layout.Tilesets {
		if !m.tilesets.taken[ref.ID] {
			old++
		}
	}
	return fresh, old
}

func (m *matcher) joinTilesetsByName() {
	m.tilesets.joinAlike(tilesetMembers(m.layout.Tilesets), tilesetMembers(m.previous.Layout.Tilesets), sameName)
}

// matchTilesets pairs the rest by how many tiles keep their place and index, then
// by name, and then by their pictures.
func (m *matcher) matchTilesets(fresh, old []Member[patch.TilesetID]) {
	if freshLeft, oldLeft := m.unpairedTilesets(); freshLeft > 0 && oldLeft > 0 {
		scores := map[pair[patch.TilesetID]]float64{}
		count := func(a, b patch.Tile) {
			if a.Tileset != 0 && b.Tileset != 0 && a.Index == b.Index {
				scores[pair[patch.TilesetID]{a.Tileset, b.Tileset}]++
			}
		}
		m.compare(func(a, b *patch.Zone) { m.eachTilePair(a, b, count) })
		m.tilesets.joinBest(scores)
	}
	m.joinTilesetsByName()
	m.tilesets.joinAlike(fresh, old, sameName)
	m.tilesets.joinAlike(fresh, old, sameSort)
	m.tilesets.inventAll(fresh, old)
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
