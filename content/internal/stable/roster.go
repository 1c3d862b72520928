package stable

import (
	"slices"

	"github.com/everacre/everacre/patch"
)

// maxGone bounds the layers, and the tilesets, that a Roster remembers beyond a map's own.
const maxGone = 1000

// A Roster holds every layer and tileset that a map has had, the newest first. Players'
// edits name them by id, so one that returns gets its id back, and no other ever does.
type Roster struct {
	Layers   []Member[patch.LayerID]   `json:"layers,omitempty"`
	Tilesets []Member[patch.TilesetID] `json:"tilesets,omitempty"`
}

// A Member is a layer or a tileset as it last was.
type Member[ID ~uint16] struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
	Sort string `json:"sort"` // a layer's kind, or a hash of all of a tileset but its name
}

func sameName[ID ~uint16](a, b Member[ID]) bool { return a.Name == b.Name }
func sameSort[ID ~uint16](a, b Member[ID]) bool { return a.Sort == b.Sort && a.Sort != "" }
func same[ID ~uint16](a, b Member[ID]) bool     { return sameName(a, b) && sameSort(a, b) }

// joinAlike pairs whichever are alike, and still free.
func (p pairing[ID]) joinAlike(fresh, old []Member[ID], alike func(a, b Member[ID]) bool) {
	for _, b := range old {
		for _, a := range fresh {
			if alike(a, b) {
				p.join(a.ID, b.ID)
			}
		}
	}
}

// inventAll gives ids that none of the old had to those that have no partner.
func (p pairing[ID]) inventAll(fresh, old []Member[ID]) {
	used := map[ID]bool{}
	for _, b := range old {
		used[b.ID] = true
	}
	for _, a := range fresh {
		p.invent(a.ID, used)
	}
}

// enrol returns the fresh under their lasting ids, and then the old that are gone.
func (p pairing[ID]) enrol(fresh, old []Member[ID]) (members []Member[ID]) {
	for _, a := range fresh {
		members = append(members, Member[ID]{p.old[a.ID], a.Name, a.Sort})
	}
	gone := without(old, members)
	return append(members, gone[:min(len(gone), maxGone)]...)
}

// without returns the members whose ids none of the others has.
func without[ID ~uint16](members, others []Member[ID]) []Member[ID] {
	return slices.DeleteFunc(slices.Clone(members), func(a Member[ID]) bool {
		return slices.ContainsFunc(others, func(b Member[ID]) bool { return a.ID == b.ID })
	})
}

func layerMembers(layers []patch.Layer) (members []Member[patch.LayerID]) {
	for _, l := range layers {
		members = append(members, Member[patch.LayerID]{l.ID, l.Name, l.Kind})
	}
	return members
}

func tilesetMembers(refs []patch.TilesetRef) (members []Member[patch.TilesetID]) {
	for _, ref := range refs {
		members = append(members, Member[patch.TilesetID]{ID: ref.ID, Name: ref.Name})
	}
	return members
}
