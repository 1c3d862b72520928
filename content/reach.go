package content

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/content/internal/link"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// ground is what is kept of a published map to tell whether warps work.
type ground struct {
	survey     *world.Survey
	start      world.Point
	neighbours []world.Neighbour
	warps      []placedWarp

	// What was last worked out, and for which places of arrival.
	arrivals    []world.Point
	unreachable []Problem
}

// A placedWarp is a warp that leads somewhere, with the object that made it.
type placedWarp struct {
	world.Warp
	object *link.Warp

	// Where it ends, as last worked out on this ground.
	endsOn *ground
	end    world.Point
	inWall bool
}

func newGround(m *Map, summary *link.Summary) *ground {
	data := &world.MapData{
		ZoneSize: m.Layout.ZoneSize, Bounds: m.Layout.Bounds, Rules: m.Rules, Zones: map[patch.Coord]world.ZoneData{},
		Collision: m.Layout.Collision,
	}
	for at, zone := range m.Zones {
		if zone.Solid != nil || zone.Blocks != nil {
			data.Zones[at] = world.ZoneData{Solid: zone.Solid, Blocks: zone.Blocks}
		}
	}
	g := &ground{survey: world.NewSurvey(data), start: world.Point{X: m.Rules.Start.X, Y: m.Rules.Start.Y}, neighbours: m.Rules.Neighbours}
	// The rules list the summary's warps in order, less those that lead nowhere.
	rest := m.Rules.Warps
	for i := range summary.Warps {
		o := &summary.Warps[i]
		if len(rest) > 0 && o.X == rest[0].X && o.Y == rest[0].Y && o.Width == rest[0].Width && o.Height == rest[0].Height {
			g.warps, rest = append(g.warps, placedWarp{Warp: rest[0], object: o}), rest[1:]
		}
	}
	return g
}

// warpProblems names the warps that no player can reach, or that end in a wall.
func (l *library) warpProblems() (problems []Problem) {
	grounds := map[string]*ground{}
	for name, k := range l.maps {
		if k.present && k.ground != nil {
			grounds[name] = k.ground
		}
	}
	arrivals := map[*ground][]world.Point{}
	for _, name := range slices.Sorted(maps.Keys(grounds)) {
		g := grounds[name]
		arrivals[g] = append(arrivals[g], g.start)
		for _, n := range g.neighbours {
			if other := grounds[n.Map]; other != nil && len(g.warps) > 0 {
				arrivals[g] = append(arrivals[g], g.survey.Crossings(other.survey, n.Origin)...)
			}
		}
		for i := range g.warps {
			w := &g.warps[i]
			to := grounds[w.Map]
			if to == nil {
				continue
			}
			if w.endsOn != to {
				w.endsOn = to
				w.end, w.inWall = to.survey.Arrival(w.Warp)
			}
			arrivals[to] = append(arrivals[to], w.end)
			if w.inWall {
				problems = append(problems, w.object.Place.Warning("correct its destination, or erase the collision there",
					"warp %q ends in a wall of %s, so players arrive at %g, %g instead", w.object.Name, w.Map, w.end.X, w.end.Y))
			}
		}
	}
	for g, places := range arrivals {
		if !slices.Equal(places, g.arrivals) {
			g.arrivals, g.unreachable = places, g.findUnreachable(places)
		}
		problems = append(problems, g.unreachable...)
	}
	return problems
}

func (g *ground) findUnreachable(arrivals []world.Point) (problems []Problem) {
	for _, w := range g.warps {
		switch anywhere, reached := g.survey.Enters(w.Warp, arrivals); {
		case !anywhere:
			problems = append(problems, w.object.Place.Warning("move it to a free tile, or into the wall beside one",
				"warp %q at %g, %g cannot be reached, since it lies deep in a wall or off the map", w.object.Name, w.X, w.Y))
		case !reached:
			problems = append(problems, w.object.Place.Warning("open a way to it, unless game code puts players there",
				"warp %q at %g, %g cannot be reached, since walls cut it off from the map's start and from where other maps lead", w.object.Name, w.X, w.Y))
		}
	}
	return problems
}
