package patch

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/everacre/everacre/patch/internal/arith"
	"github.com/everacre/everacre/patch/varint"
)

// maxIndexZones is the most zones in one map. A test lowers it.
var maxIndexZones = 1 << 22

// Stamp names one state of a zone.
type Stamp struct {
	Version uint64 `json:"version"`
	Hash    Hash   `json:"hash"`
}

// Index names all that players get of one revision of a map. The Sum of its
// Bytes is the map's hash, which checks a whole sync at once.
type Index struct {
	Layout Hash
	Zones  map[Coord]Stamp // without the empty zones
}

// Compare orders zones by row, then by column.
func (c Coord) Compare(d Coord) int { return cmp.Or(cmp.Compare(c.Y, d.Y), cmp.Compare(c.X, d.X)) }

// Coords returns the zones' coordinates in order.
func (x Index) Coords() []Coord { return slices.SortedFunc(maps.Keys(x.Zones), Coord.Compare) }

// Bytes returns the index's canonical bytes.
func (x Index) Bytes() []byte {
	out := append(make([]byte, 0, 16+20*len(x.Zones)), x.Layout[:]...)
	for _, at := range x.Coords() {
		stamp := x.Zones[at]
		out = binary.AppendVarint(out, int64(at.X))
		out = binary.AppendVarint(out, int64(at.Y))
		out = binary.AppendUvarint(out, stamp.Version)
		out = append(out, stamp.Hash[:]...)
	}
	return out
}

// Hash returns the map's hash.
func (x Index) Hash() Hash { return Sum(x.Bytes()) }

// DecodeIndex reads an index's canonical bytes.
func DecodeIndex(data []byte) (Index, error) {
	r := canonical{varint.Reader{Rest: data}}
	hash := func() (h Hash) {
		copy(h[:], r.Take(len(h)))
		return h
	}
	signed := func() int32 {
		u := r.next(0, math.MaxUint32)
		return int32(u>>1) ^ -int32(u&1)
	}
	x := Index{Layout: hash(), Zones: map[Coord]Stamp{}}
	for last := (Coord{}); len(r.Rest) > 0 && !r.Failed; {
		at := Coord{signed(), signed()}
		r.Failed = r.Failed || len(x.Zones) > 0 && at.Compare(last) <= 0 || len(x.Zones) == maxIndexZones
		x.Zones[at], last = Stamp{r.next(1, arith.MaxNumber), hash()}, at
	}
	if r.Failed {
		return Index{}, errors.New("the bytes are not those of a map's index")
	}
	return x, nil
}
