package ldtk

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

func (t *reader) newTileset(at problem.Place, name string, size int32) *model.Tileset {
	// Tiles hang from a cell's top in LDtk, and stand on its bottom in a zone.
	offset := patch.Point{Y: float64(size - t.grid)}
	return &model.Tileset{Place: at, Tileset: patch.Tileset{Name: name, TileWidth: size, TileHeight: size, Offset: offset}}
}

// tileset returns the id of a project's tileset, or 0 after an error.
func (t *reader) tileset(at problem.Place, uid int) patch.TilesetID {
	if id, ok := t.tilesets[uid]; ok {
		return id
	}
	i := slices.IndexFunc(t.project.defs.Tilesets, func(d tilesetDef) bool { return d.UID == uid })
	if i < 0 {
		t.Error(at, resave, "tileset %d is not in the project", uid)
		return 0
	}
	def := t.project.defs.Tilesets[i]
	if def.TileGridSize < 1 || min(def.Spacing, def.Padding, def.PxWid) < 0 || max(def.TileGridSize, def.Spacing, def.Padding, def.PxWid) > limit.ImageSide {
		t.Error(t.project.place, resave, "tileset %q has an impossible size, spacing or padding", def.Identifier)
		return 0
	}
	set := t.newTileset(t.project.place, def.Identifier, def.TileGridSize)
	set.Margin, set.Spacing = def.Padding, def.Spacing
	if def.RelPath != "" { // LDtk's built-in icons have no file
		set.Image = t.m.Show(t.Picture(t.project.place, def.RelPath))
	}
	// LDtk counts a part of a column as a whole one.
	pitch := def.TileGridSize + def.Spacing
	set.Columns = max((def.PxWid-2*def.Padding+pitch-1)/pitch, 1)
	set.Tiles = tileInfos(def)
	set.SortTiles()
	t.tilesets[uid] = t.m.AddTileset(set)
	return t.tilesets[uid]
}

// tileInfos turns a tile's enum tags into true properties, and its custom data
// into the property "data".
func tileInfos(def tilesetDef) (infos []patch.TileInfo) {
	props := map[uint32]map[string]any{}
	put := func(index uint32, name string, value any) {
		if props[index] == nil {
			props[index] = map[string]any{}
			infos = append(infos, patch.TileInfo{Index: index, Props: props[index]})
		}
		props[index][name] = value
	}
	for _, tag := range def.EnumTags {
		for _, index := range tag.TileIDs {
			put(index, tag.EnumValueID, true)
		}
	}
	for _, custom := range def.CustomData {
		put(custom.TileID, "data", strings.TrimSpace(custom.Data))
	}
	return infos
}

// indexAt returns the index of the tile at a place in the sheet.
func indexAt(set *model.Tileset, x, y int32) uint32 {
	pitch := set.TileWidth + set.Spacing
	return uint32(max(y-set.Margin, 0)/pitch)*uint32(set.Columns) + uint32(max(x-set.Margin, 0)/pitch)
}
