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
	warp  *Warp
}

func (t *terrain) indexTriggers(areas bool) {
	t.triggers = map[patch.Coord][]trigger{}
	rules := &t.data.Rules
	for i := range rules.Warps {
		w := &rules.Warps[i]
		shape := &patch.Entity{X: w.X, Y: w.Y, Width: w.Width, Height: w.Height}
		if w.Width == 0 || w.Height == 0 { // a point stands for its tile
			shape = &patch.Entity{X: math.Floor(w.X), Y: math.Floor(w.Y), Width: max(w.Width, 1), Height: max(w.Height, 1)}
		}
		t.indexTrigger(trigger{shape, w})
	}
	for i := 0; areas && i < len(rules.Objects); i++ {
		if o := &rules.Objects[i]; o.Shape == "polygon" || o.Width > 0 && o.Height > 0 {
			t.indexTrigger(trigger{shape: o})
		}
	}
}

func (t *terrain) indexTrigger(tr trigger) {
	o, b := tr.shape, t.data.Bounds
	reach := math.Hypot(o.Width, o.Height)
	for _, p := range o.Points {
		reach = max(reach, math.Hypot(p.X, p.Y))
	}
	minX, minY := Point{X: o.X - reach, Y: o.Y - reach}.Vec().Tile()
	maxX, maxY := Point{X: o.X + reach, Y: o.Y + reach}.Vec().Tile()
	from, to := zoneAt(max(minX, b.X), max(minY, b.Y)), zoneAt(min(maxX, b.X+b.Width), min(maxY, b.Y+b.Height))
	for y := from.Y; y <= to.Y; y++ {
		for x := from.X; x <= to.X; x++ {
			at := patch.Coord{X: x, Y: y}
			t.triggers[at] = append(t.triggers[at], tr)
		}
	}
}

func (t *terrain) triggersAt(at move.Vec) []trigger {
	if t == nil || len(t.triggers) == 0 {
		return nil
	}
	return t.triggers[zoneAt(at.Tile())]
}

// contains reports whether a position is inside an object's shape.
func contains(o *patch.Entity, at move.Vec) bool {
	p := at.Point()
	x, y := p.X-o.X, p.Y-o.Y
	if o.Rotation != 0 {
		sin, cos := math.Sincos(o.Rotation * math.Pi / 180)
		x, y = x*cos+y*sin, y*cos-x*sin
	}
	switch o.Shape {
	case "ellipse":
		return math.Hypot(2*x/o.Width-1, 2*y/o.Height-1) < 1
	case "capsule":
		r := min(o.Width, o.Height) / 2
		return math.Hypot(x-min(max(x, r), o.Width-r), y-min(max(y, r), o.Height-r)) < r
	case "polygon":
		inside := false
		for i, a := range o.Points {
			b := o.Points[(i+1)%len(o.Points)]
			if (a.Y > y) != (b.Y > y) && x < a.X+(y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
				inside = !inside
			}
		}
		return inside
	}
	return x >= 0 && x < o.Width && y >= 0 && y < o.Height
}

// crossAreas runs the hooks for the areas that a player has left and entered.
// With a nil map, it leaves them all.
func (w *World) crossAreas(e *Entity, a *area) {
	if len(w.game.onEnterArea)+len(w.game.onLeaveArea) == 0 {
		return
	}
	p := e.player
	now := w.inside[:0]
	if a != nil {
		for _, t := range a.triggersAt(e.body.Position) {
			if t.warp == nil && contains(t.shape, e.body.Position) {
				now = append(now, t)
			}
		}
	}
	w.inside = now
	before, sameMap := p.inside, p.insideArea == a
	if sameMap && slices.Equal(before, now) {
		return
	}
	p.inside, p.insideArea = slices.Clone(now), a
	run := func(name string, hooks []func(*Tx, *Entity, patch.Entity) error, these, others []trigger) {
		for _, t := range these {
			if sameMap && slices.ContainsFunc(others, func(o trigger) bool { return o.shape.ID == t.shape.ID }) {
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

// takeExits sends a player through a warp that it has just stepped into, or
// over the edge to a neighbouring map. Arriving inside a warp does not fire it.
func (w *World) takeExits(e *Entity, from, velocity move.Vec) {
	a, at := e.area, e.body.Position
	if a.terrain == nil {
		return
	}
	for _, t := range a.triggersAt(at) {
		if t.warp != nil && contains(t.shape, at) && !contains(t.shape, from) {
			to := w.areas[t.warp.Map]
			if t.warp.Map == a.data.Name {
				to = a // an instance's warps within its map stay in it
			}
			if to != nil && to.terrain != nil {
				w.exit(e, to, to.arrival(t.warp))
				return
			}
		}
	}
	if len(a.data.Rules.Neighbours) > 0 && at != from.Add(velocity) {
		w.crossEdge(e, velocity)
	}
}

func (t *terrain) arrival(warp *Warp) move.Vec {
	if warp.To != nil {
		return pointOf(*warp.To).Vec()
	}
	if o := t.objects[warp.Object]; o != nil {
		return centre(o)
	}
	for i, o := range t.data.Rules.Objects {
		if warp.Object != "" && o.Name == warp.Object {
			return centre(&t.data.Rules.Objects[i])
		}
	}
	return t.start()
}

func (w *World) crossEdge(e *Entity, velocity move.Vec) {
	b, half, at := e.area.data.Bounds, e.body.Size/2, e.body.Position
	beyond := at
	switch {
	case velocity.X < 0 && at.X-half == b.X*move.Unit:
		beyond.X -= 2 * half
	case velocity.X > 0 && at.X+half == (b.X+b.Width)*move.Unit:
		beyond.X += 2 * half
	case velocity.Y < 0 && at.Y-half == b.Y*move.Unit:
		beyond.Y -= 2 * half
	case velocity.Y > 0 && at.Y+half == (b.Y+b.Height)*move.Unit:
		beyond.Y += 2 * half
	default:
		return
	}
	for _, n := range e.area.data.Rules.Neighbours {
		to, there := w.areas[n.Map], beyond.Sub(pointOf(n.Origin).Vec())
		if to != nil && to.terrain != nil && !to.grid.Solid(there.Tile()) {
			w.exit(e, to, there)
			return
		}
	}
}

func (w *World) exit(e *Entity, to *area, at move.Vec) {
	w.hook("warp", func(*Tx) error {
		if stays, _ := NoWarps.Get(e); !stays {
			at.Z = e.body.Position.Z
			e.place(to, at)
		}
		return nil
	})
}
