package world

import (
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// maxClosings bounds the rectangles that each walker's way is compared with.
const maxClosings = 64

// closings hold the tiles of an area that have come to block more, and that its
// walkers have yet to reckon with.
type closings struct {
	rects []patch.Rect
	seen  int64 // the tick that looked at them, after which they are dropped
}

func (c *closings) add(at patch.Coord) {
	if c.seen != 0 {
		c.rects, c.seen = c.rects[:0], 0
	}
	if len(c.rects) < maxClosings {
		c.rects = append(c.rects, patch.Rect{X: at.X, Y: at.Y, Width: 1, Height: 1})
		return
	}
	r := &c.rects[maxClosings-1]
	left, top := min(r.X, at.X), min(r.Y, at.Y)
	*r = patch.Rect{X: left, Y: top, Width: max(r.X+r.Width, at.X+1) - left, Height: max(r.Y+r.Height, at.Y+1) - top}
}

// findDetours gives an errand to each walker whose way has been blocked.
func (w *World) findDetours() {
	for _, e := range w.movers.list {
		if e.route == nil || e.area == nil || e.area.played == nil || e.area.terrain == nil || !e.exists {
			continue
		}
		closed := &e.area.played.closed
		if len(closed.rects) == 0 || closed.seen != 0 && closed.seen != w.tick {
			continue
		}
		closed.seen = w.tick
		way := e.route.Bounds(e.body)
		meets := func(r patch.Rect) bool {
			return r.X < way.X+way.Width && way.X < r.X+r.Width && r.Y < way.Y+way.Height && way.Y < r.Y+r.Height
		}
		if slices.ContainsFunc(closed.rects, meets) && !e.route.Open(e.walls(), e.body) {
			goal := e.route.End()
			e.route, e.errand, e.velocity = nil, &goal, move.Vec{}
			w.errands.add(e)
		}
	}
}
