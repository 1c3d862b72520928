package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Empty reports whether the zone holds nothing. A nil zone is empty. All empty
// zones are equal whatever their Size, and decode with a Size of 0.
func (z *Zone) Empty() bool {
	return z == nil || len(z.Planes)+len(z.Decals)+len(z.Entities) == 0 && !slices.Contains(z.Solid, true) && !anyBlock(z.Blocks)
}

// Bytes returns the zone's canonical bytes, or says why the zone is not valid.
func (z *Zone) Bytes() ([]byte, error) {
	f, err := z.flatten()
	if err != nil {
		return nil, err
	}
	return f.bytes(), nil
}

// Hash returns the Sum of the zone's canonical bytes.
func (z *Zone) Hash() (Hash, error) {
	data, err := z.Bytes()
	if err != nil {
		return Hash{}, err
	}
	return Sum(data), nil
}

// DecodeZone reads a zone's canonical bytes.
func DecodeZone(data []byte) (*Zone, error) {
	f, err := parseFlat(data)
	if err != nil {
		return nil, err
	}
	return f.zone()
}

// Bytes returns the layout's canonical bytes, which are JSON.
func (l *Layout) Bytes() ([]byte, error) {
	if err := checkSize(l.ZoneSize); err != nil {
		return nil, err
	}
	c := *l
	c.Layers, c.Tilesets = append([]Layer{}, l.Layers...), append([]TilesetRef{}, l.Tilesets...) // never null
	return canonicalJSON(&c)
}

// DecodeLayout reads a layout's canonical bytes.
func DecodeLayout(data []byte) (*Layout, error) {
	if len(data) > maxTextBytes {
		return nil, fmt.Errorf("the layout is over %d bytes", maxTextBytes)
	}
	l := new(Layout)
	if err := json.Unmarshal(data, l); err != nil {
		return nil, fmt.Errorf("the bytes are not those of a layout: %w", err)
	}
	if err := checkSize(l.ZoneSize); err != nil {
		return nil, err
	}
	return l, nil
}

func checkSize(size int32) error {
	if size < 1 || size > MaxZoneSize {
		return fmt.Errorf("the zone size is %d, and must be from 1 to %d", size, MaxZoneSize)
	}
	return nil
}

// canonicalJSON leans on encoding/json for sorted keys and shortest numbers.
// The test vectors catch a release of Go that writes anything else.
func canonicalJSON[T any](v *T) ([]byte, error) {
	text, err := json.Marshal(v)
	if err == nil && bytes.Contains(text, []byte(`\ufffd`)) {
		// Broken UTF-8 is written one way, and its replacement another.
		v = new(T)
		if err = json.Unmarshal(text, v); err == nil {
			text, err = json.Marshal(v)
		}
	}
	if err == nil && len(text) > maxTextBytes {
		err = fmt.Errorf("the objects and properties take over %d bytes", maxTextBytes)
	}
	return text, err
}

// zoneText is the part of a zone that is kept as JSON.
type zoneText struct {
	Decals   []decalRow `json:"decals,omitempty"`
	Entities []Entity   `json:"entities,omitempty"`
}

// decalRow is layer, x, y, dx, dy, tileset, index, flip and transparency.
type decalRow [9]int64

func (d Decal) row() decalRow {
	return decalRow{
		int64(d.Layer), int64(d.X), int64(d.Y), int64(d.DX), int64(d.DY),
		int64(d.Tile.Tileset), int64(d.Tile.Index), int64(d.Tile.Flip), int64(d.Transparency),
	}
}

func (r decalRow) decal() Decal {
	return Decal{
		Layer: LayerID(r[0]), X: int32(r[1]), Y: int32(r[2]), DX: int32(r[3]), DY: int32(r[4]),
		Tile:         Tile{Tileset: TilesetID(r[5]), Index: uint32(r[6]), Flip: Flip(r[7])},
		Transparency: uint8(r[8]),
	}
}

func (z *Zone) flatten() (flat, error) {
	if z.Empty() {
		return flat{}, nil
	}
	if err := checkSize(z.Size); err != nil {
		return flat{}, err
	}
	f := flat{size: int(z.Size)}
	area := f.size * f.size
	if z.Solid != nil && len(z.Solid) != area {
		return flat{}, fmt.Errorf("collision has %d cells in a zone of %d", len(z.Solid), area)
	}
	if slices.Contains(z.Solid, true) {
		cells := make([]cell, area)
		for i, solid := range z.Solid {
			if solid {
				cells[i] = solidCell
			}
		}
		f.planes = append(f.planes, plane{solidPlane, cells})
	}
	if err := checkPlanes(len(f.planes)+len(z.Planes), f.size); err != nil {
		return flat{}, err
	}
	for i, p := range z.Planes {
		if len(p.Cells) != area || i > 0 && p.Layer <= z.Planes[i-1].Layer {
			return flat{}, fmt.Errorf("layer %d is out of order, or has not %d cells", p.Layer, area)
		}
		flatPlane := plane{uint32(p.Layer) + 1, make([]cell, area)}
		for j, t := range p.Cells {
			flatPlane.cells[j] = t.cell()
			if t.Flip > 15 || !t.cell().fits(flatPlane.id) {
				return flat{}, fmt.Errorf("layer %d holds %+v, which is no tile", p.Layer, t)
			}
		}
		if !blank(flatPlane.cells) {
			f.planes = append(f.planes, flatPlane)
		}
	}
	if anyBlock(z.Blocks) {
		if len(z.Blocks) != area || f.cells(blocksPlane) != nil {
			return flat{}, fmt.Errorf("there are %d blocks in a zone of %d cells, or a layer has their place", len(z.Blocks), area)
		}
		f.planes = append(f.planes, planeOfBlocks(z.Blocks))
		if err := checkPlanes(len(f.planes), f.size); err != nil {
			return flat{}, err
		}
	}
	var err error
	f.text, err = z.text()
	return f, err
}

func (z *Zone) text() ([]byte, error) {
	if len(z.Decals)+len(z.Entities) == 0 {
		return nil, nil
	}
	t := zoneText{Entities: slices.Clone(z.Entities)}
	for i, d := range z.Decals {
		if i > 0 && d.Layer < z.Decals[i-1].Layer {
			return nil, errors.New("decals are not in the order of their layers")
		}
		t.Decals = append(t.Decals, d.row())
	}
	for i := range t.Entities {
		e := &t.Entities[i]
		if i > 0 && e.ID <= t.Entities[i-1].ID {
			return nil, fmt.Errorf("entity %.40q is repeated or out of order", e.ID)
		}
		e.X, e.Y = e.X+0, e.Y+0 // -0 becomes 0
	}
	return canonicalJSON(&t)
}

func (f flat) zone() (*Zone, error) {
	z := &Zone{Size: int32(f.size)}
	for _, p := range f.planes {
		if p.id == solidPlane {
			z.Solid = make([]bool, len(p.cells))
			for i, c := range p.cells {
				z.Solid[i] = c == solidCell
			}
			continue
		}
		if z.Blocks = p.blocks(); z.Blocks != nil {
			continue
		}
		tiles := make([]Tile, len(p.cells))
		for i, c := range p.cells {
			tiles[i] = c.tile()
		}
		z.Planes = append(z.Planes, Plane{LayerID(p.id - 1), tiles})
	}
	if len(f.text) == 0 {
		return z, nil
	}
	// A real entity or decal takes many bytes of text. Counting first keeps
	// a run of "{}," from claiming hundreds of times its size in memory.
	var counted struct{ Decals, Entities []skipped }
	if err := json.Unmarshal(f.text, &counted); err != nil || 16*(len(counted.Decals)+len(counted.Entities)) > len(f.text) {
		return nil, errNotCanonical
	}
	var t zoneText
	if err := json.Unmarshal(f.text, &t); err != nil {
		return nil, errNotCanonical
	}
	z.Entities = t.Entities
	for _, r := range t.Decals {
		z.Decals = append(z.Decals, r.decal())
	}
	if again, err := z.text(); err != nil || !bytes.Equal(again, f.text) {
		return nil, errNotCanonical
	}
	return z, nil
}

// skipped takes the place of any JSON value, in no memory.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
