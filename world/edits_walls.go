package world

import (
	"encoding/binary"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// fixedWalls is what a live zone's own bytes do not say of its collision.
type fixedWalls [feed.ZoneCells]struct {
	shared Blocking
	secret patch.Block
}

func (t *tiling) indexWalls() {
	t.walls = map[patch.Coord]*fixedWalls{}
	add := func(r patch.Rect, shared Blocking, secret patch.Block) {
		eachCell(intersection(r, t.data.Bounds), func(x, y int32) {
			at, cell := feed.Locate(x, y)
			if t.walls[at] == nil {
				t.walls[at] = new(fixedWalls)
			}
			wall := &t.walls[at][cell]
			wall.shared, wall.secret = wall.shared.with(shared), wall.secret|secret
		})
	}
	for _, wall := range t.data.Rules.Tiles.Shared {
		add(wall.Rect, wall.Blocking, 0)
	}
	for _, wall := range t.data.Rules.Walls {
		add(wall, Blocking{}, patch.Wall)
	}
	for _, other := range t.data.Rules.Blocks {
		add(other.Rect, Blocking{}, other.Block)
	}
}

// baseWall returns how the builders' map blocks a cell, and what of that stays for
// sure without its tiles.
func (t *tiling) baseWall(x, y int32) (base, shared Blocking) {
	base.Open = openWall(t.data, x, y)
	if at, cell := feed.Locate(x, y); t.walls[at] != nil {
		shared, base.Secret = t.walls[at][cell].shared, t.walls[at][cell].secret
	}
	return base, shared
}

// openWall returns the collision that players download for a cell of the builders' map.
func openWall(data *MapData, x, y int32) patch.Block {
	zoneX, inX := patch.Locate(x, data.ZoneSize)
	zoneY, inY := patch.Locate(y, data.ZoneSize)
	z := data.Zones[patch.Coord{X: zoneX, Y: zoneY}]
	return (&patch.Zone{Solid: z.Solid, Blocks: z.Blocks}).Block(int(inY*data.ZoneSize + inX))
}

// basis changes with all of the builders' map that decides a zone's collision as played.
func (t *tiling) basis(at patch.Coord) patch.Hash {
	b, margin := append([]byte(nil), t.hash[:]...), 2*t.furthest
	left, top := feed.TileOf(at, 0)
	span := func(first, size int32) (low, high int32) {
		low, _ = patch.Locate(first-margin, size)
		high, _ = patch.Locate(first+feed.ZoneSide-1+margin, size)
		return low, high
	}
	each := func(size int32, visit func(patch.Coord)) {
		minX, maxX := span(left, size)
		minY, maxY := span(top, size)
		eachCell(patch.Rect{X: minX, Y: minY, Width: maxX - minX + 1, Height: maxY - minY + 1}, func(x, y int32) { visit(patch.Coord{X: x, Y: y}) })
	}
	each(t.data.ZoneSize, func(at patch.Coord) {
		hash := t.data.Zones[at].Hash
		b = append(b, hash[:]...)
	})
	each(feed.ZoneSide, func(at patch.Coord) {
		b = append(b, 0)
		if t.walls[at] == nil {
			return
		}
		for _, wall := range t.walls[at] {
			for _, n := range [...]patch.Block{wall.shared.Open, wall.shared.Secret, wall.secret} {
				b = binary.AppendUvarint(b, uint64(n))
			}
		}
	})
	return patch.Sum(b)
}

// shown returns the tile that an edit shows. One whose tileset is gone shows the base.
func (t *tiling) shown(entries cellEntries, layer patch.LayerID) (tile patch.Tile, edited bool) {
	tile, edited = entries.get(plane(layer))
	if tile == feed.Emptied {
		return patch.Tile{}, true
	}
	return tile, edited && t.tileset(tile.Tileset) != nil
}

// tilesWall returns how a cell is blocked by the tiles as played and all that is no
// tile, and how it is in the builders' map.
func (t *tiling) tilesWall(s *sheet, x, y int32) (played, base Blocking) {
	var before, now Blocking
	for i := range t.layers {
		l := &t.layers[i]
		for _, offset := range t.reach {
			fromX, fromY := x-offset.X-l.Shift.X, y-offset.Y-l.Shift.Y
			tile, stacked := t.base(l.ID, fromX, fromY)
			b := t.blocks(l, tile, offset)
			for _, tile := range stacked {
				b = b.with(t.blocks(l, tile, offset))
			}
			before = before.with(b)
			if tile, edited := t.shown(s.entries(fromX, fromY), l.ID); edited {
				b = t.blocks(l, tile, offset)
			}
			now = now.with(b)
		}
	}
	base, shared := t.baseWall(x, y)
	if now == before {
		return base, base
	}
	fixed := base
	if before.Open != 0 {
		fixed.Open = shared.Open
	}
	if before.Secret != 0 {
		fixed.Secret = shared.Secret
	}
	return fixed.with(now), base
}

// eachReached visits the cells that a tile blocks.
func (t *tiling) eachReached(l *tileLayer, tile patch.Tile, x, y int32, visit func(x, y int32)) {
	for _, offset := range t.reach {
		toX, toY := x+offset.X+l.Shift.X, y+offset.Y+l.Shift.Y
		if t.blocks(l, tile, offset) != (Blocking{}) && holds(t.data.Bounds, toX, toY) {
			visit(toX, toY)
		}
	}
}

// eachReachedByBase visits the cells that the builders' tiles in one cell block.
func (t *tiling) eachReachedByBase(l *tileLayer, x, y int32, visit func(x, y int32)) {
	tile, stacked := t.base(l.ID, x, y)
	t.eachReached(l, tile, x, y, visit)
	for _, tile := range stacked {
		t.eachReached(l, tile, x, y, visit)
	}
}

// reblock works out a cell's collision again. What was forced goes once it makes no
// difference, unless the builders did that.
func (w *World) reblock(a *area, x, y int32) {
	played, base := w.tilingOf(a.terrain).tilesWall(a.sheet, x, y)
	if forced, ok := a.sheet.entries(x, y).get(forcedPlane); ok {
		if patch.Block(forced.Index) == played.all() && !w.edits.reblocking {
			w.write(a, x, y, forcedPlane, patch.Tile{}, 0)
		} else {
			played = Blocking{Open: patch.Block(forced.Index)}
		}
	}
	differing := func(played, base patch.Block) patch.Tile {
		if played == base {
			return patch.Tile{}
		}
		return feed.Blocked(played)
	}
	openChanged := w.write(a, x, y, openPlane, differing(played.Open, base.Open), 0)
	secretChanged := w.write(a, x, y, secretPlane, differing(played.Secret, base.Secret), 0)
	if openChanged || secretChanged {
		w.showWall(a, x, y)
	}
}

// reblockZone fits the collision of a zone's edits to a base that has changed. No hook
// undoes that.
func (w *World) reblockZone(a *area, z *editedZone) {
	w.edits.reblocking = true
	defer func() { w.edits.reblocking = false }()
	t := w.tilingOf(a.terrain)
	reblock := func(x, y int32) { w.reblock(a, x, y) }
	w.edits.scratch = append(w.edits.scratch[:0], z.entries...)
	for _, e := range w.edits.scratch {
		x, y := feed.TileOf(z.at, e.key.cell())
		switch l := t.layer(patch.LayerID(e.key.plane())); {
		case !e.live():
		case !e.isTile():
			reblock(x, y)
		case l != nil:
			tile, _ := t.shown(cellEntries{e}, l.ID)
			t.eachReached(l, tile, x, y, reblock)
			t.eachReachedByBase(l, x, y, reblock)
		}
	}
}

// showWall gives a cell's collision as played to all that moves.
func (w *World) showWall(a *area, x, y int32) {
	if a.terrain == nil || !holds(a.data.Bounds, x, y) {
		return
	}
	entries := a.sheet.entries(x, y)
	open, openEdited := entries.get(openPlane)
	secret, secretEdited := entries.get(secretPlane)
	wall, _ := w.tilingOf(a.terrain).baseWall(x, y)
	if openEdited {
		wall.Open = patch.Block(open.Index)
	}
	if secretEdited {
		wall.Secret = patch.Block(secret.Index)
	}
	a.setCell(x, y, wall.all())
}

// freeWalledIn moves players out of the walls that have come since the last call.
func (w *World) freeWalledIn() {
	var stuck []*Entity
	for _, edited := range w.edits.stirred {
		a := w.areaOf(edited.sheet)
		if a == nil {
			continue
		}
		const margin = feed.ZoneSide / 2 // half of the largest body
		x, y := feed.TileOf(edited.at, 0)
		a.eachZone(x-margin, y-margin, x+feed.ZoneSide+margin-1, y+feed.ZoneSide+margin-1, func(z *zone) {
			for _, e := range z.entities {
				if e.player != nil && e.isNear(edited.at) && !e.fits() {
					stuck = append(stuck, e)
				}
			}
		})
	}
	for _, e := range stuck {
		w.hook("moving a player", func(*Tx) error { e.unstick(); return nil })
	}
}

// isNear reports whether the entity's body may touch a live zone.
func (e *Entity) isNear(at patch.Coord) bool {
	x, y := e.body.Position.Tile()
	left, top := feed.TileOf(at, 0)
	margin := e.body.Size/512 + 1
	return holds(patch.Rect{X: left - margin, Y: top - margin, Width: feed.ZoneSide + 2*margin, Height: feed.ZoneSide + 2*margin}, x, y)
}
