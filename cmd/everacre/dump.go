package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
)

func init() { register[dumpCommand]("dump", "Print what players get of a map, as JSON Lines.") }

type dumpCommand struct {
	Dir string `arg:"" help:"A content folder, or a client cache."`
	Map string `arg:"" help:"The map's name."`
}

func (c *dumpCommand) Run(ctx context.Context, out *output) error {
	layout, coords, zoneAt, err := c.open()
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(out.Stdout, 64<<10)
	d := dumper{lines: json.NewEncoder(buffer), layout: layout, layers: map[patch.LayerID]string{}, tilesets: map[patch.TilesetID]string{}}
	d.lines.SetEscapeHTML(false)
	for _, layer := range layout.Layers {
		d.layers[layer.ID] = layer.Name
	}
	for _, tileset := range layout.Tilesets {
		d.tilesets[tileset.ID] = tileset.Name
	}
	for _, at := range coords {
		zone, err := zoneAt(at)
		if err != nil {
			return fmt.Errorf("zone (%d, %d): %w", at.X, at.Y, err)
		}
		if d.zone(at, zone); d.err != nil {
			return d.err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func (c *dumpCommand) open() (*patch.Layout, []patch.Coord, func(patch.Coord) (*patch.Zone, error), error) {
	if !client.IsCache(c.Dir) {
		m, err := content.ReadMap(c.Dir, c.Map)
		if err != nil {
			return nil, nil, nil, err
		}
		return &m.Layout, slices.SortedFunc(maps.Keys(m.Zones), patch.Coord.Compare), func(at patch.Coord) (*patch.Zone, error) {
			// Players get what survives encoding, such as 0 for -0.
			data, err := m.Zones[at].Bytes()
			if err != nil {
				return nil, err
			}
			return patch.DecodeZone(data)
		}, nil
	}
	cache, err := client.OpenCache(c.Dir)
	if err != nil {
		return nil, nil, nil, err
	}
	coords, whole := cache.Zones(c.Map)
	layout, _ := cache.Layout(c.Map)
	switch {
	case layout == nil && len(coords) == 0:
		return nil, nil, nil, fmt.Errorf("the cache %s has no map %q; fetch it with everacre sync", c.Dir, c.Map)
	case !whole:
		return nil, nil, nil, fmt.Errorf("the cache %s holds only part of map %q, or is damaged; everacre sync completes it", c.Dir, c.Map)
	}
	return layout, coords, func(at patch.Coord) (*patch.Zone, error) {
		if zone, _ := cache.Zone(c.Map, at); zone != nil {
			return zone, nil
		}
		return nil, errors.New("the cache changed while it was read")
	}, nil
}

// dumper prints names and never ids, which differ between a folder and a cache.
type dumper struct {
	lines    *json.Encoder
	err      error
	layout   *patch.Layout
	layers   map[patch.LayerID]string
	tilesets map[patch.TilesetID]string
}

type dumpedPicture struct {
	Tileset string `json:"tileset"`
	Tile    uint32 `json:"tile"`
	Flip    string `json:"flip,omitempty"`
}

type dumpedTile struct {
	Kind  string `json:"kind"`
	Layer string `json:"layer"`
	X     int32  `json:"x"`
	Y     int32  `json:"y"`
	*dumpedPicture
	DX           int32 `json:"dx,omitempty"`
	DY           int32 `json:"dy,omitempty"`
	Transparency uint8 `json:"transparency,omitempty"`
}

type dumpedSolid struct {
	Kind string `json:"kind"`
	patch.Coord
}

// dumpedEntity's own fields hide those of the same name in the Entity.
type dumpedEntity struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Type string `json:"type"`
	Name string `json:"name"`
	patch.Entity
	Layer   string         `json:"layer"`
	Tileset *string        `json:"tileset,omitempty"`
	Tile    *uint32        `json:"tile,omitempty"`
	Flip    string         `json:"flip,omitempty"`
	Props   map[string]any `json:"props"`
}

func (d *dumper) print(line any) {
	if d.err == nil {
		d.err = d.lines.Encode(line)
	}
}

func (d *dumper) picture(t patch.Tile) *dumpedPicture {
	if t == (patch.Tile{}) {
		return nil
	}
	p := &dumpedPicture{Tileset: d.tilesets[t.Tileset], Tile: t.Index}
	for i, letter := range "hvdr" {
		if t.Flip>>i&1 == 1 {
			p.Flip += string(letter)
		}
	}
	return p
}

func (d *dumper) zone(at patch.Coord, z *patch.Zone) {
	left, top := at.X*z.Size, at.Y*z.Size
	for _, layer := range d.layout.Layers {
		for i, t := range z.Cells(layer.ID) {
			if p := d.picture(t); p != nil {
				d.print(dumpedTile{Kind: "tile", Layer: layer.Name, X: left + int32(i)%z.Size, Y: top + int32(i)/z.Size, dumpedPicture: p})
			}
		}
		for _, decal := range z.Decals {
			if decal.Layer == layer.ID {
				d.print(dumpedTile{"tile", layer.Name, left + decal.X, top + decal.Y, d.picture(decal.Tile), decal.DX, decal.DY, decal.Transparency})
			}
		}
	}
	for i, solid := range z.Solid {
		if solid {
			d.print(dumpedSolid{"solid", patch.Coord{X: left + int32(i)%z.Size, Y: top + int32(i)/z.Size}})
		}
	}
	for _, e := range z.Entities {
		line := dumpedEntity{Kind: "entity", ID: e.ID, Type: e.Type, Name: e.Name, Entity: e, Layer: d.layers[e.Layer], Props: e.Props}
		if line.Props == nil {
			line.Props = map[string]any{}
		}
		if p := d.picture(e.Tile); p != nil {
			line.Tileset, line.Tile, line.Flip = &p.Tileset, &p.Tile, p.Flip
		}
		d.print(line)
	}
}
