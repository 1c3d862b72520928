package feed

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/everacre/everacre/patch"
)

const (
	// ZoneSide and ZoneCells measure a live zone, by which edits are kept and sent.
	ZoneSide  = 1 << ZoneShift
	ZoneCells = ZoneSide * ZoneSide

	// CollisionLayer stands for collision in an Edit. No map has a layer with this id.
	CollisionLayer patch.LayerID = 0
)

// The values of an Edit that are no tile. No map has a tileset with their id.
var (
	Emptied  = patch.Tile{Tileset: 1<<16 - 1}           // the cell has no tile
	Restored = patch.Tile{Tileset: 1<<16 - 1, Index: 1} // the edit is gone; only in a list of changes
)

// Blocked returns the value of an Edit in CollisionLayer.
func Blocked(b patch.Block) patch.Tile { return patch.Tile{Tileset: 1, Index: uint32(b)} }

// Edit is what a cell of one layer shows instead of the builders' map.
type Edit struct {
	Cell  uint16 // of its live zone, by rows
	Layer patch.LayerID
	Value patch.Tile
}

func (e Edit) compare(other Edit) int {
	return cmp.Or(cmp.Compare(e.Cell, other.Cell), cmp.Compare(e.Layer, other.Layer))
}

// EditList is the edits of one live zone, or changes to them, by cell and then layer.
type EditList []Edit

// Locate returns the live zone that holds a tile, and the tile's cell in it.
func Locate(x, y int32) (zone patch.Coord, cell uint16) {
	return patch.Coord{X: x >> ZoneShift, Y: y >> ZoneShift}, uint16(y&(ZoneSide-1)<<ZoneShift | x&(ZoneSide-1))
}

// TileOf is the reverse of Locate.
func TileOf(zone patch.Coord, cell uint16) (x, y int32) {
	return zone.X<<ZoneShift + int32(cell)%ZoneSide, zone.Y<<ZoneShift + int32(cell)/ZoneSide
}

// Find returns the value of a cell's edit, if it has one.
func (list EditList) Find(cell uint16, layer patch.LayerID) (patch.Tile, bool) {
	i, found := slices.BinarySearchFunc(list, Edit{Cell: cell, Layer: layer}, Edit.compare)
	if !found {
		return patch.Tile{}, false
	}
	return list[i].Value, true
}

// With returns a new list, in which changes replace what they name. It keeps what
// is Restored, so that changes can be gathered too.
func (list EditList) With(changes EditList) EditList {
	merged := make(EditList, 0, len(list)+len(changes))
	for _, change := range changes {
		i, found := slices.BinarySearchFunc(list, change, Edit.compare)
		merged = append(append(merged, list[:i]...), change)
		if found {
			i++
		}
		list = list[i:]
	}
	return append(merged, list...)
}

// Apply returns a new list of the edits as they are after some changes.
func (list EditList) Apply(changes EditList) EditList {
	return slices.DeleteFunc(list.With(changes), func(e Edit) bool { return e.Value == Restored })
}

// Zone returns the edits as a zone's planes, in which form they are hashed and
// downloaded.
func (list EditList) Zone() *patch.Zone {
	z := &patch.Zone{Size: ZoneSide}
	for _, e := range list {
		i, found := slices.BinarySearchFunc(z.Planes, e.Layer, func(p patch.Plane, id patch.LayerID) int { return cmp.Compare(p.Layer, id) })
		if !found {
			z.Planes = slices.Insert(z.Planes, i, patch.Plane{Layer: e.Layer, Cells: make([]patch.Tile, ZoneCells)})
		}
		z.Planes[i].Cells[e.Cell] = e.Value
	}
	return z
}

// EditsOf is the reverse of Zone. A zone of another size has none.
func EditsOf(z *patch.Zone) (list EditList) {
	if z == nil || z.Size != ZoneSide {
		return nil
	}
	for cell := range uint16(ZoneCells) {
		for _, p := range z.Planes {
			if p.Cells[cell].Tileset != 0 {
				list = append(list, Edit{cell, p.Layer, p.Cells[cell]})
			}
		}
	}
	return list
}

// Digest is the start of the hash of some edits' Zone.
type Digest [8]byte

// String returns the digest in lower-case hexadecimal.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Digest tells whether two lists are the same.
func (list EditList) Digest() Digest {
	hash, _ := list.Zone().Hash() // what is no zone matches nothing
	return Digest(hash[:])
}

// EditsVersion says what a live zone's edits are.
type EditsVersion struct {
	Zone    patch.Coord
	Version uint64 // rises by one with each tick that changes them
	Digest  Digest
}

// Edited is how a tick changed the edits of one live zone.
type Edited struct {
	Area    uint32
	Zone    patch.Coord
	Changes EditList
}

// EditSurvey describes a map's edits to an operator.
type EditSurvey struct {
	Tilesets []patch.TilesetRef // those that they use and the layout lacks
	Zones    []SurveyedZone
	More     bool // some zones were left out
}

// SurveyedZone is the edits of one live zone. Its lists hold cells.
type SurveyedZone struct {
	Zone  patch.Coord
	Edits EditList

	Edited  []uint16
	Hiding  []uint16 // a builder has changed what lies under the edit
	Dormant []uint16 // the edit's layer or tileset is gone, or it lies outside the map
}
