package world

import (
	"iter"
	"math"
	"slices"

	"github.com/everacre/everacre/world/move"
)

const (
	// arrivalTicks is how long a player who came out of a warp cannot push into
	// one. Else a key that is still held would send it straight back.
	arrivalTicks = 1000 / move.TickMillis

	// maxPlaces bounds the places in one warp at which a body is tried.
	maxPlaces = 1 << 18
)

// enterWarp sends a player through a warp that holds one point of its way, and
// not the one before. So arriving inside a warp does not fire it.
func (w *World) enterWarp(e *Entity, from, to Point) {
	for _, t := range e.area.triggersAt(to) {
		if t.warp != nil && t.contains(to) && !t.contains(from) && w.takeWarp(e, t.warp) {
			return
		}
	}
}

// pushWarp sends a player through a warp that it pushes against and cannot walk into.
func (w *World) pushWarp(e *Entity, velocity, moved move.Vec) {
	if len(e.area.triggers) == 0 || e.body.Speed == 0 || w.tick < e.player.pushFrom {
		return
	}
	// One who slides along a wall, as with two keys down, is only passing.
	headOn := func(asked, got, sideways int32) bool {
		return asked != got && 2*math.Abs(float64(asked)) > 3*math.Abs(float64(sideways))
	}
	var pushed *trigger
	if headOn(velocity.X, moved.X, moved.Y) && velocity.X != 0 {
		pushed = e.area.pushedWarp(e.walls(), &e.body, move.Vec{X: sign(velocity.X)})
	}
	if pushed == nil && headOn(velocity.Y, moved.Y, moved.X) && velocity.Y != 0 {
		pushed = e.area.pushedWarp(e.walls(), &e.body, move.Vec{Y: sign(velocity.Y)})
	}
	if pushed != nil {
		w.takeWarp(e, pushed.warp)
	}
}

func sign(n int32) int32 { return min(max(n, -1), 1) }

// pushedWarp returns the warp that a body pushes against most squarely, or nil.
func (t *terrain) pushedWarp(walls move.Terrain, body *move.Body, direction move.Vec) (best *trigger) {
	at, leastAside := body.Position.Point(), math.Inf(1)
	t.eachTrigger(box{at, at}.grown(float64(body.Size)/move.Unit+1), func(tr *trigger) {
		if tr.warp == nil {
			return
		}
		if aside, ok := t.pushes(walls, body, direction, tr); ok && aside < leastAside {
			best, leastAside = tr, aside
		}
	})
	return best
}

// pushes reports whether a step along one axis pushes a body against a warp that
// has no room for it, and how far to one side that is. The body touches a wall,
// and the warp begins ahead of its centre, before the end of the wall's first tile.
func (t *terrain) pushes(walls move.Terrain, body *move.Body, direction move.Vec, warp *trigger) (aside float64, ok bool) {
	at, half := body.Position.Point(), float64(body.Size/2)/move.Unit
	low, high := warp.box.min.Sub(at), warp.box.max.Sub(at)
	if direction.Y != 0 {
		low.X, low.Y, high.X, high.Y = low.Y, low.X, high.Y, high.X
	}
	ahead, aside := low.X, max(low.Y, -high.Y)
	if direction.X+direction.Y < 0 {
		ahead = -high.X
	}
	inReach := ahead >= 0 && ahead < half+1 && aside < half
	return aside, inReach && !body.Fits(walls, body.Position.Add(direction)) && !t.hasRoom(warp, body)
}

// hasRoom reports whether a body fits anywhere with its centre in a warp.
func (t *terrain) hasRoom(warp *trigger, body *move.Body) bool {
	kind := move.Body{Size: body.Size, Passes: body.Passes, WholeCells: body.WholeCells}
	if room, known := warp.roomFor[kind]; known {
		return room
	}
	room := false
	for range t.placesIn(warp.box, body) {
		room = true
		break
	}
	if warp.roomFor == nil {
		warp.roomFor = map[move.Body]bool{}
	}
	warp.roomFor[kind] = room
	return room
}

// placesIn gives positions in a box at which a body fits. A body that fits can
// come nearer to some middle or corner of a tile, so it tries only the nearest
// position to each of those.
func (t *terrain) placesIn(b box, body *move.Body) iter.Seq[move.Vec] {
	const stride = move.Unit / 2
	steps := func(from, to float64, first, length int32) (low, high int32) {
		low = move.Steps(math.Ceil(from*move.Unit) / move.Unit)
		high = max(move.Steps(math.Ceil(to*move.Unit)/move.Unit)-1, low)
		return max(low, first*move.Unit), min(high, (first+length)*move.Unit)
	}
	left, right := steps(b.min.X, b.max.X, t.data.Bounds.X, t.data.Bounds.Width)
	top, bottom := steps(b.min.Y, b.max.Y, t.data.Bounds.Y, t.data.Bounds.Height)
	return func(yield func(move.Vec) bool) {
		if left > right || top > bottom {
			return
		}
		tried := 0
		for y := top &^ (stride - 1); y < bottom+stride; y += stride {
			for x := left &^ (stride - 1); x < right+stride; x += stride {
				at := move.Vec{X: min(max(x, left), right), Y: min(max(y, top), bottom)}
				tried++
				if tried > maxPlaces || body.Fits(t.base, at) && !yield(at) {
					return
				}
			}
		}
	}
}

// takeWarp reports whether a warp leads anywhere, and if so sends a player there.
func (w *World) takeWarp(e *Entity, warp *Warp) bool {
	to := w.atlas.beyond(e.area, warp.Map)
	if to == nil {
		return false
	}
	w.exit(e, to, to.arrival(warp))
	return true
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
		to, there := w.atlas.beyond(e.area, n.Map), beyond.Sub(pointOf(n.Origin).Vec())
		if to != nil && e.canEnter(to, there) {
			w.exit(e, to, there)
			return
		}
	}
}

// canEnter reports whether a position on another area is free of what stops the entity.
func (e *Entity) canEnter(a *area, at move.Vec) bool {
	probe := move.Body{Size: 2, Passes: e.passesOn(a), WholeCells: e.body.WholeCells}
	return probe.Fits(a.walls(), move.Vec{X: at.X | 1, Y: at.Y | 1}) // odd, to lie in one cell
}

func (w *World) exit(e *Entity, to *area, at move.Vec) {
	w.hook("warp", func(*Tx) error {
		if stays, _ := NoWarps.Get(e); !stays {
			at.Z = e.body.Position.Z
			e.place(to, at)
			if to.inWarp(at.Point()) {
				e.player.pushFrom = w.tick + arrivalTicks
			}
		}
		return nil
	})
}

func (t *terrain) inWarp(p Point) bool {
	return slices.ContainsFunc(t.triggersAt(p), func(tr *trigger) bool { return tr.warp != nil && tr.contains(p) })
}
