package world

import (
	"errors"
	"fmt"
	"math"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

const (
	// defaultSpeed is 10 tiles a second.
	defaultSpeed = 10 * move.Unit * move.TickMillis / 1000

	// fitReach is how many tiles from a wall a free place is looked for.
	fitReach = 64
)

// ErrNoMap reports a map that is not published.
var ErrNoMap = errors.New("no such map")

// Place returns where the entity is. A player's is its confirmed position, which
// never rewinds, and trails what the player sees by a second at most.
func (e *Entity) Place() Place {
	if e.area == nil {
		return Place{}
	}
	return Place{e.area.name, e.Position()}
}

// Position returns where on its map the entity is.
func (e *Entity) Position() Point { return e.body.Position.Point() }

// Distance returns the tiles to another entity. It is infinite unless both are
// in the world, on the same map.
func (e *Entity) Distance(other *Entity) float64 {
	if !e.present() || !other.present() || e.area != other.area {
		return math.Inf(1)
	}
	return e.Position().Distance(other.Position())
}

// present reports whether the entity is on a map, and online if a character.
func (e *Entity) present() bool {
	return e.exists && e.area != nil && (e.account == "" || e.player != nil)
}

// Teleport puts the entity at a place, at rest. A character whose body would be
// in a wall goes to the nearest free tile. Other entities can be put nowhere,
// with the zero Place.
//
// To another shard's map, it goes with its bag and its cargo once the hook has ended.
func (e *Entity) Teleport(to Place) error {
	a, err := e.w.destination(to)
	if err != nil {
		return err
	}
	if a == nil && e.account != "" {
		return fmt.Errorf("%w: a character must be on a map", ErrNoMap)
	}
	e.place(a, to.Vec())
	return nil
}

func (w *World) destination(to Place) (*area, error) {
	if to.Map == "" {
		return nil, nil
	}
	a := w.atlas.published(to.Map)
	if a == nil {
		return nil, fmt.Errorf("%w: %q", ErrNoMap, to.Map)
	}
	return a, nil
}

// place puts an entity somewhere with all that it carries. If that is not where it is,
// it leaves its carrier.
func (e *Entity) place(a *area, at move.Vec) {
	if a != e.area || at != e.body.Position {
		e.unlink()
	}
	e.putAt(a, at)
	e.placeCargo(maxCarriers)
}

func (e *Entity) putAt(a *area, at move.Vec) {
	s := e.edit()
	e.w.unpackRoom(a)
	if a != nil && a.terrain != nil && !a.isForeign() && e.account != "" && !e.isCarried() {
		at = a.freePlaceIn(e.wallsOn(a), &s.body, at)
	}
	switch {
	case !a.temporary():
		s.back = nil
	case !s.area.temporary() && s.placings > 0:
		s.back = &outside{areaID(s.area), s.body.Position}
	}
	s.area, s.body.Position, s.velocity, s.route, s.errand = a, at, move.Vec{}, nil, nil
	s.push = nil
	s.placings++
	e.w.reindex(e)
}

// Speed returns the most tiles that the entity moves in a second.
func (e *Entity) Speed() float64 { return move.Vec{X: e.body.Speed}.PerSecond().X }

// SetSpeed sets the most tiles that the entity moves in a second: 10 at first,
// and up to 2,559. The server holds a player to it.
func (e *Entity) SetSpeed(tilesPerSecond float64) {
	e.edit().body.Speed = max(Point{X: tilesPerSecond}.PerTick().X, 0)
}

// SetSize sets the side of the entity's box: 0.6 tile at first, and up to 32.
func (e *Entity) SetSize(tiles float64) {
	e.edit().body.Size = min(max(move.Steps(tiles), 2), move.MaxSize)
	e.unstick()
}

// unstick moves a character out of a wall.
func (e *Entity) unstick() {
	if e.account == "" || e.area.terrain == nil {
		return
	}
	if passes := e.passesOn(e.area); passes != e.body.Passes {
		e.edit().body.Passes = passes // so that its client is told
	}
	if !e.isCarried() && !e.fits() {
		e.place(e.area, e.body.Position)
	}
}

// SetHeightRange sets the heights between which the entity moves. At first both
// are 0, which keeps it on the ground.
func (e *Entity) SetHeightRange(lowest, highest float64) {
	b := &e.edit().body
	b.MinZ, b.MaxZ = move.Steps(lowest), move.Steps(max(lowest, highest))
	if at := b.Position; at.Z < b.MinZ || at.Z > b.MaxZ {
		at.Z = min(max(at.Z, b.MinZ), b.MaxZ)
		e.place(e.area, at)
	}
}

// Velocity returns how the entity is moving, in tiles a second.
func (e *Entity) Velocity() Point {
	switch {
	case e.account == "" && e.route == nil && !e.Pushed() && !e.isCarried():
		return e.velocity.PerSecond()
	case e.motion == nil:
		return Point{}
	}
	return e.motion.track.Last().Velocity.PerSecond()
}

// Steer sets the entity's velocity, in tiles a second and at most its Speed. It
// slides along walls, and stops when one blocks it. It panics for a character,
// which only its player steers.
func (e *Entity) Steer(velocity Point) {
	if e.account != "" {
		panic("world: a character is steered by its player; use Teleport or SetSpeed")
	}
	s := e.edit()
	s.velocity, s.route, s.errand = velocity.PerTick().Limit(s.body.Speed), nil, nil
}

// Pose returns the entity's facing and animation.
func (e *Entity) Pose() move.Pose { return e.pose }

// SetPose sets the entity's facing and animation. A player's lasts until its
// client changes it.
func (e *Entity) SetPose(pose move.Pose) { e.edit().pose = pose }

// SeenBy returns where a player was seeing this entity when it last sent
// anything, up to a second ago. Judge a shot by it in a message's handler.
func (e *Entity) SeenBy(player *Entity) Point {
	if player.player == nil || e.motion == nil || e == player {
		return e.Position()
	}
	now := e.w.tick * move.TickMillis
	return e.motion.track.Play(float64(min(max(player.player.shown, now-feed.Window*move.TickMillis), now))).Position
}

// SetViewDistance sets how many tiles a player sees: 32 at first, and from 4 to
// 128. It is not saved.
func (e *Entity) SetViewDistance(tiles int) {
	e.edit().viewDistance = int32(min(max(tiles, minViewDistance), maxViewDistance))
}
