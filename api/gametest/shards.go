package gametest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/shard"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// part is one of the realm's shards, as it runs.
type part struct {
	*shard.Shard
	name   string
	inputs *shard.Inputs
	seated []*session // by seat, which is not used twice in a run
	letter uint64     // the last that it has
}

// published is what the folder gives every shard.
type published struct {
	game func() *world.Game
	maps map[string]*world.MapData
}

// load starts the shards from what was saved.
func (r *Realm) load(sharding world.Sharding, content *published) (err error) {
	options := world.Options{
		Tick: r.now / move.TickMillis, Seed: r.options.Seed + r.starts, Log: r.options.Log, Sharding: sharding,
		Failed: func(hook string, err error) {
			if len(r.failures) < maxFailures {
				r.failures = append(r.failures, fmt.Errorf("the hook %q failed: %w", hook, err))
			}
		},
	}
	if len(sharding.Others) > 0 {
		if options.Directory, err = r.store.Directory(names.Key); err != nil {
			return err
		}
	}
	r.sharding, r.parts = sharding, nil
	for i, name := range sharding.Names() {
		if len(sharding.Others) > 0 {
			// A seed also numbers a shard's checkpoints, so those of two runs must lie far apart.
			options.Shard, options.Seed = name, r.options.Seed+r.starts<<32+uint64(i)<<56
		}
		loaded, err := realm.Load(r.store, content.game(), options)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(content.maps)) {
			loaded.World.SetMap(content.maps[name])
		}
		loaded.World.Start()
		r.parts = append(r.parts, &part{Shard: loaded, name: name, inputs: shard.NewInputs(), letter: loaded.World.Receive(nil)})
	}
	r.starts++
	r.carryLetters()
	return nil
}

// save writes the shards' changes, and runs the hooks that waited for that. Without
// hurry, it leaves those that are not due.
func (r *Realm) save(hurry bool) (posted bool) {
	for _, part := range r.parts {
		if changes := part.Checkpoint(r.now, hurry); changes != nil {
			posted = posted || len(changes.Letters) > 0
			err := r.store.Save(*changes)
			part.Saved(err)
			r.note(err)
		}
	}
	if posted {
		r.carryLetters()
	}
	return posted
}

func (r *Realm) carryLetters() {
	for _, part := range r.parts {
		letters, err := r.store.Letters(part.name, part.letter, math.MaxInt)
		r.note(err)
		part.letter = part.World.Receive(letters)
	}
}

func (r *Realm) isSharded() bool { return len(r.parts) > 1 }

func (r *Realm) wantsSave() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.World.SaveWanted() })
}

// hasLetters reports whether anything may be between two shards.
func (r *Realm) hasLetters() bool {
	return r.isSharded() && (r.wantsSave() || slices.ContainsFunc(r.parts, func(p *part) bool { return p.World.LettersWaiting() > 0 }))
}

// holder returns the shard that has an entity, or nil.
func (r *Realm) holder(id world.ID) *part {
	for _, part := range r.parts {
		if part.World.Holds(id) {
			return part
		}
	}
	return nil
}

func (r *Realm) partNamed(name string) *part {
	return r.parts[slices.IndexFunc(r.parts, func(p *part) bool { return p.name == name })]
}

// Shard runs hooks where an entity or a map is at that moment.
type Shard struct {
	realm   *Realm
	entity  world.ID
	mapName string
}

// At returns the Shard that has an entity, or main if none has.
func (r *Realm) At(entity world.ID) *Shard { return &Shard{realm: r, entity: entity} }

// On returns the Shard that has a map or an instance.
func (r *Realm) On(mapName string) *Shard {
	return &Shard{realm: r, entity: world.InstanceID(mapName), mapName: mapName}
}

func (s *Shard) find() *part {
	r := s.realm
	if s.entity == 0 && s.mapName != "" {
		return r.partNamed(r.sharding.OfMap(s.mapName))
	}
	for n := 0; s.entity != 0 && r.holder(s.entity) == nil && r.hasLetters() && n < settlingTicks; n++ {
		r.tick()
	}
	if part := r.holder(s.entity); part != nil {
		return part
	}
	if s.mapName != "" { // an instance with no record
		return r.partNamed(r.sharding.OfID(s.entity))
	}
	return r.parts[0]
}

// Do is as for a Realm.
func (s *Shard) Do(hook func(tx *world.Tx) error) (refusal error) {
	r := s.realm
	r.t.Helper()
	err := s.find().World.Run(hook)
	if refused, is := errors.AsType[world.Refusal](err); is {
		refusal, err = refused, nil
	}
	r.settle()
	r.check(err)
	return refusal
}
