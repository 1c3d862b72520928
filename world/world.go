// Package world simulates a realm: its maps, entities and components, who hears
// what, and the hooks through which a game gives them meaning.
//
// A game describes itself in a [Game]. Its hooks get a [Tx], through which they
// read and change the world with no locks. A hook that fails or panics changes
// nothing and sends nothing.
//
// Nothing here performs I/O or reads a clock: a tick returns what to send, and
// [World.Changes] what to save. Package api does both, so a game needs [World]
// only to test its hooks without a server. Its methods that take or give the
// types of package feed are the server's side of that exchange.
package world

import (
	"log/slog"
	"math/rand/v2"
	"slices"

	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

// Point is a position in tiles, or a velocity in tiles a second. Y grows
// downward and Z is height.
type Point = move.Point

// Place is a position on a map. With no Map, it is nowhere, like an item in a bag.
type Place struct {
	Map string `json:"map"`
	Point
}

const (
	// stallTicks is the longest gap between two ticks that is not a stall.
	stallTicks = 4

	// maxCatchUp is the most ticks of movement that are played in one go.
	maxCatchUp = 200
)

// Options are the settings of a World.
type Options struct {
	Tick int64  // the first tick's number
	Seed uint64 // for Tx.Rand

	// Crowd is how many entities a view holds before it narrows. 0 is never.
	Crowd int

	// NameKey gives names that count as the same one key. Nil compares exactly.
	NameKey func(name string) string

	// CleanName returns a new character's name as it is kept, or why it cannot be
	// one. Nil tidies its spaces, and wants 1 to 64 characters and no controls.
	CleanName func(name string) (string, error)

	// Log gets the failures of hooks. Nil discards them.
	Log *slog.Logger

	// Watch, if not nil, is called before each of the game's hooks with its name
	// in two parts, such as "message " and "trade", and after it with neither.
	Watch func(hook, subject string)
}

// World is a realm's state. One goroutine may use it at a time. Its methods are
// the server's; a game calls them only in tests.
type World struct {
	game    *Game
	options Options
	random  *rand.Rand
	tx      Tx
	faults  map[string]*fault

	tick       int64
	floor      int64 // players' movement before this tick is settled
	graceUntil int64
	clock      clock

	areas     map[string]*area
	areasByID map[uint32]*area
	lastArea  uint32
	vacant    []*area // instances that may have no player left
	instances map[*area]bool
	renaming  uint64 // the last one's number

	nextID   ID
	entities map[ID]*Entity
	accounts map[string][]*Entity
	names    map[string]*Entity
	owned    map[ID][]*Entity

	// An entity is in none of these lists while it is at rest, so it costs a
	// tick nothing.
	players []*Entity
	moving  []*Entity
	awake   []*Entity
	changed []*Entity
	noticed []*Entity
	unsaved []*Entity

	outdated []*Entity // players who have yet to hear that their map changed

	// trailing holds the players who were under way when their record ended, by
	// the low bits of that tick. It spans more than maxCatchUp.
	trailing [256][]*Entity

	inbox    []delivery
	out      feed.Tick
	handles  handles
	lastMark uint64

	// Reused while a player's step is followed.
	inside       []*trigger
	passedPoints []Point
	cuts         []float64

	afterSave, afterThisSave []func(*Tx) error
}

// New returns an empty world that plays a game, which may be nil. The game must
// not change afterwards.
func New(game *Game, options Options) *World {
	if game == nil {
		game = &Game{}
	}
	if options.NameKey == nil {
		options.NameKey = func(name string) string { return name }
	}
	if options.CleanName == nil {
		options.CleanName = cleanName
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	if options.Watch == nil {
		options.Watch = func(_, _ string) {}
	}
	w := &World{
		game: game, options: options, random: rand.New(rand.NewPCG(options.Seed, 0)), faults: map[string]*fault{},
		tick: options.Tick, floor: options.Tick - feed.Window, nextID: 1,
		areas: map[string]*area{}, areasByID: map[uint32]*area{}, entities: map[ID]*Entity{}, accounts: map[string][]*Entity{},
		instances: map[*area]bool{}, names: map[string]*Entity{}, owned: map[ID][]*Entity{},
	}
	w.tx.w = w
	return w
}

// Tick advances the world to a tick, which may skip some after a stall. It then
// calls publish, if not nil, with what clients must be told. That value is
// valid only during the call, in which the world must not be changed.
func (w *World) Tick(now int64, publish func(*feed.Tick)) {
	if now-w.tick > stallTicks {
		// What players sent during a stall may be lost, through no fault of theirs.
		w.graceUntil = now + feed.Window
	}
	w.tick = max(now, w.tick)
	oldFloor := w.floor
	if w.tick >= w.graceUntil {
		w.floor = w.tick - feed.Window
	}
	w.floor = max(w.floor, w.tick-maxCatchUp)

	w.stopSilent(oldFloor)
	w.tellOutdated()
	w.moveAll()
	w.deliver()
	w.act()
	for _, hook := range w.game.onTick {
		w.hook("tick", hook)
	}
	w.closeVacant()
	w.publish(publish)
}

// keep returns the entities of a list for which f is true, in the list's own
// storage.
func keep(list []*Entity, f func(*Entity) bool) []*Entity {
	kept := list[:0]
	for _, e := range list {
		if f(e) {
			kept = append(kept, e)
		}
	}
	clear(list[len(kept):])
	return kept
}

// without takes an entity from a list whose order does not matter. It is quickest
// for the last, so empty a list backward.
func without(list []*Entity, gone *Entity) []*Entity {
	for i, e := range slices.Backward(list) {
		if last := len(list) - 1; e == gone {
			list[i], list[last] = list[last], nil
			return list[:last]
		}
	}
	return list
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
