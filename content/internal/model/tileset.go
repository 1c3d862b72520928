package model

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// A Tileset is a definition with all its properties.
type Tileset struct {
	patch.Tileset
	Place problem.Place
	Count uint32 // tiles in the sheet; 0 when there is none
	// Collection is set when Tiles lists every tile that there is.
	Collection bool
	// Shapes are tiles' collision shapes, in pixels from their top-left corners.
	Shapes map[uint32][]patch.Entity
}

// Cut works out the columns and count from the sheet's real size, which is often
// not the one that a file states.
func (t *Tileset) Cut() {
	if t.Image == nil || t.TileWidth <= 0 || t.TileHeight <= 0 {
		return
	}
	t.Columns = max((t.Image.Width-t.Margin+t.Spacing)/(t.TileWidth+t.Spacing), 0)
	rows := max((t.Image.Height-t.Margin+t.Spacing)/(t.TileHeight+t.Spacing), 0)
	t.Count = uint32(t.Columns) * uint32(rows)
}

// Info returns what the tileset says of one tile, or nil.
func (t *Tileset) Info(index uint32) *patch.TileInfo {
	i, found := slices.BinarySearchFunc(t.Tiles, index, func(info patch.TileInfo, index uint32) int {
		return cmp.Compare(info.Index, index)
	})
	if !found {
		return nil
	}
	return &t.Tiles[i]
}

// Lacks reports whether the tileset is known to have no such tile.
func (t *Tileset) Lacks(index uint32) bool {
	return (t.Collection || t.Count > 0 && index >= t.Count) && t.Info(index) == nil
}

// SortTiles puts Tiles in the order that Info needs, and drops repeats.
func (t *Tileset) SortTiles() {
	slices.SortStableFunc(t.Tiles, func(a, b patch.TileInfo) int { return cmp.Compare(a.Index, b.Index) })
	t.Tiles = slices.CompactFunc(t.Tiles, func(a, b patch.TileInfo) bool { return a.Index == b.Index })
}

// Size returns a tile's size in pixels.
func (t *Tileset) Size(index uint32) (width, height float64) {
	if info := t.Info(index); info != nil && info.Image != nil {
		if crop := info.Image.Crop; crop.Width > 0 {
			return float64(crop.Width), float64(crop.Height)
		}
		return float64(info.Image.Width), float64(info.Image.Height)
	}
	return float64(t.TileWidth), float64(t.TileHeight)
}
