package world

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/everacre/everacre/patch"
)

// PlayerKind is the kind of every character.
const PlayerKind = "player"

// Game is a game's components, hooks and message handlers. The zero Game has
// none. Fill it in before the server starts; mistakes in doing so panic.
//
// A shard's hooks run one at a time, in the order in which they were added. One
// that returns an error or panics is undone and logged.
type Game struct {
	components map[string]AnyComponent
	handlers   map[string]func(tx *Tx, from *Entity, json []byte) error
	behaviors  map[string]*Behavior
	indexes    map[indexName]bool

	appointments, returns map[string]appointmentHook // by component

	onStart               []func(*Tx) error
	onMapLoad, onInstance []func(*Tx, string) error
	onCreate              []func(*Tx, *Entity, json.RawMessage) error
	onDelete, onAdmit     []func(*Tx, *Entity) error

	onJoin, onLeave          []func(*Tx, *Entity) error
	onTick                   []func(*Tx) error
	onEnterArea, onLeaveArea []func(*Tx, *Entity, patch.Entity) error

	tables   map[string]tableUse
	givesWay bool
}

// OnJoin adds a hook for a player who has come into the world. Its failure keeps
// nobody out; OnAdmit does that.
func (g *Game) OnJoin(hook func(tx *Tx, player *Entity) error) { g.onJoin = append(g.onJoin, hook) }

// OnLeave adds a hook for a player who is about to go offline. A crash skips it.
func (g *Game) OnLeave(hook func(tx *Tx, player *Entity) error) { g.onLeave = append(g.onLeave, hook) }

// OnTick adds a hook for every tick of every shard, 20 times a second.
func (g *Game) OnTick(hook func(tx *Tx) error) { g.onTick = append(g.onTick, hook) }

// OnEnterArea adds a hook for a player whose centre has come inside a map
// object's shape, by walking, teleport or joining.
func (g *Game) OnEnterArea(hook func(tx *Tx, player *Entity, area patch.Entity) error) {
	g.onEnterArea = append(g.onEnterArea, hook)
}

// OnLeaveArea adds a hook for a player who is no longer inside a map object's
// shape, or is going offline inside it.
func (g *Game) OnLeaveArea(hook func(tx *Tx, player *Entity, area patch.Entity) error) {
	g.onLeaveArea = append(g.onLeaveArea, hook)
}

// Behavior is what the entities of one kind do. Every field is optional.
//
// An entity sleeps while no player is near enough to see it: it neither thinks
// nor looks, and costs nothing.
type Behavior struct {
	// OnSpawn runs once in an entity's life, when it is made.
	OnSpawn func(tx *Tx, self *Entity) error

	// Think runs once in each ThinkEvery, or at every tick when that is 0.
	Think      func(tx *Tx, self *Entity) error
	ThinkEvery time.Duration

	// OnSee runs when another entity comes within Sight tiles, walls or not,
	// and OnLose when that entity has gone a little further, gone offline or
	// been removed. An entity that falls asleep loses sight of all.
	Sight  float64
	OnSee  func(tx *Tx, self, other *Entity) error
	OnLose func(tx *Tx, self, other *Entity) error

	// Sees names the kinds that OnSee and OnLose are for, such as PlayerKind.
	// Others then cost it nothing. With none, it sees all.
	Sees []string
}

// Define gives a kind of entity its behaviour. An entity that a map object
// spawns has the object's type as its kind. For PlayerKind, OnSpawn runs when a
// character is created.
func (g *Game) Define(kind string, b Behavior) {
	register(&g.behaviors, "kind", kind, &b)
}

func register[T any](table *map[string]T, what, name string, value T) {
	if _, taken := (*table)[name]; taken {
		panic(fmt.Sprintf("world: the game already has the %s %q", what, name))
	}
	if *table == nil {
		*table = map[string]T{}
	}
	(*table)[name] = value
}
