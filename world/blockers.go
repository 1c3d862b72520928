package world

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// maxBlockSide bounds the side of a Block, in tiles.
const maxBlockSide = 32

// Block is the box, centred on an entity, with which it stops other bodies.
type Block struct {
	// Width and Height are in tiles, up to 32. 0 is 1.
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`
	// Class is a collision class. "" is "wall", as is one that the map lacks.
	Class string `json:"class,omitempty"`
}

var (
	// Blocks makes an entity stop others, as a shut door or a crate does. Clients
	// that see the entity predict it.
	Blocks = builtIn[Block]("everacre.blocks", Everyone)

	// StoppedBy names the collision classes that stop an entity. Without it, all
	// do but those that world.yaml calls walkable.
	StoppedBy = builtIn[[]string]("everacre.stopped_by", Server)
)

// blocker is an entity that blocks, as the cells under it know it.
type blocker struct {
	move.Box
	id   ID
	area uint32
	from []byte // the component that it was read from
}

// blockers are by the id of their entity, whether or not that rests.
type blockers map[ID]*blocker

func readBlocker(id ID, component []byte) (blocker, error) {
	var block Block
	err := json.Unmarshal(component, &block)
	if err == nil && (min(block.Width, block.Height) < 0 || max(block.Width, block.Height) > maxBlockSide) {
		err = fmt.Errorf("a block of %v by %v tiles is not from 0 to %d each way", block.Width, block.Height, maxBlockSide)
	}
	return blocker{Box: move.NewBox(block.Width, block.Height, block.Class), id: id, from: component}, err
}

// heldCell is a cell that entities reach into.
type heldCell struct {
	beneath patch.Block
	by      []*blocker
}

// block returns all that blocks in the cell, but for some entities.
func (h *heldCell) block(at patch.Coord, rules *patch.Collision, except ...ID) patch.Block {
	block := h.beneath
	for _, b := range h.by {
		if !slices.Contains(except, b.id) {
			block |= b.Block(at, rules)
		}
	}
	return block
}

// load files a saved entity that rests.
func (bs blockers) load(r *Record, a *area) {
	if i, has := findComponent(r.Components, Blocks.name); has && !readHaul(r.Components).isAboard() {
		if b, err := readBlocker(r.ID, slices.Clone(r.Components[i].JSON)); err == nil {
			b.area, b.Centre = a.id, r.Position
			bs[b.id] = &b
			a.hold(&b)
		}
	}
}

// refileBlocker makes the walls agree with where an entity is and how it blocks.
func (w *World) refileBlocker(e *Entity) {
	_, e.hasStoppers = e.find(StoppedBy.name)
	i, has := e.find(Blocks.name)
	if e.hasBlock = has; !has && len(w.blockers) == 0 {
		return
	}
	old := w.blockers[e.id]
	var next *blocker
	if has && e.present() && !e.haul.isAboard() {
		if b, err := old.reread(e.id, e.components[i].JSON); err == nil {
			b.area, b.Centre = e.area.id, e.body.Position
			next = &b
		}
	}
	if old != nil && next != nil && old.area == next.area && old.Centre == next.Centre && string(old.from) == string(next.from) {
		return
	}
	// The new cells first, so that those which it keeps do not open and shut again.
	if delete(w.blockers, e.id); next != nil {
		w.blockers[e.id] = next
		e.area.hold(next)
	}
	if old != nil && w.atlas.byID[old.area] != nil {
		w.atlas.byID[old.area].release(old)
	}
}

// isAboard reports whether an entity is carried. It then does not block, or it
// would stop its carrier.
func (h *haul) isAboard() bool { return h != nil && h.By != 0 }

// reread is readBlocker, and quick if the component is the one that b has.
func (b *blocker) reread(id ID, component []byte) (blocker, error) {
	if b != nil && string(b.from) == string(component) {
		return *b, nil
	}
	return readBlocker(id, component)
}

func (a *area) hold(b *blocker) {
	p := a.ownWalls()
	if p.held == nil {
		p.held = map[patch.Coord]*heldCell{}
	}
	b.Tiles(func(at patch.Coord) {
		held := p.held[at]
		if held == nil {
			held = &heldCell{}
			if p.held[at] = held; a.terrain != nil {
				held.beneath = p.cells.Block(at.X, at.Y)
			}
		}
		if held.by = append(held.by, b); a.terrain != nil {
			p.set(at, held.block(at, &a.data.Collision))
		}
	})
}

func (a *area) release(b *blocker) {
	p := a.ownWalls()
	b.Tiles(func(at patch.Coord) {
		held := p.held[at]
		if held == nil {
			return // the area was closed and opened since
		}
		if held.by = without(held.by, b); len(held.by) == 0 {
			delete(p.held, at)
		}
		if a.terrain != nil {
			p.set(at, held.block(at, &a.data.Collision))
		}
	})
}

// clearOfBlock moves the players out of where a hook has made an entity block.
func (w *World) clearOfBlock(e *Entity) {
	b := w.blockers[e.id]
	if b == nil || e.area.terrain == nil {
		return
	}
	var players []*Entity
	e.area.eachZoneNear(b.Centre, (max(b.Width, b.Height)+move.MaxSize)/2, func(z *zone) {
		for _, other := range z.entities {
			if other.player != nil && other != e {
				players = append(players, other)
			}
		}
	})
	for _, player := range players {
		player.unstick()
	}
}

// wallsWithout is an area's walls, leaving out the blocks of some entities.
type wallsWithout struct {
	*move.Walls
	held   map[patch.Coord]*heldCell
	except []ID
}

func (a *area) wallsWithout(ids ...ID) move.Terrain {
	if a.played == nil {
		return a.base
	}
	return &wallsWithout{a.walls(), a.played.held, ids}
}

func (w *wallsWithout) Block(x, y int32) patch.Block {
	block, at := w.Walls.Block(x, y), patch.Coord{X: x, Y: y}
	if block != 0 && w.held[at] != nil {
		return w.held[at].block(at, w.Collision(), w.except...)
	}
	return block
}
