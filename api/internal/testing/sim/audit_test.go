package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

// settle lets a quiet world's news arrive, and then fails unless every client
// that has not gone holds exactly what it should.
func (r *rig) settle(millis int64) {
	r.t.Helper()
	r.Run(millis)
	r.must(r.audit())
}

func (r *rig) audit() error {
	return r.World.Run(func(tx *world.Tx) error {
		all := tx.All()
		for _, c := range r.clients {
			if c.Gone {
				continue
			}
			if err := r.auditClient(tx, c, tx.Entity(c.ID), all); err != nil {
				return fmt.Errorf("the client of %d: %w", c.ID, err)
			}
		}
		return nil
	})
}

func inside(r patch.Rect, x, y int32) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

func only(e *world.Entity, kinds ...world.AnyComponent) replica.Components {
	all, some := e.Components(), replica.Components{}
	for _, c := range kinds {
		if json, ok := all[c.Name()]; ok {
			some[c.Name()] = json
		}
	}
	return some
}

func (r *rig) auditClient(tx *world.Tx, c *Client, me *world.Entity, all []*world.Entity) error {
	if !c.Playing() || me == nil || !me.Online() || c.Self != uint64(c.ID) {
		return fmt.Errorf("it is not playing (ready %v, closed %d %q)", c.Ready, c.Closed, c.ClosedText)
	}
	if drawn := c.Me(c.Now()).Position; drawn != me.Position() {
		return fmt.Errorf("it draws itself at %v, and is at %v", drawn, me.Place())
	}
	if err := r.auditMap(tx, c, me); err != nil {
		return err
	}
	seen, owned := 0, 0
	for _, e := range all {
		x, y := e.Position().Vec().Tile()
		held := c.Entities[uint64(e.ID())]
		visible := e.Place().Map == me.Place().Map && (e.Account() == "" || e.Online()) && inside(c.View.Tiles, x, y) && e.ShownTo(me)
		if visible != (held != nil) {
			return fmt.Errorf("entity %d at %v is held: %v, from %v with the view %v", e.ID(), e.Place(), held != nil, me.Place(), c.View)
		}
		if visible {
			seen++
			if err := auditEntity(c, held, e); err != nil {
				return fmt.Errorf("entity %d: %w", e.ID(), err)
			}
		}
		if err := auditDistant(c, me, e); err != nil {
			return err
		}
		if e.Owner() == me {
			owned++
			if got, ok := c.Owned[uint64(e.ID())]; !ok || got.Differences(only(e, purse, banner)) != nil {
				return fmt.Errorf("of its own entity %d it has %.80q (%v), want %.80q", e.ID(), got, ok, only(e, purse, banner))
			}
		}
	}
	if seen != len(c.Entities) || owned != len(c.Owned) {
		return fmt.Errorf("it holds %d entities and owns %d, want %d and %d", len(c.Entities), len(c.Owned), seen, owned)
	}
	if err := auditNoneRemoved(c, all); err != nil {
		return err
	}
	return auditEvents(c)
}

func auditEntity(c *Client, held *replica.Entity, e *world.Entity) error {
	last := held.Track.Last()
	switch drawn := c.Play(c.Now(), held).Position; {
	case drawn != e.Position() || last.From.Point() != e.Position() || last.Pose != e.Pose():
		return fmt.Errorf("it is drawn at %v by %+v, and is at %v with %v", drawn, last, e.Position(), e.Pose())
	case held.Kind != e.Kind() || held.Name != e.Name() || held.Components.Differences(only(e, badge, carried, world.Blocks)) != nil:
		return fmt.Errorf("it is held as %s %q %.80q, want %.80q", held.Kind, held.Name, held.Components, only(e, badge))
	}
	return nil
}

func (r *rig) auditMap(tx *world.Tx, c *Client, me *world.Entity) error {
	m, err := r.mapOf(tx, c, me)
	if err != nil {
		return err
	}
	if c.Map != m.Name || c.Revision != m.Revision || c.Terrain() == nil {
		return fmt.Errorf("it has revision %d of %q, and is on %q", c.Revision, c.Map, m.Name)
	}
	x, y := me.Position().Vec().Tile()
	const slack = 32 + 4 // a zone and the margin
	b, d, tiles := m.Bounds, c.View.Distance, c.View.Tiles
	for _, corner := range [][2]int32{{max(x-d, b.X), max(y-d, b.Y)}, {min(x+d, b.X+b.Width-1), min(y+d, b.Y+b.Height-1)}} {
		zoneX, _ := patch.Locate(corner[0], m.ZoneSize)
		zoneY, _ := patch.Locate(corner[1], m.ZoneSize)
		if d < 1 || !inside(tiles, corner[0], corner[1]) || !inside(c.View.Zones, zoneX, zoneY) || max(tiles.Width, tiles.Height) > 2*(d+slack) {
			return fmt.Errorf("at %v it has the view %+v", me.Place(), c.View)
		}
	}
	want := 0
	for at, z := range m.Zones {
		if c.Holds(at) {
			if want++; c.Zones[at].Version != z.Version || c.Zones[at].Hash != z.Hash || c.Held[at].Hash != z.Hash {
				return fmt.Errorf("it heard of version %d of zone %v and holds %d, want %d", c.Zones[at].Version, at, c.Held[at].Version, z.Version)
			}
		}
	}
	if len(c.Zones) != want || len(c.Held) != want {
		return fmt.Errorf("it heard of %d zones and holds %d, want %d", len(c.Zones), len(c.Held), want)
	}
	return nil
}

// auditEvents checks that a game which follows only events knows who is in view.
func auditEvents(c *Client) error {
	known := map[uint64]bool{}
	for _, e := range c.Log {
		if (e.Kind == replica.Left || e.Kind == replica.Changed) && !known[e.ID] || e.Kind == replica.Entered && known[e.ID] {
			return fmt.Errorf("event %+v does not follow from those before it", e)
		}
		switch e.Kind {
		case replica.Entered:
			known[e.ID] = true
		case replica.Left:
			delete(known, e.ID)
		}
	}
	if got, want := slices.Sorted(maps.Keys(known)), slices.Sorted(maps.Keys(c.Entities)); !slices.Equal(got, want) {
		return fmt.Errorf("its events leave %v in view, want %v", got, want)
	}
	return nil
}
