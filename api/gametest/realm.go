// Package gametest plays a game on its real folder, with no sockets and no clock.
//
//	realm := gametest.New(t, game, gametest.Options{Dir: "my-world"})
//	ada := realm.Join("Ada")
//	err := ada.Send("heal", 3)
//	realm.Skip(24 * time.Hour)
//
// The server's own code runs the ticks and saves them, and the SDK's decodes what
// each player is sent. Time passes only within a call, and a test repeats exactly.
// A folder's shards take turns, and a player follows its character between them.
//
// A [world.Refusal] is returned. Any other failure of a hook, or a mistake in a call,
// ends the test at that call; on a realm from [Open], the call panics with an error.
// One goroutine may use a realm and its players at a time.
package gametest

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// Options describe a Realm.
type Options struct {
	Dir   string       `json:"dir"`   // the content folder, which is only read
	Start time.Time    `json:"start"` // of the game's clock; 1 January 2026, 0:00 UTC by default
	Seed  uint64       `json:"seed"`  // for Tx.Rand
	Log   *slog.Logger `json:"-"`     // nil discards

	// Scripts runs the folder's script beside the game, as in api.Config.
	Scripts content.Engine `json:"-"`
}

// T is what a Realm needs of a *testing.T or *testing.B.
type T interface {
	Helper()
	Fatal(args ...any)
	Cleanup(func())
}

// Realm is a game's world, with a database of its own in a temporary folder.
type Realm struct {
	game    *world.Game
	options Options
	t       T

	scratch  string
	store    *store.Store
	sharding world.Sharding
	parts    []*part // main first
	starts   uint64

	now      int64 // in milliseconds, at a tick
	joined   []*Player
	failures []error // of hooks, not yet reported
}

// New starts a realm that lasts as long as a test.
func New(t T, game *world.Game, options Options) *Realm {
	t.Helper()
	r, err := Open(game, options)
	if err != nil {
		t.Fatal(err)
	}
	r.t = t
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
	})
	return r
}

// Open starts a realm outside a Go test. It fails if the folder has an error, or a
// hook fails at the start. Call Close when done.
func Open(game *world.Game, options Options) (*Realm, error) {
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no content folder %q", options.Dir)
	}
	if options.Start.IsZero() {
		options.Start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if options.Start.Unix() < 0 {
		return nil, errors.New("the game's clock cannot start before 1970")
	}
	scratch, err := os.MkdirTemp("", "everacre-test-")
	if err != nil {
		return nil, err
	}
	r := &Realm{game: game, options: options, t: panicking{}, scratch: scratch}
	r.now = options.Start.UnixMilli() / move.TickMillis * move.TickMillis
	r.store, err = store.Open(filepath.Join(scratch, "world.db"))
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	if err := errors.Join(r.start(), r.takeFailures()); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Close deletes the realm's database. It runs no hook.
func (r *Realm) Close() error {
	return errors.Join(r.store.Close(), os.RemoveAll(r.scratch))
}

// start publishes the folder, and loads what was saved.
func (r *Realm) start() error {
	content := &published{game: func() *world.Game { return r.game }, maps: map[string]*world.MapData{}}
	publisher, err := publish.Open(publish.Options{
		Dir: r.options.Dir, Store: r.store, Log: r.options.Log, Game: r.game, Engine: r.options.Scripts,
		Set:    func(data *world.MapData) { content.maps[data.Name] = data },
		Play:   func(load func() *world.Game) { content.game = load },
		Resume: func(sharding world.Sharding) error { return r.load(sharding, content) },
	})
	if err != nil {
		return err
	}
	err = publisher.Close()
	for _, problem := range publisher.Problems() {
		if !problem.Warning {
			err = errors.Join(err, problem)
		}
	}
	return err
}

// Do runs a hook in the main shard, to set a scene or look at the world, and then a tick.
func (r *Realm) Do(hook func(tx *world.Tx) error) (refusal error) {
	r.t.Helper()
	return r.At(0).Do(hook)
}

// Restart stops the server cleanly, and after some time starts it from what it saved
// and from the folder as it is. Players have left, and must Join again.
func (r *Realm) Restart(down time.Duration) {
	r.t.Helper()
	for _, p := range r.players() {
		p.unseat()
	}
	r.settle()
	r.Crash(down)
}

// Crash is Restart for a server that is killed just after a save. No hook runs for
// the players who were online.
func (r *Realm) Crash(down time.Duration) {
	r.t.Helper()
	r.save(true)
	r.check(nil)
	for _, p := range r.players() {
		p.session = nil
	}
	r.now += ticksIn(down) * move.TickMillis
	r.check(r.start())
}

// maxFailures bounds those that one call reports.
const maxFailures = 10

func (r *Realm) note(err error) {
	if err != nil {
		r.failures = append(r.failures, err)
	}
}

func (r *Realm) takeFailures() error {
	err := errors.Join(r.failures...)
	r.failures = nil
	return err
}

// check ends the call if it, or any hook since the last check, has failed.
func (r *Realm) check(err error) {
	r.t.Helper()
	r.note(err)
	if err := r.takeFailures(); err != nil {
		r.t.Fatal(err)
	}
}

// panicking stands in for a test.
type panicking struct{}

func (panicking) Helper()           {}
func (panicking) Cleanup(func())    {}
func (panicking) Fatal(args ...any) { panic(args[0]) }
