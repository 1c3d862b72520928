package sim

import (
	"fmt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// workDoor shuts or opens an entity as a door, or changes what stops it.
func (s *system) workDoor(e *world.Entity) {
	switch n := s.Random.IntN(8); {
	case n < 4:
		world.Blocks.Set(e, world.Block{Width: 3 * s.Random.Float64(), Height: 2 * s.Random.Float64(), Class: pick(s, []string{"", "water"})})
	case n < 6:
		world.Blocks.Remove(e)
	case n < 7:
		world.StoppedBy.Set(e, []string{"wall"})
	default:
		world.StoppedBy.Remove(e)
	}
}

// auditDoors checks that the server blocks where its entities do, and that each
// client that stands right knows of the doors around it.
func (s *system) auditDoors() (err error) {
	s.do(func(tx *world.Tx) {
		for _, door := range tx.All() {
			_, shut := world.Blocks.Get(door)
			place := door.Place()
			if !shut || door.Carrier() != nil || door.Account() != "" && !door.Online() || s.World.Terrain(place.Map) == nil {
				continue
			}
			x, y := place.Vec().Tile()
			blocks := func(t move.Terrain) bool { return t.Solid(x, y) }
			if s.doorsSeen++; !blocks(s.World.Terrain(place.Map)) {
				err = fmt.Errorf("door %d does not block at %v", door.ID(), place)
			}
			for _, c := range s.clients {
				if c.Playing() && c.ID != door.ID() && c.sees(door.ID()) && c.Walls() != nil && !blocks(c.Walls()) {
					err = fmt.Errorf("the client of %d does not know that door %d blocks", c.ID, door.ID())
				}
			}
		}
	})
	return err
}

// doorReaches reports whether an entity's block reaches into the tile at a place.
func doorReaches(tx *world.Tx, at world.Place) (reaches bool) {
	x, y := at.Vec().Tile()
	for _, e := range tx.Near(at, 5) {
		if block, shut := world.Blocks.Get(e); shut {
			box := move.NewBox(block.Width, block.Height, block.Class)
			box.Centre = e.Position().Vec()
			box.Tiles(func(tile patch.Coord) { reaches = reaches || tile == patch.Coord{X: x, Y: y} })
		}
	}
	return reaches
}
