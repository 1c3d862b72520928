package stable

import (
	"slices"

	"github.com/everacre/everacre/patch"
)

func (m *matcher) matchLayers(fresh, last, gone []Member[patch.LayerID]) {
	if !slices.EqualFunc(fresh, last, same) || repeatsName(m.layout.Layers) {
		m.layers.joinBest(m.layerScores())
	}
	m.layers.joinAlike(fresh, last, same)
	m.layers.joinAlike(fresh, gone, same)
	m.layers.joinAlike(fresh, last, sameSort)
	m.layers.inventAll(fresh, slices.Concat(last, gone))
}

func repeatsName(layers []patch.Layer) bool {
	seen := map[string]bool{}
	for _, l := range layers {
		seen[l.Name] = true
	}
	return len(seen) < len(layers)
}

// layerScores rates each pair of layers by the share of their content that they
// have in common. Equal content beats all else, and a name settles close calls.
func (m *matcher) layerScores() map[pair[patch.LayerID]]float64 {
	common := map[pair[patch.LayerID]]int{}
	freshSize, oldSize := map[patch.LayerID]int{}, map[patch.LayerID]int{}
	pinned := make([]patch.TilesetID, 1<<16)
	for a, b := range m.tilesets.old {
		pinned[a] = b
	}
	m.compare(func(fresh, old *patch.Zone) {
		// With very many layers, a sample of the cells bounds the work.
		step := 1 + len(fresh.Planes)*len(old.Planes)/1024
		measure(fresh, step, freshSize)
		measure(old, step, oldSize)
		for _, a := range fresh.Planes {
			for _, b := range old.Planes {
				if n := sameCells(a.Cells, b.Cells, step, pinned); n > 0 {
					common[pair[patch.LayerID]{a.Layer, b.Layer}] += n
				}
			}
		}
		eachLoosePair(fresh, old, func(a, b loose) { common[pair[patch.LayerID]{a.layer, b.layer}]++ })
	})
	scores := map[pair[patch.LayerID]]float64{}
	for _, a := range m.layout.Layers {
		for _, b := range m.previous.Layout.Layers {
			key, score := pair[patch.LayerID]{a.ID, b.ID}, 0.0
			if n := common[key]; n > 0 {
				if score = float64(n) / float64(freshSize[a.ID]+oldSize[b.ID]-n); score == 1 {
					score = 2
				}
			}
			if a.Name == b.Name {
				score += 0.25
			}
			if a.Kind == b.Kind && score > 0 {
				scores[key] = score
			}
		}
	}
	return scores
}

// measure counts each layer's tiles and entities in a zone.
func measure(z *patch.Zone, step int, sizes map[patch.LayerID]int) {
	for _, plane := range z.Planes {
		n := 0
		for i := 0; i < len(plane.Cells); i += step {
			if plane.Cells[i].Tileset != 0 {
				n++
			}
		}
		sizes[plane.Layer] += n
	}
	for _, d := range z.Decals {
		sizes[d.Layer]++
	}
	for _, e := range z.Entities {
		sizes[e.Layer]++
	}
}

// sameCells counts equal tiles. A tileset that is not yet paired equals any.
func sameCells(fresh, old []patch.Tile, step int, pinned []patch.TilesetID) (n int) {
	for i := 0; i < len(fresh); i += step {
		a, b := fresh[i], old[i]
		if a.Tileset != 0 && b.Tileset != 0 && a.Index == b.Index && a.Flip == b.Flip &&
			(pinned[a.Tileset] == 0 || pinned[a.Tileset] == b.Tileset) {
			n++
		}
	}
	return n
}
