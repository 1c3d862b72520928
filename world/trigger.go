package world

import (
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// trigger is a shape on a map that acts on players: a warp, or an area for hooks.
type trigger struct {
	shape *patch.Entity
	box   box // round the shape
	warp  *Warp

	roomFor map[move.Body]bool // of a warp in its terrain, by what of a body decides that
}

// tracer is memory that is used again for each step that is followed.
type tracer struct {
	inside []*trigger
	points []Point
	cuts   []float64
}

func (t *trigger) contains(p Point) bool { return t.box.touches(box{p, p}) && contains(t.shape, p) }

func (t *terrain) indexTriggers(areas bool) {
	t.triggers = map[patch.Coord][]*trigger{}
	rules := &t.data.Rules
	for i := range rules.Warps {
		t.indexTrigger(warpTrigger(&rules.Warps[i]))
	}
	for i := 0; areas && i < len(rules.Objects); i++ {
		if o := &rules.Objects[i]; o.Shape == "polygon" || o.Width > 0 && o.Height > 0 {
			t.indexTrigger(&trigger{shape: o, box: boxOf(o)})
		}
	}
}

func warpTrigger(w *Warp) *trigger {
	shape := &patch.Entity{X: w.X, Y: w.Y, Width: w.Width, Height: w.Height}
	if w.Width == 0 || w.Height == 0 { // a point stands for its tile
		shape = &patch.Entity{X: math.Floor(w.X), Y: math.Floor(w.Y), Width: max(w.Width, 1), Height: max(w.Height, 1)}
	}
	return &trigger{shape: shape, box: boxOf(shape), warp: w}
}

func (t *terrain) indexTrigger(tr *trigger) {
	t.eachZoneOf(tr.box, func(at patch.Coord) { t.triggers[at] = append(t.triggers[at], tr) })
}

// eachZoneOf visits the live zones that a box touches, up to a tile off the map.
func (t *terrain) eachZoneOf(b box, visit func(patch.Coord)) {
	bounds := t.data.Bounds
	from := zoneAt(max(tileOf(b.min.X), bounds.X-1), max(tileOf(b.min.Y), bounds.Y-1))
	to := zoneAt(min(tileOf(b.max.X), bounds.X+bounds.Width), min(tileOf(b.max.Y), bounds.Y+bounds.Height))
	for y := from.Y; y <= to.Y; y++ {
		for x := from.X; x <= to.X; x++ {
			visit(patch.Coord{X: x, Y: y})
		}
	}
}

func tileOf(coordinate float64) int32 { return move.Steps(math.Floor(coordinate)) / move.Unit }

// eachTrigger visits the triggers whose boxes touch a box, some more than once.
func (t *terrain) eachTrigger(b box, visit func(*trigger)) {
	t.eachZoneOf(b, func(at patch.Coord) {
		for _, tr := range t.triggers[at] {
			if tr.box.touches(b) {
				visit(tr)
			}
		}
	})
}

func (t *terrain) triggersAt(p Point) []*trigger {
	if t == nil || len(t.triggers) == 0 {
		return nil
	}
	return t.triggers[zoneAt(tileOf(p.X), tileOf(p.Y))]
}

// followStep acts on all that a player met in the step that it has just made, in
// order, until something moves it. The body is as it was before the step.
func (w *World) followStep(e *Entity, before move.Body, velocity move.Vec) {
	a, placings := e.area, e.placings
	if a.terrain == nil || velocity == (move.Vec{}) {
		return
	}
	stays := func() bool { return e.exists && e.placings == placings }
	from, moved := before.Position.Point(), e.body.Position.Sub(before.Position)
	if len(a.triggers) > 0 && moved != (move.Vec{}) {
		for _, to := range w.pointsPassed(e, before, velocity, moved) {
			w.crossAreas(e, a, to)
			if stays() {
				w.enterWarp(e, from, to)
			}
			if !stays() {
				return
			}
			from = to
		}
	}
	if moved == velocity {
		return
	}
	w.pushWarp(e, velocity, moved)
	if stays() && len(a.data.Rules.Neighbours) > 0 {
		w.crossEdge(e, velocity)
	}
}

// pointsPassed returns a point in each stretch of a step that lies between the
// outlines of triggers, and last the step's end. They are valid until the next call.
func (w *World) pointsPassed(e *Entity, body move.Body, velocity, moved move.Vec) []Point {
	points, from := w.tracer.points[:0], body.Position.Point()
	straightTo := func(end move.Vec) {
		to, cuts := end.Point(), append(w.tracer.cuts[:0], 0)
		e.area.eachTrigger(box{from, from}.with(to), func(tr *trigger) { cuts = appendCuts(cuts, tr.shape, from, to) })
		slices.Sort(cuts)
		cuts = append(cuts, 1)
		for i := 1; i < len(cuts); i++ {
			// Shapes that share an edge leave no gap, however it is rounded.
			if cuts[i]-cuts[i-1] > 1e-9 {
				points = append(points, from.Add(to.Sub(from).Scale((cuts[i-1]+cuts[i])/2)))
			}
		}
		points, from, w.tracer.cuts = append(points, to), to, cuts
	}
	if moved == velocity {
		straightTo(body.Position.Add(moved))
	} else {
		body.Trace(e.walls(), velocity, straightTo) // it slid along a wall
	}
	w.tracer.points = points
	return points
}

// crossAreas runs the hooks for the areas that a player has left and entered by
// being at a point. With a nil map, it leaves them all.
func (w *World) crossAreas(e *Entity, a *area, at Point) {
	if !w.game.watchesAreas() {
		return
	}
	p := e.player
	now := w.tracer.inside[:0]
	if a != nil {
		for _, t := range a.triggersAt(at) {
			if t.warp == nil && t.contains(at) {
				now = append(now, t)
			}
		}
	}
	w.tracer.inside = now
	before, sameMap := p.inside, p.insideArea == areaID(a)
	if sameMap && slices.Equal(before, now) {
		return
	}
	p.inside, p.insideArea = slices.Clone(now), areaID(a)
	w.holdBorder()
	defer w.releaseBorder()
	run := func(name string, hooks []func(*Tx, *Entity, patch.Entity) error, these, others []*trigger) {
		for _, t := range these {
			if sameMap && slices.ContainsFunc(others, func(o *trigger) bool { return o.shape.ID == t.shape.ID }) {
				continue
			}
			for _, hook := range hooks {
				if e.exists {
					w.hook(name, func(tx *Tx) error { return hook(tx, e, *t.shape) })
				}
			}
		}
	}
	run("leaving an area", w.game.onLeaveArea, before, now)
	run("entering an area", w.game.onEnterArea, now, before)
}
