// Package publish joins a content folder to the database, and answers clients'
// questions about the maps.
//
// A map is published in one transaction, then served, then handed to the world,
// then announced. While its files are broken, its last good version is served.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/everacre/everacre/api/internal/memo"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// DefaultHistory is how many revisions of each map are kept, unless set.
const DefaultHistory = 100

// Options configure a Publisher.
type Options struct {
	Dir     string
	Store   *store.Store
	History int          // revisions kept of each map; 0 is DefaultHistory
	Log     *slog.Logger // nil discards

	Game   *world.Game    // the program's own, which the folder's joins; may be nil
	Engine content.Engine // may be nil

	// These tell the world, one call at a time. A change that only the
	// server sees comes with the same revision as before. Any may be nil.
	Set      func(*world.MapData)
	Withdraw func(name string)
	Rename   func(world.Renaming, []*world.MapData)
	Play     func(load func() *world.Game) // which gives one for each shard, or nil
	Tell     func([]wire.Published)        // for players

	// The shards are stopped from Pause to Resume, which also ends Open. Without
	// these, the folder's shards are ignored.
	Pause  func()
	Resume func(world.Sharding) error

	// Replica has it serve what the database holds, and publish only during Lead.
	Replica bool
}

// Publisher keeps the database up with a content folder.
type Publisher struct {
	options   Options
	store     *store.Store
	log       *slog.Logger
	watcher   *content.Watcher
	following sync.Mutex // held while the watcher runs

	writing  sync.Mutex // held from a transaction to its announcement
	started  bool
	running  context.Context // once it ends, nothing more is written
	behind   map[string]bool // maps that are newer in the database than in served
	drafts   drafts
	division uint64 // the Sharding's number, when the world last resumed
	looks    string

	reading  atomic.Bool
	game     atomic.Pointer[game]
	console  console
	served   servedMaps
	problems atomic.Pointer[[]content.Problem]
	events   broadcaster

	patches  *memo.Cache[patchKey, []byte]
	computed atomic.Uint64
	mapDiffs chan struct{} // bounds the long computations that run at once
}

// Open publishes the folder, and hands every served map to Set before it returns.
func Open(options Options) (*Publisher, error) {
	p, err := newPublisher(options)
	if err != nil {
		return nil, err
	}
	if options.Replica {
		return p, p.start()
	}
	has, err := kept(p.store)
	if err != nil {
		return nil, err
	}
	if p.watcher, err = content.Follow(options.Dir, has, sink{p}); err != nil {
		return nil, err
	}
	if err := p.start(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func newPublisher(options Options) (*Publisher, error) {
	if options.History < 0 {
		return nil, fmt.Errorf("the history must keep at least 1 revision, not %d", options.History)
	}
	options.History = cmp.Or(options.History, DefaultHistory)
	p := &Publisher{
		options: options, store: options.Store, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		running: context.Background(), behind: map[string]bool{}, served: servedMaps{byName: map[string]*Map{}},
		patches:  memo.New[patchKey](patchCacheBytes, func(data []byte) int { return cap(data) }),
		mapDiffs: make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1)),
	}
	p.problems.Store(&[]content.Problem{})
	stored, err := p.storedGame(&game{})
	p.game.Store(stored)
	return p, err
}

// start serves what the first scan left in the database. So the world gets each
// map once, and a map that was broken all along comes from its last good version.
func (p *Publisher) start() error {
	p.writing.Lock()
	defer p.writing.Unlock()
	sharding, err := p.store.Sharding()
	if err == nil {
		err = errors.Join(p.startGame(), p.refreshLooks())
	}
	if err != nil {
		return err
	}
	p.started = true
	states, err := p.store.Maps()
	for i := 0; i < len(states) && err == nil; i++ {
		if !states[i].Withdrawn {
			err = p.serve(states[i].Name)
		}
	}
	if err != nil {
		return err
	}
	return p.resume(sharding)
}

// stopWait is how long Run waits for the map that is being read when it is told
// to stop. Reading a huge one takes seconds, and cannot be cut short.
const stopWait = 200 * time.Millisecond

// Run follows the folder until ctx ends. Nothing is published after that.
func (p *Publisher) Run(ctx context.Context) {
	p.writing.Lock()
	p.running = ctx
	p.writing.Unlock()
	stopped := make(chan struct{})
	p.following.Lock()
	go func() {
		defer close(stopped)
		defer p.following.Unlock()
		p.watcher.Run(ctx)
	}()
	<-ctx.Done()
	select {
	case <-stopped:
	case <-time.After(stopWait):
	}
}

// Close releases the watches. Call it after Run has returned.
func (p *Publisher) Close() error {
	if p.following.TryLock() {
		defer p.following.Unlock()
		return p.watcher.Close()
	}
	go func() {
		p.following.Lock()
		defer p.following.Unlock()
		_ = p.watcher.Close() // nobody is left to tell
	}()
	return nil
}

// Rollback publishes a kept revision again, until the map's own file next changes.
// It returns the map's newest revision.
func (p *Publisher) Rollback(name string, revision uint64) (uint64, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.Map(name) == nil {
		return 0, fmt.Errorf("map %.200q was %w", name, store.ErrNotFound)
	}
	outcome, err := p.store.Rollback(name, revision, p.options.History)
	if err == nil {
		err = p.follow(name, outcome)
	}
	return p.Map(name).Revision, err
}

// sink keeps the watcher's methods out of the Publisher's.
type sink struct{ *Publisher }

func (p sink) Publish(m *content.Map) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	name := m.Name
	err := p.publish(m)
	if err != nil && p.running.Err() == nil {
		p.log.Error("cannot publish a map; players keep its last good version, and it will be tried again", "map", name, "error", err)
	}
	return err
}

func (p sink) Withdraw(name string) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.running.Err(); err != nil {
		return err
	}
	if err := p.store.Withdraw(name); isNotFound(err) {
		return nil
	} else if err != nil {
		p.log.Error("cannot withdraw a map; it will be tried again", "map", name, "error", err)
		return err
	}
	p.log.Info("withdrew a map whose file is gone; if it has a new name, give that under renamed in world.yaml", "map", name)
	if m := p.Map(name); m != nil {
		p.stopServing(m)
	}
	return nil
}

func (p *Publisher) stopServing(m *Map) {
	p.served.swap([]*Map{m}, nil)
	if p.options.Withdraw != nil {
		p.options.Withdraw(m.Name)
	}
	p.events.send("revision", revisionEvent{m.Name, m.Revision, true})
}

func (p sink) KeepImageNotes(notes []byte) error { return p.store.KeepImageNotes(notes) }

func (p *Publisher) publish(m *content.Map) error {
	roster, err := p.keepIDs(m)
	if err != nil {
		return err
	}
	draft := &store.Draft{
		Name: m.Name, Fingerprint: m.Fingerprint, Rules: m.Rules, Identity: m.Identity, Unedited: m.Unedited, Roster: roster,
		Zones:        make(map[patch.Coord][]byte, len(m.Zones)),
		Assets:       slices.Collect(maps.Keys(m.Assets)),
		ServerAssets: slices.Collect(maps.Keys(m.ServerAssets)),
		ReadAsset: func(hash patch.Hash) (string, []byte, error) {
			asset, public := m.Assets[hash]
			if !public {
				asset = m.ServerAssets[hash]
			}
			data, err := asset.Read()
			return asset.MediaType, data, err
		},
	}
	if draft.Layout, err = m.Layout.Bytes(); err != nil {
		return err
	}
	for at, zone := range m.Zones {
		if err := p.running.Err(); err != nil {
			return err
		}
		if draft.Zones[at], err = zone.Bytes(); err != nil {
			return fmt.Errorf("zone (%d, %d): %w", at.X, at.Y, err)
		}
		delete(m.Zones, at) // a large map is not held twice
	}
	outcome, err := p.store.PublishContext(p.running, draft, p.options.History)
	if err != nil {
		return err
	}
	return p.follow(m.Name, outcome)
}

// keepIDs gives layers and tilesets the ids that they were last published with.
func (p *Publisher) keepIDs(m *content.Map) (roster string, err error) {
	last, err := p.store.Snapshot(m.Name, 0)
	if isNotFound(err) {
		return m.KeepIDsForGood(nil, nil, ""), nil
	} else if err != nil {
		return "", err
	}
	layout, err := patch.DecodeLayout(last.Layout)
	if err != nil {
		return "", err
	}
	roster = m.KeepIDsForGood(layout, func(at patch.Coord) *patch.Zone {
		zone, zoneErr := readZone(p.store, m.Name, at, last.Zones[at])
		if err = cmp.Or(err, zoneErr); zone.Empty() {
			return nil
		}
		return zone
	}, last.Roster)
	return roster, err
}

// follow passes on what a transaction changed.
func (p *Publisher) follow(name string, outcome store.Outcome) error {
	if r := outcome.Revision; r != nil {
		level := slog.LevelInfo
		if !p.started {
			level = slog.LevelDebug // hundreds of lines would bury the link
		}
		p.log.Log(context.Background(), level, "published a map", "map", name, "revision", r.Revision, "zones", r.Zones, "diff_bytes", r.DiffBytes)
	}
	if !p.started || !outcome.Changed && !p.behind[name] {
		return nil
	}
	return p.serve(name)
}

func (p *Publisher) serve(name string) error {
	p.behind[name] = true
	old := p.Map(name)
	m, err := p.load(name, old)
	if err != nil {
		return fmt.Errorf("map %q: %w", name, err)
	}
	delete(p.behind, name)
	p.served.swap(nil, []*Map{m})
	if p.options.Set != nil {
		p.options.Set(m.data)
	}
	if old == nil || old.Revision != m.Revision {
		p.events.send("revision", revisionEvent{Map: name, Revision: m.Revision})
	}
	return nil
}
