package world

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

const (
	maxGroupName = 128
	maxGroups    = 64   // that a character is in, or an entity is shared with
	maxViewers   = 1000 // that an entity is shown to one by one
)

// ties are an entity's groups, and who sees it, as they are saved.
type ties struct {
	Groups     groupNames `json:"groups,omitempty"`     // that it is a member of
	SharedWith groupNames `json:"sharedWith,omitempty"` // whose members get it at any distance
	Audience   audience   `json:"audience,omitzero"`
}

var tiesComponent = builtIn[ties]("everacre.ties", Server)

// groupNames are in order, and each is there once.
type groupNames []string

func (g groupNames) has(name string) bool {
	_, found := slices.BinarySearch(g, name)
	return found
}

func sortedSet[T ID | string](list []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// UnmarshalJSON holds what admins and migrations write to the rules of hooks.
func (t *ties) UnmarshalJSON(data []byte) error {
	type fields ties
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*fields)(t)); err != nil {
		return err
	}
	return t.tidy()
}

// tidy puts the lists in order, and checks them.
func (t *ties) tidy() error {
	a := &t.Audience
	t.Groups, t.SharedWith, a.Groups, a.Players = sortedSet(t.Groups), sortedSet(t.SharedWith), sortedSet(a.Groups), sortedSet(a.Players)
	for _, names := range []groupNames{t.Groups, t.SharedWith, a.Groups} {
		if len(names) > maxGroups {
			return fmt.Errorf("an entity can be in, shared with or shown to at most %d groups", maxGroups)
		}
		for _, name := range names {
			if err := checkGroupName(name); err != nil {
				return err
			}
		}
	}
	return a.check()
}

// readTies hides an entity whose ties are damaged, rather than give it away.
func readTies(data []byte) (t ties) {
	if data != nil && t.UnmarshalJSON(data) != nil {
		return ties{Audience: audience{Hidden: true}}
	}
	return t
}

func tiesJSON(components []RawComponent) []byte {
	if i, has := findComponent(components, tiesComponent.name); has {
		return components[i].JSON
	}
	return nil
}

// tieState is what is kept beside an unpacked entity that has, or had, ties.
type tieState struct {
	ties
	json []byte // that they were read from

	// What the index of groups holds.
	indexed struct{ member, online, shared groupNames }

	// What clients were last told.
	told struct {
		groups, sharedWith groupNames
		sighting           sighting
	}
}

func (e *Entity) currentTies() ties {
	if e.ties == nil {
		return ties{}
	}
	return e.ties.ties
}

// editTies changes an entity's ties in the open hook.
func (e *Entity) editTies(change func(*ties)) {
	t := e.currentTies()
	change(&t)
	must(t.tidy())
	if len(t.Groups)+len(t.SharedWith) == 0 && t.Audience.IsZero() {
		tiesComponent.Remove(e)
	} else {
		tiesComponent.Set(e, t)
	}
}

// retie makes an entity's tieState and the index of groups agree with its state.
func (w *World) retie(e *Entity) {
	data := tiesJSON(e.components)
	if data == nil && e.ties == nil {
		return
	}
	if e.ties == nil {
		e.ties = &tieState{}
	}
	if t := e.ties; !bytes.Equal(data, t.json) {
		e.countInCrowd(-1)
		t.ties, t.json = readTies(data), data
		e.countInCrowd(1)
	}
	w.groups.follow(e)
}

// publishTies reports what an entity's viewers and groups must be told of it.
func (w *World) publishTies(e *Entity) {
	w.publishHidden(e)
	w.publishShared(e)
	if t := e.ties; e.player != nil && e.exists && (e.player.isNew || !slices.Equal(t.told.groups, t.Groups)) {
		t.told.groups = t.Groups
		w.news.out.Regrouped = append(w.news.out.Regrouped, uint64(e.id))
	}
}

// assumeTiesTold is assumeTold for an entity with ties.
func (w *World) assumeTiesTold(e *Entity) {
	w.retie(e)
	if e.ties != nil {
		e.ties.told.sharedWith = e.ties.indexed.shared
		w.sightings.file(e, e.sighting())
	}
}
