package replica

import (
	"cmp"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Played is what play has changed of the map around the player.
type Played struct {
	// Place is the instance, or else the map, under which edits are fetched and cached.
	Place    string
	Zones    map[patch.Coord]*EditedZone // by live zone
	Tilesets []patch.TilesetRef          // those that edits use, and the layout lacks

	// Keep, if not nil, gets the edits of each zone that is dropped, to cache them.
	Keep func(place string, at patch.Coord, held HeldEdits)

	base, walls *move.Walls
}

// HeldEdits are a live zone's edits, with all the changes up to a version.
type HeldEdits struct {
	Edits   feed.EditList // never written to, but replaced
	Version uint64
}

// EditedZone is a client's copy of one live zone's edits.
type EditedZone struct {
	HeldEdits

	// Lacking is set until the caller has found or fetched the edits, and called Supply.
	Lacking *Lack
}

// Lack describes edits that a client has heard of. Its exported fields never change.
type Lack struct {
	Version uint64
	Digest  feed.Digest

	since feed.EditList // the changes that it has heard
}

func (r *Replica) applyEdits(op wire.Op, body []byte) error {
	p, b := &r.Played, &r.batch
	r.followPlace()
	switch op {
	case wire.OpEdits:
		at, changes, err := wire.ReadEdits(body)
		if err != nil {
			return err
		}
		z := cmp.Or(p.Zones[at], &EditedZone{})
		p.Zones[at], z.Edits, z.Version = z, z.Edits.Apply(changes), z.Version+1
		if z.Lacking != nil {
			z.Lacking.since = z.Lacking.since.With(changes)
		}
		r.advance(b.now)
		p.block(at, changes, z.Edits)
		b.events = append(b.events, Event{Kind: Edited, Zone: at})
	case wire.OpPlayed:
		listed, err := wire.ReadPlayed(body)
		r.keepOnly(listed)
		return err
	case wire.OpTilesets:
		var err error
		p.Tilesets, err = wire.ReadTilesets(body)
		b.zones = true
		return err
	}
	return nil
}

// followPlace drops the edits of a map or an instance that the player has left.
func (r *Replica) followPlace() {
	if place := cmp.Or(r.Instance.Name, r.Map); place != r.Played.Place || r.Played.Zones == nil {
		r.Played.base, r.Played.walls = nil, nil
		r.keepOnly(nil)
		r.Played.Place = place
	}
}

// keepOnly leaves only the listed zones with edits, and notes which of those it lacks.
func (r *Replica) keepOnly(listed []feed.EditsVersion) {
	p := &r.Played
	old := p.Zones
	p.Zones = make(map[patch.Coord]*EditedZone, len(listed))
	for _, stamp := range listed {
		z, lack := old[stamp.Zone], &Lack{Version: stamp.Version, Digest: stamp.Digest}
		delete(old, stamp.Zone)
		switch {
		case z == nil:
			z = &EditedZone{Lacking: lack}
		case z.Lacking != nil && z.Version != stamp.Version:
			z.Lacking = lack
		case z.Lacking == nil && z.Edits.Digest() != stamp.Digest:
			p.keep(stamp.Zone, z)
			z.Lacking = lack
		}
		z.Version, p.Zones[stamp.Zone] = stamp.Version, z
		r.batch.zones = r.batch.zones || z.Lacking != nil
	}
	for _, at := range slices.SortedFunc(maps.Keys(old), patch.Coord.Compare) {
		p.keep(at, old[at])
		p.block(at, old[at].Edits, nil)
		r.batch.zones = true
	}
}

func (p *Played) keep(at patch.Coord, z *EditedZone) {
	if p.Keep != nil && z.Lacking == nil {
		p.Keep(p.Place, at, z.HeldEdits)
	}
}

// KeepAll hands all the zones to Keep, for a session that has ended.
func (p *Played) KeepAll() {
	for _, at := range slices.SortedFunc(maps.Keys(p.Zones), patch.Coord.Compare) {
		p.keep(at, p.Zones[at])
	}
}

// Lacks returns the zones whose edits the caller must Supply.
func (p *Played) Lacks() map[patch.Coord]*Lack {
	lacks := map[patch.Coord]*Lack{}
	for at, z := range p.Zones {
		if z.Lacking != nil {
			lacks[at] = z.Lacking
		}
	}
	return lacks
}

// Supply gives a zone the edits that it lacked, as they were then or at any time since. It
// does nothing if the zone has meanwhile gone, or lacks others.
func (p *Played) Supply(at patch.Coord, lack *Lack, edits feed.EditList) {
	if z := p.Zones[at]; z != nil && z.Lacking == lack {
		old := z.Edits
		z.Edits, z.Lacking = edits.Apply(lack.since), nil
		p.block(at, slices.Concat(old, z.Edits), z.Edits)
	}
}

// Over returns the builders' walls with the edits, for SetTerrain, and keeps them current.
func (p *Played) Over(base *move.Walls) *move.Walls {
	p.base, p.walls = base, base.Layer()
	for at, z := range p.Zones {
		p.block(at, z.Edits, z.Edits)
	}
	return p.walls
}

// block gives the cells whose collision some changes name what a zone's edits say.
func (p *Played) block(at patch.Coord, changes, edits feed.EditList) {
	for _, change := range changes {
		if change.Layer != feed.CollisionLayer || p.walls == nil {
			continue
		}
		x, y := feed.TileOf(at, change.Cell)
		if value, edited := edits.Find(change.Cell, feed.CollisionLayer); edited {
			p.walls.Set(x, y, patch.Block(value.Index))
		} else {
			p.walls.Set(x, y, p.base.Block(x, y))
		}
	}
}
