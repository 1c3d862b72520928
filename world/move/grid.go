package move

import "github.com/everacre/everacre/patch"

// Grid is the Terrain of a map that is cut into zones. It is solid outside
// Bounds, and open in zones that it lacks.
type Grid struct {
	Bounds   patch.Rect
	ZoneSize int32
	Zones    map[patch.Coord][]bool // as in patch.Zone's Solid
}

// Solid reports whether a tile blocks movement.
func (g *Grid) Solid(x, y int32) bool {
	if b := g.Bounds; x < b.X || y < b.Y || x-b.X >= b.Width || y-b.Y >= b.Height {
		return true
	}
	zoneX, cellX := patch.Locate(x, g.ZoneSize)
	zoneY, cellY := patch.Locate(y, g.ZoneSize)
	cells := g.Zones[patch.Coord{X: zoneX, Y: zoneY}]
	return cells != nil && cells[cellY*g.ZoneSize+cellX]
}
