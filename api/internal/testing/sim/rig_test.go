package sim

import (
	"fmt"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

var (
	clean = bots.Network{RoundTrip: 2 * time.Millisecond}
	bad   = bots.Network{RoundTrip: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplicates: 0.02}
	awful = bots.Network{RoundTrip: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicates: 0.02}

	badge  = world.NewComponent[string]("badge", world.Everyone)
	purse  = world.NewComponent[string]("purse", world.Owner)
	banner = world.NewComponent[string]("banner", world.Members)
	secret = world.NewComponent[string]("secret", world.Server)

	// The server sends an echo back as it came.
	echo = world.NewMessage[string]("echo")
)

func newGame() *world.Game {
	g := &world.Game{}
	g.Declare(badge, purse, banner, secret)
	echo.Handle(g, func(_ *world.Tx, from *world.Entity, text string) error { echo.Send(from, text); return nil })
	return g
}

func square(name string, side int32) *world.MapData {
	return NewMap(name, patch.Rect{Width: side, Height: side})
}

func at(x, y float64) world.Place { return world.Place{Map: "field", Point: move.Point{X: x, Y: y}} }

// failer is the part of a test that a rig needs.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a Sim that fails its test on any error.
type rig struct {
	*Sim
	t       failer
	clients []*Client
}

// newRig fills in a game, and an open map called "field" with 320 tiles a side.
func newRig(t failer, o Options) *rig {
	if o.Game == nil {
		o.Game = newGame()
	}
	if o.Maps == nil {
		o.Maps = []*world.MapData{square("field", 320)}
	}
	return &rig{Sim: New(o), t: t}
}

// eachSeed runs a test on a few seeds of a network.
func eachSeed(t *testing.T, network bots.Network, test func(t *testing.T, r *rig)) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, newRig(t, Options{Seed: seed, Network: network})) })
	}
}

func (r *rig) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) do(f func(tx *world.Tx)) {
	r.t.Helper()
	r.must(r.World.Run(func(tx *world.Tx) error { f(tx); return nil }))
}

func (r *rig) edit(id world.ID, f func(e *world.Entity)) {
	r.t.Helper()
	r.do(func(tx *world.Tx) { f(tx.Entity(id)) })
}

func (r *rig) teleport(id world.ID, to world.Place) {
	r.edit(id, func(e *world.Entity) { world.Location.Set(e, to) })
}

func (r *rig) position(id world.ID) (p move.Point) {
	r.edit(id, func(e *world.Entity) { p = e.Position() })
	return p
}

func (r *rig) online(id world.ID) (online bool) {
	r.edit(id, func(e *world.Entity) { online = e.Online() })
	return online
}

func (r *rig) character(place world.Place) (id world.ID) {
	r.do(func(tx *world.Tx) {
		e, err := tx.CreateCharacter("account", "")
		r.must(err)
		r.must(e.Teleport(place))
		id = e.ID()
	})
	return id
}

func (r *rig) spawn(place world.Place) (id world.ID) {
	r.do(func(tx *world.Tx) {
		e, err := tx.Spawn(world.Spawn{Kind: "thing", At: place})
		r.must(err)
		id = e.ID()
	})
	return id
}

func (r *rig) connect(id world.ID) *Client {
	r.t.Helper()
	return r.connectBy(id, false)
}

func (r *rig) connectBy(id world.ID, piped bool) *Client {
	r.t.Helper()
	c, err := r.Connect(id, piped)
	r.must(err)
	r.clients = append(r.clients, c)
	return c
}

// join returns the client of a new character, once it can move.
func (r *rig) join(place world.Place) *Client {
	r.t.Helper()
	return r.arrived(r.connect(r.character(place)))
}

func (r *rig) arrived(c *Client) *Client {
	r.t.Helper()
	r.await("joining", 9000, func() bool { return c.Playing() && c.Terrain() != nil })
	return c
}

func (r *rig) await(what string, millis int64, done func() bool) {
	if r.t.Helper(); !r.Until(millis, done) {
		r.t.Fatalf("%s took over %d ms", what, millis)
	}
}

// steer sets a client's velocity in tiles a second.
func (c *Client) steer(x, y float64) { c.Steer(c.Now(), move.Point{X: x, Y: y}.PerTick()) }

func (c *Client) sees(id world.ID) bool { return c.Entities[uint64(id)] != nil }

// count returns how many events of a kind there were about an entity.
func (c *Client) count(kind replica.EventKind, id world.ID) (n int) {
	for _, e := range c.Log {
		if e.Kind == kind && e.ID == uint64(id) {
			n++
		}
	}
	return n
}

// corrections counts those that blame the client.
func (c *Client) corrections() (n int) {
	for _, e := range c.Log {
		if e.Kind == replica.Corrected && (e.Cause == feed.Disagreed || e.Cause == feed.TooEarly) {
			n++
		}
	}
	return n
}

func (c *Client) messages() (texts []string) {
	for _, e := range c.Log {
		if e.Kind == replica.Received {
			texts = append(texts, string(e.JSON))
		}
	}
	return texts
}
