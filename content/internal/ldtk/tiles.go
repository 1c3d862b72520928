package ldtk

import (
	"math"

	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

// A canvas fills a layer in small chunks, since most layers are mostly empty.
type canvas struct {
	*reader
	layer   *model.Layer
	chunks  map[patch.Coord][]uint32
	covered map[patch.Coord]bool // cells that a decal lies over
}

func (t *reader) canvas(layer *model.Layer) *canvas {
	return &canvas{t, layer, map[patch.Coord][]uint32{}, map[patch.Coord]bool{}}
}

// cell returns where a cell is kept, or nil past a limit.
func (c *canvas) cell(x, y int32) *uint32 {
	const side = 16
	chunkX, inX := patch.Locate(x, side)
	chunkY, inY := patch.Locate(y, side)
	at := patch.Coord{X: chunkX, Y: chunkY}
	if c.chunks[at] == nil {
		area := patch.Rect{X: chunkX * side, Y: chunkY * side, Width: side, Height: side}
		if !c.m.Reserve(c.layer.Place, area) {
			return nil
		}
		c.chunks[at] = make([]uint32, side*side)
		c.layer.Chunks = append(c.layer.Chunks, model.Chunk{Rect: area, Cells: c.chunks[at]})
	}
	return &c.chunks[at][inY*side+inX]
}

// put draws a square tile at a place in pixels, over all that were put before.
// Planes are drawn before decals, so a tile that a decal touches is a decal too.
func (c *canvas) put(px, py, size int32, tile patch.Tile, transparency uint8) bool {
	x, dx := patch.Locate(px, c.grid)
	y, dy := patch.Locate(py, c.grid)
	cell := c.cell(x, y)
	if cell == nil {
		return false
	}
	if *cell == 0 && dx == 0 && dy == 0 && transparency == 0 && size <= c.grid && !c.covered[patch.Coord{X: x, Y: y}] {
		*cell = c.m.Index(tile)
		return true
	}
	c.layer.Decals = append(c.layer.Decals, patch.Decal{X: x, Y: y, DX: dx, DY: dy, Tile: tile, Transparency: transparency})
	const reach = 8 // cells; bounds the work for giant tiles
	for down := range min((dy+size-1)/c.grid+1, reach) {
		for across := range min((dx+size-1)/c.grid+1, reach) {
			c.covered[patch.Coord{X: x + across, Y: y + down}] = true
		}
	}
	return true
}

func (t *reader) tiles(layer *model.Layer, source *layerInstance, tiles []tile) {
	if source.Tileset == nil {
		t.Error(layer.Place, resave, "layer %q has tiles but no tileset", layer.Name)
		return
	}
	id := t.tileset(layer.Place, *source.Tileset)
	if id == 0 {
		return
	}
	set, c := t.m.Tilesets[id-1], t.canvas(layer)
	for _, placed := range tiles {
		var transparency uint8
		if placed.A != nil {
			transparency = uint8(math.Round(255 * (1 - min(max(*placed.A, 0), 1))))
		}
		flip := patch.Flip(placed.F) & (patch.FlipHorizontal | patch.FlipVertical)
		tile := patch.Tile{Tileset: id, Index: indexAt(set, placed.Src[0], placed.Src[1]), Flip: flip}
		if !c.put(placed.Px[0], placed.Px[1], set.TileWidth, tile, transparency) {
			return
		}
	}
}

// intGrid reads a layer's values as the tiles of a tileset of plain colours.
func (t *reader) intGrid(layer *model.Layer, source *layerInstance, def layerDef) {
	set := t.newTileset(layer.Place, source.Identifier, source.Grid)
	for _, v := range def.IntGridValues {
		set.Tiles = append(set.Tiles, patch.TileInfo{Index: v.Value, Type: v.Identifier, Color: model.Color(v.Color)})
	}
	set.SortTiles()
	id, c := t.m.AddTileset(set), t.canvas(layer)
	if len(source.IntGridCSV) == 0 && len(source.OldIntGrid) > 0 {
		t.Error(layer.Place, resave, "layer %q has its values in the form that LDtk wrote before version 0.8", layer.Name)
	}
	if id == 0 || len(source.IntGridCSV) == 0 {
		return
	}
	if source.Columns < 1 || len(source.IntGridCSV)%int(source.Columns) != 0 {
		t.Error(layer.Place, resave, "layer %q has %d values, which do not make rows of %d", layer.Name, len(source.IntGridCSV), source.Columns)
		return
	}
	// A value on a coarser grid stands for all the map's cells under it.
	step := source.Grid
	if source.Grid%t.grid == 0 && source.Grid/t.grid <= 16 {
		step = t.grid
		set.TileWidth, set.TileHeight, set.Offset.Y = step, step, 0
	}
	for i, value := range source.IntGridCSV {
		x, y := int32(i)%source.Columns*source.Grid, int32(i)/source.Columns*source.Grid
		for dy := int32(0); value != 0 && dy < source.Grid; dy += step {
			for dx := int32(0); dx < source.Grid; dx += step {
				if !c.put(x+dx, y+dy, step, patch.Tile{Tileset: id, Index: value}, 0) {
					return
				}
			}
		}
	}
}
