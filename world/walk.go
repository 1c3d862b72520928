package world

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/world/move"
)

// searchEffort is about how many tiles one tick may look at to find paths, which
// takes some 3 ms. A search that has begun is always finished.
const searchEffort = 20_000

// errands paces the searches for paths over ticks.
type errands struct {
	effort  int64 // spent in this tick
	waiting []errand
}

type errand struct {
	walker *Entity
	since  int64
	length float64
}

func (es *errands) add(e *Entity) {
	if !e.hasErrand {
		e.hasErrand, es.waiting = true, append(es.waiting, errand{e, e.w.tick, e.Position().Distance(e.errand.Point())})
	}
}

// WalkTo sets the entity walking round the walls to a position, at its Speed. If
// it is too wide to stand there, it walks to where it covers that position. If
// there is no way, it stops and WalkTo returns false. It panics for a character.
//
// When very many set out at once, some begin a few ticks later. If one of those Blocks,
// WalkTo returns true, and it finds out only then whether there is a way.
func (e *Entity) WalkTo(to Point) bool {
	e.Steer(Point{})
	e.toward = false
	if e.area == nil || e.area.terrain == nil {
		return false
	}
	if goal := to.Vec(); e.w.errands.effort < searchEffort {
		e.findRoute(goal)
	} else if e.hasBlock || !e.paths().Separated(e.body, goal) {
		// One that blocks has a Pathfinder of its own, which would have to learn the map first.
		e.errand = &goal
	}
	return e.Walking()
}

// WalkToward is WalkTo for a position that may be in a wall, or have no way to it.
// The entity gets as near as it can.
func (e *Entity) WalkToward(to Point) {
	e.Steer(Point{})
	if e.area == nil || e.area.terrain == nil {
		return
	}
	e.toward = true
	if goal := to.Vec(); e.w.errands.effort < searchEffort {
		e.findRoute(goal)
	} else {
		e.errand = &goal
	}
}

// Walking reports whether the entity is still on the way that WalkTo or WalkToward found.
func (e *Entity) Walking() bool { return e.route != nil || e.errand != nil }

func (e *Entity) findRoute(to move.Vec) {
	paths := e.paths()
	before := paths.Effort()
	if e.toward {
		route := paths.Toward(e.body, to)
		e.route = &route
	} else if route, found := paths.Find(e.body, to); found {
		e.route = &route
	}
	e.w.errands.effort += paths.Effort() - before
}

// runErrands searches for those who have waited longest, the shortest walks first.
func (w *World) runErrands() {
	es := &w.errands
	w.findDetours()
	slices.SortStableFunc(es.waiting, func(a, b errand) int {
		return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.length, b.length))
	})
	done := 0
	for es.effort = 0; done < len(es.waiting) && es.effort < searchEffort; done++ {
		e := es.waiting[done].walker
		to := e.errand
		e.hasErrand, e.errand = false, nil
		if to != nil && e.present() && e.area.terrain != nil {
			e.findRoute(*to)
			w.startMotion(e, &e.state)
		}
	}
	es.waiting = slices.Delete(es.waiting, 0, done)
}
