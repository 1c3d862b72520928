package replica

import (
	"encoding/json"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// blocksComponent is world.Blocks.
const blocksComponent = "everacre.blocks"

// blockers are the entities in view that stop the player, laid over a terrain.
type blockers struct {
	boxes map[*Entity]*move.Box

	terrain move.Terrain
	rules   *patch.Collision
	cells   map[patch.Coord]patch.Block // nil while they are out of date
}

// follow takes note of an entity that came, changed or went.
func (bs *blockers) follow(e *Entity, blocks bool) {
	var block struct {
		Width, Height float64
		Class         string
	}
	component := e.Components[blocksComponent]
	if blocks && component != nil && e.Components["everacre.carried"] == nil && json.Unmarshal(component, &block) == nil {
		if bs.boxes == nil {
			bs.boxes = map[*Entity]*move.Box{}
		}
		box := move.NewBox(block.Width, block.Height, block.Class)
		bs.boxes[e], bs.cells = &box, nil
	} else if bs.boxes[e] != nil {
		delete(bs.boxes, e)
		bs.cells = nil
	}
}

// over returns a terrain with the blockers as they are at a tick.
func (bs *blockers) over(t move.Terrain, tick int64) move.Terrain {
	if len(bs.boxes) == 0 || t == nil {
		return t
	}
	rules := &wallsOnly
	if blocks, ok := t.(move.Blocks); ok {
		rules = blocks.Collision()
	}
	stale := bs.cells == nil || rules != bs.rules
	bs.terrain, bs.rules = t, rules
	for e, box := range bs.boxes {
		last := e.Track.Last()
		if at := last.At(max(tick, last.Tick)); at != box.Centre {
			box.Centre, stale = at, true
		}
	}
	if stale {
		bs.cells = map[patch.Coord]patch.Block{}
		for _, box := range bs.boxes {
			box.Tiles(func(at patch.Coord) { bs.cells[at] |= box.Block(at, rules) })
		}
	}
	return bs
}

var wallsOnly patch.Collision

func (bs *blockers) Collision() *patch.Collision { return bs.rules }

func (bs *blockers) Solid(x, y int32) bool { return bs.Block(x, y).Classes()&^bs.rules.Walkable != 0 }

func (bs *blockers) Block(x, y int32) patch.Block {
	block := bs.cells[patch.Coord{X: x, Y: y}]
	if blocks, ok := bs.terrain.(move.Blocks); ok {
		return block | blocks.Block(x, y)
	}
	if bs.terrain.Solid(x, y) {
		return block | patch.Wall
	}
	return block
}

// Walls returns the terrain with the entities that block on it, or nil.
func (r *Replica) Walls() move.Terrain { return r.pilot.walls() }

// walls returns all that stops the player in the coming tick, or nil.
func (p *pilot) walls() move.Terrain { return p.blockers.over(p.terrain, p.tick) }
