package sim

import (
	"maps"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const zoneSize = 32

// NewMap returns the first revision of an open map, which starts in its middle.
func NewMap(name string, bounds patch.Rect) *world.MapData {
	start := patch.Point{X: float64(bounds.X+bounds.Width/2) + 0.5, Y: float64(bounds.Y+bounds.Height/2) + 0.5}
	return &world.MapData{
		Name: name, Revision: 1, ZoneSize: zoneSize, Bounds: bounds,
		Zones: map[patch.Coord]world.ZoneData{}, Rules: world.Rules{Start: start},
	}
}

// Painted returns a map's next revision, with some rectangles made solid or open.
func Painted(m *world.MapData, solid bool, rects ...patch.Rect) *world.MapData {
	next := *m
	next.Revision, next.Zones = m.Revision+1, maps.Clone(m.Zones)
	for _, r := range rects {
		for i := range r.Width * r.Height {
			zoneX, x := patch.Locate(r.X+i%r.Width, zoneSize)
			zoneY, y := patch.Locate(r.Y+i/r.Width, zoneSize)
			at := patch.Coord{X: zoneX, Y: zoneY}
			if old := m.Zones[at]; next.Zones[at].Version == old.Version {
				cells := make([]bool, zoneSize*zoneSize)
				copy(cells, old.Solid)
				hash := patch.Hash{byte(next.Revision), byte(zoneX), byte(zoneY), m.Name[0]}
				next.Zones[at] = world.ZoneData{Version: old.Version + 1, Hash: hash, Solid: cells}
			}
			next.Zones[at].Solid[y*zoneSize+x] = solid
		}
	}
	return &next
}

// Grid returns the walls of a map that players can download.
func Grid(m *world.MapData) *move.Grid {
	grid := &move.Grid{Bounds: m.Bounds, ZoneSize: m.ZoneSize, Zones: map[patch.Coord][]bool{}}
	for at, z := range m.Zones {
		grid.Zones[at] = z.Solid
	}
	return grid
}
