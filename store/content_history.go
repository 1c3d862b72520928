package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/everacre/everacre/patch"
)

// Revision says what one publication of a map changed. A map's first revision
// counts only its zones.
type Revision struct {
	Revision   uint64     `json:"revision"`
	Time       time.Time  `json:"time"`
	Hash       patch.Hash `json:"hash"`
	LayoutHash patch.Hash `json:"layout_hash"`
	RollbackOf uint64     `json:"rollback_of,omitempty"`
	// RenamedFrom is set if the revision only took over a name that another map had.
	RenamedFrom string `json:"renamed_from,omitempty"`

	Zones    int  `json:"zones"`
	Tiles    int  `json:"tiles"`
	Solids   int  `json:"solids"`
	Entities int  `json:"entities"`
	Layout   bool `json:"layout"`
	// DiffBytes is the size of the patch from the revision before.
	DiffBytes int `json:"diff_bytes"`
}

// History is a map's kept revisions, newest first.
type History struct {
	MapState
	Revisions []Revision `json:"revisions"`
}

// History returns a map's history, even if it is withdrawn.
func (s *Store) History(name string) (h History, err error) {
	err = s.viewMap(name, func(m *mapTx) error {
		h.MapState = m.MapState
		for _, n := range slices.Backward(m.keptAfter(0)) {
			var r Revision
			if err := json.Unmarshal(m.part(n, partSummary), &r); err != nil {
				return damagedIf(err)
			}
			h.Revisions = append(h.Revisions, r)
		}
		return nil
	})
	return h, err
}

// Histories returns the history of one map, or of all if name is empty.
func (s *Store) Histories(name string) ([]History, error) {
	states := []MapState{{Name: name}}
	var err error
	if name == "" {
		states, err = s.Maps()
	}
	histories := make([]History, len(states))
	for i := 0; i < len(states) && err == nil; i++ {
		histories[i], err = s.History(states[i].Name)
	}
	return histories, err
}

// measure fills in how much a publication changes.
func (m *mapTx) measure(ctx context.Context, old *Snapshot, p *publication) error {
	before := func(at patch.Coord) ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return readZone(m.tx, m.id, at, old.Zones[at].Version)
	}
	after := func(at patch.Coord) ([]byte, error) { return p.zones[at][hashSize:], ctx.Err() }
	entities := map[string]bool{} // one that moves between zones counts once
	for at := range p.changed {
		data, err := before(at)
		if err != nil {
			return err
		}
		a, err := patch.DecodeZone(data)
		if err != nil {
			return err
		}
		b, err := patch.DecodeZone(p.zones[at][hashSize:])
		if err != nil {
			return err
		}
		changes := patch.Compare(a, b)
		for _, run := range changes.Tiles {
			p.summary.Tiles += int(run.Count)
		}
		p.summary.Tiles += len(changedDecals(a, b))
		var solids, blocks int
		for _, run := range changes.Solid {
			solids += int(run.Count)
		}
		for _, run := range changes.Blocks {
			blocks += int(run.Count)
		}
		p.summary.Solids += max(solids, blocks) // a cell is often in both
		for _, e := range changes.Entities {
			entities[e.ID] = true
		}
		for _, id := range changes.Removed {
			entities[id] = true
		}
	}
	diff, err := patch.DiffMap(
		patch.Map{Layout: old.Layout, Zones: old.Index().Zones, Read: before},
		patch.Map{Layout: p.snapshot.Layout, Zones: p.snapshot.Index().Zones, Read: after})
	p.summary.Entities, p.summary.DiffBytes = len(entities), len(diff)
	return err
}

// changedDecals returns the cells that have a decal in only one of the zones.
func changedDecals(a, b *patch.Zone) map[patch.Run]bool {
	balance := map[patch.Decal]int{}
	for _, d := range a.Decals {
		balance[d]--
	}
	for _, d := range b.Decals {
		balance[d]++
	}
	cells := map[patch.Run]bool{}
	for d, n := range balance {
		if n != 0 {
			cells[patch.Run{X: d.X, Y: d.Y, Count: 1}] = true
		}
	}
	return cells
}
