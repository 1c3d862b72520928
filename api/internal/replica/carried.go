package replica

import (
	"encoding/json"

	"github.com/everacre/everacre/world/move"
)

const (
	// carriedName is the public component of an entity that another carries.
	carriedName = "everacre.carried"

	// maxCarriers bounds a chain of entities that carry each other.
	maxCarriers = 8
)

// carrierOf returns nil unless an entity is carried by one in view.
func (r *Replica) carrierOf(e *Entity) (_ *Entity, offset move.Point) {
	if e == nil || e.Components[carriedName] == nil {
		return nil, offset
	}
	var carried struct {
		By     uint64     `json:"by"`
		Offset move.Point `json:"offset"`
	}
	if json.Unmarshal(e.Components[carriedName], &carried) != nil {
		return nil, offset
	}
	return r.Entities[carried.By], carried.Offset
}

func (r *Replica) isCarried() bool {
	carrier, _ := r.carrierOf(r.Entities[r.Self])
	return carrier != nil
}

// aboard moves an entity's sample to where its carrier is drawn, if it has one. Their
// own tracks would part them, since the player is drawn ahead of all others.
func (r *Replica) aboard(now int64, e *Entity, s move.Sample) move.Sample {
	root, offset := e, move.Point{}
	for range maxCarriers {
		carrier, further := r.carrierOf(root)
		if carrier == nil {
			break
		}
		root, offset = carrier, offset.Add(further)
	}
	if root == e {
		return s
	}
	carrier := r.playAlone(now, root)
	s.Position, s.Velocity = carrier.Position.Add(offset), carrier.Velocity
	if e.Track.Last().Facing == (move.Facing{}) {
		s.Facing = carrier.Facing
	}
	return s
}
