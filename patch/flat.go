package patch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/everacre/everacre/patch/varint"
)

// Limits of one zone and one layout. They bound what a reader allocates.
const (
	// MaxZoneSize is the most tiles along a zone's side.
	MaxZoneSize = 256

	maxZoneCells = 1 << 23 // over all planes
	maxTextBytes = 16 << 20
	maxPlaneID   = 1 << 16
)

var errNotCanonical = errors.New("the bytes are not those of a zone")

// flat is a zone as patches and canonical bytes see it. The zero flat is the
// empty zone, which has no size.
type flat struct {
	size   int
	planes []plane // by rising id; none is wholly empty
	text   []byte  // decals and entities as JSON, or nothing
}

// A plane's id is solidPlane, or its layer plus one.
type plane struct {
	id    uint32
	cells []cell
}

const solidPlane = 0

// cell is a Tile as one number: tileset, flips and index, from the top.
type cell uint64

const solidCell cell = 1

func makeCell(tileset, flip, index uint64) cell { return cell(tileset<<36 | flip<<32 | index) }

func (c cell) tile() Tile {
	return Tile{Tileset: TilesetID(c >> 36), Flip: Flip(c >> 32 & 15), Index: uint32(c)}
}

func (t Tile) cell() cell { return makeCell(uint64(t.Tileset), uint64(t.Flip), uint64(t.Index)) }

func (c cell) fits(planeID uint32) bool {
	if planeID == solidPlane {
		return c <= solidCell
	}
	return c == 0 || c>>36 != 0 && c>>52 == 0
}

func blank(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return c != 0 })
}

func (f flat) empty() bool { return len(f.planes) == 0 && len(f.text) == 0 }

// cells returns a plane's cells, or nil.
func (f flat) cells(id uint32) []cell {
	i, found := slices.BinarySearchFunc(f.planes, id, func(p plane, id uint32) int { return int(p.id) - int(id) })
	if !found {
		return nil
	}
	return f.planes[i].cells
}

func checkPlanes(count, size int) error {
	if count*size*size > maxZoneCells {
		return fmt.Errorf("a zone holds more than %d cells over all its layers; use smaller zones", maxZoneCells)
	}
	return nil
}

// bytes returns the canonical bytes.
func (f flat) bytes() []byte {
	if f.empty() {
		return []byte{0}
	}
	out := binary.AppendUvarint(nil, uint64(f.size))
	out = binary.AppendUvarint(out, uint64(len(f.planes)))
	for _, p := range f.planes {
		out = binary.AppendUvarint(out, uint64(p.id))
		for rest := p.cells; len(rest) > 0; {
			run := 1
			for run < len(rest) && rest[run] == rest[0] {
				run++
			}
			out = binary.AppendUvarint(out, uint64(run))
			out = binary.AppendUvarint(out, uint64(rest[0]>>32))
			out = binary.AppendUvarint(out, uint64(uint32(rest[0])))
			rest = rest[run:]
		}
	}
	return append(out, f.text...)
}

// parseFlat reads canonical bytes. No bytes at all are the empty zone too.
func parseFlat(data []byte) (flat, error) {
	if len(data) == 0 || len(data) == 1 && data[0] == 0 {
		return flat{}, nil
	}
	r := canonical{varint.Reader{Rest: data}}
	f := flat{size: int(r.next(1, MaxZoneSize))}
	count := int(r.next(0, maxPlaneID+1))
	if r.Failed || checkPlanes(count, f.size) != nil {
		return flat{}, errNotCanonical
	}
	for lowest := uint64(0); len(f.planes) < count && !r.Failed; {
		p := plane{id: uint32(r.next(lowest, maxPlaneID)), cells: make([]cell, f.size*f.size)}
		for at := 0; at < len(p.cells) && !r.Failed; {
			run := int(r.next(1, uint64(len(p.cells)-at)))
			c := cell(r.next(0, 1<<20-1)<<32 | r.next(0, 1<<32-1))
			if !c.fits(p.id) || at > 0 && p.cells[at-1] == c || run == len(p.cells) && c == 0 {
				return flat{}, errNotCanonical
			}
			for range run {
				p.cells[at] = c
				at++
			}
		}
		f.planes, lowest = append(f.planes, p), uint64(p.id)+1
	}
	f.text = r.Rest
	if r.Failed || f.empty() || len(f.text) > maxTextBytes {
		return flat{}, errNotCanonical
	}
	return f, nil
}

// canonical reads numbers that must be in their shortest form.
type canonical struct{ varint.Reader }

func (r *canonical) next(lowest, highest uint64) uint64 {
	from := r.Rest
	v := r.UpTo(highest)
	if n := len(from) - len(r.Rest); r.Failed || v < lowest || n > 1 && from[n-1] == 0 {
		r.Fail()
		return 0
	}
	return v
}
