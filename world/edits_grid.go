package world

import "github.com/everacre/everacre/patch"

// openWall returns the collision that players download for a cell of the builders' map.
func openWall(data *MapData, x, y int32) patch.Block {
	zoneX, inX := patch.Locate(x, data.ZoneSize)
	zoneY, inY := patch.Locate(y, data.ZoneSize)
	z := data.Zones[patch.Coord{X: zoneX, Y: zoneY}]
	return (&patch.Zone{Solid: z.Solid, Blocks: z.Blocks}).Block(int(inY*data.ZoneSize + inX))
}
