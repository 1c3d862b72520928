package content

import (
	"cmp"
	"slices"

	"github.com/everacre/everacre/patch"
)

// Findings are what a reading made of a folder.
type Findings struct {
	Problems []Problem
	// StartMap is where new characters begin, or "" if no map is sound.
	StartMap string
	Start    patch.Point
	// StartChosen is whether a builder has marked the start, or named its map.
	StartChosen bool
	Unwalled    []string // the maps on which nothing blocks, in order
	// SmallShapes are the maps, in order, on which whole cells block for shapes that
	// are much smaller. A precision of 4 would follow those.
	SmallShapes []string
	Skipped     []Skipped
	// Shards holds each shard's maps, in order. It is nil unless world.yaml names shards.
	Shards map[string][]string
}

// Skipped is a file, or an LDtk level, that looks like a map and is not published.
type Skipped struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// Check is Read, and says what it understood besides.
func Check(dir string, use func(*Map) error) (*Findings, error) {
	found, startRank := &Findings{}, 0
	l, problems, err := readOnce(dir, "", func(m *Map) error {
		if rank := m.Rules.StartRank; found.StartMap == "" || rank > startRank || rank == startRank && m.Name < found.StartMap {
			found.StartMap, found.Start, found.StartChosen, startRank = m.Name, m.Rules.Start, rank > 0, rank
		}
		if !m.hasWalls() {
			found.Unwalled = append(found.Unwalled, m.Name)
		}
		if m.smallShapes {
			found.SmallShapes = append(found.SmallShapes, m.Name)
		}
		return use(m)
	})
	if err == nil {
		err = scan(l.folder)
	}
	if err != nil {
		return nil, err
	}
	defer l.folder.Close()
	slices.Sort(found.Unwalled)
	slices.Sort(found.SmallShapes)
	found.Problems, found.Skipped, found.Shards = problems, l.skipped(), l.mapsByShard()
	return found, nil
}

func (m *Map) hasWalls() bool {
	for _, z := range m.Zones {
		if z.Solid != nil {
			return true
		}
	}
	return len(m.Rules.Walls)+len(m.Rules.Blocks) > 0
}

// skipped lists what the last update passed over, by name.
func (l *library) skipped() (all []Skipped) {
	for file, why := range l.census.skipped {
		// Most JSON and YAML is no map, and its name cannot tell.
		kind := formatOf(file)
		if kind == anyJSON || kind == anyYAML {
			if o := open(l.folder, file, nil); o.doubtful || len(o.maps)+len(o.skipped) == 0 {
				continue
			}
		}
		if kind != tiledWorld {
			all = append(all, Skipped{file, why})
		}
	}
	for _, s := range l.sources {
		all = append(all, s.skipped...)
	}
	slices.SortFunc(all, func(a, b Skipped) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
