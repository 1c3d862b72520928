package world

import (
	"encoding/json"
	"fmt"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// walls returns what the entity's body moves among, on its published area, and
// brings the classes that the body passes up to date.
func (e *Entity) walls() move.Terrain { return e.wallsOn(e.area) }

func (e *Entity) wallsOn(a *area) move.Terrain {
	if e.body.Passes = e.passesOn(a); e.hasBlock {
		return a.wallsWithout(e.id)
	}
	return a.walls()
}

// fits reports whether the entity's body is clear of its walls.
func (e *Entity) fits() bool { return e.body.Fits(e.walls(), e.body.Position) }

// paths returns the Pathfinder of the entity's walls.
func (e *Entity) paths() *move.Pathfinder {
	if walls := e.walls(); e.hasBlock {
		return move.NewPathfinder(walls)
	}
	return e.area.paths()
}

// maxStoppers bounds the values of StoppedBy that a terrain remembers.
const maxStoppers = 256

func (e *Entity) passesOn(a *area) patch.Classes {
	if !e.hasStoppers {
		return a.data.Collision.Walkable
	}
	i, _ := e.find(StoppedBy.name)
	component := e.components[i].JSON
	passes, known := a.passes[string(component)]
	if !known {
		var names []string
		if passes = a.data.Collision.Walkable; json.Unmarshal(component, &names) == nil {
			passes = ^a.classes(names)
		}
		if len(a.passes) < maxStoppers {
			a.passes[string(component)] = passes
		}
	}
	return passes
}

// classes leaves out the names that the map lacks.
func (t *terrain) classes(names []string) (set patch.Classes) {
	for _, name := range names {
		set |= t.data.Collision.Class(name)
	}
	return set
}

func (t *terrain) checkClasses(names ...string) error {
	for _, name := range names {
		if t.data.Collision.Class(name) == 0 {
			return fmt.Errorf("there is no collision class %.70q; name it under collision.classes in world.yaml", name)
		}
	}
	return nil
}

// checkCollision says what is wrong with a new value of Blocks or StoppedBy.
func (e *Entity) checkCollision(name string, component []byte) (err error) {
	var classes []string
	if name == Blocks.name {
		var b blocker
		if b, err = readBlocker(e.id, component); b.Class != "" {
			classes = []string{b.Class}
		}
	} else {
		err = json.Unmarshal(component, &classes)
	}
	if err == nil && e.area != nil && e.area.terrain != nil {
		err = e.area.checkClasses(classes...)
	}
	return err
}

// setCollision is setComponent for Blocks and StoppedBy.
func (e *Entity) setCollision(name string, component []byte, next []RawComponent) error {
	if component != nil {
		if err := e.checkCollision(name, component); err != nil {
			return fmt.Errorf("component %q: %w", name, err)
		}
	}
	e.replaceComponents(next)
	e.w.refileBlocker(e)
	if name == Blocks.name {
		e.w.clearOfBlock(e)
	} else {
		e.unstick()
	}
	return nil
}

// Hit is where a ray ends.
type Hit struct {
	At     Point   `json:"at"`
	Entity *Entity `json:"entity,omitempty"` // the one that blocks there, if one does
}

// Ray follows a straight line, and reports the first thing on it that blocks with
// one of some collision classes: "wall" if none is named. A map's edge blocks too.
// It panics for a class that the map lacks.
func (tx *Tx) Ray(from Place, to Point, classes ...string) (hit Hit, blocked bool) {
	a := tx.w.atlas.published(from.Map)
	if a == nil {
		return Hit{At: from.Point}, true
	}
	a.mustBeHere()
	stops := a.rayStops(classes)
	at, blocked := move.Ray(a.walls(), from.Vec(), to.Vec(), ^stops)
	hit.At = at.Point()
	if x, y := at.Tile(); blocked && a.played != nil {
		tile := patch.Coord{X: x, Y: y}
		if held := a.played.held[tile]; held != nil {
			var first ID
			for _, b := range held.by {
				if classesAt(b.Block(tile, &a.data.Collision), at)&stops != 0 && (first == 0 || b.id < first) {
					first = b.id
				}
			}
			hit.Entity = tx.w.entity(first)
		}
	}
	return hit, blocked
}

// InSight reports whether a Ray goes from the entity to another on its map. Their
// own Blocks do not count.
func (e *Entity) InSight(other *Entity, classes ...string) bool {
	if !e.present() || !other.present() || e.area != other.area || e.area.terrain == nil {
		return false
	}
	_, blocked := move.Ray(e.area.wallsWithout(e.id, other.id), e.body.Position, other.body.Position, ^e.area.rayStops(classes))
	return !blocked
}

func (t *terrain) rayStops(classes []string) patch.Classes {
	must(t.checkClasses(classes...))
	return max(t.classes(classes), 1)
}

// classesAt returns those that are at a position, in the block of its tile.
func classesAt(block patch.Block, at move.Vec) patch.Classes {
	return block.At(at.X&(move.Unit-1)*4/move.Unit, at.Y&(move.Unit-1)*4/move.Unit)
}

// solidAt reports whether a position is in something that stops an ordinary body.
func solidAt(walls *move.Walls, at move.Vec) bool {
	return classesAt(walls.Block(at.Tile()), at)&^walls.Collision().Walkable != 0
}
