package client

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/internal/failover"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// keepLoading calls load whenever it is asked to, and again until it succeeds.
func (c *Conn) keepLoading(ctx context.Context, s *session, asked chan struct{}, load func(context.Context, *session) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-asked:
		}
		for try := 0; ; try++ {
			err := load(ctx, s)
			if err == nil || ctx.Err() != nil {
				break
			}
			c.mu.Lock()
			if try == 0 {
				c.events.add(Event{Kind: LoadFailed, Err: err})
			}
			if try >= 3 && s.Terrain() == nil {
				s.loadErr = err
			}
			c.signal()
			c.mu.Unlock()
			if !failover.BackOff(ctx, try, s.nodes.IsCluster()) {
				return
			}
		}
	}
}

// loadZones fetches the zones around the player that the live channel says are
// stale, and gives their walls to the prediction.
func (c *Conn) loadZones(ctx context.Context, s *session) error {
	c.mu.Lock()
	name, instance, revision := s.Map, s.Instance, s.Revision
	heard := make(map[patch.Coord]patch.Stamp, len(s.Zones))
	for at, z := range s.Zones {
		heard[at] = patch.Stamp{Version: z.Version, Hash: z.Hash}
	}
	c.mu.Unlock()

	fetched, err := s.syncer.SyncZones(ctx, name, revision, heard)
	if err != nil {
		return err
	}
	if err := c.loadEdits(ctx, s); err != nil {
		return err
	}
	layout, _ := c.options.Cache.Layout(name)
	if layout == nil {
		return fmt.Errorf("the cache has lost the layout of %q", name)
	}
	walls := move.NewWalls(instance.Bounds(layout.Bounds), layout.ZoneSize, layout.Collision)
	for at := range heard {
		if zone, _ := c.options.Cache.Zone(name, at); zone != nil && zone.Size == layout.ZoneSize {
			walls.AddZone(at, zone.Solid, zone.Blocks)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if s.Map == name && s.Instance == instance {
		s.SetTerrain(c.now(), s.Played.Over(walls))
		c.events.add(Event{Kind: ZonesLoaded, Name: name, Zones: fetched})
		c.signal()
		if !c.options.SkipAssets && (s.assetsOf != name || s.assetsAt != revision || !slices.Equal(s.assetsWith, s.Played.Tilesets)) {
			s.assetsOf, s.assetsAt, s.assetsWith = name, revision, s.Played.Tilesets
			nudge(s.loadAssets)
		}
	}
	return nil
}

func (c *Conn) loadAssets(ctx context.Context, s *session) error {
	c.mu.Lock()
	name, tilesets := s.assetsOf, s.assetsWith
	c.mu.Unlock()
	if err := s.syncer.syncAssets(ctx, name, tilesets); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events.add(Event{Kind: AssetsLoaded, Name: name})
	c.signal()
	return nil
}

// Cache returns the cache that holds the map's layout, zones and assets.
func (c *Conn) Cache() *Cache { return c.options.Cache }

// View is where a player is, and how far it sees.
type View struct {
	Map      string
	Revision uint64

	// Distance is how many tiles the player is sure to see, from where the
	// server last had it. It shrinks in a crowd. Draw a little less.
	Distance int
	// Tiles is the area whose entities it is told of.
	Tiles patch.Rect
	// Zones are the published zones around it, which the Conn keeps current.
	Zones []patch.Coord

	// Instance names the copy of Map that the player is in, or is "" on the map itself.
	Instance string
	// Generated is the bounds of an instance that has a size of its own, and none of
	// Map's zones. For any other it is zero.
	Generated patch.Rect
}

// View returns where the player is, and how far it sees.
func (c *Conn) View() View {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.session
	return View{
		Map: s.Map, Revision: s.Revision, Distance: int(s.View.Distance), Tiles: s.View.Tiles,
		Zones:    slices.SortedFunc(maps.Keys(s.Zones), patch.Coord.Compare),
		Instance: s.Instance.Name, Generated: s.Instance.Bounds(patch.Rect{}),
	}
}
