package client

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Entity is an entity as it should be drawn at one moment: the player in the
// present, and others a little in the past.
type Entity struct {
	ID         world.ID
	Kind, Name string
	Position   world.Point
	Velocity   world.Point
	Facing     move.Facing
	Animation  uint8

	mapName                 string
	public, private, shared replica.Components
}

// Component returns a component as JSON, or nil. It must not be changed.
func (e Entity) Component(name string) json.RawMessage {
	if data := e.private[name]; data != nil {
		return data
	}
	if data := e.shared[name]; data != nil {
		return data
	}
	return e.public[name]
}

// Get returns an entity's component, if the player may see it and it fits T.
func Get[T any](e Entity, c world.Component[T]) (value T, ok bool) {
	if place, is := any(&value).(*world.Place); is && c.Name() == world.Location.Name() {
		*place = world.Place{Map: e.mapName, Point: e.Position}
		return value, true
	}
	if velocity, is := any(&value).(*world.Point); is && c.Name() == world.Velocity.Name() {
		*velocity = e.Velocity
		return value, true
	}
	ok = json.Unmarshal(e.Component(c.Name()), &value) == nil
	return value, ok
}

func describe(r *replica.Replica, now int64, id uint64) (Entity, bool) {
	private, owned := r.Owned[id]
	distant, shared := r.Shared[id]
	out := Entity{ID: world.ID(id), private: private, shared: distant.Components}
	if !shared {
		distant = r.Items[id]
	}
	out.Kind, out.Name = distant.Kind, distant.Name
	e, inView := r.InView(id)
	if inView {
		s := r.Play(now, e.Entity)
		out.Kind, out.Name, out.mapName, out.public = e.Kind, e.Name, r.Map, e.Components
		out.Position, out.Velocity, out.Facing, out.Animation = s.Position, s.Velocity, s.Facing, s.Animation
	}
	return out, inView || owned || shared
}

func describeAll(c *Conn, ids func(*replica.Replica) iter.Seq[uint64]) (all []Entity) {
	c.with(func(r *replica.Replica, now int64) {
		for _, id := range slices.Sorted(ids(r)) {
			if id != r.Self {
				e, _ := describe(r, now, id)
				all = append(all, e)
			}
		}
	})
	return all
}

// ID returns the player's id.
func (c *Conn) ID() world.ID { return c.id }

// Me returns the player.
func (c *Conn) Me() Entity {
	me, _ := c.Entity(c.id)
	return me
}

// Entity returns an entity that is in view, that the player owns, or that is shared
// with it.
func (c *Conn) Entity(id world.ID) (e Entity, ok bool) {
	c.with(func(r *replica.Replica, now int64) { e, ok = describe(r, now, uint64(id)) })
	return e, ok
}

// Entities returns the other entities in view, oldest first.
func (c *Conn) Entities() []Entity {
	return describeAll(c, func(r *replica.Replica) iter.Seq[uint64] { return r.AllInView })
}

// Owned returns the entities that the player owns, oldest first. Of one that is
// out of view, it has the ID, kind, name and the components that are its owner's.
func (c *Conn) Owned() []Entity {
	return describeAll(c, func(r *replica.Replica) iter.Seq[uint64] { return maps.Keys(r.Owned) })
}

// Shared returns the other entities that are shared with the player's groups, oldest
// first. Of one that is out of view, it has no position.
func (c *Conn) Shared() []Entity {
	return describeAll(c, func(r *replica.Replica) iter.Seq[uint64] { return maps.Keys(r.Shared) })
}
