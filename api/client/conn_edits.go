package client

import (
	"context"
	"net/http"
	"slices"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// leftEdits are those of a zone that is out of view, on their way to the cache.
type leftEdits struct {
	place string
	at    patch.Coord
	held  replica.HeldEdits
}

// leaveEdits is called with the lock held, under which no file is written.
func (c *Conn) leaveEdits(place string, at patch.Coord, held replica.HeldEdits) {
	c.leftEdits = append(c.leftEdits, leftEdits{place, at, held})
}

func (c *Conn) cacheLeftEdits() {
	c.mu.Lock()
	left := c.leftEdits
	c.leftEdits = nil
	c.mu.Unlock()
	for _, zone := range left {
		c.options.Cache.keepEdits(zone.place, zone.at, zone.held)
	}
}

// cacheAllEdits is for a session that has ended.
func (c *Conn) cacheAllEdits(s *session) {
	c.mu.Lock()
	s.Played.KeepAll()
	c.mu.Unlock()
	c.cacheLeftEdits()
}

// loadEdits supplies the edits that the session lacks.
func (c *Conn) loadEdits(ctx context.Context, s *session) error {
	c.mu.Lock()
	place, lacks := s.Played.Place, s.Played.Lacks()
	c.mu.Unlock()
	c.cacheLeftEdits()
	cached := func(at patch.Coord) replica.HeldEdits { return c.options.Cache.edits(place, at) }
	found, fetched, err := replica.FindEdits(place, lacks, cached, func(request static.EditsRequest) (reply static.EditsReply, err error) {
		_, err = c.client.callRealm(ctx, http.MethodPost, "/v1/edits", request, &reply)
		return reply, err
	})
	for _, at := range fetched {
		c.options.Cache.keepEdits(place, at, found[at])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var zones []patch.Coord
	for at, held := range found {
		s.Played.Supply(at, lacks[at], held.Edits)
		zones = append(zones, c.staticZones(s, at)...)
	}
	if slices.SortFunc(zones, patch.Coord.Compare); len(zones) > 0 {
		c.events.add(Event{Kind: Edited, Name: s.Map, Zones: slices.Compact(zones)})
	}
	if s.Played.Place != place {
		return nil // it has moved on, and may no longer ask
	}
	return err
}

// staticZones returns the map's zones that a live zone touches.
func (c *Conn) staticZones(s *session, live patch.Coord) []patch.Coord {
	layout, _ := c.options.Cache.Layout(s.Map)
	if layout == nil {
		return nil
	}
	x, y := feed.TileOf(live, 0)
	return zonesTouching(x, y, feed.ZoneSide, layout.ZoneSize)
}

// zonesTouching returns the zones of a size that a square of tiles touches.
func zonesTouching(x, y, side, size int32) (zones []patch.Coord) {
	left, _ := patch.Locate(x, size)
	top, _ := patch.Locate(y, size)
	for zoneY := top; zoneY*size < y+side; zoneY++ {
		for zoneX := left; zoneX*size < x+side; zoneX++ {
			zones = append(zones, patch.Coord{X: zoneX, Y: zoneY})
		}
	}
	return zones
}

// Layout returns that of the player's map as played, or nil until it is loaded. It has the
// bounds of the player's instance, and the tilesets that only edits use.
func (c *Conn) Layout() *patch.Layout {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.playedLayout(c.session)
}

func (c *Conn) playedLayout(s *session) *patch.Layout {
	base, _ := c.options.Cache.Layout(s.Map)
	if base == nil {
		return nil
	}
	layout := *base
	layout.Bounds, layout.Tilesets = s.Instance.Bounds(base.Bounds), slices.Concat(base.Tilesets, s.Played.Tilesets)
	return &layout
}

// Zone returns a zone near the player as played: the Cache's, with the edits. It is nil
// until the map is loaded. Nobody may write to it.
func (c *Conn) Zone(at patch.Coord) *patch.Zone {
	c.mu.Lock()
	s := c.session
	name, layout, edits := s.Map, c.playedLayout(s), map[patch.Coord]feed.EditList{}
	_, hasBase := s.Zones[at]
	for live, z := range s.Played.Zones {
		edits[live] = z.Edits
	}
	c.mu.Unlock()
	if layout == nil {
		return nil
	}
	size := layout.ZoneSize
	played := playedZone{Zone: patch.Zone{Size: size}, layout: layout}
	if base, _ := c.options.Cache.Zone(name, at); hasBase && base != nil && base.Size == size {
		played.Zone = *base
	}
	for _, live := range zonesTouching(at.X*size, at.Y*size, size, feed.ZoneSide) {
		for _, edit := range edits[live] {
			x, y := feed.TileOf(live, edit.Cell)
			if x, y = x-at.X*size, y-at.Y*size; x >= 0 && y >= 0 && x < size && y < size {
				played.apply(x, y, edit)
			}
		}
	}
	return &played.Zone
}

// playedZone is a zone that shares the base's memory until its first edit.
type playedZone struct {
	patch.Zone
	layout *patch.Layout
	own    bool
}

func (z *playedZone) takeCopy() {
	solid, blocks := make([]bool, z.Size*z.Size), make([]patch.Block, z.Size*z.Size)
	copy(solid, z.Solid)
	copy(blocks, z.Blocks)
	z.Solid, z.Blocks, z.Decals, z.Planes, z.own = solid, blocks, slices.Clone(z.Decals), slices.Clone(z.Planes), true
	for i := range z.Planes {
		z.Planes[i].Cells = slices.Clone(z.Planes[i].Cells)
	}
}

func (z *playedZone) apply(x, y int32, edit feed.Edit) {
	if !z.own {
		z.takeCopy()
	}
	cell, tile := y*z.Size+x, edit.Value
	if edit.Layer == feed.CollisionLayer {
		block := patch.Block(tile.Index)
		z.Solid[cell], z.Blocks[cell] = block.Classes()&^z.layout.Collision.Walkable != 0, block
		return
	}
	known := slices.ContainsFunc(z.layout.Tilesets, func(ref patch.TilesetRef) bool { return ref.ID == tile.Tileset })
	if tile == feed.Emptied {
		tile, known = patch.Tile{}, true
	}
	if !known || !slices.ContainsFunc(z.layout.Layers, func(l patch.Layer) bool { return l.ID == edit.Layer }) {
		return
	}
	i, found := slices.BinarySearchFunc(z.Planes, edit.Layer, func(p patch.Plane, id patch.LayerID) int { return int(p.Layer) - int(id) })
	if !found {
		z.Planes = slices.Insert(z.Planes, i, patch.Plane{Layer: edit.Layer, Cells: make([]patch.Tile, z.Size*z.Size)})
	}
	z.Planes[i].Cells[cell] = tile
	z.Decals = slices.DeleteFunc(z.Decals, func(d patch.Decal) bool { return d.Layer == edit.Layer && d.X == x && d.Y == y })
}
