package cut

import (
	"cmp"
	"slices"
	"strings"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/model"
	"github.com/everacre/everacre/patch"
)

const wallClass patch.Classes = 1

// blocking holds the classes with which something blocks: those that players may
// know, and those that they may not.
type blocking struct{ open, secret patch.Classes }

// A mass is what something adds to one cell.
type mass struct {
	patch.Coord  // from its own cell
	open, secret patch.Block
}

// add notes a mass at a cell. All that is private is secret.
func (c *cutter) add(x, y int32, m mass, private bool) {
	if private {
		m.open, m.secret = 0, m.open|m.secret
	}
	if m.open != 0 {
		c.block(c.solid, x+m.X, y+m.Y, m.open)
	}
	if m.secret != 0 {
		c.block(c.secret, x+m.X, y+m.Y, m.secret)
	}
}

// spend counts cells that a shape touches, and reports whether to go on.
func (c *cutter) spend(cells int) bool {
	if c.work += cells; c.work > limit.Cells && !c.Failed() {
		c.Error(c.m.Place, "use fewer or smaller shapes", "the map's collision shapes cover more than %d cells", limit.Cells)
	}
	return !c.Failed()
}

// saysSolid reads the collision properties of something whose name gives it some
// classes, or none. It reports whether a public one has decided, either way.
func (c *cutter) saysSolid(props map[string]any, named patch.Classes) (b blocking, decided bool) {
	for name, value := range props {
		if !c.s.CollisionProperties.Has(strings.TrimPrefix(name, "_")) {
			continue
		}
		classes := c.s.ClassesOf(toText(value))
		yes, ok := truth(value)
		if yes {
			classes = cmp.Or(named, wallClass)
		}
		switch {
		case !ok && classes == 0:
		case private(name):
			b.secret |= classes
		default:
			b.open, decided = b.open|classes, true
		}
	}
	return b, decided
}

// A footprint is how one tile blocks by itself.
type footprint struct {
	whole  blocking // its own cell
	free   bool     // whether it stays free in a collision layer
	shaped bool
}

func (c *cutter) footprint(tile patch.Tile, role model.Role) (f footprint) {
	set := c.m.Tilesets[tile.Tileset-1]
	info := set.Info(tile.Index)
	if info == nil {
		return f
	}
	named := c.s.ClassesOf(info.Type)
	var decided bool
	if f.whole, decided = c.saysSolid(info.Props, named); decided {
		f.free = f.whole.open == 0
	} else if f.free = named == 0 && c.s.FreeValues.Has(info.Type); !f.free {
		values := role == model.Values || role == model.Unseen
		if f.whole.open = named; named == 0 && (c.s.CollisionTypes.Has(info.Type) || values && c.s.CollisionValues.Has(info.Type)) {
			f.whole.open = wallClass
		}
	}
	f.shaped = !f.free && len(publicShapes(set.Shapes[tile.Index])) > 0
	return f
}

// massesKey holds all that decides how a tile blocks in a layer.
type massesKey struct {
	tile  patch.Tile
	role  model.Role
	layer blocking
}

// masses returns all that a tile blocks in a layer that blocks so by itself.
func (c *cutter) masses(tile patch.Tile, role model.Role, layer blocking) []mass {
	key := massesKey{tile, role, layer}
	masses, known := c.knownMasses[key]
	if known {
		return masses
	}
	f := c.footprint(tile, role)
	b := f.whole
	if !f.free {
		// A tile's own class stands in place of its layer's.
		b = blocking{cmp.Or(b.open, layer.open), b.secret | layer.secret}
	}
	if f.shaped {
		masses = c.shapedCells(c.m.Tilesets[tile.Tileset-1], tile, cmp.Or(b.open, wallClass))
		if c.inQuarters() {
			b.open = 0 // the shapes say where
		}
	}
	if b != (blocking{}) {
		masses = append(masses, mass{open: patch.Whole(b.open), secret: patch.Whole(b.secret &^ b.open)})
	}
	c.knownMasses[key] = masses
	return masses
}

// shapedCells returns what a tile's collision shapes block. Those that name no
// class have the tile's.
func (c *cutter) shapedCells(set *model.Tileset, tile patch.Tile, classes patch.Classes) (masses []mass) {
	width, height := set.Size(tile.Index)
	unitX, unitY := float64(c.Layout.TileWidth), float64(c.Layout.TileHeight)
	if set.FitGrid {
		unitX, unitY = max(width, 1), max(height, 1) // the offset is scaled with the tile
	}
	const reach = 256
	within := patch.Rect{X: -reach, Y: -reach, Width: 2 * reach, Height: 2 * reach}
	for _, shape := range publicShapes(set.Shapes[tile.Index]) {
		classes, o := cmp.Or(c.s.ClassesOf(shape.Type), classes), outlineOf(shape)
		for i, p := range o.points {
			p, _, tall := flipPoint(p, width, height, tile.Flip)
			// A tile stands on the bottom-left corner of its cell.
			o.points[i] = patch.Point{X: (p.X + set.Offset.X) / unitX, Y: (p.Y-tall+set.Offset.Y)/unitY + 1}
		}
		switch {
		case c.Layout.Orientation != "orthogonal":
			masses = append(masses, mass{open: patch.Whole(classes)})
		case !c.inQuarters() && width <= unitX && height <= unitY:
			c.SmallShapes = c.SmallShapes || o.small()
			cell := patch.Coord{X: model.WholeCells(set.Offset.X / unitX), Y: model.WholeCells(set.Offset.Y / unitY)}
			masses = append(masses, mass{Coord: cell, open: patch.Whole(classes)})
		default:
			c.coverBlocks(o, classes, within, func(x, y int32, block patch.Block) {
				masses = append(masses, mass{Coord: patch.Coord{X: x, Y: y}, open: block})
			})
		}
	}
	return slices.Compact(masses)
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
	walkable := c.walkableMarker(l)
	massesOf := func(tile patch.Tile) []mass {
		if walkable[patch.Tile{Tileset: tile.Tileset, Index: tile.Index}] {
			return c.masses(tile, l.Role, blocking{})
		}
		return c.masses(tile, l.Role, l.blocks)
	}
	apply := func(masses []mass, x, y int32) {
		if len(masses) == 1 || c.spend(len(masses)) {
			for _, m := range masses {
				c.add(x+l.Shift.X, y+l.Shift.Y, m, l.private)
			}
		}
	}
	masses, known := make([][]mass, len(c.m.Palette)), make([]bool, len(c.m.Palette))
	known[0] = true
	for _, chunk := range l.Chunks {
		for i, index := range chunk.Cells {
			if !known[index] {
				masses[index], known[index] = massesOf(c.m.Palette[index]), true
			}
			if masses[index] != nil {
				apply(masses[index], chunk.X+int32(i)%chunk.Width, chunk.Y+int32(i)/chunk.Width)
			}
		}
	}
	for _, d := range l.Decals {
		apply(massesOf(d.Tile), d.X, d.Y)
	}
}

// walkableMarker returns the tiles that a collision layer uses to say "free".
// The Mana World's tileset "collision" has tile 0 for that, and 1 for a wall.
func (c *cutter) walkableMarker(l layer) map[patch.Tile]bool {
	if l.blocks.open == 0 {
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
		if f := c.footprint(tile, l.Role); !f.free && f.whole.open == 0 && !f.shaped {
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
	named := c.s.ClassesOf(e.Type)
	b, decided := c.saysSolid(e.Props, named)
	if !decided {
		b = blocking{cmp.Or(named, l.blocks.open), b.secret | l.blocks.secret}
		if b.open == 0 && c.s.CollisionTypes.Has(e.Type) {
			b.open = wallClass
		}
	}
	hidden := l.private || private(e.Name)
	fill := func(o outline, classes patch.Classes, secret bool) {
		if classes != 0 {
			c.coverBlocks(o, classes, c.Layout.Bounds, func(x, y int32, block patch.Block) { c.add(x, y, mass{open: block}, secret) })
		}
	}
	var set *model.Tileset
	var shapes []patch.Entity
	if e.Tile.Tileset != 0 && (!decided || b.open != 0 && c.inQuarters()) {
		set = c.m.Tilesets[e.Tile.Tileset-1]
		shapes = publicShapes(set.Shapes[e.Tile.Index])
	}
	if len(shapes) == 0 || !c.inQuarters() {
		fill(outlineOf(e), b.open, hidden)
	}
	fill(outlineOf(e), b.secret&^b.open, true)
	for _, shape := range shapes {
		width, height := set.Size(e.Tile.Index)
		o := outlineOf(shape)
		for i, p := range o.points {
			p, wide, tall := flipPoint(p, max(width, 1), max(height, 1), e.Tile.Flip)
			if c.Layout.Orientation != "isometric" { // where the offset is not along the grid
				p.X, p.Y = p.X+set.Offset.X, p.Y+set.Offset.Y
			}
			p = model.Rotate(patch.Point{X: p.X / wide * e.Width, Y: p.Y / tall * e.Height}, e.Rotation)
			o.points[i] = patch.Point{X: e.X + p.X, Y: e.Y + p.Y}
		}
		fill(o, cmp.Or(c.s.ClassesOf(shape.Type), b.open, wallClass), hidden)
	}
}
