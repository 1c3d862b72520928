package world

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
)

// What is decoded is forgotten beyond these bounds, and decoded again at need.
const (
	maxDecodedCells    = 8 << 20
	maxDecodedTilesets = 1024
)

// decoded holds, by their hashes, the parts of maps that hooks have read lately.
type decoded struct {
	zones    map[patch.Hash]*baseZone
	cells    int
	tilesets map[patch.Hash]*tileset
}

// baseZone is the tiles of a builder's zone.
type baseZone struct {
	planes []patch.Plane
	decals map[layerCell][]patch.Tile
}

type layerCell struct {
	layer patch.LayerID
	cell  int32
}

// tileset is TilesetRules with their indexes.
type tileset struct {
	TilesetRules
	byIndex map[uint32]*TileRule
	byClass map[string]*TileRule
	reach   []patch.Coord // every cell that some tile's shapes cover
}

// tiling is a terrain's layers and tilesets. It is made when a hook first needs it.
type tiling struct {
	data     *MapData
	decoded  *decoded
	layers   []tileLayer
	tilesets []listedTileset

	reach    []patch.Coord // every cell that some tile may block, from its own
	furthest int32         // the most tiles between a tile and a cell that it blocks
	walls    map[patch.Coord]*fixedWalls
	hash     patch.Hash // of all that decides how tiles block

	// The zone that was read last, which is most often the next one too.
	lastAt patch.Coord
	last   *baseZone
}

type tileLayer struct {
	LayerRules
	name string
}

type listedTileset struct {
	ListedTileset
	*tileset
}

func (w *World) tilingOf(t *terrain) *tiling {
	if t.tiling == nil {
		t.tiling = newTiling(t.data, &w.edits.decoded)
	}
	return t.tiling
}

func newTiling(data *MapData, d *decoded) *tiling {
	t, rules := &tiling{data: data, decoded: d, reach: []patch.Coord{{}}}, data.Rules.Tiles
	layout := cmp.Or(data.Layout, &patch.Layout{})
	var shift int32
	for _, l := range layout.Layers {
		if l.Kind != "tiles" {
			continue
		}
		layer := tileLayer{LayerRules{ID: l.ID}, l.Name}
		if i := slices.IndexFunc(rules.Layers, func(r LayerRules) bool { return r.ID == l.ID }); i >= 0 {
			layer.LayerRules = rules.Layers[i]
		}
		t.layers, shift = append(t.layers, layer), max(shift, distanceOf(layer.Shift))
	}
	for _, listed := range data.Tilesets() {
		set := d.tileset(listed.Rules, data.TilesetRules[listed.Rules])
		t.tilesets, t.reach = append(t.tilesets, listedTileset{listed, set}), append(t.reach, set.reach...)
	}
	slices.SortFunc(t.reach, patch.Coord.Compare)
	t.reach = slices.Compact(t.reach)
	for _, offset := range t.reach {
		t.furthest = max(t.furthest, shift+distanceOf(offset))
	}
	t.indexWalls()
	text, _ := json.Marshal([]any{data.Bounds, t.layers, data.Tilesets()}) // these are plain values
	t.hash = patch.Sum(text)
	return t
}

func distanceOf(c patch.Coord) int32 { return max(c.X, -c.X, c.Y, -c.Y) }

// Tilesets returns all that game code can use on the map. A revision that was stored
// without their rules has those of its layout, whose tiles have classes and never block.
func (m *MapData) Tilesets() []ListedTileset {
	if m.Rules.Tiles.Tilesets != nil || m.Layout == nil {
		return m.Rules.Tiles.Tilesets
	}
	listed := make([]ListedTileset, len(m.Layout.Tilesets))
	for i, ref := range m.Layout.Tilesets {
		listed[i].TilesetRef = ref
		listed[i].Rules, _ = patch.ParseHash(ref.Asset)
	}
	return listed
}

func (d *decoded) tileset(hash patch.Hash, text []byte) *tileset {
	if set := d.tilesets[hash]; set != nil {
		return set
	}
	set := &tileset{byIndex: map[uint32]*TileRule{}, byClass: map[string]*TileRule{}}
	_ = json.Unmarshal(text, &set.TilesetRules) // without rules, it is a plain sheet
	for i := range slices.Backward(set.Tiles) {
		rule := &set.Tiles[i]
		set.byIndex[rule.Index], set.byClass[rule.Class] = rule, rule
		for _, cell := range slices.Concat(rule.Shapes...) {
			set.reach = append(set.reach, cell.Coord)
		}
	}
	slices.SortFunc(set.reach, patch.Coord.Compare)
	set.reach = slices.Compact(set.reach)
	if d.tilesets == nil || len(d.tilesets) >= maxDecodedTilesets {
		d.tilesets = map[patch.Hash]*tileset{}
	}
	d.tilesets[hash] = set
	return set
}

func (s *tileset) lacks(index uint32) bool {
	return (s.Collection || s.Count > 0 && index >= s.Count) && s.byIndex[index] == nil
}

var noZone = &baseZone{}

func (d *decoded) zone(data ZoneData) *baseZone {
	if data.Bytes == nil {
		return noZone
	}
	if z := d.zones[data.Hash]; z != nil {
		return z
	}
	whole, err := patch.DecodeZone(data.Bytes)
	if err != nil {
		panic(err)
	}
	z := &baseZone{planes: whole.Planes, decals: map[layerCell][]patch.Tile{}}
	for _, decal := range whole.Decals {
		key := layerCell{decal.Layer, decal.Y*whole.Size + decal.X}
		z.decals[key] = append(z.decals[key], decal.Tile)
	}
	if d.zones == nil || d.cells > maxDecodedCells {
		d.zones, d.cells = map[patch.Hash]*baseZone{}, 0
	}
	d.zones[data.Hash] = z
	d.cells += len(z.planes)*int(whole.Size*whole.Size) + 8*len(whole.Decals) + 64
	return z
}

// base returns the builder's tile in a cell, and those that are stacked on it.
func (t *tiling) base(layer patch.LayerID, x, y int32) (tile patch.Tile, stacked []patch.Tile) {
	size := t.data.ZoneSize
	zoneX, inX := patch.Locate(x, size)
	zoneY, inY := patch.Locate(y, size)
	if at := (patch.Coord{X: zoneX, Y: zoneY}); t.last == nil || at != t.lastAt {
		t.lastAt, t.last = at, t.decoded.zone(t.data.Zones[at])
	}
	for _, plane := range t.last.planes {
		if plane.Layer == layer {
			tile = plane.Cells[inY*size+inX]
		}
	}
	if len(t.last.decals) > 0 {
		stacked = t.last.decals[layerCell{layer, inY*size + inX}]
	}
	if tile.Tileset == 0 && len(stacked) > 0 {
		return stacked[0], stacked[1:]
	}
	return tile, stacked
}

// layerNamed finds a tile layer by its whole name, or else by its name in its group.
func (t *tiling) layerNamed(name string) *tileLayer {
	for i := range t.layers {
		if t.layers[i].name == name {
			return &t.layers[i]
		}
	}
	for i := range t.layers {
		if strings.HasSuffix(t.layers[i].name, "/"+name) {
			return &t.layers[i]
		}
	}
	return nil
}

func (t *tiling) layer(id patch.LayerID) *tileLayer {
	for i := range t.layers {
		if t.layers[i].ID == id {
			return &t.layers[i]
		}
	}
	return nil
}

func (t *tiling) tileset(id patch.TilesetID) *listedTileset {
	for i := range t.tilesets {
		if t.tilesets[i].ID == id {
			return &t.tilesets[i]
		}
	}
	return nil
}

// rule returns what a tile's tileset says of it, or nil.
func (t *tiling) rule(tile patch.Tile) *TileRule {
	if set := t.tileset(tile.Tileset); set != nil {
		return set.byIndex[tile.Index]
	}
	return nil
}

// blocks returns how a tile of a layer blocks a cell, counted from its own.
func (t *tiling) blocks(l *tileLayer, tile patch.Tile, offset patch.Coord) (b Blocking) {
	if tile.Tileset == 0 || l.Passes {
		return b
	}
	rule := cmp.Or(t.rule(tile), &plainTile)
	own := rule.Blocks
	if l.Values {
		own = rule.AsValue
	}
	if !rule.Free && !slices.Contains(l.Free, patch.Tile{Tileset: tile.Tileset, Index: tile.Index}) {
		own = Blocking{cmp.Or(own.Open, l.Blocks.Open), own.Secret | l.Blocks.Secret}
	}
	if offset == (patch.Coord{}) {
		if b = own; len(rule.Shapes) > 0 && t.data.Collision.Precision == 4 {
			b.Open = 0 // the shapes say where
		}
		b.Secret &^= b.Open
	}
	if len(rule.Shapes) > 0 {
		for _, cell := range rule.Shapes[int(tile.Flip)%len(rule.Shapes)] {
			if cell.Coord == offset {
				b.Open |= cell.in(own.Open.Classes())
			}
		}
	}
	return b
}

var plainTile TileRule

func eachCell(r patch.Rect, visit func(x, y int32)) {
	for y := range r.Height {
		for x := range r.Width {
			visit(r.X+x, r.Y+y)
		}
	}
}

func intersection(a, b patch.Rect) patch.Rect {
	axis := func(a, aLength, b, bLength int32) (first, length int32) {
		first = max(a, b)
		return first, int32(max(min(int64(a)+int64(aLength), int64(b)+int64(bLength))-int64(first), 0))
	}
	var r patch.Rect
	r.X, r.Width = axis(a.X, a.Width, b.X, b.Width)
	r.Y, r.Height = axis(a.Y, a.Height, b.Y, b.Height)
	return r
}

func holds(r patch.Rect, x, y int32) bool {
	return x >= r.X && y >= r.Y && int64(x)-int64(r.X) < int64(r.Width) && int64(y)-int64(r.Y) < int64(r.Height)
}
