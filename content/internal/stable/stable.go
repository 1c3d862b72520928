// Package stable carries the ids of layers and tilesets from one version of a
// map to the next.
//
// Neither names nor a file's own numbers can be trusted for that: names repeat
// and change, and old files have no ids. So where names leave a doubt, a layer
// or tileset is recognised by what is drawn with it.
package stable

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Version is a map's layout, and a way to its zones that returns nil for none.
type Version struct {
	Layout *patch.Layout
	Zone   func(patch.Coord) *patch.Zone
	Roster Roster
}

// A pairing takes new ids to old ones.
type pairing[ID ~uint16] struct {
	old   map[ID]ID
	taken map[ID]bool
}

func newPairing[ID ~uint16]() pairing[ID] { return pairing[ID]{map[ID]ID{}, map[ID]bool{}} }

// join pairs two ids, unless either is paired already.
func (p pairing[ID]) join(fresh, old ID) {
	if _, done := p.old[fresh]; !done && !p.taken[old] {
		p.old[fresh], p.taken[old] = old, true
	}
}

// invent gives an id that has no partner the lowest that is free, and if there
// is a choice, not one that the last version used.
func (p pairing[ID]) invent(fresh ID, avoid map[ID]bool) {
	if _, done := p.old[fresh]; done {
		return
	}
	id := ID(1)
	for p.taken[id] || avoid[id] {
		id++
	}
	p.join(fresh, id)
}

type pair[ID ~uint16] struct{ fresh, old ID }

// joinBest pairs ids by falling score.
func (p pairing[ID]) joinBest(scores map[pair[ID]]float64) {
	pairs := make([]pair[ID], 0, len(scores))
	for candidate, score := range scores {
		if score > 0 {
			pairs = append(pairs, candidate)
		}
	}
	slices.SortFunc(pairs, func(a, b pair[ID]) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.fresh, b.fresh), cmp.Compare(a.old, b.old))
	})
	for _, best := range pairs {
		p.join(best.fresh, best.old)
	}
}

type matcher struct {
	previous Version
	layout   *patch.Layout
	zones    map[patch.Coord]*patch.Zone
	layers   pairing[patch.LayerID]
	tilesets pairing[patch.TilesetID]
}

// Follow renumbers a layout, its zones and its rules, and returns the next Roster. A
// first version follows one with no Layout.
func Follow(previous Version, layout *patch.Layout, zones map[patch.Coord]*patch.Zone, rules *world.Rules) Roster {
	first := previous.Layout == nil
	previous.Layout = cmp.Or(previous.Layout, &patch.Layout{})
	m := &matcher{previous, layout, zones, newPairing[patch.LayerID](), newPairing[patch.TilesetID]()}
	layers, lastLayers := layerMembers(layout.Layers), layerMembers(previous.Layout.Layers)
	goneLayers := without(previous.Roster.Layers, lastLayers)
	var tilesets []Member[patch.TilesetID]
	for _, listed := range rules.Tiles.Tilesets {
		tilesets = append(tilesets, Member[patch.TilesetID]{listed.ID, listed.Name, listed.Look})
	}
	tilesets = append(tilesets, without(tilesetMembers(layout.Tilesets), tilesets)...)
	allTilesets := append(without(tilesetMembers(previous.Layout.Tilesets), previous.Roster.Tilesets), previous.Roster.Tilesets...)

	m.tilesets.joinAlike(without(tilesets, tilesetMembers(layout.Tilesets)), allTilesets, same)
	m.pinTilesets()
	m.tilesets.joinAlike(tilesets, without(allTilesets, tilesetMembers(previous.Layout.Tilesets)), same)
	m.matchLayers(layers, lastLayers, goneLayers)
	m.matchTilesets(tilesets, allTilesets)
	if !first {
		m.renumber(rules)
	}
	return Roster{m.layers.enrol(layers, append(lastLayers, goneLayers...)), m.tilesets.enrol(tilesets, allTilesets)}
}

// compare calls visit with both versions of each zone that both have.
func (m *matcher) compare(visit func(fresh, old *patch.Zone)) {
	if m.previous.Layout.ZoneSize != m.layout.ZoneSize || m.previous.Zone == nil {
		return
	}
	for at, fresh := range m.zones {
		if old := m.previous.Zone(at); old != nil && old.Size == fresh.Size {
			visit(fresh, old)
		}
	}
}

func (m *matcher) renumber(rules *world.Rules) {
	same := true
	highest := 0
	for fresh := range m.tilesets.old {
		highest = max(highest, int(fresh))
	}
	tilesets := make([]patch.TilesetID, highest+2) // the last stands for all that are unknown
	for fresh, old := range m.tilesets.old {
		tilesets[fresh], same = old, same && fresh == old
	}
	oldTileset := func(fresh patch.TilesetID) patch.TilesetID { return tilesets[min(int(fresh), highest+1)] }
	entities := func(list []patch.Entity) {
		for i := range list {
			list[i].Layer, list[i].Tile.Tileset = m.layers.old[list[i].Layer], oldTileset(list[i].Tile.Tileset)
		}
	}
	entities(rules.Objects)
	m.renumberRules(&rules.Tiles, tilesets)
	for _, z := range m.zones {
		entities(z.Entities)
		for i, plane := range z.Planes {
			z.Planes[i].Layer = m.layers.old[plane.Layer]
			for j := 0; !same && j < len(plane.Cells); j++ {
				plane.Cells[j].Tileset = oldTileset(plane.Cells[j].Tileset)
			}
		}
		for i, d := range z.Decals {
			z.Decals[i].Layer, z.Decals[i].Tile.Tileset = m.layers.old[d.Layer], oldTileset(d.Tile.Tileset)
		}
		slices.SortFunc(z.Planes, func(a, b patch.Plane) int { return cmp.Compare(a.Layer, b.Layer) })
		slices.SortStableFunc(z.Decals, func(a, b patch.Decal) int { return cmp.Compare(a.Layer, b.Layer) })
	}
	for i, l := range m.layout.Layers {
		m.layout.Layers[i].ID = m.layers.old[l.ID]
	}
	for i, ref := range m.layout.Tilesets {
		m.layout.Tilesets[i].ID = oldTileset(ref.ID)
	}
	slices.SortFunc(m.layout.Tilesets, func(a, b patch.TilesetRef) int { return cmp.Compare(a.ID, b.ID) })
}

func (m *matcher) renumberRules(rules *world.TileRules, tilesets []patch.TilesetID) {
	for i, l := range rules.Layers {
		rules.Layers[i].ID = m.layers.old[l.ID]
		for j, tile := range l.Free {
			l.Free[j].Tileset = tilesets[tile.Tileset]
		}
	}
	for i, listed := range rules.Tilesets {
		rules.Tilesets[i].ID = tilesets[listed.ID]
	}
	slices.SortFunc(rules.Tilesets, func(a, b world.ListedTileset) int { return cmp.Compare(a.ID, b.ID) })
}
