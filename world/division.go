package world

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"
)

// Divide shares a realm's saved entities out among its shards. All lists them, and can
// do so twice. Was says where one has been, which counts only if it is nowhere and nobody's.
//
// It returns the shard of each that is not in main. An entity that has to part from the
// map object that spawned it is saved anew, beside a mark for that object with an id from
// next on.
func (s Sharding) Divide(all iter.Seq[Record], was func(ID) string, next ID) (shards map[ID]string, changed []Record) {
	shards, rooms, owned := map[ID]string{}, map[string]string{}, map[ID]ID{}
	put := func(id ID, shard string) {
		if shard != MainShard && shard != "" {
			shards[id] = shard
		}
	}
	for r := range all {
		if saved, ok := instanceIn(&r); ok {
			for _, name := range saved.Names {
				rooms[name] = s.OfMap(saved.Maps[0])
			}
			put(r.ID, s.OfMap(saved.Maps[0]))
		}
	}
	ofPlace := func(name string) string {
		shard, known := rooms[name]
		if !known {
			if shard = MainShard; name != "" && !isRoomName(name) {
				shard = s.OfMap(name)
			}
			rooms[name] = shard
		}
		return shard
	}
	exists := map[string]bool{}
	for _, name := range s.Names() {
		exists[name] = true
	}
	var spawned []Record
	carried := map[ID]ID{}
	for r := range all {
		switch h := readHaul(r.Components); {
		case r.Consumed:
			put(r.ID, ofPlace(sourceMap(&r)))
			continue
		case r.Map != "":
			put(r.ID, ofPlace(r.Map))
		case r.Owner != 0:
			owned[r.ID] = r.Owner
		case h != nil && h.By != 0:
			carried[r.ID] = h.By
		case r.Kind != instanceKind && r.Kind != realmKind && exists[was(r.ID)]:
			put(r.ID, was(r.ID))
		}
		if r.Source != "" && r.Map != sourceMap(&r) {
			spawned = append(spawned, r)
		}
	}
	for id, owner := range owned {
		put(id, shards[owner])
	}
	for id, by := range carried {
		for i := 0; i < maxCarriers && carried[by] != 0; i++ {
			by = carried[by]
		}
		put(id, shards[by])
	}
	for _, r := range spawned {
		if home := ofPlace(sourceMap(&r)); home != cmp.Or(shards[r.ID], MainShard) {
			mark := Record{ID: next, Source: r.Source, Consumed: true}
			put(mark.ID, home)
			r.Source, next = "", next+1
			changed = append(changed, r, mark)
		}
	}
	return shards, changed
}

func sourceMap(r *Record) string {
	name, _, _ := strings.Cut(r.Source, sourceSeparator)
	return name
}

func instanceIn(r *Record) (s savedInstance, ok bool) {
	i, has := findComponent(r.Components, instanceKind)
	ok = has && r.Kind == instanceKind && r.Source == "" && json.Unmarshal(r.Components[i].JSON, &s) == nil
	return s, ok && len(s.Maps) > 0
}

// Gone reports whether a record is of nothing that a post could reach.
func (r *Record) Gone() bool { return r.Consumed || r.Kind == instanceKind && r.Source == "" }
