// Package model is a map as every reader hands it over: whole, with the
// server's secrets still in it, and with no meaning yet given to its names.
package model

import (
	"math"

	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/patch"
)

// A Map is one map of any format.
type Map struct {
	Place problem.Place
	// Layout lacks ZoneSize, Layers and Tilesets, and Bounds if the map is infinite.
	Layout   patch.Layout
	Infinite bool
	Layers   []*Layer
	// Tilesets[i] has the id i+1 in every patch.Tile of this map.
	Tilesets []*Tileset
	// Palette holds each tile that cells use. Palette[0] is the empty tile.
	Palette  []patch.Tile
	Pictures map[string]*folder.Picture // by the Asset of a patch.Image

	// Key is what other maps of the same file call this one. Site is its place
	// among them, if it has one.
	Key  string
	Site *Site
	// OriginX is how many pixels right of the map's corner its tile (0, 0) begins.
	OriginX float64

	Cells   int // in all layers
	objects int
	indexes map[patch.Tile]uint32
	reading *folder.Reading
}

// A Site is where a map's corner lies in a world of several maps.
type Site struct {
	World string
	X, Y  int64 // pixels
}

// The kinds of layer.
const (
	Tiles   = "tiles"
	Objects = "objects"
	Image   = "image"
)

// A Role is what a format itself says that a tile layer is for.
type Role int

// The roles.
const (
	Ordinary Role = iota
	Art           // never blocks because of its name
	Values        // holds named values, and shows them as colours
	Unseen        // holds named values that another layer draws
	Blocking      // blocks, and is not drawn
)

// A Layer is a layer with what it inherits from its groups folded in.
type Layer struct {
	patch.Layer // without ID and Depth
	Place       problem.Place
	Path        []string         // its groups' names and its own
	Classes     []string         // likewise
	GroupProps  []map[string]any // from the outermost group inward
	Role        Role
	// Shift is how many cells from where they are written its tiles take effect.
	Shift patch.Coord

	Chunks  []Chunk
	Decals  []patch.Decal // X and Y are from the map's origin
	Objects []Object
}

// AnchorParallax makes the layer lie at its offset when the view is centred on
// origin, in pixels. Players draw it so when the view is centred on (0, 0).
func (l *Layer) AnchorParallax(origin patch.Point) {
	if p := l.Parallax; p != nil {
		// The conversions keep a processor from fusing the steps, and so rounding otherwise.
		l.Offset.X -= float64((1 - p.X) * origin.X)
		l.Offset.Y -= float64((1 - p.Y) * origin.Y)
	}
}

// A Chunk is a rectangle of cells, in rows. Each is an index into the palette.
type Chunk struct {
	patch.Rect
	Cells []uint32
	// PlaceOf says where Cells[i] is written. It may be slow, and is nil where
	// the format has no tile numbers to get wrong.
	PlaceOf func(i int) problem.Place
}

// Cell returns where Cells[i] lies on the map.
func (c Chunk) Cell(i int) (x, y int32) { return c.X + int32(i)%c.Width, c.Y + int32(i)/c.Width }

// An Object is an entity whose ID may be empty.
type Object struct {
	patch.Entity
	Place problem.Place
	// Defaults are those of Props that only the object's class gives it.
	Defaults map[string]any
}

// New returns an empty map that notes its problems in r.
func New(r *folder.Reading, at problem.Place) *Map {
	return &Map{
		Place: at, Palette: []patch.Tile{{}}, Pictures: map[string]*folder.Picture{},
		indexes: map[patch.Tile]uint32{{}: 0}, reading: r,
	}
}

const split = "split the map"

// Index returns a tile's place in the palette.
func (m *Map) Index(tile patch.Tile) uint32 {
	index, ok := m.indexes[tile]
	if ok {
		return index
	}
	if len(m.Palette) > limit.Tiles {
		if !m.reading.Failed() {
			m.reading.Error(m.Place, split, "the map uses more than %d different tiles", limit.Tiles)
		}
		return 0
	}
	m.indexes[tile], m.Palette = uint32(len(m.Palette)), append(m.Palette, tile)
	return m.indexes[tile]
}

// AddLayer appends a layer, unless there are too many.
func (m *Map) AddLayer(layer *Layer) bool {
	if len(m.Layers) == limit.Layers {
		m.reading.Error(m.Place, "merge some", "the map has more than %d layers", limit.Layers)
		return false
	}
	m.Layers = append(m.Layers, layer)
	return true
}

// AddTileset appends a tileset and returns its id, or 0 if there are too many.
func (m *Map) AddTileset(tileset *Tileset) patch.TilesetID {
	if len(m.Tilesets) == limit.Tilesets {
		m.reading.Error(m.Place, "merge some", "the map has more than %d tilesets", limit.Tilesets)
		return 0
	}
	m.Tilesets = append(m.Tilesets, tileset)
	return patch.TilesetID(len(m.Tilesets))
}

// AddObject appends an object to a layer. It returns false when no more will fit.
func (m *Map) AddObject(layer *Layer, object Object) bool {
	if m.objects++; m.objects > limit.Objects {
		m.reading.Error(m.Place, split, "the map has more than %d objects", limit.Objects)
		return false
	}
	near := Near(object.X, object.Y, object.Width, object.Height)
	for _, p := range object.Points {
		near = near && Near(p.X, p.Y)
	}
	if near {
		layer.Objects = append(layer.Objects, object)
	} else {
		m.reading.Error(object.Place, "move it nearer or make it smaller", "object %q reaches more than %d tiles from the origin", object.Name, limit.Coordinate)
	}
	return true
}

// Near reports whether all the coordinates, in tiles, are within the limit.
func Near(coordinates ...float64) bool {
	for _, c := range coordinates {
		if !(math.Abs(c) <= limit.Coordinate) {
			return false
		}
	}
	return true
}

// Fits reports whether a rectangle of tiles is within the limits.
func (m *Map) Fits(at problem.Place, r patch.Rect) bool {
	x, y := float64(r.X), float64(r.Y)
	if r.Width >= 0 && r.Height >= 0 && Near(x, y, x+float64(r.Width), y+float64(r.Height)) {
		return true
	}
	m.reading.Error(at, "correct the size or position", "%d by %d tiles at %d, %d do not lie within %d tiles of the origin", r.Width, r.Height, r.X, r.Y, limit.Coordinate)
	return false
}

// Reserve counts a rectangle of cells against the limits, before they are read.
func (m *Map) Reserve(at problem.Place, r patch.Rect) bool {
	if !m.Fits(at, r) {
		return false
	}
	if int64(m.Cells)+int64(r.Width)*int64(r.Height) > limit.Cells {
		m.reading.Error(at, split, "the map's layers have more than %d cells", limit.Cells)
		return false
	}
	m.Cells += int(r.Width) * int(r.Height)
	return true
}

// Show makes a picture, which may be nil, available as an image of this map.
func (m *Map) Show(picture *folder.Picture) *patch.Image {
	if picture == nil {
		return nil
	}
	image := &patch.Image{Asset: picture.Hash.String(), Width: picture.Width, Height: picture.Height}
	m.Pictures[image.Asset] = picture
	return image
}
