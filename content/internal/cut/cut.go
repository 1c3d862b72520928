// Package cut gives a map's names their meaning, splits what players may see
// from what only the server may, and cuts the former into zones.
package cut

import (
	"math"
	"path"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/settings"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// A Result is a map that lacks only its links to other maps.
type Result struct {
	Layout  patch.Layout
	Zones   map[patch.Coord]*patch.Zone
	Assets  map[patch.Hash]Asset
	Rules   world.Rules
	Summary *link.Summary
	Cells   int // held by Zones

	SmallShapes bool // whether whole cells block for shapes that are much smaller

	ServerAssets map[patch.Hash]Asset // those that only Rules refers to
}

// An Asset is an image or a tileset definition.
type Asset struct {
	MediaType string
	Read      func() ([]byte, error)
}

type cutter struct {
	Result
	*problem.List
	m *model.Map
	s *settings.Settings

	layers        []layer
	tilesetIDs    []patch.TilesetID // by the model's id; 0 if players need none of it
	solid, secret *grid
	work          int // cells tried against shapes
	marked        *mark
	knownMasses   map[massesKey][]mass
}

// Map cuts a map, and uses it up. It returns nil after an error.
func Map(name string, m *model.Map, s *settings.Settings, problems *problem.List) *Result {
	c := &cutter{List: problems, m: m, s: s, solid: newGrid(), secret: newGrid(), knownMasses: map[massesKey][]mass{}}
	c.Layout, c.Zones, c.Assets = m.Layout, map[patch.Coord]*patch.Zone{}, map[patch.Hash]Asset{}
	c.Layout.ZoneSize, c.Layout.Props = s.ZoneSize, public(m.Layout.Props)
	c.ServerAssets = map[patch.Hash]Asset{}
	c.Layout.Collision = s.Collision
	c.classify()
	c.survey()
	c.warnOfStrayTiles()
	c.warnOfUnknownClasses()
	c.summarize(name)
	palette := make([]patch.Tile, len(m.Palette))
	for i, tile := range m.Palette {
		palette[i] = c.renumber(tile)
	}
	c.listTileRules()
	for _, l := range c.layers {
		if l.drawn && !c.Failed() {
			c.blockTiles(l)
		}
	}
	c.watchSharedWalls()
	for _, l := range c.layers {
		if c.Failed() {
			return nil
		}
		if !l.drawn {
			c.blockTiles(l)
		}
		c.markStartTiles(l)
		if l.drawn {
			c.draw(l, palette)
		}
		l.Chunks = nil // so that a huge map is never held twice
	}
	c.objects()
	c.publishBlocks()
	if c.Failed() {
		return nil
	}
	c.listSharedWalls()
	c.start()
	result := c.Result
	return &result
}

func (c *cutter) summarize(name string) {
	unitX, unitY := model.Unit(&c.Layout)
	c.Summary = &link.Summary{
		Name: name, File: c.m.Place.File, Key: c.m.Key, Site: c.m.Site,
		Bounds: c.Layout.Bounds, Tile: patch.Point{X: unitX, Y: unitY}, Grid: model.GridOf(&c.Layout), OriginX: c.m.OriginX,
		Objects: map[string]bool{},
	}
	c.Summary.Title, _ = lookup(c.m.Layout.Props, "name").(string)
	c.Summary.Closed = !c.s.OpenEdges.Has(name) && !c.s.OpenEdges.Has(path.Base(name))
	c.Summary.IsStart = c.Summary.Means(c.s.Start.Map)
}

// survey finds the tilesets that players need, and an infinite map's bounds.
// What is the server's has no part in either.
func (c *cutter) survey() {
	needed := make([]bool, len(c.m.Tilesets)+1)
	var extent box
	for _, l := range c.layers {
		if l.private {
			continue
		}
		used := make([]bool, len(c.m.Palette))
		for _, chunk := range l.Chunks {
			for i, index := range chunk.Cells {
				if used[index] = true; index != 0 && c.m.Infinite {
					extent.add(chunk.Cell(i))
				}
			}
		}
		for index, tile := range c.m.Palette {
			if used[index] && l.drawn && index != 0 {
				needed[tile.Tileset] = true
			}
		}
		for _, d := range l.Decals {
			needed[d.Tile.Tileset] = needed[d.Tile.Tileset] || l.drawn
		}
		for _, o := range l.Objects {
			if !private(o.Name) {
				needed[o.Tile.Tileset] = true
				extent.add(floor(o.X), floor(o.Y))
			}
		}
	}
	if c.m.Infinite && extent.any {
		c.Layout.Bounds = extent.rect()
	}
	c.Layout.Bounds.Width, c.Layout.Bounds.Height = max(c.Layout.Bounds.Width, 1), max(c.Layout.Bounds.Height, 1)
	c.listTilesets(needed)
}

// locate returns the zone that holds a cell, and the cell's index in it.
func (c *cutter) locate(x, y int32) (patch.Coord, int32) {
	size := c.s.ZoneSize
	zoneX, inX := patch.Locate(x, size)
	zoneY, inY := patch.Locate(y, size)
	return patch.Coord{X: zoneX, Y: zoneY}, inY*size + inX
}

func (c *cutter) zone(at patch.Coord) *patch.Zone {
	z := c.Zones[at]
	if z == nil {
		z = &patch.Zone{Size: c.s.ZoneSize}
		if c.Zones[at] = z; len(c.Zones) == limit.Zones+1 {
			c.Error(c.m.Place, "split the map or raise zone_size", "the map has more than %d zones", limit.Zones)
		}
	}
	return z
}

// afford counts one more zone's worth of cells, unless that passes the limit.
// Scattered tiles cost a whole zone each, however few the file holds.
func (c *cutter) afford() bool {
	if c.Cells += int(c.s.ZoneSize * c.s.ZoneSize); c.Cells > limit.ZoneCells && !c.Failed() {
		c.Error(c.m.Place, "split the map or lower zone_size", "the map's tiles are spread over more than %d cells", limit.ZoneCells)
	}
	return !c.Failed()
}

// draw puts a layer's tiles into zones.
func (c *cutter) draw(l layer, palette []patch.Tile) {
	size := c.s.ZoneSize
	for _, chunk := range l.Chunks {
		for y := range chunk.Height {
			row := chunk.Cells[y*chunk.Width:][:chunk.Width]
			for x := int32(0); x < chunk.Width; {
				at, first := c.locate(chunk.X+x, chunk.Y+y)
				run := row[x:min(x+size-first%size, chunk.Width)]
				x += int32(len(run))
				var cells []patch.Tile
				for i, index := range run {
					if index == 0 {
						continue
					}
					if cells == nil {
						if cells = c.plane(at, l.id); cells == nil {
							return
						}
					}
					cells[int(first)+i] = palette[index]
				}
			}
		}
	}
	for _, d := range l.Decals {
		at, index := c.locate(d.X, d.Y)
		d.Layer, d.X, d.Y, d.Tile = l.id, index%size, index/size, c.renumber(d.Tile)
		z := c.zone(at)
		z.Decals = append(z.Decals, d)
	}
}

// plane relies on layers being drawn by rising id.
func (c *cutter) plane(at patch.Coord, id patch.LayerID) []patch.Tile {
	z := c.zone(at)
	if len(z.Planes) == 0 || z.Planes[len(z.Planes)-1].Layer != id {
		if !c.afford() {
			return nil
		}
		z.Planes = append(z.Planes, patch.Plane{Layer: id, Cells: make([]patch.Tile, z.Size*z.Size)})
	}
	return z.Planes[len(z.Planes)-1].Cells
}

func floor(v float64) int32 { return int32(math.Floor(min(max(v, -1<<30), 1<<30))) }

// A box grows to hold cells.
type box struct {
	any                      bool
	left, top, right, bottom int32
}

func (b *box) add(x, y int32) {
	if !b.any {
		*b = box{true, x, y, x, y}
	}
	*b = box{true, min(b.left, x), min(b.top, y), max(b.right, x), max(b.bottom, y)}
}

func (b *box) rect() patch.Rect {
	return patch.Rect{X: b.left, Y: b.top, Width: b.right - b.left + 1, Height: b.bottom - b.top + 1}
}
