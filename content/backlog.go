package content

import "github.com/everacre/everacre/patch"

// No map can be published until all are read and linked. The first keptCells wait
// as they are. Small maps after those wait packed, which costs far less than a
// second reading, up to packedBytes. The rest are read twice.
const (
	keptCells   = 8 << 20
	smallCells  = 1 << 20
	packedBytes = 64 << 20
)

// A backlog bounds the memory of the entries' results.
type backlog struct {
	cells, bytes int
	newest       *entry // whose result gives way when there are too many
}

func (b *backlog) add(e *entry) {
	b.cells += e.result.Cells
	b.newest = e
}

// makeRoom is called before another map is read.
func (b *backlog) makeRoom() {
	e := b.newest
	b.newest = nil
	if b.cells <= keptCells || e == nil || e.result == nil {
		return
	}
	if e.result.Cells > smallCells || b.bytes > packedBytes || b.pack(e) != nil {
		e.dropResult()
	}
}

func (b *backlog) pack(e *entry) error {
	e.packed = make(map[patch.Coord][]byte, len(e.result.Zones))
	for at, zone := range e.result.Zones {
		data, err := zone.Bytes()
		if err != nil {
			return err
		}
		e.packed[at] = data
		b.bytes += cap(data)
	}
	e.result.Zones = nil
	return nil
}

// unpack reports whether the entry has its whole result.
func (e *entry) unpack() bool {
	if e.packed == nil {
		return e.result != nil
	}
	e.result.Zones = make(map[patch.Coord]*patch.Zone, len(e.packed))
	for at, data := range e.packed {
		zone, err := patch.DecodeZone(data)
		if err != nil {
			e.dropResult()
			return false
		}
		e.result.Zones[at] = zone
	}
	e.packed = nil
	return true
}

func (e *entry) dropResult() { e.result, e.packed = nil, nil }

func (l *library) dropResults() {
	for _, s := range l.sources {
		for _, e := range s.entries {
			e.dropResult()
		}
	}
	l.backlog = backlog{}
}
