package world_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
	"github.com/everacre/everacre/world/move"
)

var (
	hat    = world.NewComponent[string]("hat", world.Everyone)
	purse  = world.NewComponent[int]("purse", world.Owner)
	secret = world.NewComponent[string]("secret", world.Server)
	note   = world.NewMessage[string]("note")
)

func newGame() *world.Game {
	g := &world.Game{}
	g.Declare(hat, purse, secret)
	return g
}

// flat returns a map of 256 by 256 free tiles, whose objects all spawn.
func flat(name string, spawns ...patch.Entity) *world.MapData {
	m := &world.MapData{Name: name, Revision: 1, ZoneSize: 32, Bounds: patch.Rect{Width: 256, Height: 256}}
	m.Rules.Start, m.Rules.Objects = patch.Point{X: 10.5, Y: 10.5}, spawns
	for _, o := range spawns {
		m.Rules.Spawns = append(m.Rules.Spawns, o.ID)
	}
	return m
}

func at(mapName string, x, y float64) world.Place {
	return world.Place{Map: mapName, Point: world.Point{X: x, Y: y}}
}

// rig stands in for the server: it has the clock, the disk and the players' ears.
type rig struct {
	*world.World
	t    testing.TB
	game *world.Game
	now  int64
	log  strings.Builder

	disk   map[world.ID]world.Record
	edits  editsDisk
	nextID world.ID
	clock  int64

	epochs map[world.ID]uint32
	views  map[world.ID]feed.View
	told   []string // since the last call of heard
}

func newRig(t testing.TB, game *world.Game, published ...*world.MapData) *rig {
	r := &rig{t: t, game: game, now: 1000, disk: map[world.ID]world.Record{}, edits: editsDisk{}}
	r.boot(published...)
	return r
}

// boot starts a new world from the disk.
func (r *rig) boot(published ...*world.MapData) {
	r.World = world.New(r.game, world.Options{Tick: r.now, NameKey: strings.ToLower, Log: slog.New(slog.NewTextHandler(&r.log, nil))})
	r.epochs, r.views, r.told = map[world.ID]uint32{}, map[world.ID]feed.View{}, nil
	for _, id := range slices.Sorted(maps.Keys(r.disk)) {
		r.Load(r.disk[id])
	}
	r.edits.load(r.World)
	r.SetNextID(r.nextID)
	r.SetClock(r.clock)
	for _, m := range published {
		r.SetMap(m)
	}
}

func (r *rig) restart(published ...*world.MapData) {
	r.save()
	r.boot(published...)
}

// save writes a checkpoint, and returns a line for each entity in it.
func (r *rig) save() (lines []string) {
	r.t.Helper()
	c, named := r.Changes(), map[world.ID]bool{}
	name := func(what string, id world.ID) {
		if _, stored := r.disk[id]; named[id] || !stored && what != "saved" {
			r.t.Errorf("entity %d is %s, but was never saved or is named twice", id, what)
		}
		named[id], lines = true, append(lines, fmt.Sprint(what, " ", id))
	}
	for _, record := range c.Saved {
		name("saved", record.ID)
		r.disk[record.ID] = record
	}
	for _, p := range c.Moved {
		name("moved", p.ID)
		record := r.disk[p.ID]
		record.Position, record.Facing = p.Position, p.Facing
		r.disk[p.ID] = record
	}
	for _, id := range c.Deleted {
		name("deleted", id)
		delete(r.disk, id)
	}
	r.edits.save(c)
	r.nextID, r.clock = c.NextID, cmp.Or(c.Clock, r.clock)
	r.Saved()
	return lines
}

func (r *rig) ticks(n int) {
	for range n {
		r.now++
		r.Tick(r.now, r.listen)
	}
}

func componentText(list []feed.Component) (text string) {
	for _, c := range list {
		text += fmt.Sprintf(" %s=%s", c.Name, cmp.Or(string(c.JSON), "gone"))
	}
	return text
}

func (r *rig) listen(t *feed.Tick) {
	say := func(format string, args ...any) { r.told = append(r.told, fmt.Sprintf(format, args...)) }
	for _, c := range t.Changes {
		switch {
		case c.To.Area == 0:
			say("all: %d leaves", c.ID)
		case c.To.Area != c.From.Area:
			say("all: %d arrives%s", c.ID, componentText(r.Describe(c.ID).Components))
		case len(c.Components) > 0:
			say("all: %d has%s", c.ID, componentText(c.Components))
		}
	}
	for _, e := range t.Events {
		say("near %d: %s %s", e.From, e.Name, e.JSON)
	}
	for _, n := range t.Notices {
		r.views[world.ID(n.Player)] = n.Sight.View
		if n.Corrected {
			r.epochs[world.ID(n.Player)] = n.Correction.Epoch
		}
		for _, o := range n.Owned {
			if o.Lost {
				say("to %d: loses %d", n.Player, o.ID)
			} else {
				say("to %d: owns %d%s", n.Player, o.ID, componentText(o.Components))
			}
		}
		for _, m := range n.Messages {
			say("to %d: %s %s", n.Player, m.Name, m.JSON)
		}
		if n.Kicked {
			say("to %d: kicked: %s", n.Player, n.KickReason)
		}
	}
}

// heard runs a tick, and returns what clients were told since the last call,
// movement aside.
func (r *rig) heard() (told []string) {
	r.ticks(1)
	told, r.told = r.told, nil
	return told
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) do(f func(tx *world.Tx)) {
	r.t.Helper()
	r.check(r.Run(func(tx *world.Tx) error { f(tx); return nil }))
}

func (r *rig) spawn(kind string, place world.Place) (e *world.Entity) {
	r.t.Helper()
	r.check(r.Run(func(tx *world.Tx) (err error) { e, err = tx.Spawn(world.Spawn{Kind: kind, At: place}); return err }))
	return e
}

func (r *rig) character(name string) (e *world.Entity) {
	r.t.Helper()
	r.check(r.Run(func(tx *world.Tx) (err error) { e, err = tx.CreateCharacter(name+"'s", name); return err }))
	return e
}

func (r *rig) join(name string) *world.Entity {
	r.t.Helper()
	e := r.character(name)
	r.check(r.Join(e.ID()))
	r.ticks(1)
	return e
}

func (r *rig) teleport(e *world.Entity, to world.Place) {
	r.t.Helper()
	r.check(r.Run(func(*world.Tx) error { return e.Teleport(to) }))
	r.ticks(1)
}

func (r *rig) all() (all []*world.Entity) {
	r.do(func(tx *world.Tx) { all = tx.All() })
	return all
}

func (r *rig) send(from *world.Entity, name, json string) {
	r.Deliver(from.ID(), feed.Message{Name: name, JSON: []byte(json)})
}

// walk steers a player as its client would, and stops it after some ticks or at
// a teleport.
func (r *rig) walk(e *world.Entity, x, y float64, ticks int) {
	in := feed.Input{Epoch: r.epochs[e.ID()]}
	in.Legs = append(in.Legs, leg(r.now, x, y), leg(r.now+int64(ticks), 0, 0))
	for range ticks + 1 {
		in.Complete = r.now + 1
		sent := in
		if in.Legs[1].Tick >= in.Complete {
			sent.Legs = in.Legs[:1]
		}
		r.Input(r.now+1, e.ID(), &sent)
		r.ticks(1)
	}
}

// dump describes all that hooks can see of the entities.
func (r *rig) dump() (lines []string) {
	r.do(func(tx *world.Tx) {
		for _, e := range tx.All() {
			lines = append(lines, fmt.Sprint(describe(e, e.Place()), e.Velocity(), e.Walking(), e.Pose(), e.Online(),
				ids(tx.OwnedBy(e)), ids(tx.Near(e.Place(), 3)), ids(tx.Characters(e.Account())), tx.Character(e.Name()) == e))
		}
	})
	return lines
}

// describe gives the part of an entity that is saved.
func describe(e *world.Entity, place world.Place) string {
	var owner world.ID
	if e.Owner() != nil {
		owner = e.Owner().ID()
	}
	return fmt.Sprintf("%d %q %q %q at %v speed %v owner %d %s", e.ID(), e.Kind(), e.Name(), e.Account(), place, e.Speed(), owner, e.Components())
}

func ids(list []*world.Entity) (all []world.ID) {
	for _, e := range list {
		all = append(all, e.ID())
	}
	return all
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func wantLines(t testing.TB, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(wanted, "\n  "))
	}
}

// diary collects what hooks did.
type diary []string

func (d *diary) add(format string, args ...any) error {
	*d = append(*d, fmt.Sprintf(format, args...))
	return nil
}

func (d *diary) take() (lines []string) {
	lines, *d = *d, nil
	return lines
}

func leg(tick int64, x, y float64) move.Leg {
	return move.Leg{Tick: tick, Velocity: world.Point{X: x, Y: y}.PerTick()}
}

// inView runs a tick, and names the entities that a client would get with its view.
func (r *rig) inView(player *world.Entity) (names []string) {
	var all []feed.Entity
	r.now++
	r.Tick(r.now, func(t *feed.Tick) {
		r.listen(t)
		r.Between(r.views[player.ID()], feed.View{}, func(id uint64, _ uint32) { all = append(all, r.Describe(id)) })
	})
	slices.SortFunc(all, func(a, b feed.Entity) int { return cmp.Compare(a.ID, b.ID) })
	for _, e := range all {
		names = append(names, e.Name)
	}
	return names
}
