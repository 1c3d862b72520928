package world

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// cellShift gives the side of the smallest live zone, 8 tiles, as a power of two.
const cellShift = feed.ZoneShift - (feed.Levels - 1)

// zone is a live zone at its full size. The smaller ones of a crowd are its
// cells, of which only the counts are kept.
type zone struct {
	area      *area
	at        patch.Coord
	entities  []*Entity
	resting   []ID      // its other entities, of which it has none while it has listeners
	cells     [16]int32 // entities in each, by rows, but for hidden ones
	listeners int       // players near enough to keep it awake
	stirredAt int64     // when an entity last came or moved
	lookout   *lookout  // the first of those made for this tick's looks
}

func (a *area) zone(at patch.Coord) *zone {
	z := a.zones[at]
	if z == nil {
		if a.zones == nil {
			a.zones = map[patch.Coord]*zone{}
		}
		z = &zone{area: a, at: at}
		a.zones[at] = z
	}
	return z
}

func (z *zone) dropIfUnused() {
	if len(z.entities)+len(z.resting)+z.listeners == 0 {
		delete(z.area.zones, z.at)
	}
}

func zoneAt(x, y int32) patch.Coord {
	return patch.Coord{X: x >> feed.ZoneShift, Y: y >> feed.ZoneShift}
}

// eachZone visits the zones that exist between two tiles, both included.
func (a *area) eachZone(minX, minY, maxX, maxY int32, visit func(*zone)) {
	from, to := zoneAt(minX, minY), zoneAt(maxX, maxY)
	if int64(to.X-from.X)*int64(to.Y-from.Y) > int64(len(a.zones))+1024 {
		for _, at := range a.zonesInOrder() {
			if at.X >= from.X && at.X <= to.X && at.Y >= from.Y && at.Y <= to.Y {
				visit(a.zones[at])
			}
		}
		return
	}
	for y := from.Y; y <= to.Y; y++ {
		for x := from.X; x <= to.X; x++ {
			if z := a.zones[patch.Coord{X: x, Y: y}]; z != nil {
				visit(z)
			}
		}
	}
}

func (a *area) zonesInOrder() []patch.Coord {
	return slices.SortedFunc(maps.Keys(a.zones), patch.Coord.Compare)
}

func (a *area) eachZoneNear(at move.Vec, steps int32, visit func(*zone)) {
	corner := move.Vec{X: max(steps, 0), Y: max(steps, 0)}
	minX, minY := at.Sub(corner).Tile()
	maxX, maxY := at.Add(corner).Tile()
	a.eachZone(minX, minY, maxX, maxY, visit)
}

// spot returns the entity's tile, on its map.
func (e *Entity) spot() feed.Spot {
	x, y := e.body.Position.Tile()
	return feed.Spot{Area: e.area.id, X: x, Y: y}
}

// rezone files an entity under the zone and cell in which it is.
func (w *World) rezone(e *Entity) {
	old, z := e.zone, e.zone
	var cell uint8
	if e.present() && !e.listener && !e.resting {
		x, y := e.body.Position.Tile()
		if at := zoneAt(x, y); z == nil || z.area != e.area || z.at != at {
			z = e.area.zone(at)
		}
		cell = uint8(y>>cellShift&3<<2 | x>>cellShift&3)
		z.stirredAt = w.tick
	} else {
		z = nil
	}
	e.countInCrowd(-1)
	if e.cell = cell; z != old {
		if old != nil {
			last := old.entities[len(old.entities)-1]
			old.entities[e.zoneSlot], last.zoneSlot = last, e.zoneSlot
			old.entities[len(old.entities)-1] = nil
			if len(old.entities) == w.denseZone() {
				old.area.denseZones--
			}
			old.entities = old.entities[:len(old.entities)-1]
			old.dropIfUnused()
		}
		if e.zone = z; z != nil {
			e.zoneSlot, z.entities = int32(len(z.entities)), append(z.entities, e)
			if len(z.entities) == w.denseZone() {
				z.area.denseZones++
			}
		}
	}
	e.countInCrowd(1)
	w.wake(e)
}
