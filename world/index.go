package world

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"github.com/tidwall/btree"
	"github.com/tidwall/gjson"
)

// order says what an index sorts by.
type order uint8

const (
	byKind      order = iota + 1 // and then by id, as all do
	byComponent                  // that an entity has
	byKey
	highestFirst
	lowestFirst
)

// indexName names an index. Equal ones share it, across games too.
type indexName struct {
	order order
	of    string // a kind or a component
	field string
}

// index holds ids in order, so it covers entities that rest.
type index struct {
	indexName
	path    string // of the field, for gjson
	entries *btree.BTreeG[entry]
}

type entry struct {
	key   string
	score float64 // negated if the highest comes first
	id    ID
}

func (a entry) before(b entry) bool {
	if a.key != b.key {
		return a.key < b.key
	}
	return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.id, b.id)) < 0
}

// indexes follow each change to an entity at once, an undo too. Those that the game
// declares are filled by Load, and the others at first use.
type indexes struct {
	byName      map[indexName]*index
	byComponent map[string][]*index
	nameKey     func(string) string
}

// followGameIndexes drops the indexes that the game does not declare, and builds
// those that it does.
func (w *World) followGameIndexes() {
	old := w.indexes.byName
	w.indexes = indexes{byName: map[indexName]*index{}, byComponent: map[string][]*index{}, nameKey: w.options.NameKey}
	for name, x := range old {
		if name.order == byKind || name.order == byComponent || w.game.indexes[name] {
			w.indexes.add(x)
		}
	}
	for name := range w.game.indexes {
		w.index(name)
	}
}

func (all *indexes) add(x *index) {
	all.byName[x.indexName] = x
	if x.order != byKind {
		all.byComponent[x.of] = append(all.byComponent[x.of], x)
	}
}

// index returns an index. If there is none, it reads every entity to build it.
func (w *World) index(name indexName) *index {
	all := &w.indexes
	if x := all.byName[name]; x != nil {
		return x
	}
	x := &index{name, pathOf(name.field), btree.NewBTreeGOptions(entry.before, btree.Options{NoLocks: true})}
	add := func(id ID, kind string, components []RawComponent) {
		if name.order != byKind {
			all.change(x, id, nil, jsonOf(components, name.of))
		} else if kind == name.of {
			x.entries.Set(entry{id: id})
		}
	}
	for id, e := range w.directory.unpacked {
		add(id, e.kind, e.components)
	}
	for id, saved := range w.dormitory.bytes.all {
		if strings.Contains(saved, name.of) { // which spares most of them the decoding
			r, _ := w.dormitory.read(id)
			add(id, r.Kind, r.Components)
		}
	}
	all.add(x)
	return x
}

// enrol takes an entity that comes into the world, or goes.
func (all *indexes) enrol(id ID, kind string, components []RawComponent, exists bool) {
	if len(all.byName) == 0 {
		return
	}
	ofKind := all.byName[indexName{order: byKind, of: kind}]
	if exists {
		all.follow(id, nil, components)
	} else {
		all.follow(id, components, nil)
	}
	switch {
	case ofKind == nil:
	case exists:
		ofKind.entries.Set(entry{id: id})
	default:
		ofKind.entries.Delete(entry{id: id})
	}
}

// replaceComponents is how a hook changes an entity's components.
func (e *Entity) replaceComponents(next []RawComponent) {
	s := e.edit()
	e.w.indexes.follow(e.id, s.components, next)
	s.components = next
}

// follow takes a change of an entity's components.
func (all *indexes) follow(id ID, before, after []RawComponent) {
	if len(all.byComponent) == 0 || sameComponents(before, after) {
		return
	}
	for _, c := range before {
		for _, x := range all.byComponent[c.Name] {
			all.change(x, id, c.JSON, jsonOf(after, c.Name))
		}
	}
	for _, c := range after {
		for _, x := range all.byComponent[c.Name] {
			if jsonOf(before, c.Name) == nil {
				all.change(x, id, nil, c.JSON)
			}
		}
	}
}

func (all *indexes) change(x *index, id ID, before, after []byte) {
	if bytes.Equal(before, after) {
		return
	}
	old, had := all.entryOf(x, id, before)
	next, has := all.entryOf(x, id, after)
	if had == has && old == next {
		return
	}
	if had {
		x.entries.Delete(old)
	}
	if has {
		x.entries.Set(next)
	}
}

// entryOf returns an entity's entry for a component's JSON, if that gives it one.
func (all *indexes) entryOf(x *index, id ID, data []byte) (entry, bool) {
	if data == nil || x.order == byComponent {
		return entry{id: id}, data != nil
	}
	field := fieldOf(data, x.path)
	if x.order == byKey {
		key := all.nameKey(field.Str)
		return entry{key: key, id: id}, field.Type == gjson.String && key != ""
	}
	return entry{score: x.signed(field.Num), id: id}, field.Type == gjson.Number && !math.IsInf(field.Num, 0)
}

// signed turns a score into an entry's, and back.
func (x *index) signed(score float64) float64 {
	if x.order == highestFirst {
		return -score
	}
	return score
}

// pathOf leaves only the dots of a field a meaning.
func pathOf(field string) string {
	names := strings.Split(field, ".")
	for i, name := range names {
		names[i] = gjson.Escape(name)
	}
	return strings.Join(names, ".")
}

func fieldOf(data []byte, path string) gjson.Result {
	if path == "" {
		return gjson.ParseBytes(data)
	}
	return gjson.GetBytes(data, path)
}

// jsonOf returns nil if a list lacks the component.
func jsonOf(components []RawComponent, name string) []byte {
	if i, has := findComponent(components, name); has {
		return components[i].JSON
	}
	return nil
}
