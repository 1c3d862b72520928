package world

import (
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/everacre/everacre/world/move"
)

const (
	maxInstances    = 1_000_000
	maxInstanceKey  = 256
	maxInstanceMaps = 256
	maxInstanceSide = 2048
	maxLinger       = 7 * 24 * time.Hour
)

// Instance describes a private copy of one or more maps, for Tx.Instance.
type Instance struct {
	// Map and Key name it. The key is any text of up to 256 bytes, and no client is
	// sent it. Without one, each call makes another instance.
	Map string `json:"map"`
	Key string `json:"key,omitempty"`

	// Maps are its other maps. Warps and edges between its maps stay inside it.
	Maps []string `json:"maps,omitempty"`

	// Saved keeps it, with its edits and entities, until DeleteInstance. It needs a key.
	Saved bool `json:"saved,omitempty"`

	// Exit is where characters go from a saved instance that is closed or deleted
	// under them. Without it, they go to where new characters begin.
	Exit Place `json:"exit,omitzero"`

	// Linger is how long it stays open after its last player has gone.
	Linger time.Duration `json:"linger,omitempty"`

	// Width and Height, in tiles, make its copy of Map an empty one of that size,
	// with the map's layers and tilesets, for the game to fill.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// InstanceInfo is the state of an instance.
type InstanceInfo struct {
	Name string `json:"name"` // of its copy of Map
	Map  string `json:"map"`
	Key  string `json:"key"`

	// Names holds the name of each of its copies, by the map's.
	Names map[string]string `json:"names"`

	Saved     bool `json:"saved"`
	Generated bool `json:"generated"` // its copy of Map has a size of its own
	Open      bool `json:"open"`
	Players   int  `json:"players"`
}

// instances holds those that Tx.Instance made, open or closed.
type instances struct {
	byID    map[ID]*instance
	byKey   map[instanceKey]*instance
	unsaved []*instance
	reviews reviews
}

type instanceKey struct{ mapName, key string }

func newInstances() instances {
	return instances{byID: map[ID]*instance{}, byKey: map[instanceKey]*instance{}}
}

// instance is some areas that open and close together.
type instance struct {
	id            ID // 0 for one of OpenInstance
	key           string
	width, height int32
	saved         bool

	instanceState

	isStored, isUnsaved bool
	isInReview          bool  // it is in reviews.now
	reviewAt            int64 // its entry in reviews.later that counts, or 0
}

// instanceState is all of an instance that a hook can change.
type instanceState struct {
	rooms  []*area // the first is its Map
	exit   Place
	linger time.Duration

	open     bool
	occupied bool // it had a player at its last review
	stale    bool // its maps' objects may have changed while it was closed
	ended    bool
	closeAt  int64 // unless it is occupied
}

func (in *instance) name() string     { return in.rooms[0].name }
func (in *instance) template() string { return in.rooms[0].room.template }

// copyOf returns the instance's copy of a map, or nil.
func (in *instance) copyOf(mapName string) *area {
	for _, a := range in.rooms {
		if a.room.template == mapName {
			return a
		}
	}
	return nil
}

// editInstance lets the open hook change an instance.
func (tx *Tx) editInstance(in *instance) {
	before := in.instanceState
	tx.onUndo = append(tx.onUndo, func() { in.instanceState = before })
	tx.w.later(func() {
		if len(in.rooms) != len(before.rooms) || in.exit != before.exit || in.linger != before.linger || in.ended {
			tx.w.instances.markUnsaved(in)
		}
		tx.w.instances.reviews.soon(in)
	})
}

func (is *instances) add(in *instance) {
	if in.id == 0 {
		return
	}
	is.byID[in.id] = in
	// A renamed map can bring two under one key. The other is still found by its name.
	key := instanceKey{in.template(), in.key}
	if other := is.byKey[key]; in.key != "" && (other == nil || other.id > in.id) {
		is.byKey[key] = in
	}
}

func (is *instances) drop(in *instance) {
	delete(is.byID, in.id)
	if key := (instanceKey{in.template(), in.key}); is.byKey[key] == in {
		delete(is.byKey, key)
	}
}

func (is *instances) oldestFirst() []*instance {
	list := make([]*instance, 0, len(is.byID))
	for _, id := range slices.Sorted(maps.Keys(is.byID)) {
		list = append(list, is.byID[id])
	}
	return list
}

// Instance opens the instance with a map and a key, which it makes if there is none,
// and returns the name to Teleport to. It stays open for a minute at least, unless a
// player comes and goes.
//
// One that exists gains any Maps that it lacks, and takes an Exit or Linger that is
// given. It keeps its size.
//
// One with a key lives in its map's shard. In another, the name is good only in this
// tick, for Teleport, Spawn, Start, CloseInstance and DeleteInstance, and the instance
// opens when something arrives in it.
//
// It returns ErrNoMap for a map that is not published, and panics past a limit.
func (tx *Tx) Instance(spec Instance) (string, error) {
	must(spec.check())
	w := tx.w
	if w.atlas.template(spec.Map) == nil {
		return "", fmt.Errorf("%w: %q", ErrNoMap, spec.Map)
	}
	if shard := w.foreignShard(spec.Map); shard != "" && spec.Key != "" {
		return w.ticketFor(spec, shard), nil
	}
	in := w.instances.byKey[instanceKey{spec.Map, spec.Key}]
	switch {
	case in != nil && in.saved != spec.Saved:
		panic(fmt.Errorf("the instance of %q with the key %q was made with Saved: %t; say the same, or delete it", spec.Map, spec.Key, in.saved))
	case in == nil && len(w.instances.byID) >= maxInstances:
		panic(fmt.Errorf("the realm has %d instances already; delete some", maxInstances))
	case in == nil:
		in = &instance{id: w.takeID(), key: spec.Key, saved: spec.Saved, width: int32(spec.Width), height: int32(spec.Height)}
	}
	if err := tx.attempt(func() error { return tx.openAs(in, spec) }); err != nil {
		return "", err
	}
	return in.name(), nil
}

func (spec *Instance) check() error {
	sized := func(side int) bool { return side >= 1 && side <= maxInstanceSide }
	switch {
	case len(spec.Key) > maxInstanceKey || !utf8.ValidString(spec.Key):
		return fmt.Errorf("an instance's key has at most %d bytes of UTF-8, unlike %.40q", maxInstanceKey, spec.Key)
	case spec.Saved && spec.Key == "":
		return fmt.Errorf("a saved instance of %q needs a key", spec.Map)
	case spec.Linger < 0 || spec.Linger > maxLinger:
		return fmt.Errorf("an instance lingers for 0 to %v, not %v", maxLinger, spec.Linger)
	case (spec.Width != 0 || spec.Height != 0) && (!sized(spec.Width) || !sized(spec.Height)):
		return fmt.Errorf("an instance has 1 to %d tiles along each side, not %d by %d", maxInstanceSide, spec.Width, spec.Height)
	}
	return nil
}

// openAs brings an instance, which may be new, in line with a description.
func (tx *Tx) openAs(in *instance, spec Instance) error {
	w := tx.w
	tx.editInstance(in)
	if spec.Exit.Map != "" && spec.Exit != in.exit {
		if _, err := w.destination(spec.Exit); err != nil {
			return fmt.Errorf("the instance's exit: %w", err)
		}
		in.exit = Place{spec.Exit.Map, spec.Exit.Vec().Point()} // which JSON can hold
	}
	if spec.Linger != 0 {
		in.linger = spec.Linger
	}
	had := len(in.rooms)
	for _, mapName := range append([]string{spec.Map}, spec.Maps...) {
		switch {
		case in.copyOf(mapName) != nil:
		case w.atlas.template(mapName) == nil:
			return fmt.Errorf("%w: %q", ErrNoMap, mapName)
		case len(in.rooms) == maxInstanceMaps:
			panic(fmt.Errorf("an instance has at most %d maps", maxInstanceMaps))
		default:
			tx.addRoom(in, w.atlas.unusedName(fmt.Sprintf("_%d/%s", in.id, mapName)), mapName)
		}
	}
	if had == 0 {
		w.instances.add(in)
		tx.onUndo = append(tx.onUndo, func() { w.instances.drop(in) })
	}
	in.stale = in.stale || !in.open && had > 0
	in.open, in.closeAt = true, max(in.closeAt, w.tick+max(instanceWait, in.lingerTicks()))
	if err := tx.spawnIn(in.rooms[had:]); err != nil || had > 0 {
		return err
	}
	for _, hook := range w.game.onInstance {
		if err := hook(tx, in.name()); err != nil {
			return err
		}
	}
	return nil
}

// OnInstance adds a hook for each instance that Tx.Instance makes, to fill it. It runs in
// the instance's shard, after its objects have spawned. If it fails, there is no instance.
func (g *Game) OnInstance(hook func(tx *Tx, name string) error) {
	g.onInstance = append(g.onInstance, hook)
}

func (in *instance) lingerTicks() int64 {
	return (in.linger.Milliseconds() + move.TickMillis - 1) / move.TickMillis
}

// FindInstance returns the name of the instance with a map and a key, if there is
// one. It does not open it, and fails for another shard's map.
func (tx *Tx) FindInstance(mapName, key string) (string, bool) {
	tx.w.atlas.byName[mapName].mustBeHere()
	if in := tx.w.instances.byKey[instanceKey{mapName, key}]; in != nil {
		return in.name(), true
	}
	return "", false
}

// Instances returns the names of the instances that Instance made of a map, or for
// "" of any map, open or closed, oldest first.
func (tx *Tx) Instances(mapName string) (names []string) {
	for _, in := range tx.w.instances.oldestFirst() {
		if mapName == "" || in.template() == mapName {
			names = append(names, in.name())
		}
	}
	return names
}

// InstanceAt describes the instance that a name, such as a Place's Map, is part of.
func (tx *Tx) InstanceAt(name string) (InstanceInfo, bool) {
	in := tx.w.atlas.instanceAt(name)
	if in == nil {
		return InstanceInfo{}, false
	}
	info := InstanceInfo{
		Name: in.name(), Map: in.template(), Key: in.key, Names: make(map[string]string, len(in.rooms)),
		Saved: in.saved, Generated: in.width > 0, Players: len(in.players()),
	}
	info.Open = in.open || info.Players > 0
	for _, a := range in.rooms {
		info.Names[a.room.template] = a.name
	}
	return info, true
}
