// Package sim runs a real world, hub and clients over an in-memory network with a
// fake clock. Everything that happens follows from a seed, so a failure repeats
// exactly. Only tests use it.
package sim

import (
	"container/heap"
	"encoding/binary"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

const (
	// epoch is the default start of the server's clock, a day in 2026.
	epoch = 1_780_000_000_000

	// As in a realm, the socket is emptied every drainWait milliseconds and the
	// world is saved every saveTicks.
	drainWait = 13
	saveTicks = 10
)

// Options are the settings of a Sim.
type Options struct {
	Seed    uint64
	Start   int64 // of the server's clock, in milliseconds
	Game    *world.Game
	Crowd   int
	Maps    []*world.MapData
	Network bots.Network // of each new host
	Log     *slog.Logger
}

// Sim is a server, the network around it, and the clock.
type Sim struct {
	Now    int64
	Random *rand.Rand
	Maps   map[string]*world.MapData // those that are published

	// World and Hub are nil while the server is down.
	World *world.World
	Hub   *live.Hub

	// AfterTick, if not nil, runs after each of the server's ticks.
	AfterTick func()

	options Options
	agenda  agenda
	planned uint64

	hosts     map[netip.AddrPort]*Host
	addresses uint32
	socket    []arrival
	batch     live.Batch

	nextTick, stalledUntil int64

	disk   map[world.ID]world.Record
	nextID world.ID
}

// New starts a server with an empty world.
func New(o Options) *Sim {
	if o.Start == 0 {
		o.Start = epoch
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	s := &Sim{
		Now: o.Start, Random: rand.New(rand.NewPCG(o.Seed, 1)), Maps: map[string]*world.MapData{},
		options: o, hosts: map[netip.AddrPort]*Host{}, disk: map[world.ID]world.Record{},
	}
	for _, m := range o.Maps {
		s.Maps[m.Name] = m
	}
	s.Start()
	s.After(0, s.serve)
	return s
}

// After has f run in so many milliseconds.
func (s *Sim) After(wait int64, f func()) {
	s.planned++
	heap.Push(&s.agenda, task{s.Now + wait, s.planned, f})
}

// Run lets so many milliseconds pass.
func (s *Sim) Run(millis int64) {
	end := s.Now + millis
	for s.agenda[0].at <= end {
		next := heap.Pop(&s.agenda).(task)
		s.Now = next.at
		next.run()
	}
	s.Now = end
}

// Until runs until done is true, for at most so long, and reports whether it is.
func (s *Sim) Until(millis int64, done func() bool) bool {
	for end := s.Now + millis; !done(); s.Run(move.TickMillis) {
		if s.Now >= end {
			return false
		}
	}
	return true
}

func (s *Sim) serve() {
	if s.Hub != nil && s.Now >= s.stalledUntil {
		for _, a := range s.socket {
			s.Hub.Receive(s.Now, a.from, a.datagram)
		}
		s.socket = s.socket[:0]
		if s.Now >= s.nextTick {
			s.tick()
		}
	}
	s.After(min(drainWait, move.TickMillis-s.Now%move.TickMillis), s.serve)
}

func (s *Sim) tick() {
	tick := s.Now / move.TickMillis
	s.nextTick = (tick + 1) * move.TickMillis
	s.Hub.Tick(s.Now)
	s.flush()
	if tick%saveTicks == 0 {
		s.Save()
	}
	if s.AfterTick != nil {
		s.AfterTick()
	}
}

// Stall freezes the server. What is sent to it waits in its socket.
func (s *Sim) Stall(millis int64) { s.stalledUntil = s.Now + millis }

// SetMap publishes a map, or a new revision of one.
func (s *Sim) SetMap(m *world.MapData) {
	if s.Maps[m.Name] = m; s.World != nil {
		s.World.SetMap(m)
	}
}

// WithdrawMap takes a map away.
func (s *Sim) WithdrawMap(name string) {
	if delete(s.Maps, name); s.World != nil {
		s.World.WithdrawMap(name)
	}
}

// Save writes the world's changes to the simulated disk.
func (s *Sim) Save() {
	c := s.World.Changes()
	for _, r := range c.Saved {
		s.disk[r.ID] = r
	}
	for _, p := range c.Moved {
		if r, saved := s.disk[p.ID]; saved {
			r.Position, r.Facing = p.Position, p.Facing
			s.disk[p.ID] = r
		}
	}
	for _, id := range c.Deleted {
		delete(s.disk, id)
	}
	s.nextID = c.NextID
	s.World.Saved()
}

// Stop shuts the server down cleanly.
func (s *Sim) Stop() {
	s.Hub.Stop(s.Now)
	s.flush()
	s.Save()
	s.Crash()
}

// Crash ends the server, and loses all since the last Save.
func (s *Sim) Crash() { s.World, s.Hub, s.socket = nil, nil, nil }

// Start starts the server from what was saved.
func (s *Sim) Start() {
	o := s.options
	s.World = world.New(o.Game, world.Options{Tick: s.Now / move.TickMillis, Seed: s.Random.Uint64(), Crowd: o.Crowd, Log: o.Log})
	for _, id := range slices.Sorted(maps.Keys(s.disk)) {
		s.World.Load(s.disk[id])
	}
	s.World.SetNextID(s.nextID)
	for _, name := range slices.Sorted(maps.Keys(s.Maps)) {
		s.World.SetMap(s.Maps[name])
	}
	var seed [32]byte
	binary.BigEndian.PutUint64(seed[:], s.Random.Uint64())
	s.Hub = live.NewHub(s.World, o.Log)
	s.Hub.Random = rand.NewChaCha8(seed)
}

type task struct {
	at    int64
	order uint64
	run   func()
}

// agenda is a heap of tasks, the earliest first.
type agenda []task

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].order < a[j].order
}
func (a *agenda) Push(t any) { *a = append(*a, t.(task)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
