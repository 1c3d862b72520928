package world

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// Tile names a tile by Tileset and Index, or else by Class, which Tileset may narrow.
// The zero Tile is an empty cell. One that is read has all three.
type Tile struct {
	Tileset string     `json:"tileset,omitempty"`
	Index   uint32     `json:"index"`
	Class   string     `json:"class,omitempty"`
	Flip    patch.Flip `json:"flip,omitempty"`
}

// MapInfo describes a map or an instance.
type MapInfo struct {
	Bounds   patch.Rect     `json:"bounds"`
	Layers   []string       `json:"layers"` // those of tiles, from the bottom up
	Tilesets []string       `json:"tilesets"`
	Props    map[string]any `json:"props,omitempty"` // they must not be changed
}

// EditError is what a hook panics with when it names a wrong map, layer, tile or place,
// or sets too many cells.
type EditError string

func (e EditError) Error() string { return string(e) }

func failEdit(format string, args ...any) { panic(EditError(fmt.Sprintf(format, args...))) }

// Map describes a published map or an open instance.
func (tx *Tx) Map(name string) (MapInfo, bool) {
	a := tx.w.atlas.published(name)
	if a == nil {
		return MapInfo{}, false
	}
	t := tx.w.tilingOf(a.terrain)
	info := MapInfo{Bounds: a.data.Bounds, Layers: t.layerNames(), Tilesets: t.tilesetNames()}
	if a.data.Layout != nil {
		info.Props = a.data.Layout.Props
	}
	return info, true
}

// Tile returns the tile at a place as played. Outside the map there is none.
func (tx *Tx) Tile(at Place, layer string) Tile {
	a, t := tx.tiled(at.Map)
	l := t.mustLayer(layer)
	x, y := at.Vec().Tile()
	if !holds(a.data.Bounds, x, y) {
		return Tile{}
	}
	tile := t.played(a.sheet, l, x, y)
	set := t.tileset(tile.Tileset)
	if set == nil {
		return Tile{}
	}
	named := Tile{Tileset: set.Name, Index: tile.Index, Flip: tile.Flip}
	if rule := t.rule(tile); rule != nil {
		named.Class = rule.Class
	}
	return named
}

// TileProps returns the properties that a map's tileset gives a tile, the server's own
// among them. They must not be changed.
func (tx *Tx) TileProps(mapName string, tile Tile) map[string]any {
	_, t := tx.tiled(mapName)
	if rule := t.rule(t.mustTile(tile)); rule != nil {
		return rule.Props
	}
	return nil
}

// SetTile changes the tile at a place, for all players and for good. The cell then
// blocks as it would in the builder's file. Setting the builder's tile removes the edit.
func (tx *Tx) SetTile(at Place, layer string, tile Tile) {
	a, t := tx.tiled(at.Map)
	tx.fillTiles(a, t, a.cellAt(at), layer, tile)
}

// FillTiles is SetTile for a rectangle.
func (tx *Tx) FillTiles(mapName string, cells patch.Rect, layer string, tile Tile) {
	a, t := tx.tiled(mapName)
	tx.fillTiles(a, t, cells, layer, tile)
}

func (tx *Tx) fillTiles(a *area, t *tiling, cells patch.Rect, layer string, tile Tile) {
	l, id := t.mustLayer(layer), t.mustTile(tile)
	tx.beginFill(a, cells)
	eachCell(cells, func(x, y int32) { tx.w.setTile(a, l, x, y, id) })
}

// SetSolid makes a cell a wall or free, whatever its tiles say, until a tile that blocks
// is put there. Setting what the tiles say removes the edit.
func (tx *Tx) SetSolid(at Place, solid bool) { tx.FillSolid(at.Map, tx.cellAt(at), solid) }

// FillSolid is SetSolid for a rectangle.
func (tx *Tx) FillSolid(mapName string, cells patch.Rect, solid bool) {
	var wall patch.Block
	if solid {
		wall = patch.Wall
	}
	tx.force(mapName, cells, wall)
}

// SetCollision is SetSolid for one of the map's collision classes, such as "water".
func (tx *Tx) SetCollision(at Place, class string) { tx.FillCollision(at.Map, tx.cellAt(at), class) }

// FillCollision is SetCollision for a rectangle.
func (tx *Tx) FillCollision(mapName string, cells patch.Rect, class string) {
	a, _ := tx.tiled(mapName)
	if err := a.checkClasses(class); err != nil {
		failEdit("%v", err)
	}
	tx.force(mapName, cells, patch.Whole(a.data.Collision.Class(class)))
}

func (tx *Tx) force(mapName string, cells patch.Rect, wall patch.Block) {
	a, t := tx.tiled(mapName)
	tx.beginFill(a, cells)
	eachCell(cells, func(x, y int32) {
		played, base := t.tilesWall(a.sheet, x, y)
		forced := feed.Blocked(wall)
		if wall == played.all() {
			forced = patch.Tile{}
		}
		if tx.w.write(a, x, y, forcedPlane, forced, uint32(base.all())) {
			tx.w.reblock(a, x, y)
		}
	})
}

// ClearEdits returns a rectangle to the builders' map, and counts the cells that had an
// edit. The rectangle may reach outside the map.
func (tx *Tx) ClearEdits(mapName string, cells patch.Rect) (cleared int) {
	a, t := tx.tiled(mapName)
	if a.sheet == nil {
		return 0
	}
	for _, z := range a.sheet.touching(cells) {
		edits := keep(slices.Clone(z.entries), func(e cellEntry) bool {
			x, y := feed.TileOf(z.at, e.key.cell())
			return e.live() && (e.isTile() || e.key.plane() == forcedPlane) && holds(cells, x, y)
		})
		tx.w.beginEdit(a, len(edits))
		for i, e := range edits {
			if i == 0 || edits[i-1].key.cell() != e.key.cell() {
				cleared++
			}
			x, y := feed.TileOf(z.at, e.key.cell())
			reblock := func(x, y int32) { tx.w.reblock(a, x, y) }
			tx.w.write(a, x, y, e.key.plane(), patch.Tile{}, 0)
			if !e.isTile() {
				reblock(x, y)
			} else if l := t.layer(patch.LayerID(e.key.plane())); l != nil {
				tile, _ := t.shown(edits[i:i+1], l.ID)
				t.eachReached(l, tile, x, y, reblock)
				t.eachReachedByBase(l, x, y, reblock)
			}
		}
	}
	return cleared
}

func (w *World) setTile(a *area, l *tileLayer, x, y int32, tile patch.Tile) {
	t := a.tiling
	base, _ := t.base(l.ID, x, y)
	old, wasEdited := t.shown(a.sheet.entries(x, y), l.ID)
	value := tile
	switch tile {
	case base:
		value = patch.Tile{}
	case patch.Tile{}:
		value = feed.Emptied
	}
	changed := w.write(a, x, y, plane(l.ID), value, markOf(base))
	reblock := func(x, y int32) { w.reblock(a, x, y) }
	t.eachReached(l, tile, x, y, func(x, y int32) {
		if w.write(a, x, y, forcedPlane, patch.Tile{}, 0) || changed {
			reblock(x, y)
		}
	})
	if changed && wasEdited {
		t.eachReached(l, old, x, y, reblock)
	}
	if changed && (!wasEdited || tile == base) {
		t.eachReachedByBase(l, x, y, reblock)
	}
}

func (t *tiling) played(s *sheet, l *tileLayer, x, y int32) patch.Tile {
	tile, edited := t.shown(s.entries(x, y), l.ID)
	if !edited {
		tile, _ = t.base(l.ID, x, y)
	}
	return tile
}

func (tx *Tx) tiled(mapName string) (*area, *tiling) {
	a := tx.w.atlas.published(mapName)
	if a == nil {
		panic(fmt.Errorf("%w: %w", ErrNoMap, EditError(fmt.Sprintf("%.200q", mapName))))
	}
	a.mustBeHere()
	return a, tx.w.tilingOf(a.terrain)
}

// cellAt returns the cell that holds a place on its map.
func (tx *Tx) cellAt(at Place) patch.Rect {
	a, _ := tx.tiled(at.Map)
	return a.cellAt(at)
}

func (a *area) cellAt(at Place) patch.Rect {
	b := a.data.Bounds
	inside := at.X >= float64(b.X) && at.Y >= float64(b.Y) && at.X < float64(b.X+b.Width) && at.Y < float64(b.Y+b.Height)
	if !inside {
		failEdit("(%v, %v) is outside %s", at.X, at.Y, extentOf(a))
	}
	return patch.Rect{X: int32(math.Floor(at.X)), Y: int32(math.Floor(at.Y)), Width: 1, Height: 1}
}

func (tx *Tx) beginFill(a *area, r patch.Rect) {
	if r.Width < 0 || r.Height < 0 || r.Width > 0 && r.Height > 0 && intersection(r, a.data.Bounds) != r {
		failEdit("%d by %d tiles at (%d, %d) are not within %s", r.Width, r.Height, r.X, r.Y, extentOf(a))
	}
	tx.w.beginEdit(a, int(min(int64(r.Width)*int64(r.Height), MaxEditsInHook+1)))
}

func extentOf(a *area) string {
	b := a.data.Bounds
	return fmt.Sprintf("map %q, which runs from (%d, %d) to (%d, %d)", a.name, b.X, b.Y, b.X+b.Width-1, b.Y+b.Height-1)
}

func (t *tiling) mustLayer(name string) *tileLayer {
	l := t.layerNamed(name)
	if l == nil {
		failEdit("map %q has no tile layer %.200q; it has %s", t.data.Name, name, listOf(t.layerNames()))
	}
	return l
}

func (t *tiling) mustTile(tile Tile) patch.Tile {
	if tile.Flip > 15 {
		failEdit("a tile's flip is from 0 to 15, not %d", tile.Flip)
	}
	if tile.Tileset == "" && tile.Class == "" {
		if tile.Index != 0 {
			failEdit("tile %d needs a tileset; map %q has %s", tile.Index, t.data.Name, listOf(t.tilesetNames()))
		}
		return patch.Tile{}
	}
	named := false
	for i := range t.tilesets {
		set := &t.tilesets[i]
		if tile.Tileset != "" && set.Name != tile.Tileset {
			continue
		}
		named = true
		if index, ok := set.indexOf(tile); ok {
			return patch.Tile{Tileset: set.ID, Index: index, Flip: tile.Flip}
		}
	}
	switch {
	case tile.Tileset == "":
		failEdit("no tileset of map %q has a tile of class %.200q", t.data.Name, tile.Class)
	case !named:
		failEdit("map %q has no tileset %.200q; it has %s", t.data.Name, tile.Tileset, listOf(t.tilesetNames()))
	case tile.Class != "":
		failEdit("tileset %q has no tile of class %.200q", tile.Tileset, tile.Class)
	}
	panic(EditError(fmt.Sprintf("tileset %q has no tile %d", tile.Tileset, tile.Index)))
}

// indexOf takes a tile that was read as it is, and otherwise the first of its class.
func (s *tileset) indexOf(tile Tile) (index uint32, ok bool) {
	if tile.Class == "" {
		return tile.Index, !s.lacks(tile.Index)
	}
	if rule := s.byIndex[tile.Index]; rule != nil && rule.Class == tile.Class {
		return tile.Index, true
	}
	if rule := s.byClass[tile.Class]; rule != nil {
		return rule.Index, true
	}
	return 0, false
}

func (t *tiling) layerNames() (names []string) {
	for _, l := range t.layers {
		names = append(names, l.name)
	}
	return names
}

func (t *tiling) tilesetNames() (names []string) {
	for _, set := range t.tilesets {
		names = append(names, set.Name)
	}
	return names
}

func listOf(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Trim(fmt.Sprintf("%q", names), "[]")
}
