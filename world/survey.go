package world

import (
	"iter"
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// maxSurveyed is the most tiles along the side of a warp that a Survey doubts.
const maxSurveyed = 200

// Survey says, by the server's own rules, where a player of the usual size can
// get to on a map. One goroutine may use it at a time.
type Survey struct {
	terrain *terrain
	body    move.Body
}

// NewSurvey keeps a map, and never writes to it.
func NewSurvey(data *MapData) *Survey {
	return &Survey{newTerrain(data), move.Body{Size: move.DefaultSize, Passes: data.Collision.Walkable}}
}

// Arrival returns where a player stands who comes to this map by a warp, and
// whether that is only the nearest free place because the warp ends in a wall.
// To end in a door that is drawn in a wall is no mistake, and does not count.
func (s *Survey) Arrival(by Warp) (at Point, inWall bool) {
	t := s.terrain
	aim := t.arrival(&by)
	inDoor := func(w Warp) bool { return warpTrigger(&w).contains(aim.Point()) }
	inWall = solidAt(t.base, aim) && !slices.ContainsFunc(t.data.Rules.Warps, inDoor)
	return t.freePlaceIn(t.base, &s.body, aim).Point(), inWall
}

// Crossings returns the places at which players come over from a neighbouring
// map, whose tile (0, 0) lies at origin: one for each free stretch of the border.
func (s *Survey) Crossings(from *Survey, origin patch.Point) (places []Point) {
	b := from.terrain.data.Bounds
	along := func(x, y, stepX, stepY, length int32, outward move.Vec) {
		wasOpen := false
		for i := range length {
			there := Point{X: float64(x+i*stepX) + 0.5, Y: float64(y+i*stepY) + 0.5}.Vec()
			here := there.Add(outward).Add(pointOf(origin).Vec())
			open := !solidAt(from.terrain.base, there) && !solidAt(s.terrain.base, here)
			if open && !wasOpen {
				places = append(places, s.terrain.freePlaceIn(s.terrain.base, &s.body, here).Point())
			}
			wasOpen = open
		}
	}
	along(b.X, b.Y, 1, 0, b.Width, move.Vec{Y: -move.Unit})
	along(b.X, b.Y+b.Height-1, 1, 0, b.Width, move.Vec{Y: move.Unit})
	along(b.X, b.Y, 0, 1, b.Height, move.Vec{X: -move.Unit})
	along(b.X+b.Width-1, b.Y, 0, 1, b.Height, move.Vec{X: move.Unit})
	return places
}

// Enters reports whether a player can walk or push into one of this map's warps
// from anywhere, and whether it can get there from one of some places.
func (s *Survey) Enters(warp Warp, from []Point) (anywhere, reached bool) {
	if max(warp.Width, warp.Height) > maxSurveyed {
		return true, true
	}
	for entrance := range s.entrances(warpTrigger(&warp)) {
		anywhere = true
		for _, start := range from {
			body := s.body
			body.Position = start.Vec()
			if !s.terrain.basePaths.Separated(body, entrance) {
				return true, true
			}
		}
	}
	return anywhere, false
}

// entrances gives places at which a warp fires.
func (s *Survey) entrances(warp *trigger) iter.Seq[move.Vec] {
	t, body := s.terrain, s.body
	if t.hasRoom(warp, &body) {
		return t.placesIn(warp.box, &body)
	}
	near := warp.box.grown(2)
	slack := move.Unit/2 - body.Size/2
	return func(yield func(move.Vec) bool) {
		for y := math.Floor(near.min.Y); y < near.max.Y; y++ {
			for x := math.Floor(near.min.X); x < near.max.X; x++ {
				middle := Point{X: x + 0.5, Y: y + 0.5}.Vec()
				// In the four corners of a tile, a body touches all of its sides.
				for _, corner := range [4]move.Vec{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}} {
					body.Position = middle.Add(move.Vec{X: corner.X * slack, Y: corner.Y * slack})
					_, pushesX := t.pushes(t.base, &body, move.Vec{X: corner.X}, warp)
					_, pushesY := t.pushes(t.base, &body, move.Vec{Y: corner.Y}, warp)
					if (pushesX || pushesY) && body.Fits(t.base, middle) && !yield(middle) {
						return
					}
				}
			}
		}
	}
}
