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
	"cmp"
	"log/slog"
	"math/rand/v2"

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

	// Failed, if not nil, gets each of them too, however many the log leaves out.
	Failed func(hook string, err error)

	// Watch, if not nil, is called before each of the game's hooks with its name
	// in two parts, such as "message " and "trade", and after it with neither.
	Watch func(hook, subject string)

	// Shard names the part of a realm that the world is, MainShard by default. With
	// several, it needs a Directory.
	Shard     string
	Sharding  Sharding
	Directory Directory
}

// World is the state of a realm, or of one of its shards. One goroutine may use it at a time. Its methods are
// the server's; a game calls them only in tests.
type World struct {
	game    *Game
	options Options
	random  *rand.Rand
	tick    int64

	// Each job has its own state. An entity that is at rest is in none of their
	// lists, so it costs a tick nothing.
	tx        Tx
	faults    faults
	clock     clock
	atlas     atlas
	edits     edits
	instances instances
	directory directory
	dormitory dormitory
	indexes   indexes
	players   players
	movers    movers
	errands   errands
	blockers  blockers
	tracer    tracer
	minds     minds
	agenda    agenda
	lifecycle lifecycle
	groups    groups
	sightings sightings
	news      news
	ledger    ledger
	border    border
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
		game: game, options: options, random: rand.New(rand.NewPCG(options.Seed, 0)), tick: options.Tick,
		faults: faults{}, blockers: blockers{}, instances: newInstances(), directory: newDirectory(), dormitory: newDormitory(),
		groups: newGroups(), sightings: sightings{},
		movers: movers{floor: options.Tick - feed.Window},
	}
	w.border = border{shard: cmp.Or(options.Shard, MainShard), departed: map[ID]departure{}, channel: channel{heard: serials{}}}
	w.tx.w, w.atlas = w, newAtlas(w.unpackRoom, w.foreignShard)
	w.followGameIndexes()
	return w
}

// Tick advances the world to a tick, which may skip some after a stall. It then
// calls publish, if not nil, with what clients must be told. That value is
// valid only during the call, in which the world must not be changed.
func (w *World) Tick(now int64, publish func(*feed.Tick)) {
	stalled := now-w.tick > stallTicks
	w.tick = max(now, w.tick)
	w.movers.advance(w.tick, stalled)
	w.Start()
	w.border.awake = true
	w.sendAbroad()
	w.freeWalledIn()
	w.runErrands()
	w.tellOutdated()
	w.moveAll()
	w.deliver()
	w.fireDue()
	w.act()
	for _, hook := range w.game.onTick {
		w.hook("tick", hook)
	}
	w.reviewInstances()
	w.freeWalledIn()
	w.publishEdits()
	if w.border.suspended {
		w.embarkAll()
	}
	w.publish(publish)
	w.restSome()
	w.endTickAtBorder()
}
