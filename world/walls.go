package world

import (
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// playedWalls is how an area's collision differs from its terrain's. An area has
// none until a cell is set or an entity blocks.
type playedWalls struct {
	base   *move.Walls // the terrain's, when cells was made
	cells  *move.Walls
	finder *move.Pathfinder // nil until it is asked for

	held   map[patch.Coord]*heldCell // the cells in which entities block
	closed closings
}

// walls returns what blocks in a published area, as it is played.
func (a *area) walls() *move.Walls {
	if a.played == nil {
		return a.base
	}
	return a.ownWalls().cells
}

// ownWalls returns the area's own collision. A new terrain starts it afresh.
func (a *area) ownWalls() *playedWalls {
	if a.played == nil {
		a.played = &playedWalls{}
	}
	p := a.played
	if a.terrain != nil && p.base != a.base {
		p.base, p.cells, p.finder = a.base, a.base.Layer(), nil
		for at, held := range p.held {
			held.beneath = a.base.Block(at.X, at.Y)
			p.cells.Set(at.X, at.Y, held.block(at, &a.data.Collision))
		}
	}
	return p
}

// paths returns the Pathfinder of walls.
func (a *area) paths() *move.Pathfinder {
	if a.played == nil {
		return a.basePaths
	}
	p := a.ownWalls()
	if p.finder == nil {
		p.finder = move.NewPathfinder(p.cells)
	}
	return p.finder
}

// setCell overrides what blocks in a cell, until the area gets another terrain.
// It is not undone with a hook, and moves nobody out of the way.
func (a *area) setCell(x, y int32, block patch.Block) {
	if a.played == nil && block == a.base.Block(x, y) {
		return
	}
	p, at := a.ownWalls(), patch.Coord{X: x, Y: y}
	if held := p.held[at]; held != nil {
		held.beneath = block
		block = held.block(at, &a.data.Collision)
	}
	p.set(at, block)
}

func (p *playedWalls) set(at patch.Coord, block patch.Block) {
	old := p.cells.Block(at.X, at.Y)
	if block == old {
		return
	}
	p.cells.Set(at.X, at.Y, block)
	if p.finder != nil {
		p.finder.Changed(at.X, at.Y)
	}
	if block&^old != 0 {
		p.closed.add(at)
	}
}

// freePlaceIn returns the place nearest to a position at which a body fits, or
// failing that the map's start.
func (t *terrain) freePlaceIn(walls move.Terrain, body *move.Body, at move.Vec) move.Vec {
	b := t.data.Bounds
	at.X = min(max(at.X, b.X*move.Unit), (b.X+b.Width)*move.Unit)
	at.Y = min(max(at.Y, b.Y*move.Unit), (b.Y+b.Height)*move.Unit)
	at, found := body.NearestFit(walls, at, fitReach)
	if !found {
		at, _ = body.NearestFit(walls, t.start(), fitReach)
	}
	return at
}

// newWalls joins the walls that players download with those that they do not.
func newWalls(data *MapData) *move.Walls {
	all := move.NewWalls(data.Bounds, data.ZoneSize, data.Collision)
	for at, z := range data.Zones {
		all.AddZone(at, z.Solid, z.Blocks)
	}
	add := func(r patch.Rect, block patch.Block) {
		b := data.Bounds
		for y := max(r.Y, b.Y); y < min(r.Y+r.Height, b.Y+b.Height); y++ {
			for x := max(r.X, b.X); x < min(r.X+r.Width, b.X+b.Width); x++ {
				all.Set(x, y, all.Block(x, y)|block)
			}
		}
	}
	for _, wall := range data.Rules.Walls {
		add(wall, patch.Wall)
	}
	for _, other := range data.Rules.Blocks {
		add(other.Rect, other.Block)
	}
	return all
}
