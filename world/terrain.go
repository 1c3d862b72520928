package world

import (
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// terrain is what one revision of a map gives the simulation.
type terrain struct {
	data     *MapData
	grid     move.Grid
	paths    *move.Pathfinder
	objects  map[string]*patch.Entity
	unseen   map[string]bool            // the ids in Rules.Unseen
	triggers map[patch.Coord][]*trigger // by live zone
	tiling   *tiling                    // nil until a hook needs it
	unedited *terrain                   // nil unless edits have copied the grid
	ownZones map[patch.Coord]bool       // those of the grid that edits have copied
}

func newTerrain(data *MapData) *terrain {
	t := &terrain{data: data, grid: newGrid(data), objects: map[string]*patch.Entity{}}
	t.paths = move.NewPathfinder(&t.grid)
	for i := range data.Rules.Objects {
		t.objects[data.Rules.Objects[i].ID] = &data.Rules.Objects[i]
	}
	t.unseen = make(map[string]bool, len(data.Rules.Unseen))
	for _, id := range data.Rules.Unseen {
		t.unseen[id] = true
	}
	return t
}

func (t *terrain) start() move.Vec { return pointOf(t.data.Rules.Start).Vec() }

func pointOf(p patch.Point) Point { return Point{X: p.X, Y: p.Y} }

// freePlace returns the place nearest to a position at which a body fits, or
// failing that the map's start.
func (t *terrain) freePlace(body *move.Body, at move.Vec) move.Vec {
	b := t.data.Bounds
	at.X = min(max(at.X, b.X*move.Unit), (b.X+b.Width)*move.Unit)
	at.Y = min(max(at.Y, b.Y*move.Unit), (b.Y+b.Height)*move.Unit)
	at, found := body.NearestFit(&t.grid, at, fitReach)
	if !found {
		at, _ = body.NearestFit(&t.grid, t.start(), fitReach)
	}
	return at
}

// newGrid joins the walls that players download with those that they do not.
func newGrid(data *MapData) move.Grid {
	size, b := data.ZoneSize, data.Bounds
	grid := move.Grid{Bounds: b, ZoneSize: size, Zones: map[patch.Coord][]bool{}}
	for _, wall := range data.Rules.Walls {
		for y := max(wall.Y, b.Y); y < min(wall.Y+wall.Height, b.Y+b.Height); y++ {
			for x := max(wall.X, b.X); x < min(wall.X+wall.Width, b.X+b.Width); x++ {
				zoneX, cellX := patch.Locate(x, size)
				zoneY, cellY := patch.Locate(y, size)
				at := patch.Coord{X: zoneX, Y: zoneY}
				if grid.Zones[at] == nil {
					grid.Zones[at] = make([]bool, size*size)
					copy(grid.Zones[at], data.Zones[at].Solid)
				}
				grid.Zones[at][cellY*size+cellX] = true
			}
		}
	}
	for at, z := range data.Zones {
		if z.Solid != nil && grid.Zones[at] == nil {
			grid.Zones[at] = z.Solid
		}
	}
	return grid
}
