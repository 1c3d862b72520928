package world

import (
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// terrain is what one revision of a map gives the simulation.
type terrain struct {
	data      *MapData
	base      *move.Walls // area.walls has them as they are played
	basePaths *move.Pathfinder
	passes    map[string]patch.Classes // by the JSON of StoppedBy
	objects   map[string]*patch.Entity
	unseen    map[string]bool            // the ids in Rules.Unseen
	triggers  map[patch.Coord][]*trigger // by live zone
	tiling    *tiling                    // nil until a hook needs it
}

func newTerrain(data *MapData) *terrain {
	t := &terrain{data: data, passes: map[string]patch.Classes{}, objects: map[string]*patch.Entity{}}
	t.base = newWalls(data)
	t.basePaths = move.NewPathfinder(t.base)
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
