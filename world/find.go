package world

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"
)

// OfKind returns the entities of a kind, wherever they are, oldest first. The first
// call for a kind reads every entity once.
func (tx *Tx) OfKind(kind string) []*Entity {
	return tx.w.allOf(indexName{order: byKind, of: kind})
}

// WithComponent is OfKind for the entities that have a component.
func (tx *Tx) WithComponent(c AnyComponent) []*Entity {
	mustBeStored(c.Name())
	return tx.w.allOf(indexName{order: byComponent, of: c.Name()})
}

func mustBeStored(component string) {
	if checkComponentName(component) != nil {
		panic(fmt.Errorf("entities cannot be found by the component %q", component))
	}
}

func (w *World) allOf(name indexName) []*Entity {
	entries := w.index(name).entries
	found := make([]*Entity, 0, entries.Len())
	entries.Scan(func(at entry) bool {
		found = append(found, w.entity(at.id))
		return true
	})
	return found
}

// AnyIndex is a Key or a Ranking.
type AnyIndex interface{ name() indexName }

// Index makes keys and rankings known to the game. Nothing of them is saved, so one
// may be added to a world at any time.
func (g *Game) Index(indexes ...AnyIndex) {
	if g.indexes == nil {
		g.indexes = map[indexName]bool{}
	}
	for _, x := range indexes {
		g.indexes[x.name()] = true
	}
}

func (w *World) declaredIndex(name indexName) *index {
	if !w.game.indexes[name] {
		panic(fmt.Errorf("the key or ranking on the field %q of component %q is not declared; pass it to Game.Index", name.field, name.of))
	}
	return w.index(name)
}

// mustHold catches a misspelt field, which would leave an index empty. It tries
// whether a T keeps a sample value there.
func mustHold[T any](component, field, what, sample string) {
	mustBeStored(component)
	data := []byte(sample)
	if field != "" {
		for _, name := range slices.Backward(strings.Split(field, ".")) {
			data, _ = json.Marshal(map[string]json.RawMessage{name: data})
		}
	}
	var value T
	err := json.Unmarshal(data, &value)
	if err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return // T has rules of its own, which the sample does not meet
	}
	data, _ = json.Marshal(value)
	if err != nil || fieldOf(data, pathOf(field)).Type != gjson.Parse(sample).Type {
		panic(fmt.Errorf("the JSON of component %q has no %s in the field %q", component, what, field))
	}
}

// ErrKeyTaken is why a component cannot be set to a key that another entity has. The
// error is a Refusal too, so a player who asked for that is told.
var ErrKeyTaken = errors.New("another entity has that key")

type keyTaken struct{ Refusal }

func (e keyTaken) Unwrap() []error { return []error{e.Refusal, ErrKeyTaken} }

// Key is a text in a component that no two entities may share, such as a guild's
// name. Keys are compared as characters' names are. An empty one is no key.
type Key struct{ index indexName }

// NewKey describes a key. The field is named as in the component's JSON: "name",
// "crest.motto", or "" for the whole. Pass it to Game.Index.
func NewKey[T any](c Component[T], field string) Key {
	mustHold[T](c.name, field, "text", `"a"`)
	return Key{indexName{byKey, c.name, field}}
}

func (k Key) name() indexName { return k.index }

// Find returns the entity that has a key, or nil. If several were saved with it
// before the Key was declared, it returns the oldest.
func (k Key) Find(tx *Tx, key string) *Entity {
	return tx.w.entity(tx.w.declaredIndex(k.index).holderOf(tx.w.options.NameKey(key)))
}

func (x *index) holderOf(key string) (id ID) {
	x.entries.Ascend(entry{key: key}, func(first entry) bool {
		if first.key == key {
			id = first.id
		}
		return false
	})
	return id
}

// checkKeys fails if new JSON for an entity's component would take another's key.
func (all *indexes) checkKeys(e *Entity, component string, data []byte) error {
	for _, x := range all.byComponent[component] {
		if x.order != byKey {
			continue
		}
		old, _ := all.entryOf(x, e.id, jsonOf(e.components, component))
		next, has := all.entryOf(x, e.id, data)
		if has && next != old && x.holderOf(next.key) != 0 {
			return keyTaken{Refusal(fmt.Sprintf("%.100q is taken", fieldOf(data, x.path).Str))}
		}
	}
	return nil
}

// Ranking orders the entities that have a number in a component, highest first, and
// the older of two equals first.
type Ranking struct{ index indexName }

// Ranked is a line of a Ranking.
type Ranked struct {
	Rank  int     `json:"rank"` // from 1
	ID    ID      `json:"id"`
	Name  string  `json:"name"`
	Score float64 `json:"score"`
}

// NewRanking describes a ranking. The field is named as for NewKey. Pass it to
// Game.Index.
func NewRanking[T any](c Component[T], field string) Ranking {
	mustHold[T](c.name, field, "number", "1")
	return Ranking{indexName{highestFirst, c.name, field}}
}

// NewReverseRanking is NewRanking with the lowest first, as for a race.
func NewReverseRanking[T any](c Component[T], field string) Ranking {
	r := NewRanking(c, field)
	r.index.order = lowestFirst
	return r
}

func (r Ranking) name() indexName { return r.index }

// Count returns how many entities are ranked.
func (r Ranking) Count(tx *Tx) int { return tx.w.declaredIndex(r.index).entries.Len() }

// Top returns the first so many lines.
func (r Ranking) Top(tx *Tx, count int) []Ranked { return r.Page(tx, 1, count) }

// Page returns up to so many lines from a rank on. One below 1 counts as 1.
func (r Ranking) Page(tx *Tx, from, count int) []Ranked {
	x, lines := tx.w.declaredIndex(r.index), []Ranked{}
	for rank := max(from, 1); len(lines) < count && rank <= x.entries.Len(); rank++ {
		at, _ := x.entries.GetAt(rank - 1)
		lines = append(lines, Ranked{rank, at.id, tx.w.nameOf(at.id), x.signed(at.score)})
	}
	return lines
}

// Rank returns an entity's rank, from 1, or 0 if it is not ranked.
func (r Ranking) Rank(e *Entity) int {
	x := e.w.declaredIndex(r.index)
	own, has := e.w.indexes.entryOf(x, e.id, jsonOf(e.components, x.of))
	if !has || !e.exists {
		return 0
	}
	return 1 + sort.Search(x.entries.Len(), func(i int) bool {
		at, _ := x.entries.GetAt(i)
		return !at.before(own)
	})
}

// nameOf unpacks nothing.
func (w *World) nameOf(id ID) string {
	if e := w.directory.unpacked[id]; e != nil {
		return e.name
	}
	r, _ := w.dormitory.read(id)
	return r.Name
}
