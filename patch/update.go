package patch

import (
	"maps"
	"slices"

	"github.com/everacre/everacre/patch/internal/arith"
)

// Map is one revision of a map, whose zones are read one at a time so that a
// large one need not fit in memory. The zero Map holds nothing.
type Map struct {
	Layout []byte // canonical
	Zones  map[Coord]Stamp
	// Read returns the canonical bytes of one of Zones.
	Read func(Coord) ([]byte, error)
}

func (m Map) flat(at Coord) (flat, error) {
	if _, held := m.Zones[at]; !held {
		return flat{}, nil
	}
	data, err := m.Read(at)
	if err != nil {
		return flat{}, err
	}
	return parseFlat(data)
}

// DiffMap returns one patch for the layout and all zones that differ between a
// and b. It is far smaller than a patch for each, as it learns from all of them.
func DiffMap(a, b Map) ([]byte, error) {
	var changed []Coord
	for at, stamp := range b.Zones {
		if a.Zones[at] != stamp {
			changed = append(changed, at)
		}
	}
	for at := range a.Zones {
		if _, stays := b.Zones[at]; !stays {
			changed = append(changed, at)
		}
	}
	slices.SortFunc(changed, Coord.Compare)

	c := newWriter()
	defer writers.Put(c)
	c.text(a.Layout, b.Layout)
	var last Coord
	for _, at := range changed {
		c.Bit(ctxMoreZones, true)
		last = c.coord(last, at)
		old, err := a.flat(at)
		if err != nil {
			return nil, err
		}
		next, err := b.flat(at)
		if err != nil {
			return nil, err
		}
		c.entry(old, next, a.Zones[at].Version, b.Zones[at].Version)
	}
	c.Bit(ctxMoreZones, false)
	return c.Finish()
}

// ApplyMap applies what DiffMap made, and returns the new layout and index. It
// calls put with the canonical bytes of each zone that is new or changed. Trust
// none of it until the index's hash has been checked.
func ApplyMap(a Map, patch []byte, put func(Coord, Stamp, []byte) error) ([]byte, Index, error) {
	c := &codec{Coder: arith.NewReader(patch)}
	layout := c.text(a.Layout, nil)
	index := Index{Layout: Sum(layout), Zones: make(map[Coord]Stamp, len(a.Zones))}
	maps.Copy(index.Zones, a.Zones)
	var last Coord
	for count := 0; c.Bit(ctxMoreZones, false); count++ {
		at := c.coord(last, Coord{})
		if count > 0 && at.Compare(last) <= 0 || count == 2*maxIndexZones {
			return nil, Index{}, arith.ErrDamaged
		}
		last = at
		old, err := a.flat(at)
		if err != nil {
			return nil, Index{}, err
		}
		next, version := c.entry(old, flat{}, a.Zones[at].Version, 0)
		if c.Err() != nil || next.empty() {
			delete(index.Zones, at)
			continue
		}
		data := next.bytes()
		index.Zones[at] = Stamp{version, Sum(data)}
		if err := put(at, index.Zones[at], data); err != nil {
			return nil, Index{}, err
		}
	}
	if _, err := c.Finish(); err != nil {
		return nil, Index{}, err
	}
	return layout, index, nil
}

func (c *codec) coord(last, at Coord) Coord {
	dy := c.Signed(ctxZoneY, int64(at.Y)-int64(last.Y))
	dx := c.Signed(ctxZoneX.With(arith.Flag(dy != 0)), int64(at.X)-int64(last.X))
	x, y := int64(last.X)+dx, int64(last.Y)+dy
	if x != int64(int32(x)) || y != int64(int32(y)) {
		c.Fail(arith.ErrDamaged)
	}
	return Coord{int32(x), int32(y)}
}

// entry codes what became of one zone, and its new version.
func (c *codec) entry(old, next flat, oldVersion, version uint64) (flat, uint64) {
	if !old.empty() && c.Bit(ctxZoneRemoved, next.empty()) {
		return flat{}, 0
	}
	version = oldVersion + 1 + c.Number(ctxVersion, version-oldVersion-1, arith.MaxNumber)
	if !old.empty() && !c.Bit(ctxBased, canFollow(old, next)) {
		old = flat{}
	}
	return c.zone(old, next), version
}
