// Package sim runs a real shard, hubs and clients over an in-memory network and
// disk, with a fake clock. Everything that happens follows from a seed, so a failure
// repeats exactly. Only tests use it.
package sim

import (
	"container/heap"
	"log/slog"
	"math/rand/v2"
	"net/netip"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// epoch is the default start of the server's clock, a day in 2026.
const epoch = 1_780_000_000_000

// Options are the settings of a Sim.
type Options struct {
	Seed     uint64
	Start    int64 // of the server's clock, in milliseconds
	Game     *world.Game
	Crowd    int
	Hubs     int // 1 by default
	SendRate int
	Maps     []*world.MapData
	Network  bots.Network // of each new host
	Log      *slog.Logger
}

// Sim is a server, the network and the disk around it, and the clock.
type Sim struct {
	Now    int64
	Random *rand.Rand
	Maps   map[string]*world.MapData // those that are published
	Disk   Disk

	*Server // nil while it is down

	// StepTime is how many milliseconds each step takes, as with a slow hook.
	StepTime int64

	// AfterTick, if not nil, runs after each of the server's steps.
	AfterTick func()

	options Options
	agenda  agenda
	planned uint64

	hosts     map[netip.AddrPort]*Host
	addresses uint32

	stalledUntil int64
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
		options: o, hosts: map[netip.AddrPort]*Host{}, Disk: Disk{records: map[world.ID]world.Record{}, edits: savedEdits{}},
	}
	for _, m := range o.Maps {
		s.Maps[m.Name] = m
	}
	s.Start()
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
	for len(s.agenda) > 0 && s.agenda[0].at <= end {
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

// SetMap publishes a map, or a new revision of one.
func (s *Sim) SetMap(m *world.MapData) {
	if s.Maps[m.Name] = m; s.Server != nil {
		s.World.SetMap(m)
	}
}

// WithdrawMap takes a map away.
func (s *Sim) WithdrawMap(name string) {
	if delete(s.Maps, name); s.Server != nil {
		s.World.WithdrawMap(name)
	}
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
