package store

import (
	"math"
	"slices"

	"github.com/everacre/everacre/patch"
)

// ChangedCells returns where, in map tiles, a revision changed a tile, collision
// or an entity. The oldest kept revision has nothing to differ from.
func (s *Store) ChangedCells(name string, revision uint64) ([]patch.Run, error) {
	var changed patch.Index
	before := map[patch.Coord]uint64{}
	err := s.viewMap(name, func(m *mapTx) (err error) {
		if err = m.checkKept(revision); err == nil && revision > m.Oldest {
			changed, err = m.changed(revision)
		}
		for at, stamp := range changed.Zones {
			before[at] = m.versionBefore(at, stamp.Version)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	runs := []patch.Run{}
	for _, at := range changed.Coords() {
		var pair [2]*patch.Zone
		for i, version := range []uint64{before[at], changed.Zones[at].Version} {
			data, err := s.Zone(name, at, version)
			if err != nil {
				return nil, err
			}
			if pair[i], err = patch.DecodeZone(data); err != nil {
				return nil, err
			}
		}
		runs = appendChangedCells(runs, at, pair[0], pair[1])
	}
	return runs, nil
}

func appendChangedCells(runs []patch.Run, at patch.Coord, a, b *patch.Zone) []patch.Run {
	size := b.Size
	if b.Empty() {
		size = a.Size
	}
	marked := make([]bool, size*size)
	mark := func(run patch.Run) {
		for x := max(run.X, 0); x < min(run.X+run.Count, size) && run.Y >= 0 && run.Y < size; x++ {
			marked[run.Y*size+x] = true
		}
	}
	changes := patch.Compare(a, b)
	for _, run := range changes.Tiles {
		mark(run.Run)
	}
	for _, run := range changes.Solid {
		mark(run.Run)
	}
	for _, run := range changes.Blocks {
		mark(run.Run)
	}
	for run := range changedDecals(a, b) {
		mark(run)
	}
	// Seen from the other side, the changes are where the entities used to be.
	for _, e := range slices.Concat(changes.Entities, patch.Compare(b, a).Entities) {
		mark(patch.Run{X: int32(math.Floor(e.X)) - at.X*size, Y: int32(math.Floor(e.Y)) - at.Y*size, Count: 1})
	}
	for i := range size * size {
		switch {
		case !marked[i]:
		case i%size > 0 && marked[i-1]:
			runs[len(runs)-1].Count++
		default:
			runs = append(runs, patch.Run{X: at.X*size + i%size, Y: at.Y*size + i/size, Count: 1})
		}
	}
	return runs
}
