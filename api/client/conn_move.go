package client

import (
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Steer sets the player's velocity in tiles a second, up to its Speed, until the
// next call. The player moves at once, and slides along walls.
func (c *Conn) Steer(velocity world.Point) {
	c.with(func(r *replica.Replica, now int64) {
		c.steer = velocity.PerTick()
		if c.connected {
			r.Steer(now, c.steer)
		}
	})
}

// WalkTo steers the player round the walls to a position nearby, at a speed in
// tiles a second. If there is no way, it stops and WalkTo returns false.
func (c *Conn) WalkTo(to world.Point, speed float64) (found bool) {
	c.with(func(r *replica.Replica, now int64) {
		c.steer = move.Vec{}
		found = c.connected && r.WalkTo(now, to.Vec(), world.Point{X: speed}.PerTick().X)
	})
	return found
}

// Walking reports whether the player is still on the way that WalkTo found.
func (c *Conn) Walking() (walking bool) {
	c.with(func(r *replica.Replica, _ int64) { walking = c.connected && r.Walking() })
	return walking
}

// Pushed reports whether the server is pushing the player, which ends a walk. A game
// that has its own physics should follow Me meanwhile.
func (c *Conn) Pushed() (pushed bool) {
	c.with(func(r *replica.Replica, now int64) { pushed = c.connected && r.Pushed(now) })
	return pushed
}

// Record says where the player is now, for a game that has its own physics. Call
// it at every frame, and ten times a second at least. Others see the path to
// within a tenth of a tile. Where it breaks the player's speed or passes a wall,
// the player trails it, and Me shows where the player really is.
//
// After a Teleported or Corrected event, go on from Me's position.
func (c *Conn) Record(position world.Point) {
	c.with(func(r *replica.Replica, now int64) {
		if c.steer = (move.Vec{}); c.connected {
			r.Record(r.ServerTime(now), position)
		}
	})
}

// SetPose sets the player's facing and animation. The zero Facing follows its
// movement, and costs nothing to send.
func (c *Conn) SetPose(pose move.Pose) {
	c.with(func(r *replica.Replica, now int64) {
		if c.pose = pose; c.connected {
			r.SetPose(now, pose)
		}
	})
}

// Speed returns the most tiles that the player may move in a second.
func (c *Conn) Speed() (tiles float64) {
	c.with(func(r *replica.Replica, _ int64) {
		body, _ := r.Body()
		tiles = move.Vec{X: body.Speed}.PerSecond().X
	})
	return tiles
}
