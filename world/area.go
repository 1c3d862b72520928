package world

import (
	"slices"
	"strings"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// area is a map, or an instance of one, with the entities on it.
type area struct {
	*terrain // nil while the map is not published
	id       uint32
	name     string

	zones      map[patch.Coord]*zone // only those with an entity or a listener
	denseZones int
	spawned    map[string]*Entity   // by map object; a removed entity stays here
	shelf      map[string][]*Entity // by map object that is gone or changed

	sweep   int32 // the furthest that an entity came at once,
	sweptAt int64 // in this tick

	instance  bool
	guests    []*Entity // all that are in an instance
	openUntil int64     // an instance waits so long for its first player
}

// terrain is what one revision of a map gives the simulation.
type terrain struct {
	data     *MapData
	grid     move.Grid
	paths    *move.Pathfinder
	objects  map[string]*patch.Entity
	unseen   map[string]bool            // the ids in Rules.Unseen
	triggers map[patch.Coord][]*trigger // by live zone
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

func (w *World) area(name string) *area {
	a := w.areas[name]
	if a == nil {
		w.lastArea++
		a = &area{id: w.lastArea, name: name, zones: map[patch.Coord]*zone{}, spawned: map[string]*Entity{}}
		w.addArea(a)
	}
	return a
}

func (w *World) addArea(a *area) {
	w.areas[a.name], w.areasByID[a.id] = a, a
	if a.instance {
		w.instances[a] = true
	}
}

func (w *World) dropArea(a *area) {
	delete(w.areas, a.name)
	delete(w.areasByID, a.id)
	delete(w.instances, a)
}

// SetMap publishes a map or a new revision of one. Its objects spawn, and players
// whom it walls in move to the nearest free tile.
func (w *World) SetMap(data *MapData) {
	t := newTerrain(data)
	t.indexTriggers(len(w.game.onEnterArea)+len(w.game.onLeaveArea) > 0)
	for _, a := range append(w.instancesOf(data.Name), w.area(data.Name)) {
		a.terrain = t
		w.spawnObjects(a)
	}
	w.rescuePlayers(data.Name)
}

// WithdrawMap takes a map away and moves its players to the start. Its other
// entities and offline characters are there again when it returns.
func (w *World) WithdrawMap(name string) {
	if a := w.areas[name]; a != nil && !a.instance {
		for _, instance := range w.instancesOf(name) {
			w.hook("closing an instance", func(tx *Tx) error {
				for _, e := range instance.guests {
					if e.back != nil && e.back.area != a { // the others are told when they are rescued
						e.tellWithdrawn(name)
					}
				}
				tx.CloseInstance(instance.name)
				return nil
			})
		}
		a.terrain = nil
		w.rescuePlayers(name)
	}
}

func (w *World) rescuePlayers(changed string) {
	for _, e := range w.players {
		if e.exists && (e.area.terrain == nil || e.area.data.Name == changed) {
			w.hook("moving a player", func(*Tx) error { e.rescue(); return nil })
			if p := e.player; p != nil && !p.isOutdated {
				p.isOutdated, w.outdated = true, append(w.outdated, e)
			}
		}
	}
}

// The news of a changed map is spread over ticks, so that none of them is long:
// each tells at least toldAtOnce players, and all know within tellingTicks.
const toldAtOnce, tellingTicks = 200, 20

func (w *World) tellOutdated() {
	share := min(len(w.outdated), max(toldAtOnce, len(w.players)/tellingTicks+1))
	for _, e := range w.outdated[:share] {
		if p := e.player; p != nil && e.exists {
			p.isOutdated = false
			w.markChanged(e)
			w.startMotion(e, &e.state) // areas may have come or gone under its feet
		}
	}
	w.outdated = slices.Delete(w.outdated, 0, share)
}

// rescue gets a character off a map that is gone, and out of walls.
func (e *Entity) rescue() {
	if e.area.terrain != nil {
		e.unstick()
	} else if start := e.w.startArea(); start != nil {
		e.tellWithdrawn(e.area.name)
		e.place(start, start.start())
	}
}

func (e *Entity) tellWithdrawn(mapName string) {
	if mapName != "" {
		Moved.Send(e, Relocation{Reason: "withdrawn", From: mapName})
	}
}

func (w *World) startArea() (best *area) {
	for _, a := range w.areas {
		if a.terrain == nil || a.instance {
			continue
		}
		if rank := a.data.Rules.StartRank; best == nil || rank > best.data.Rules.StartRank || rank == best.data.Rules.StartRank && a.name < best.name {
			best = a
		}
	}
	return best
}

func (w *World) instancesOf(name string) (instances []*area) {
	for a := range w.instances {
		if a.data.Name == name {
			instances = append(instances, a)
		}
	}
	slices.SortFunc(instances, func(a, b *area) int { return strings.Compare(a.name, b.name) })
	return instances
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

// ZoneVersions appends the versions of a map's published zones that lie in one
// rectangle of zones and not in another.
func (w *World) ZoneVersions(list []feed.ZoneVersion, mapName string, in, notIn patch.Rect) []feed.ZoneVersion {
	a := w.areas[mapName]
	if a == nil || a.terrain == nil {
		return list
	}
	for y := in.Y; y < in.Y+in.Height; y++ {
		for x := in.X; x < in.X+in.Width; x++ {
			known := x >= notIn.X && x < notIn.X+notIn.Width && y >= notIn.Y && y < notIn.Y+notIn.Height
			if z, ok := a.data.Zones[patch.Coord{X: x, Y: y}]; ok && !known {
				list = append(list, feed.ZoneVersion{Coord: patch.Coord{X: x, Y: y}, Version: z.Version, Hash: z.Hash})
			}
		}
	}
	return list
}
