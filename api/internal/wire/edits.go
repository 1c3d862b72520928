package wire

import (
	"math"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
)

// The operations of zones as played, for clients with the feature feed.Edits.
const (
	OpEdits    Op = iota + 16 // a tick's changes to one live zone's edits
	OpPlayed                  // the live zones in view that have edits
	OpTilesets                // the tilesets that edits use, and the layout lacks
)

// A tile's kind is 16 × its tileset + its flip, or one of these.
const (
	kindRestored = 0
	kindEmptied  = 1
)

// AppendEdits appends an OpEdits.
func AppendEdits(b []byte, zone patch.Coord, changes feed.EditList) []byte {
	b, start := beginOp(b, OpEdits)
	b = varint.AppendInt32s(b, zone.X, zone.Y)
	var cell uint16
	for _, e := range changes {
		head := 2 * int(e.Cell-cell)
		cell = e.Cell
		if e.Layer == feed.CollisionLayer {
			collision := uint64(e.Value.Index) + 1
			if e.Value == feed.Restored {
				collision = 0
			}
			b = appendNumber(appendNumber(b, head), collision)
			continue
		}
		b = appendNumber(appendNumber(b, head+1), int(e.Layer))
		switch e.Value {
		case feed.Restored:
			b = append(b, kindRestored)
		case feed.Emptied:
			b = append(b, kindEmptied)
		default:
			b = appendNumber(appendNumber(b, int(e.Value.Tileset)<<4|int(e.Value.Flip)), e.Value.Index)
		}
	}
	return endOp(b, start)
}

// ReadEdits reads the body of an OpEdits.
func ReadEdits(body []byte) (zone patch.Coord, changes feed.EditList, err error) {
	r := readerOf(body)
	zone = patch.Coord{X: r.Int32(), Y: r.Int32()}
	for last := (feed.Edit{}); len(r.Rest) > 0; {
		head := r.UpTo(2*uint64(feed.ZoneCells-last.Cell) - 1)
		e := feed.Edit{Cell: last.Cell + uint16(head/2), Value: feed.Restored}
		if head%2 == 1 {
			e.Layer, e.Value = r.layerAndTile()
		} else if collision := r.UpTo(math.MaxUint32 + 1); collision > 0 {
			e.Value = feed.Blocked(patch.Block(collision - 1))
		}
		if len(changes) > 0 && e.Cell == last.Cell && e.Layer <= last.Layer {
			r.Fail()
		}
		changes, last = append(changes, e), e
	}
	return zone, changes, r.err()
}

func (r *reader) layerAndTile() (patch.LayerID, patch.Tile) {
	layer, kind := patch.LayerID(r.UpTo(math.MaxUint16)), r.UpTo(1<<20-1)
	switch {
	case layer == feed.CollisionLayer || kind > kindEmptied && kind < 1<<4:
		r.Fail()
	case kind == kindEmptied:
		return layer, feed.Emptied
	case kind != kindRestored:
		return layer, patch.Tile{Tileset: patch.TilesetID(kind >> 4), Flip: patch.Flip(kind & 15), Index: r.uint32()}
	}
	return layer, feed.Restored
}

// AppendPlayed appends an OpPlayed.
func AppendPlayed(b []byte, zones []feed.EditsVersion) []byte {
	b, start := beginOp(b, OpPlayed)
	b = appendNumber(b, len(zones))
	for _, z := range zones {
		b = append(appendNumber(varint.AppendInt32s(b, z.Zone.X, z.Zone.Y), z.Version), z.Digest[:]...)
	}
	return endOp(b, start)
}

// ReadPlayed reads the body of an OpPlayed.
func ReadPlayed(body []byte) (zones []feed.EditsVersion, err error) {
	r := readerOf(body)
	for n := r.Count(); n > 0 && !r.Failed; n-- {
		z := feed.EditsVersion{Zone: patch.Coord{X: r.Int32(), Y: r.Int32()}, Version: r.number()}
		copy(z.Digest[:], r.Take(len(z.Digest)))
		zones = append(zones, z)
	}
	return zones, r.err()
}

// AppendTilesets appends an OpTilesets.
func AppendTilesets(b []byte, tilesets []patch.TilesetRef) []byte {
	b, start := beginOp(b, OpTilesets)
	b = appendNumber(b, len(tilesets))
	for _, set := range tilesets {
		b = varint.AppendBytes(varint.AppendBytes(appendNumber(b, int(set.ID)), set.Name), set.Asset)
	}
	return endOp(b, start)
}

// ReadTilesets reads the body of an OpTilesets.
func ReadTilesets(body []byte) (tilesets []patch.TilesetRef, err error) {
	r := readerOf(body)
	for n := r.Count(); n > 0 && !r.Failed; n-- {
		tilesets = append(tilesets, patch.TilesetRef{ID: patch.TilesetID(r.UpTo(math.MaxUint16)), Name: r.string(), Asset: r.string()})
	}
	return tilesets, r.err()
}
