package world

import (
	"maps"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// openWall returns the collision that players download for a cell of the builders' map.
func openWall(data *MapData, x, y int32) patch.Block {
	zoneX, inX := patch.Locate(x, data.ZoneSize)
	zoneY, inY := patch.Locate(y, data.ZoneSize)
	if cells := data.Zones[patch.Coord{X: zoneX, Y: zoneY}].Solid; cells != nil && cells[inY*data.ZoneSize+inX] {
		return patch.Wall
	}
	return 0
}

// overrideWall sets a cell's collision in one area, which then has a terrain of its own.
func (w *World) overrideWall(a *area, x, y int32, wall patch.Block) {
	if a.grid.Solid(x, y) == (wall != 0) {
		return
	}
	if a.ownZones == nil {
		own := *a.terrain
		own.unedited = a.terrain
		own.grid.Zones, own.ownZones = maps.Clone(own.grid.Zones), map[patch.Coord]bool{}
		a.terrain = &own
	}
	size := a.grid.ZoneSize
	zoneX, inX := patch.Locate(x, size)
	zoneY, inY := patch.Locate(y, size)
	at := patch.Coord{X: zoneX, Y: zoneY}
	if !a.ownZones[at] {
		cells := make([]bool, size*size)
		copy(cells, a.grid.Zones[at])
		a.grid.Zones[at], a.ownZones[at] = cells, true
	}
	a.grid.Zones[at][inY*size+inX] = wall != 0
	a.paths = move.NewPathfinder(&a.grid)
}
