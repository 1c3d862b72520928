package cut

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

// blocking says whether something blocks, and whether players may know.
type blocking struct{ open, secret bool }

func (b blocking) or(other blocking) blocking {
	return blocking{b.open || other.open, b.secret || other.secret}
}

// gridFor returns where to note that something blocks, or nil if it does not.
func (c *cutter) gridFor(b blocking, private bool) *grid {
	switch {
	case b.open && !private:
		return c.solid
	case b.open || b.secret:
		return c.secret
	}
	return nil
}

// spend counts cells that a shape touches, and reports whether to go on.
func (c *cutter) spend(cells int) bool {
	if c.work += cells; c.work > limit.Cells && !c.Failed() {
		c.Error(c.m.Place, "use fewer or smaller shapes", "the map's collision shapes cover more than %d cells", limit.Cells)
	}
	return !c.Failed()
}

// saysSolid reads the collision properties. It reports whether a public one
// has decided, either way.
func (c *cutter) saysSolid(props map[string]any) (b blocking, decided bool) {
	for name, value := range props {
		yes, ok := truth(value)
		switch {
		case !ok || !c.s.CollisionProperties.Has(strings.TrimPrefix(name, "_")):
		case private(name):
			b.secret = b.secret || yes
		default:
			b.open, decided = b.open || yes, true
		}
	}
	return b, decided
}

// A footprint is how one tile blocks.
type footprint struct {
	whole  blocking      // its own cell
	free   bool          // whether it stays free in a collision layer
	shaped []patch.Coord // cells that its shapes cover, from its own
}

type footprintKey struct {
	tile   patch.Tile
	values bool
}

func (c *cutter) footprint(tile patch.Tile, role model.Role) *footprint {
	key := footprintKey{tile, role == model.Values || role == model.Unseen}
	f := c.footprints[key]
	if f != nil {
		return f
	}
	f = &footprint{}
	c.footprints[key] = f
	set := c.m.Tilesets[tile.Tileset-1]
	info := set.Info(tile.Index)
	if info == nil {
		return f
	}
	var decided bool
	if f.whole, decided = c.saysSolid(info.Props); decided {
		f.free = !f.whole.open
	} else if f.free = c.s.FreeValues.Has(info.Type); !f.free {
		f.whole.open = c.s.CollisionTypes.Has(info.Type) || key.values && c.s.CollisionValues.Has(info.Type)
	}
	if !f.free {
		f.shaped = c.shapedCells(set, tile)
	}
	return f
}

// shapedCells returns the cells that a tile's collision shapes block.
func (c *cutter) shapedCells(set *model.Tileset, tile patch.Tile) (cells []patch.Coord) {
	shapes := publicShapes(set.Shapes[tile.Index])
	width, height := set.Size(tile.Index)
	unitX, unitY := float64(c.Layout.TileWidth), float64(c.Layout.TileHeight)
	if len(shapes) == 0 {
		return nil
	}
	if c.Layout.Orientation != "orthogonal" {
		return []patch.Coord{{}}
	}
	if set.FitGrid {
		// The offset is scaled with the tile.
		return []patch.Coord{{X: model.WholeCells(set.Offset.X / max(width, 1)), Y: model.WholeCells(set.Offset.Y / max(height, 1))}}
	}
	if width <= unitX && height <= unitY {
		return []patch.Coord{{X: model.WholeCells(set.Offset.X / unitX), Y: model.WholeCells(set.Offset.Y / unitY)}}
	}
	const reach = 256
	within := patch.Rect{X: -reach, Y: -reach, Width: 2 * reach, Height: 2 * reach}
	for _, shape := range shapes {
		o := outlineOf(shape)
		for i, p := range o.points {
			p, _, tall := flipPoint(p, width, height, tile.Flip)
			// A tile stands on the bottom-left corner of its cell.
			o.points[i] = patch.Point{X: (p.X + set.Offset.X) / unitX, Y: (p.Y-tall+set.Offset.Y)/unitY + 1}
		}
		c.cover(o, within, func(x, y int32) { cells = append(cells, patch.Coord{X: x, Y: y}) })
	}
	return cells
}

func publicShapes(shapes []patch.Entity) []patch.Entity {
	return slices.DeleteFunc(slices.Clone(shapes), func(e patch.Entity) bool { return private(e.Name) })
}

// flipPoint mirrors a point of a tile, and returns the tile's new size.
func flipPoint(p patch.Point, width, height float64, flip patch.Flip) (_ patch.Point, wide, tall float64) {
	if flip&patch.FlipDiagonal != 0 {
		p.X, p.Y, width, height = p.Y, p.X, height, width
	}
	if flip&patch.FlipHorizontal != 0 {
		p.X = width - p.X
	}
	if flip&patch.FlipVertical != 0 {
		p.Y = height - p.Y
	}
	return p, width, height
}

// blockTiles notes the cells that a tile layer blocks.
func (c *cutter) blockTiles(l layer) {
	if l.Kind != model.Tiles || l.passes {
		return
	}
	type effect struct {
		known         bool
		whole, shapes *grid
		shaped        []patch.Coord
	}
	walkable := c.walkableMarker(l)
	effectOf := func(tile patch.Tile) effect {
		f := c.footprint(tile, l.Role)
		b := f.whole
		if !f.free && !walkable[patch.Tile{Tileset: tile.Tileset, Index: tile.Index}] {
			b = b.or(l.blocks)
		}
		return effect{true, c.gridFor(b, l.private), c.gridFor(blocking{open: true}, l.private), f.shaped}
	}
	apply := func(e *effect, x, y int32) {
		x, y = x+l.Shift.X, y+l.Shift.Y
		if e.whole != nil {
			c.block(e.whole, x, y)
		}
		if e.shaped != nil && c.spend(len(e.shaped)) {
			for _, cell := range e.shaped {
				c.block(e.shapes, x+cell.X, y+cell.Y)
			}
		}
	}
	effects := make([]effect, len(c.m.Palette))
	effects[0].known = true
	for _, chunk := range l.Chunks {
		for i, index := range chunk.Cells {
			e := &effects[index]
			if !e.known {
				*e = effectOf(c.m.Palette[index])
			}
			if e.whole != nil || e.shaped != nil {
				apply(e, chunk.X+int32(i)%chunk.Width, chunk.Y+int32(i)/chunk.Width)
			}
		}
	}
	for _, d := range l.Decals {
		e := effectOf(d.Tile)
		apply(&e, d.X, d.Y)
	}
}

// walkableMarker returns the tiles that a collision layer uses to say "free".
// The Mana World's tileset "collision" has tile 0 for that, and 1 for a wall.
func (c *cutter) walkableMarker(l layer) map[patch.Tile]bool {
	if !l.blocks.open {
		return nil
	}
	used := make([]bool, len(c.m.Palette))
	for _, chunk := range l.Chunks {
		for _, index := range chunk.Cells {
			used[index] = true
		}
	}
	tiles, walkable := map[patch.Tile]bool{}, map[patch.Tile]bool{}
	for index, tile := range c.m.Palette {
		if used[index] && index != 0 && tile.Index <= 1 {
			tiles[patch.Tile{Tileset: tile.Tileset, Index: tile.Index}] = true
		}
	}
	for tile := range tiles {
		set := c.m.Tilesets[tile.Tileset-1]
		if tile.Index != 0 || !tiles[patch.Tile{Tileset: tile.Tileset, Index: 1}] || !strings.EqualFold(set.Name, "collision") {
			continue
		}
		if f := c.footprint(tile, l.Role); !f.free && !f.whole.open && f.shaped == nil {
			walkable[tile] = true
			c.Warn(l.Place, "give that tile a property collides, true or false", "tile 0 of tileset %q is taken to mean free, and tile 1 blocked", set.Name)
		}
	}
	return walkable
}

// blockObject notes the cells that an object blocks.
func (c *cutter) blockObject(l layer, e patch.Entity) {
	if l.passes {
		return
	}
	b, decided := c.saysSolid(e.Props)
	if !decided {
		b = b.or(l.blocks).or(blocking{open: c.s.CollisionTypes.Has(e.Type)})
	}
	hidden := l.private || private(e.Name)
	fill := func(g *grid, o outline) {
		c.cover(o, c.Layout.Bounds, func(x, y int32) { c.block(g, x, y) })
	}
	if g := c.gridFor(b, hidden); g != nil {
		fill(g, outlineOf(e))
	}
	if e.Tile.Tileset == 0 || decided {
		return
	}
	set := c.m.Tilesets[e.Tile.Tileset-1]
	width, height := set.Size(e.Tile.Index)
	for _, shape := range publicShapes(set.Shapes[e.Tile.Index]) {
		o := outlineOf(shape)
		for i, p := range o.points {
			p, wide, tall := flipPoint(p, max(width, 1), max(height, 1), e.Tile.Flip)
			if c.Layout.Orientation != "isometric" { // where the offset is not along the grid
				p.X, p.Y = p.X+set.Offset.X, p.Y+set.Offset.Y
			}
			p = model.Rotate(patch.Point{X: p.X / wide * e.Width, Y: p.Y / tall * e.Height}, e.Rotation)
			o.points[i] = patch.Point{X: e.X + p.X, Y: e.Y + p.Y}
		}
		fill(c.gridFor(blocking{open: true}, hidden), o)
	}
}
