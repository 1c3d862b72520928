package world

import (
	"maps"
	"slices"
	"strings"
)

// A Renaming gives some maps new names at once, so names may swap or shift.
type Renaming struct {
	// Number counts a realm's renamings from 1.
	Number uint64
	// Names holds each new name by the old one.
	Names map[string]string
}

// RenameMaps makes all that is on a map, or came from it, follow it to its new
// name. It then sets the maps in published: those that were renamed, and those
// whose rules name them. A renamed map that is not among them is withdrawn.
//
// The next Changes hold the entities under the new names, and the renaming's
// number. Until those are saved, a world that is loaded needs the renaming again.
func (w *World) RenameMaps(r Renaming, published []*MapData) {
	w.ledger.renaming = r.Number
	w.unpackRenamed(r.Names)
	w.renameTemplates(r.Names)
	renamed, strays := w.renameAreas(r.Names)
	w.renameEdits(r.Names)
	for _, e := range slices.SortedFunc(maps.Values(w.directory.unpacked), byID) {
		if a := strays[e.area]; a != nil {
			e.area = a
			w.reindex(e)
			w.markChanged(e)
		}
		if renamed[e.area] || e.back != nil && renamed[w.atlas.byID[e.back.area]] {
			w.markUnsaved(e, saveAll)
		}
	}
	var unpublished []string
	for a := range renamed {
		for _, id := range a.spawned {
			w.markUnsaved(w.spawnedBy(id), saveAll)
		}
		for _, shelved := range a.shelf {
			for _, id := range shelved {
				w.markUnsaved(w.spawnedBy(id), saveAll)
			}
		}
		if a.terrain != nil {
			unpublished = append(unpublished, a.name)
		}
	}
	set := make(map[string]bool, len(published))
	for _, data := range published {
		set[data.Name] = true
		w.SetMap(data)
	}
	slices.Sort(unpublished)
	for _, name := range unpublished {
		if !set[name] {
			w.WithdrawMap(name)
		}
	}
}

// unpackRenamed unpacks the entities whose bytes hold a name that is about to
// change its meaning.
func (w *World) unpackRenamed(names map[string]string) {
	changing := map[string]bool{}
	for from, to := range names {
		changing[from], changing[to] = true, true
	}
	var ids []ID
	for id := range w.dormitory.bytes.all {
		r, _ := w.dormitory.read(id)
		if source, _, _ := strings.Cut(r.Source, sourceSeparator); changing[r.Map] || changing[source] {
			ids = append(ids, id)
		}
	}
	w.entities(ids)
}

// renameAreas returns the areas that it renamed, and which of them replaces each
// stray: an area that had a new name already, since a game's migration put
// entities on a map that did not exist.
func (w *World) renameAreas(names map[string]string) (renamed map[*area]bool, strays map[*area]*area) {
	renamed, strays = map[*area]bool{}, map[*area]*area{}
	for _, a := range w.atlas.byName {
		if _, ok := names[a.name]; ok {
			renamed[a] = true
			delete(w.atlas.byName, a.name)
		}
		// An instance keeps its own name, and shows its map's.
		if a.terrain != nil && names[a.data.Name] != "" {
			terrain, data := *a.terrain, *a.data
			data.Name = names[data.Name]
			a.terrain, terrain.data = &terrain, &data
		}
	}
	for a := range renamed {
		a.name = names[a.name]
		if stray := w.atlas.byName[a.name]; stray != nil {
			strays[stray], w.atlas.maps = a, without(w.atlas.maps, stray)
		}
		w.atlas.byName[a.name] = a
	}
	return renamed, strays
}
