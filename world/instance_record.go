package world

import (
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// instanceKind is the kind of the Record that holds a saved instance, and the name of
// its component. It is saved among the entities, but no hook sees it as one.
const instanceKind = "everacre.instance"

// savedInstance is that component.
type savedInstance struct {
	Key    string   `json:"key"`
	Maps   []string `json:"maps"`
	Names  []string `json:"names"` // of its copies, which a renamed map does not change
	Exit   Place    `json:"exit,omitzero"`
	Linger int64    `json:"linger,omitempty"` // in milliseconds
	Width  int32    `json:"width,omitempty"`
	Height int32    `json:"height,omitempty"`
}

func (is *instances) markUnsaved(in *instance) {
	if in.saved && !in.isUnsaved {
		in.isUnsaved, is.unsaved = true, append(is.unsaved, in)
	}
}

// addChanges adds the instances that changed to a checkpoint.
func (is *instances) addChanges(c *Changes) {
	for _, in := range is.unsaved {
		if !in.ended {
			c.Saved = append(c.Saved, in.record())
		} else if in.isStored {
			c.Deleted = append(c.Deleted, in.id)
		}
		in.isStored, in.isUnsaved = !in.ended, false
	}
	is.unsaved = emptied(is.unsaved)
}

func (in *instance) record() Record {
	s := savedInstance{Key: in.key, Exit: in.exit, Linger: in.linger.Milliseconds(), Width: in.width, Height: in.height}
	for _, a := range in.rooms {
		s.Maps, s.Names = append(s.Maps, a.room.template), append(s.Names, a.name)
	}
	data, err := json.Marshal(s)
	must(err)
	return Record{ID: in.id, Kind: instanceKind, Components: []RawComponent{{Name: instanceKind, JSON: data}}}
}

// loadInstance adds a saved instance, closed. What is in it may be loaded before or after.
// A record that a migration has spoilt stays on disk, as do the entities of its instance.
func (w *World) loadInstance(r *Record) {
	s, err := w.readInstance(r)
	if err != nil {
		w.options.Log.Error("a saved instance is damaged, and stays closed", "id", r.ID, "error", err)
		return
	}
	in := &instance{id: r.ID, key: s.Key, saved: true, width: s.Width, height: s.Height, isStored: true}
	in.exit, in.linger, in.rooms = s.Exit, time.Duration(s.Linger)*time.Millisecond, make([]*area, len(s.Names))
	for i, name := range s.Names {
		a := w.atlas.named(name)
		in.rooms[i], a.room.of, a.room.template = a, in, s.Maps[i]
		if !a.packed() {
			w.instances.reviews.soon(in)
		}
	}
	w.instances.add(in)
}

func (w *World) readInstance(r *Record) (s savedInstance, err error) {
	i, has := findComponent(r.Components, instanceKind)
	if !has {
		return s, errors.New("it lacks the component " + instanceKind)
	}
	if err := json.Unmarshal(r.Components[i].JSON, &s); err != nil {
		return s, err
	}
	unusable := func(name string) bool { return !isRoomName(name) || w.atlas.instanceAt(name) != nil }
	if len(s.Maps) == 0 || len(s.Maps) != len(s.Names) || slices.ContainsFunc(s.Names, unusable) {
		return s, errors.New("it needs a name of its own for each of its maps")
	}
	spec := Instance{Key: s.Key, Saved: true, Linger: time.Duration(s.Linger) * time.Millisecond, Width: int(s.Width), Height: int(s.Height)}
	return s, spec.check()
}

// renameTemplates has instances follow their maps, and their exits, to new names.
func (w *World) renameTemplates(names map[string]string) {
	follow := func(name *string) bool {
		to, renamed := names[*name]
		if renamed {
			*name = to
		}
		return renamed
	}
	for _, a := range w.atlas.instances {
		if a.room.of.id == 0 {
			follow(&a.room.template)
		}
	}
	clear(w.instances.byKey)
	for _, in := range w.instances.oldestFirst() {
		changed := follow(&in.exit.Map)
		for _, a := range in.rooms {
			changed = follow(&a.room.template) || changed
		}
		if changed {
			w.instances.markUnsaved(in)
		}
		w.instances.add(in)
	}
}
